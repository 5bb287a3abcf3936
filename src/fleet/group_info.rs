//! The public summary of one object's node groups.

use serde_json::Value;

use super::describe::Describer;
use super::fact::{ObjectId, Place};
use super::group::{Group, GroupKind};
use super::lookups::Origin;
use crate::decision::Subject;
use crate::document::Path;
use crate::engine::{Lookup, ObjectRef, Policy, RequestError, Sources};

/// A node group, or a pool entry merged with its class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeGroupInfo {
    /// Which group it is.
    pub subject: Subject,
    /// The declared count, or else the one that a new group gets. `None` if that is not known.
    pub count: Option<i32>,
    /// The min size, if it is set and is a count.
    pub min: Option<i32>,
    /// The max size, if it is set and is a count.
    pub max: Option<i32>,
    /// Set for a group that can scale from zero.
    pub prediction: Option<Prediction>,
}

/// What the autoscaler will take a group's first Node to have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prediction {
    /// The capacity annotations, by their names, as in `("cpu", "4")`.
    pub capacity: Vec<(String, String)>,
    /// Each as `key=value`.
    pub labels: Vec<String>,
    /// Each as `key=value:Effect`.
    pub taints: Vec<String>,
}

impl Policy {
    /// The node group that an `AdmissionRequest` creates, or its pool entries, as the policy's fixes leave them.
    ///
    /// A Cluster's class and a MachinePool's infrastructure pool are looked up even without `lookups: true`.
    ///
    /// # Errors
    ///
    /// If the request cannot be read.
    pub fn node_groups(&self, request: &str, lookup: &dyn Lookup) -> Result<Vec<NodeGroupInfo>, RequestError> {
        let mut groups = Vec::new();
        self.each_group(request, Sources { current: lookup, previous: None }, false, &mut |group| {
            let describer = Describer {
                group: &group,
                origin: &Unplaced(lookup),
                environment: "",
                reads_nodes: false,
                running: &|_, _| None,
            };
            groups.extend(describer.describe().filter(|it| it.id.kind != GroupKind::NodePool).map(summary));
        })?;
        Ok(groups)
    }
}

fn summary(group: Group) -> NodeGroupInfo {
    let prediction = group.prediction.map(|it| it.with_policy).map(|shape| Prediction {
        labels: shape.label_items(),
        taints: shape.taint_items(),
        capacity: shape.capacity.into_iter().map(|(name, amount)| (name, amount.value)).collect(),
    });
    let [count, min, max] = [group.count, group.limits.min, group.limits.max].map(|it| it.value.known());
    NodeGroupInfo { subject: group.subject, count, min, max, prediction }
}

/// A summary has no places, so its objects need no ids.
struct Unplaced<'l>(&'l dyn Lookup);

impl Lookup for Unplaced<'_> {
    fn get(&self, object: ObjectRef<'_>) -> Result<Option<Value>, String> {
        self.0.get(object)
    }
}

impl Origin for Unplaced<'_> {
    fn place(&self, _: &Path<'_>) -> Place {
        Place { object: 0, pointer: String::new() }
    }

    fn object_of(&self, _: ObjectRef<'_>) -> ObjectId {
        0
    }
}
