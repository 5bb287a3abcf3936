//! JSON documents: reading them cheaply, naming places in them, and editing them.

mod equality;
mod field;
mod json;
mod json_reader;
mod keep;
mod path;
mod path_text;
mod plain_value;
pub mod pointer;
mod splice;
mod wrong_type;
pub mod yaml;

/// Holds all that is read from one request, and is freed at once.
pub use bumpalo::Bump as Arena;
pub use bumpalo::collections::Vec as ArenaVec;
pub use equality::is_same;
pub use field::Field;
pub use json::{Entries, Json, member};
pub use keep::Keep;
pub use path::{ObjectName, Path};
pub use path_text::Step;
pub use plain_value::PlainValue;
pub use splice::{Members, splice};
pub use wrong_type::{Expected, WrongType, WrongTypes};
