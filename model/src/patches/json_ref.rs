//! Lets one reader of patches serve both trees: a request's, which lives in an arena, and a plan's.

use serde_json::Value;

use crate::document::Json;

/// A borrowed JSON value. Whatever is absent, or has another type, reads as null or as empty.
pub trait JsonRef<'a>: Copy + 'a {
    fn member(self, name: &str) -> Self;
    fn elements(self) -> impl Iterator<Item = Self>;
    fn text(self) -> Option<&'a str>;
    fn is_true(self) -> bool;
}

impl<'a> JsonRef<'a> for &'a Json<'a> {
    fn member(self, name: &str) -> Self {
        self.key(name)
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.items().iter()
    }

    fn text(self) -> Option<&'a str> {
        self.as_str()
    }

    fn is_true(self) -> bool {
        matches!(self, Json::Bool(true))
    }
}

impl<'a> JsonRef<'a> for &'a Value {
    fn member(self, name: &str) -> Self {
        &self[name]
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.as_array().into_iter().flatten()
    }

    fn text(self) -> Option<&'a str> {
        self.as_str()
    }

    fn is_true(self) -> bool {
        self == true
    }
}
