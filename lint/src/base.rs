//! What the base could not tell. An object that is judged as new loses its excuses, and the rules that compare two
//! versions find nothing in it, so that must not happen in silence.

use crate::manifests::{Kinds, Manifest, Manifests};
use crate::read::{InputError, Place};
use crate::report::PassedOver;

/// A broken base must not fail the change that mends it.
pub(crate) fn note_on_error(error: InputError) -> (Place, String) {
    (error.place, format!("changes against this part of the base were not checked: {}", error.message))
}

/// `old_versions` has an item for each of the `manifests`.
pub(crate) fn note_on_pairing(
    manifests: &Manifests,
    base: &Manifests,
    old_versions: &[Option<&Manifest>],
    kinds: &Kinds,
) -> Option<String> {
    let judged = manifests.iter().zip(old_versions).filter(|(new, _)| kinds.reads(new));
    let (paired, unpaired): (Vec<_>, Vec<_>) = judged.partition(|(_, old)| old.is_some());
    if base.passed_over.contains_key(&PassedOver::Template) && !unpaired.is_empty() {
        let note = "the base has templates, which were passed over, so an object that they make is judged as new. \
                    Render the base, and give that as --previous";
        return Some(note.to_owned());
    }
    match (base.iter().find(|old| kinds.reads(old)), unpaired.first()) {
        (None, _) => Some("the base holds no objects that the rules read, so every object is judged as new".to_owned()),
        (Some(old), Some((new, _))) if paired.is_empty() => Some(format!(
            "no object matches one in the base, so every object is judged as new: the base has {}, and the change has \
             {}. Check the path and the namespaces",
            old.object(),
            new.object()
        )),
        _ => None,
    }
}
