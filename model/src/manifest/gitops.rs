//! The labels and annotations that tell Flux, Argo CD and Helm to leave an object alone.

use super::fields::{Located, text};
use super::object::AnyObject;
use crate::document::pointer;

/// An annotation with the value that makes it a mark. The value may be an item of a list with commas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GitOpsMark {
    pub key: &'static str,
    pub value: &'static str,
    /// Flux reads its marks from labels too.
    may_be_label: bool,
}

/// A mark that an object has.
pub struct Marked {
    pub mark: GitOpsMark,
    pub pointer: String,
}

const FLUX_NO_PRUNE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/prune", "disabled");
const FLUX_NO_RECONCILE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/reconcile", "disabled");
const FLUX_IGNORE: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/ssa", "Ignore");
const FLUX_CREATE_ONLY: GitOpsMark = GitOpsMark::of_flux("kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent");
const ARGO_NO_PRUNE: GitOpsMark = GitOpsMark::annotation("argocd.argoproj.io/sync-options", "Prune=false");
const HELM_KEEP: GitOpsMark = GitOpsMark::annotation("helm.sh/resource-policy", "keep");

/// The first mark that keeps the object in the cluster once it has left the manifests.
pub fn mark_against_pruning(object: AnyObject<'_>) -> Option<Marked> {
    let marks = [FLUX_NO_PRUNE, FLUX_NO_RECONCILE, FLUX_IGNORE, ARGO_NO_PRUNE, HELM_KEEP];
    marks.into_iter().find_map(|mark| mark.on(object))
}

/// The first mark that keeps an edit of the object from being applied.
pub fn mark_against_updates(object: AnyObject<'_>) -> Option<Marked> {
    [FLUX_NO_RECONCILE, FLUX_IGNORE, FLUX_CREATE_ONLY].into_iter().find_map(|mark| mark.on(object))
}

impl GitOpsMark {
    const fn of_flux(key: &'static str, value: &'static str) -> Self {
        Self { key, value, may_be_label: true }
    }

    const fn annotation(key: &'static str, value: &'static str) -> Self {
        Self { key, value, may_be_label: false }
    }

    fn on(self, object: AnyObject<'_>) -> Option<Marked> {
        let as_label = || if self.may_be_label { self.among(&object.labels()) } else { None };
        self.among(&object.annotations()).or_else(as_label)
    }

    fn among(self, map: &Located<'_>) -> Option<Marked> {
        let is_there = text(&map.value[self.key]).split(',').any(|item| item.trim().eq_ignore_ascii_case(self.value));
        is_there.then(|| Marked { mark: self, pointer: pointer::join(&map.pointer, self.key) })
    }
}
