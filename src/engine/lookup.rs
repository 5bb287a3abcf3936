//! The policy's one door to other objects.

use std::rc::Rc;

use serde_json::Value;

use crate::totals::Census;

/// Names one object, or all of one kind in a namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectRef<'a> {
    /// The group and version, as in `cluster.x-k8s.io/v1beta2`.
    pub api_version: &'a str,
    /// The kind, as in `ClusterClass`.
    pub kind: &'a str,
    /// The namespace. It is empty for a kind that has none.
    pub namespace: &'a str,
    /// The name. Only `limits.total` leaves it empty, to ask for a List of them all, which has `items`.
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

    /// Lets a source whose objects never change count each namespace once, and not for every group in it.
    ///
    /// It calls `take` with a source to count from, and gives the same answer whenever `key` comes again for that
    /// source. With `None`, the policy counts from this one.
    fn remembered_census(&self, _key: &str, _take: &dyn Fn(&dyn Lookup) -> Census) -> Option<Rc<Census>> {
        None
    }
}

impl<F: Fn(ObjectRef<'_>) -> Result<Option<Value>, String>> Lookup for F {
    fn get(&self, object: ObjectRef<'_>) -> Result<Option<Value>, String> {
        self(object)
    }
}
