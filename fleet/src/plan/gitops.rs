//! What Flux, Argo CD and Helm do with an object that is marked for them.

use model::document::pointer::escape;

use super::change::Effect;
use super::documents::{Document, text};
use super::draft::{Draft, Held};
use crate::Place;

const FLUX_RECONCILE: &str = "kustomize.toolkit.fluxcd.io/reconcile";
const FLUX_APPLY: &str = "kustomize.toolkit.fluxcd.io/ssa";

/// Each key, with the value or the item of its list.
const AGAINST_PRUNING: [(&str, &str); 5] = [
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    (FLUX_RECONCILE, "disabled"),
    (FLUX_APPLY, "Ignore"),
    ("argocd.argoproj.io/sync-options", "Prune=false"),
    ("helm.sh/resource-policy", "keep"),
];
const AGAINST_UPDATES: [(&str, &str); 3] =
    [(FLUX_RECONCILE, "disabled"), (FLUX_APPLY, "Ignore"), (FLUX_APPLY, "IfNotPresent")];

/// The place of the first mark that the object has, and its text. Flux reads its own from labels too.
fn mark(object: &Document, marks: &[(&str, &str)]) -> Option<(Place, String)> {
    let maps = |key: &str| ["annotations", "labels"].into_iter().take(if key.contains("fluxcd") { 2 } else { 1 });
    let mut candidates = marks.iter().flat_map(|(key, value)| maps(key).map(move |map| (map, *key, *value)));
    let (map, key, value) = candidates.find(|(map, key, value)| {
        text(&object.json["metadata"][map][key]).split(',').any(|item| item.trim().eq_ignore_ascii_case(value))
    })?;
    Some((object.place(format!("/metadata/{map}/{}", escape(key))), format!("{key}: {value}")))
}

pub(super) fn hold_updates(object: &Document, draft: &mut Draft) {
    if let Some((place, mark)) = mark(object, &AGAINST_UPDATES) {
        draft.hold(Held::Everything, place, format!("Flux does not update an object that has {mark}"));
    }
}

/// What becomes of an object that is only in the base. `is_certain` is false if some of the new input was not read.
pub(super) fn removal(object: &Document, is_certain: bool) -> (Effect, Place, String) {
    let title = object.title();
    match mark(object, &AGAINST_PRUNING) {
        _ if !is_certain => (
            Effect::Unknown,
            object.place(""),
            format!("{title} is not among the manifests, but may be in what could not be read"),
        ),
        Some((place, mark)) => {
            (Effect::InPlace, place, format!("{title} left the manifests, and stays, as it has {mark}"))
        }
        None => (
            Effect::Delete,
            object.place(""),
            format!("{title} left the manifests, and is deleted if your GitOps tool prunes"),
        ),
    }
}
