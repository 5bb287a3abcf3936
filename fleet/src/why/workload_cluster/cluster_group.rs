//! A group, with its Nodes in the cluster that is asked about.

use std::collections::HashSet;

use serde::Deserialize;

use super::membership::Membership;
use super::running_node::RunningNode;
use crate::cluster::StatusCondition;
use crate::{DetailedGroup, Snapshot};

/// A group, with what this cluster shows of it.
pub(crate) struct ClusterGroup<'c> {
    pub group: &'c DetailedGroup<'c>,
    /// Positions among the cluster's Nodes, without those that are leaving.
    pub nodes: Vec<usize>,
    /// How many Nodes it is to have. `None` if the input does not tell.
    pub count: Option<usize>,
    /// Those of a NodePool.
    pub conditions: Vec<StatusCondition>,
}

impl ClusterGroup<'_> {
    /// Whether it has no Node to copy, and the autoscaler sees something that only the policy tells it.
    pub(super) fn rests_on_policy(&self) -> bool {
        self.nodes.is_empty() && self.group.details.cluster_api().is_some_and(|it| it.at_zero.rests_on_policy)
    }
}

pub(super) fn with_their_nodes<'c>(
    snapshot: &Snapshot<'_>,
    groups: &[&'c DetailedGroup<'c>],
    nodes: &[RunningNode<'_>],
    has_stray_nodes: bool,
) -> Vec<ClusterGroup<'c>> {
    let conditions_of = |group: &DetailedGroup<'_>| {
        let written =
            group.details.node_pool().map(|_| snapshot.object(group.place.object).field(&["status", "conditions"]));
        written.and_then(|written| Vec::deserialize(written).ok()).unwrap_or_default()
    };
    let mut all: Vec<_> = groups
        .iter()
        .map(|group| ClusterGroup { group, nodes: Vec::new(), count: None, conditions: conditions_of(group) })
        .collect();
    for running in nodes.iter().filter(|running| !running.is_leaving) {
        if let Membership::Group(group) = running.membership {
            all[group].nodes.push(running.position);
        }
    }
    for ClusterGroup { group, nodes: own_nodes, count, .. } in &mut all {
        // A manifest's count is out of date as soon as the group scales, so its Nodes tell more.
        *count = if group.is_live() {
            group.known_count()
        } else if has_stray_nodes {
            None
        } else if !own_nodes.is_empty() {
            Some(own_nodes.len())
        } else if nodes.is_empty() {
            group.known_count()
        } else {
            group.known_count().or(Some(0))
        };
    }
    all
}

pub(super) fn undeclared_labels<'c>(groups: &[&DetailedGroup<'_>], nodes: &[RunningNode<'c>]) -> HashSet<&'c str> {
    let mut keys = HashSet::new();
    for running in nodes {
        let Membership::Group(group) = running.membership else { continue };
        let declared = &groups[group].details.nodes;
        if !declared.is_partial {
            let on_node = running.node.metadata.labels.keys().map(String::as_str);
            keys.extend(on_node.filter(|key| !declared.labels.contains_key(*key)));
        }
    }
    keys
}
