//! Manifests that were given in the place of settings.

use node_autoscaling_policy::Policy;

use super::document::{Block, Document};
use crate::read::{InputError, Span, bounded};

const FORMS: &str = "Settings are bare, as in limits: {maxNodes: 50}, or in the chart's values, a \
                     ClusterAdmissionPolicy, or a HelmRelease or an Application of the chart";

/// For a file in which no document holds settings.
pub(super) fn in_place_of_settings(manifest: &Document) -> InputError {
    let is_a_setting = |key: &str, value| Policy::new(&serde_json::json!({ key: value })).is_ok();
    let setting = manifest.node.members().iter().find(|(key, _, value)| is_a_setting(key, value.to_json()));
    let remedy = match setting {
        Some((key, ..)) => format!("{key:?} is read as one of its fields. Keep only the settings here"),
        None => format!("Put it with the manifests. {FORMS}"),
    };
    let message = format!("{}, and holds no settings. {remedy}", description(manifest));
    InputError::at(&manifest.location, span_of_kind(manifest), message)
}

/// Other kinds belong beside a policy or a release. Beside bare settings, they were meant to be checked.
pub(super) fn note_beside_settings(file: &[Document], block: &mut Block) {
    if let Some(manifest) = file.iter().find(|document| !document.kind().is_empty()) {
        let note = format!("{}, and is not checked here. Put it with the manifests", description(manifest));
        block.note(span_of_kind(manifest), note);
    }
}

/// For a document with no kind, which would be taken for bare settings.
pub(super) fn refuse_fragment(document: &Document) -> Result<(), InputError> {
    let field = ["apiVersion", "metadata", "spec"].into_iter().find_map(|key| Some((key, document.node.child(key)?.0)));
    let Some((key, span)) = field else { return Ok(()) };
    let message = format!("{key:?} is a field of a manifest, and this document has no kind. {FORMS}");
    Err(InputError::at(&document.location, span, message))
}

fn description(manifest: &Document) -> String {
    format!("this is a manifest of the kind {:?}", bounded(manifest.kind()))
}

fn span_of_kind(manifest: &Document) -> Span {
    manifest.node.child("kind").map_or(manifest.location.start, |(span, _)| span)
}
