//! A misspelled or unindented key hides all that is under it, so its object would pass for want of anything to judge.

use model::syntax::spelling::nearest;

use crate::read::{Node, Span, bounded};

/// Beside the object itself, these have metadata of their own. At a list, its items do.
const WITH_METADATA: [&[&str]; 9] = [
    &["spec", "template"],
    &["spec", "jobTemplate"],
    &["spec", "jobTemplate", "spec", "template"],
    &["spec", "machineTemplate"],
    &["spec", "topology", "controlPlane"],
    &["spec", "topology", "workers", "machineDeployments"],
    &["spec", "topology", "workers", "machinePools"],
    &["spec", "workers", "machineDeployments"],
    &["spec", "workers", "machinePools"],
];
const IN_METADATA: [&str; 4] = ["name", "namespace", "labels", "annotations"];
const IN_SPEC: [&str; 2] = ["replicas", "template"];

/// The first such key, and what is wrong with it.
pub(super) fn find(object: &Node) -> Option<(Span, String)> {
    let parts = WITH_METADATA.iter().filter_map(|path| object.at(path)).flat_map(|it| it.items().chain([it]));
    let in_part = |part: &Node| {
        misspelled(part, &["metadata", "spec"]).or_else(|| misspelled(part.at(&["metadata"])?, &IN_METADATA))
    };
    let misspelled = [object].into_iter().chain(parts).find_map(in_part).map(|(span, key, meant)| {
        (span, format!("{key:?} is not a field, so what it holds would be refused or dropped. Write {meant:?}"))
    });
    misspelled.or_else(|| unindented(object, "metadata", &IN_METADATA)).or_else(|| unindented(object, "spec", &IN_SPEC))
}

/// The key's place, the key, and the field that was meant.
pub(super) fn misspelled<'f>(map: &Node, fields: &[&'f str]) -> Option<(Span, String, &'f str)> {
    let mut unknown = map.members().iter().filter(|(key, ..)| !fields.contains(&&**key));
    unknown.find_map(|(key, span, _)| nearest(key, fields.iter().copied()).map(|meant| (*span, bounded(key), meant)))
}

fn unindented(object: &Node, parent: &str, fields: &[&str]) -> Option<(Span, String)> {
    fields.iter().filter(|field| object.at(&[parent, field]).is_none()).find_map(|field| {
        let (span, _) = object.child(field)?;
        Some((
            span,
            format!("{field:?} is not a field here, so it would be refused or dropped. Indent it under {parent:?}"),
        ))
    })
}
