//! Why a template cannot be run here.

use std::fmt;

use crate::text::Quoted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotUnderstood {
    Malformed,
    TooDeep,
    TooMuchWork,
    /// One of Go's or Sprig's functions that is not implemented, or not for these arguments.
    Function(&'static str),
    /// A word that is no function of theirs. It is the author's text, and so is not kept.
    OtherFunction,
    CallOfValue,
    UndefinedVariable,
    FieldOfScalar,
    RangeOverScalar,
    /// A value that Go prints in a form of its own.
    Unprintable,
    /// A comparison of two types, such as a variable's number with an integer. It fails in Go too.
    Incomparable,
}

/// A noun phrase, as in `this use of the function "sha256sum"`.
impl fmt::Display for NotUnderstood {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "a template that does not parse",
            Self::TooDeep => "a template that nests this deep",
            Self::TooMuchWork => "a template that runs this long",
            Self::Function(name) => return write!(f, "this use of the function {}", Quoted(name)),
            Self::OtherFunction => "a call of some other function",
            Self::CallOfValue => "a call of something that is no function",
            Self::UndefinedVariable => "a variable that is not defined",
            Self::FieldOfScalar => "a field of something that has none",
            Self::RangeOverScalar => "a range over something that is no list or map",
            Self::Unprintable => "a list, a map or a long number as text",
            Self::Incomparable => "a comparison of two types",
        })
    }
}
