//! A replica count, and who wrote it.

use crate::document::{Field, Json, Path};

#[derive(Clone)]
pub struct Count<'a> {
    pub path: Path<'a>,
    pub is_set: bool,
    /// `None` if the field is absent or has the wrong type.
    pub value: Option<i32>,
}

impl<'a> Count<'a> {
    pub(super) fn read(field: Field<'a, '_>) -> Self {
        Self { is_set: field.is_set(), value: field.int32(), path: field.path }
    }
}

/// Who set `spec.replicas`. The API server records owners before it calls webhooks, so a count that
/// Cluster API's webhook filled in has none.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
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
        let owns_count =
            |entry: &Json<'_>| !matches!(entry.get("fieldsV1").get("f:spec").get("f:replicas"), Json::Null);
        let mut author = Self::Nobody;
        for owner in entries.filter(|entry| entry.map().is_some_and(owns_count)) {
            if owner.text("subresource") != Some("scale") {
                return Self::Manifest;
            }
            author = Self::ScaleSubresource;
        }
        author
    }
}
