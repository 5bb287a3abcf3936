//! A field that has another type than the policy needs.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;

use super::json::Json;
use super::path::Path;
use crate::text::Quoted;

/// Enough to act on. The API server refuses such an object too, so no more need be remembered.
const MAX_NOTED: usize = 1_000;

#[derive(Clone, Copy)]
pub enum Expected {
    String,
    Integer,
    Boolean,
    List,
    Map,
}

pub struct WrongType<'a> {
    pub path: Path<'a>,
    pub expected: Expected,
    pub found: &'a Json<'a>,
}

#[derive(Default)]
pub struct WrongTypes<'a>(RefCell<Vec<WrongType<'a>>>);

impl<'a> WrongTypes<'a> {
    /// Notes a field once, however often it is read.
    pub(super) fn note(&self, wrong: WrongType<'a>) {
        let mut noted = self.0.borrow_mut();
        if noted.len() < MAX_NOTED && !noted.iter().any(|other| std::ptr::eq(other.found, wrong.found)) {
            noted.push(wrong);
        }
    }

    pub fn into_vec(self) -> Vec<WrongType<'a>> {
        self.0.into_inner()
    }
}

impl WrongType<'_> {
    /// The value found, or the type of a list or map.
    pub fn text(&self) -> Cow<'_, str> {
        match self.found {
            Json::Null => "null".into(),
            Json::Bool(value) => value.to_string().into(),
            Json::Number(number) => number.to_string().into(),
            Json::String(text) => Cow::Borrowed(text),
            Json::List(_) => "a list".into(),
            Json::Map(_) => "a map".into(),
        }
    }
}

impl fmt::Display for WrongType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "must be {}, but is ", self.expected)?;
        match self.found {
            Json::Bool(value) => write!(f, "the boolean {value}"),
            Json::Number(number) => write!(f, "the number {number}"),
            Json::String(text) => write!(f, "the string {}", Quoted(text)),
            _ => f.write_str(&self.text()),
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::String => "a string",
            Self::Integer => "a 32-bit integer",
            Self::Boolean => "true or false",
            Self::List => "a list",
            Self::Map => "a map",
        })
    }
}
