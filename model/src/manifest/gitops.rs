//! The labels and annotations that tell Flux, Argo CD and Helm to leave an object alone, or to make it anew.

use super::fields::{Located, text};
use super::object::AnyObject;
use crate::document::pointer;

/// An annotation with the value that makes it a mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GitOpsMark {
    pub tool: Tool,
    pub key: &'static str,
    pub value: &'static str,
}

/// The tool that reads a mark. Each has its own way to do so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// From annotations and labels, in any case.
    Flux,
    /// From an annotation that is a list with commas.
    ArgoCd,
    Helm,
}

/// A mark that an object has.
pub struct Marked {
    pub mark: GitOpsMark,
    pub pointer: String,
}

/// Helm puts it on each object that it installs. A chart writes the label `managed-by` under other tools too.
pub const HELM_RELEASE: &str = "meta.helm.sh/release-name";

const FLUX_NO_PRUNE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/prune", "disabled");
const FLUX_NO_RECONCILE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/reconcile", "disabled");
const FLUX_IGNORE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/ssa", "Ignore");
const FLUX_CREATE_ONLY: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent");
const FLUX_FORCE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/force", "enabled");
const ARGO_NO_PRUNE: GitOpsMark = GitOpsMark::sync_option("Prune=false");
const ARGO_FORCE: GitOpsMark = GitOpsMark::sync_option("Force=true");
const ARGO_REPLACE: GitOpsMark = GitOpsMark::sync_option("Replace=true");
const HELM_KEEP: GitOpsMark = GitOpsMark { tool: Tool::Helm, key: "helm.sh/resource-policy", value: "keep" };

/// The first mark that keeps the object in the cluster once it has left the manifests. Helm's comes last, since it
/// holds only for an object that [Helm installed](is_installed_by_helm).
pub fn mark_against_pruning(object: AnyObject<'_>) -> Option<Marked> {
    let marks = [FLUX_NO_PRUNE, FLUX_NO_RECONCILE, FLUX_IGNORE, ARGO_NO_PRUNE, HELM_KEEP];
    marks.into_iter().find_map(|mark| mark.on(object))
}

pub fn is_installed_by_helm(object: AnyObject<'_>) -> bool {
    !text(&object.annotations().value[HELM_RELEASE]).is_empty()
}

/// The first mark that keeps an edit of the object from being applied.
pub fn mark_against_updates(object: AnyObject<'_>) -> Option<Marked> {
    [FLUX_NO_RECONCILE, FLUX_IGNORE, FLUX_CREATE_ONLY].into_iter().find_map(|mark| mark.on(object))
}

/// The mark for which the object is deleted and made again when the API server finds its update invalid.
pub fn mark_that_forces(object: AnyObject<'_>) -> Option<Marked> {
    [FLUX_FORCE, ARGO_FORCE].into_iter().find_map(|mark| mark.on(object))
}

/// Argo CD's `Replace=true` beside `Force=true`, for which every sync deletes the object and makes it again.
pub fn mark_that_recreates(object: AnyObject<'_>) -> Option<Marked> {
    ARGO_FORCE.on(object).and_then(|_| ARGO_REPLACE.on(object))
}

impl GitOpsMark {
    const fn of_flux(key: &'static str, value: &'static str) -> Self {
        Self { tool: Tool::Flux, key, value }
    }

    const fn sync_option(value: &'static str) -> Self {
        Self { tool: Tool::ArgoCd, key: "argocd.argoproj.io/sync-options", value }
    }

    fn on(self, object: AnyObject<'_>) -> Option<Marked> {
        let as_label = || if self.tool == Tool::Flux { self.among(&object.labels()) } else { None };
        self.among(&object.annotations()).or_else(as_label)
    }

    fn among(self, map: &Located<'_>) -> Option<Marked> {
        let written = text(&map.value[self.key]);
        let is_there = match self.tool {
            Tool::Flux => written.eq_ignore_ascii_case(self.value),
            Tool::ArgoCd => written.split(',').any(|option| option.trim() == self.value),
            Tool::Helm => written == self.value,
        };
        is_there.then(|| Marked { mark: self, pointer: pointer::join(&map.pointer, self.key) })
    }
}
