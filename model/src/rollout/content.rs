//! Compares two trees whose fields are a provider's.

use serde_json::Value;

use super::difference::Difference;
use crate::document::is_same;
use crate::document::pointer::escape;

const MAY_BE_DEFAULT: &str = "it may be the provider's default";
const ONLY_ORDER: &str = "only its order differs";

/// What is known of the value that a field has when it is left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Defaults {
    /// They have been filled in, so a field that comes or goes is a change.
    Known,
    Unknown,
}

/// Each place below `field` where the two differ. An empty `field` is for two whole specs, or two pool entries.
pub fn compare(field: &'static str, old: &Value, new: &Value, defaults: Defaults) -> Vec<Difference> {
    compare_below(field, "", [old, new], defaults)
}

/// The same for two values that lie further down, at `inside`.
pub fn compare_below(
    field: &'static str,
    inside: &str,
    [old, new]: [&Value; 2],
    defaults: Defaults,
) -> Vec<Difference> {
    let mut walk = Walk { field, defaults, inside: inside.to_owned(), found: Vec::new() };
    walk.visit(old, new);
    walk.found
}

struct Walk {
    field: &'static str,
    defaults: Defaults,
    inside: String,
    found: Vec<Difference>,
}

impl Walk {
    fn visit(&mut self, old: &Value, new: &Value) {
        match (old, new) {
            _ if is_same(old, new) => {}
            (Value::Object(a), Value::Object(b)) => {
                for key in b.keys().chain(a.keys().filter(|key| !b.contains_key(*key))) {
                    self.enter(&escape(key), &old[key], &new[key]);
                }
            }
            // Its fields say more than the map does.
            (Value::Null, Value::Object(map)) | (Value::Object(map), Value::Null)
                if self.defaults == Defaults::Known && !map.is_empty() =>
            {
                let length = self.found.len();
                map.keys().for_each(|key| self.enter(&escape(key), &old[key], &new[key]));
                if self.found.len() == length {
                    self.add(old, new, None);
                }
            }
            (Value::Array(a), Value::Array(b)) if is_reordered(a, b) => self.add(old, new, Some(ONLY_ORDER)),
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
                a.iter().zip(b).enumerate().for_each(|(at, (old, new))| self.enter(&at.to_string(), old, new));
            }
            (Value::Null, value) | (value, Value::Null) => {
                let may_be_default = match self.defaults {
                    Defaults::Known => value == false || value == 0,
                    Defaults::Unknown => !self.is_at_users_key(),
                };
                self.add(old, new, may_be_default.then_some(MAY_BE_DEFAULT));
            }
            _ => self.add(old, new, None),
        }
    }

    fn enter(&mut self, step: &str, old: &Value, new: &Value) {
        let length = self.inside.len();
        self.inside.extend(["/", step]);
        self.visit(old, new);
        self.inside.truncate(length);
    }

    /// No provider has a default for one of the user's labels or tags.
    fn is_at_users_key(&self) -> bool {
        let parent = self.inside.rsplit('/').nth(1).unwrap_or_default();
        ["abels", "nnotations", "tags", "Tags"].iter().any(|ending| parent.ends_with(ending))
    }

    fn add(&mut self, old: &Value, new: &Value, doubt: Option<&'static str>) {
        self.found.push(Difference::below(self.field, &self.inside, old, new).doubted(doubt));
    }
}

/// A list of named items may be a map to the API server. The bound keeps the search short.
fn is_reordered(old: &[Value], new: &[Value]) -> bool {
    let is_among = |item: &Value, others: &[Value]| others.iter().any(|other| is_same(item, other));
    old.len() == new.len()
        && old.len() <= 100
        && old.iter().all(|item| item["name"].is_string() && is_among(item, new))
        && new.iter().all(|item| is_among(item, old))
}
