//! MachineDeployments, MachineSets and MachinePools.

use super::replicas::Author;
use crate::document::Json;

pub struct NodeGroup<'a> {
    /// The count as it arrived.
    pub sent_replicas: Option<i32>,
    /// It is written, as null.
    pub has_null_count: bool,
    pub author: Author,
    pub managed_fields: Option<&'a Json<'a>>,
    pub sorted_selector_keys: &'a [&'a str],
}
