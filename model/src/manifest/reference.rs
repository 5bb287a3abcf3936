//! A reference to another object, in the form of any of Cluster API's or Karpenter's versions.

use serde_json::Value;

use super::fields::{Located, first_set, text};

#[derive(Clone)]
pub struct ObjectReference<'v> {
    pub group: &'v str,
    pub kind: &'v str,
    pub name: &'v str,
    /// Null where the holder has no such reference.
    pub written: Located<'v>,
}

impl<'v> ObjectReference<'v> {
    pub(super) fn new(written: Located<'v>) -> Self {
        let json = written.value;
        Self { group: group_of(json), kind: text(&json["kind"]), name: text(&json["name"]), written }
    }

    pub fn is_set(&self) -> bool {
        !self.written.value.is_null()
    }

    /// Empty for a reference that names no version.
    pub fn api_version(&self) -> &'v str {
        text(&self.written.value["apiVersion"])
    }

    pub fn pointer_to_name(&self) -> String {
        self.written.pointer_to("/name")
    }

    /// Whether both name one object, in whatever API version.
    pub fn has_target_of(&self, other: &ObjectReference<'_>) -> bool {
        self.group == other.group && self.kind == other.kind && self.name == other.name
    }
}

/// The API group that a reference names.
pub fn group_of(reference: &Value) -> &str {
    let group = text(first_set(reference, &["/apiGroup", "/group", "/apiVersion"]).value);
    group.split('/').next().unwrap_or_default()
}
