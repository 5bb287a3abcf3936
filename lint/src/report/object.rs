//! How a report names an object.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Object {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Object {
    /// As in `default/workers`.
    pub fn full_name(&self) -> String {
        let name = if self.name.is_empty() { "(no name)" } else { &self.name };
        if self.namespace.is_empty() { name.to_owned() } else { format!("{}/{name}", self.namespace) }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.full_name())
    }
}
