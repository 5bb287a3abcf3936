//! What decides whether a group grows and shrinks, beyond its count and its limits.

use model::document::Arena;
use model::objects::node_pool::NodePool;
use node_autoscaling_policy::{Admitted, RequestError};

use super::cluster_api::ClusterApiDetails;
use super::group::Group;
use super::node_shape::NodeShape;
use super::true_nodes;
use crate::{Lookups, Object};

/// A group with all that [`why`](crate::why) asks of it. `'a` is the arena that holds a NodePool's view.
pub type DetailedGroup<'a> = Group<Details<'a>>;

pub struct Details<'a> {
    pub is_being_deleted: bool,
    /// What its Nodes will have once they have joined, whatever the autoscaler has been told.
    pub nodes: NodeShape,
    pub scaling: Scaling<'a>,
}

/// What scales a group, with what that reads from it.
pub enum Scaling<'a> {
    /// cluster-autoscaler, through its Cluster API provider.
    ClusterApi(Box<ClusterApiDetails>),
    Karpenter(Box<NodePool<'a>>),
}

impl<'a> Details<'a> {
    /// `holder` is the object that is the group, or has it as an entry.
    pub(super) fn read(
        group: &Group,
        admitted: &Admitted<'_, '_>,
        holder: Object<'_>,
        lookups: &Lookups<'_>,
        arena: &'a Arena,
    ) -> Result<Self, RequestError> {
        let is_being_deleted = !holder.text(&["metadata", "deletionTimestamp"]).is_empty();
        if let Some(details) = ClusterApiDetails::read(group, admitted, holder, lookups) {
            let nodes = true_nodes::of_group(admitted, lookups);
            return Ok(Self { is_being_deleted, nodes, scaling: Scaling::ClusterApi(Box::new(details)) });
        }
        // The policy's own view lacks the status, and ends with its request.
        let pool = NodePool::of_object(holder.json(), arena)?;
        let nodes = true_nodes::of_node_pool(&pool, lookups);
        Ok(Self { is_being_deleted, nodes, scaling: Scaling::Karpenter(Box::new(pool)) })
    }

    pub fn cluster_api(&self) -> Option<&ClusterApiDetails> {
        if let Scaling::ClusterApi(details) = &self.scaling { Some(details) } else { None }
    }

    pub fn node_pool(&self) -> Option<&NodePool<'a>> {
        if let Scaling::Karpenter(pool) = &self.scaling { Some(pool) } else { None }
    }
}
