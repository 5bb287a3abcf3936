//! What the base could not tell. An object that is judged as new loses its excuses, and the rules that compare two
//! versions find nothing in it, so that must not happen in silence.

use fleet::Object;
use model::Change;

use crate::read::{InputError, Place};
use crate::report::PassedOver;
use crate::store::{Kinds, Store};

/// A broken base must not fail the change that mends it.
pub(crate) fn note_on_error(error: InputError) -> (Place, String) {
    (error.place, format!("changes against this part of the base were not checked: {}", error.message))
}

pub(crate) fn note_on_pairing(store: &Store, pairs: &[Change<Option<Object<'_>>>], kinds: &Kinds) -> Option<String> {
    let base = &store.base;
    let new_with_old = pairs.iter().filter_map(|pair| Some((store.manifest(pair.after?.id()), pair.before)));
    let judged = new_with_old.filter(|(new, _)| kinds.reads(new));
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
