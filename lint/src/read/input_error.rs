//! Input that could not be checked.

use serde::Serialize;

use super::node::Node;
use super::source::{Location, Place, Span};

#[derive(Clone, Serialize)]
pub struct InputError {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

impl InputError {
    /// Its excerpt shows only the key at `span`.
    pub(crate) fn at(location: &Location, span: Span, message: impl ToString) -> Self {
        Self { place: location.place_in(&Node::NULL, span), message: message.to_string() }
    }

    pub fn in_file(name: &str, message: impl ToString) -> Self {
        Self { place: Place::whole_file(name), message: message.to_string() }
    }
}
