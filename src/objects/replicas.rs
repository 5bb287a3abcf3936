//! A replica count, and who wrote it.

use crate::document::{Field, Path};

#[derive(Clone)]
pub(crate) struct Count<'a> {
    pub path: Path<'a>,
    pub is_set: bool,
    /// `None` if the field is absent or has the wrong type.
    pub value: Option<i32>,
}

impl<'a> Count<'a> {
    /// Reads the `replicas` field of `parent`.
    pub(super) fn read(parent: &Field<'a, '_>) -> Self {
        let replicas = parent.get("replicas");
        Self { is_set: replicas.is_set(), value: replicas.int32(), path: replicas.path }
    }
}

/// Who set `spec.replicas`. The API server records owners before it calls webhooks, so a count that
/// Cluster API's webhook filled in has none.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    /// Written in the object itself: the count is declared.
    Manifest,
    ScaleSubresource,
    Nobody,
}

impl Author {
    pub(super) fn read(object: &Field<'_, '_>, count: &Count<'_>) -> Self {
        if !count.is_set {
            return Self::Nobody;
        }
        let mut entries = object.at(&["metadata", "managedFields"]).items().peekable();
        if entries.peek().is_none() {
            return Self::Manifest;
        }
        let mut author = Self::Nobody;
        for owner in entries.filter(|entry| entry.at(&["fieldsV1", "f:spec", "f:replicas"]).is_set()) {
            if owner.get("subresource").string() != Some("scale") {
                return Self::Manifest;
            }
            author = Self::ScaleSubresource;
        }
        author
    }
}
