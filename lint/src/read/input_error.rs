//! Input that could not be checked.

use serde::Serialize;

use super::source::{Location, Place, Span};

#[derive(Clone, Serialize)]
pub struct InputError {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

impl InputError {
    pub(crate) fn at(location: &Location, span: Span, message: impl ToString) -> Self {
        Self { place: location.place(span), message: message.to_string() }
    }

    pub fn in_file(name: &str, message: impl ToString) -> Self {
        Self { place: Place::whole_file(name), message: message.to_string() }
    }
}
