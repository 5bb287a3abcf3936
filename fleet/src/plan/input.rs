//! What a plan is made from.

use model::Change;
use serde_json::Value;

use crate::{Object, ObjectId, Side, Snapshot};

/// Reads YAML as Go does.
pub type ReadYaml = fn(&str) -> Option<Value>;

/// The change that is planned.
#[derive(Clone, Copy)]
pub struct PlanInput<'a> {
    pub snapshots: Change<&'a Snapshot<'a>>,
    /// As [`pair`](crate::pair) gives them.
    pub pairs: &'a [Change<Option<Object<'a>>>],
    /// What runs now. It may be empty.
    pub live: &'a Snapshot<'a>,
    pub read_yaml: ReadYaml,
}

impl<'a> PlanInput<'a> {
    /// An object of the manifests, on either side, or of the dump.
    pub fn object(&self, id: ObjectId) -> Object<'a> {
        let snapshot = match id.side {
            Side::Base => self.snapshots.before,
            Side::Head => self.snapshots.after,
            Side::Live => self.live,
        };
        snapshot.object(id)
    }
}
