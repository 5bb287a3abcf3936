//! Compares two trees whose fields are a provider's.

use serde_json::Value;

use super::difference::Difference;
use super::doubt::Doubt;
use crate::Change;
use crate::document::is_same;
use crate::document::pointer::escape;

/// What is known of the value that a field has when it is left out.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldDefaults {
    /// They have been filled in, so a field that comes or goes is a change.
    Known,
    Unknown,
}

/// Each place where the two values of `field` differ. An empty `field` is for two whole specs, or two pool entries.
pub fn compare(field: &'static str, values: Change<&Value>, defaults: FieldDefaults) -> Vec<Difference> {
    compare_below(field, "", values, defaults)
}

/// The same for two values that lie further down, at `inside`.
pub(super) fn compare_below(
    field: &'static str,
    inside: &str,
    values: Change<&Value>,
    defaults: FieldDefaults,
) -> Vec<Difference> {
    let mut comparison = TreeComparison { field, defaults, inside: inside.to_owned(), found: Vec::new() };
    comparison.visit(values.before, values.after);
    comparison.found
}

struct TreeComparison {
    field: &'static str,
    defaults: FieldDefaults,
    /// The way from `field` to the values that are being visited.
    inside: String,
    found: Vec<Difference>,
}

impl TreeComparison {
    fn visit(&mut self, before: &Value, after: &Value) {
        match (before, after) {
            _ if is_same(before, after) => {}
            (Value::Object(old), Value::Object(new)) => {
                let removed = old.keys().filter(|key| !new.contains_key(*key));
                for key in new.keys().chain(removed) {
                    self.enter(&escape(key), &before[key], &after[key]);
                }
            }
            // The fields of a map that comes or goes say more than the map does.
            (Value::Null, Value::Object(map)) | (Value::Object(map), Value::Null)
                if self.defaults == FieldDefaults::Known && !map.is_empty() =>
            {
                let found_so_far = self.found.len();
                map.keys().for_each(|key| self.enter(&escape(key), &before[key], &after[key]));
                if self.found.len() == found_so_far {
                    self.add(before, after, None);
                }
            }
            (Value::Array(old), Value::Array(new)) if is_reordered(old, new) => {
                self.add(before, after, Some(Doubt::OnlyOrder));
            }
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                for (position, (old_item, new_item)) in old.iter().zip(new).enumerate() {
                    self.enter(&position.to_string(), old_item, new_item);
                }
            }
            (Value::Null, value) | (value, Value::Null) => {
                let may_be_default = match self.defaults {
                    FieldDefaults::Known => value == false || value == 0,
                    FieldDefaults::Unknown => !self.is_at_users_key(),
                };
                self.add(before, after, may_be_default.then_some(Doubt::MayBeDefault));
            }
            _ => self.add(before, after, None),
        }
    }

    fn enter(&mut self, step: &str, before: &Value, after: &Value) {
        let length = self.inside.len();
        self.inside.extend(["/", step]);
        self.visit(before, after);
        self.inside.truncate(length);
    }

    /// Whether it is at one of the user's labels, annotations or tags, for which no provider has a default.
    fn is_at_users_key(&self) -> bool {
        let parent = self.inside.rsplit('/').nth(1).unwrap_or_default();
        let endings = ["labels", "Labels", "annotations", "Annotations", "tags", "Tags"];
        endings.iter().any(|ending| parent.ends_with(ending))
    }

    fn add(&mut self, before: &Value, after: &Value, doubt: Option<Doubt>) {
        let mut difference = Difference::below(self.field, &self.inside, Change { before, after });
        difference.doubt = difference.doubt.or(doubt);
        self.found.push(difference);
    }
}

/// Whether two lists have the same named items, which may be a map to the API server.
fn is_reordered(old: &[Value], new: &[Value]) -> bool {
    /// It keeps the search short.
    const MOST_ITEMS: usize = 100;
    let is_among = |item: &Value, others: &[Value]| others.iter().any(|other| is_same(item, other));
    old.len() == new.len()
        && old.len() <= MOST_ITEMS
        && old.iter().all(|item| item["name"].is_string() && is_among(item, new))
        && new.iter().all(|item| is_among(item, old))
}
