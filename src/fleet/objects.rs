//! What a fleet is built from.

use serde_json::Value;

use super::fact::ObjectId;
use crate::engine::ObjectRef;

/// The objects of a fleet: those before a change, and those after it.
pub trait Objects {
    /// The `AdmissionRequest`, as JSON, that creates the object or updates `old` to it.
    fn request(&self, object: ObjectId, old: Option<ObjectId>) -> String;

    fn json(&self, object: ObjectId) -> Value;

    /// What tells the object from others of the same name, such as its folder.
    fn environment(&self, object: ObjectId) -> String;

    /// Looks on the same side of the change as `near`, and prefers its neighbours. Any API version will do.
    fn find(&self, wanted: ObjectRef<'_>, near: ObjectId) -> Option<ObjectId>;
}
