//! JSON documents: reading them cheaply, naming places in them, and editing them.

mod field;
mod json;
mod keep;
mod path;
mod splice;
mod wrong_type;
pub(crate) mod yaml;

pub(crate) use field::Field;
pub(crate) use json::{Entries, Json, member};
pub(crate) use keep::Keep;
pub(crate) use path::{ObjectName, Path};
pub(crate) use splice::{Members, splice};
pub(crate) use wrong_type::{Expected, WrongType, WrongTypes};
