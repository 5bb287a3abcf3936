//! The differences that no other comparison accounts for. Controllers carry those out on the machines that run.

use serde_json::Value;

use super::content::{FieldDefaults, compare_below};
use super::difference::Difference;
use crate::Change;
use crate::document::pointer;

/// The fields that every API version spells alike.
const IN_EVERY_VERSION: [&str; 5] = ["/labels", "/annotations", "/taints", "/paused", "/weight"];
/// How the autoscaler's limits end, under any API group. They are compared as counts.
const LIMITS: [&str; 2] = ["node-group-min-size", "node-group-max-size"];

/// Two versions of a part of an object, such as its `spec` or a pool entry.
pub struct RemainingFields<'a> {
    pub values: Change<&'a Value>,
    /// The way to the new one from its object's root. It decides which values may be printed.
    pub pointer: &'a str,
    /// The fields to leave out, as pointers from the values.
    pub compared_elsewhere: &'a [&'a str],
    /// Whether the object changes its API version. A field may then only seem to differ.
    pub is_converted: bool,
}

impl RemainingFields<'_> {
    /// One for each field that differs, with a pointer from the values.
    pub fn differences(&self) -> Vec<Difference> {
        let mut found = Vec::new();
        self.visit("", self.values, &mut found);
        found
    }

    fn visit(&self, field: &str, values: Change<&Value>, found: &mut Vec<Difference>) {
        let is_limit = LIMITS.iter().any(|ending| field.ends_with(ending));
        if values.is_same() || is_limit || self.compared_elsewhere.contains(&field) {
            return;
        }
        // A map that comes or goes may hold only what is compared elsewhere.
        if values.all(|value| value.is_object() || value.is_null()) {
            let keys = values.map(|value| value.as_object().into_iter().flat_map(|map| map.keys()));
            let removed = keys.before.filter(|key| values.after.get(key).is_none());
            for key in keys.after.chain(removed) {
                self.visit(&pointer::join(field, key), values.map(|map| &map[key]), found);
            }
        } else if !self.is_converted || IN_EVERY_VERSION.iter().any(|name| field.contains(name)) {
            let root = [self.pointer, field].concat();
            for difference in compare_below("", &root, values, FieldDefaults::Known) {
                let below = &difference.inside[root.len()..];
                let differing = values.map(|value| value.pointer(below).unwrap_or(&Value::Null));
                let inside = difference.inside[self.pointer.len()..].to_owned();
                found.push(Difference { inside, ..difference.with_items(differing) });
            }
        }
    }
}
