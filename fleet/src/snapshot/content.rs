//! What a snapshot needs of an object, wherever that was read from.

use std::path::Path;

use serde_json::Value;

use super::key::Key;
use crate::place::ObjectId;

/// Objects that were rendered for one cluster. Their namesakes in another environment are other objects.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Environment {
    /// Empty for the deployers that lie anywhere, and name no cluster but their own.
    pub name: String,
    /// Whether only one side has it, so that it may be one of the other side's under a new name.
    pub may_be_renamed: bool,
    /// Whether the repository says how it is deployed.
    pub has_deployer: bool,
}
/// The store keeps each object in a form of its own, which knows lines and columns.
pub trait Content {
    fn id(&self) -> ObjectId;

    fn key(&self) -> &Key;

    /// The file that it is written in, or was rendered from. Its folder tells one environment from another.
    fn origin(&self) -> &Path;

    /// `None` if only its folder can tell.
    fn known_environment(&self) -> Option<&Environment>;

    /// Whether the objects of other environments may refer to it.
    fn is_shared(&self) -> bool;

    /// The field that these names lead to, or null. Each `${VAR:=default}` has lost its default, as the rules expect.
    fn field(&self, names: &[&str]) -> Value;

    /// As [`field`](Self::field), without a copy. Empty if there is no string there.
    fn text(&self, names: &[&str]) -> &str;

    /// All of it, with each `${VAR:=default}` whole, since a new default is a change.
    fn as_written(&self) -> Value;

    fn json(&self) -> Value {
        self.field(&[])
    }
}
