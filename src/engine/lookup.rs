//! The policy's one door to other objects.

use serde_json::Value;

/// Names one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectRef<'a> {
    /// The group and version, as in `cluster.x-k8s.io/v1beta2`.
    pub api_version: &'a str,
    /// The kind, as in `ClusterClass`.
    pub kind: &'a str,
    /// The namespace. It is empty for a kind that has none.
    pub namespace: &'a str,
    /// The name.
    pub name: &'a str,
}

/// A source of related objects. The setting `lookups` says what it is asked for.
pub trait Lookup {
    /// The object, or `None` if it does not exist.
    ///
    /// # Errors
    ///
    /// If the source cannot tell. The text goes into a warning; the request is never denied for it.
    fn get(&self, object: ObjectRef<'_>) -> Result<Option<Value>, String>;
}

impl<F: Fn(ObjectRef<'_>) -> Result<Option<Value>, String>> Lookup for F {
    fn get(&self, object: ObjectRef<'_>) -> Result<Option<Value>, String> {
        self(object)
    }
}
