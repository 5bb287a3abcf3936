//! Changes that reach a group and leave its machines where they are.

use model::document::pointer;
use model::rollout::{self, Defaults};
use serde_json::Value;

use super::change::Effect;
use super::documents::Document;
use super::draft::{Draft, sentence};

/// Those that every API version spells alike.
const IN_EVERY_VERSION: [&str; 5] = ["/labels", "/annotations", "/taints", "/paused", "/weight"];
const LIMITS: [&str; 2] = ["node-group-min-size", "node-group-max-size"];

/// Two versions of a part of an object, such as a pool entry.
pub(super) struct Parts<'p> {
    pub values: [&'p Value; 2],
    pub objects: [&'p Document; 2],
    /// Of the new one.
    pub pointer: &'p str,
    /// The start of each message.
    pub within: &'p str,
}

impl Parts<'_> {
    /// Adds each difference that lies under none of the pointers in `compared`, which others account for.
    pub(super) fn add_differences(&self, compared: &[&str], draft: &mut Draft) {
        let ([old, new], [old_object, object]) = (self.values, self.objects);
        let is_converted = !old_object.has_version_of(object);
        let mut pending = vec![(String::new(), old, new)];
        while let Some((pointer, old, new)) = pending.pop() {
            let is_limit = LIMITS.iter().any(|ending| pointer.ends_with(ending));
            if model::document::is_same(old, new) || is_limit || compared.contains(&pointer.as_str()) {
                continue;
            }
            // A map that comes or goes may hold only what is compared elsewhere.
            if [old, new].iter().all(|it| it.is_object() || it.is_null()) {
                let [before, after] = [old, new].map(|it| it.as_object().into_iter().flatten().map(|(key, _)| key));
                let keys = after.chain(before.filter(|key| new.get(key).is_none())).rev();
                pending.extend(keys.map(|key| (format!("{pointer}/{}", pointer::escape(key)), &old[key], &new[key])));
            } else if !is_converted || IN_EVERY_VERSION.iter().any(|it| pointer.contains(it)) {
                // The whole pointer decides whether a value is shown, and the message has only its end.
                let found = rollout::compare_below("", &[self.pointer, &pointer].concat(), [old, new], Defaults::Known);
                for mut difference in found.into_iter().take(1) {
                    difference.inside.drain(..self.pointer.len());
                    let message = format!("{}{}", self.within, sentence(&difference));
                    draft.add(Effect::InPlace, object.place_of(self.pointer, &difference), message);
                }
            }
        }
    }
}

/// The same for a whole object. `compared` are pointers from its `spec`.
pub(super) fn add_differences(objects: [&Document; 2], compared: &[&str], draft: &mut Draft) {
    Parts { values: objects.map(Document::spec), objects, pointer: "/spec", within: "" }
        .add_differences(compared, draft);
    for (pointer, within) in [("/metadata/labels", "label "), ("/metadata/annotations", "annotation ")] {
        let same_version = [objects[1]; 2];
        Parts { values: objects.map(|it| it.at(pointer)), objects: same_version, pointer, within }
            .add_differences(&[], draft);
    }
}
