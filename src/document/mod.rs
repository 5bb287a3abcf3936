//! JSON documents: reading them cheaply, naming places in them, and editing them.

mod equality;
mod field;
mod json;
mod json_reader;
mod keep;
mod path;
mod plain_value;
pub mod pointer;
mod splice;
mod wrong_type;
pub(crate) mod yaml;

/// Holds all that is read from one request, and is freed at once.
pub(crate) use bumpalo::Bump as Arena;
pub(crate) use bumpalo::collections::Vec as ArenaVec;
pub(crate) use equality::is_same;
pub(crate) use field::Field;
pub(crate) use json::{Entries, Json, member};
pub(crate) use keep::Keep;
pub(crate) use path::{ObjectName, Path};
pub(crate) use plain_value::PlainValue;
pub(crate) use splice::{Members, splice};
pub(crate) use wrong_type::{Expected, WrongType, WrongTypes};
