//! A NodePool's limits, against what its Nodes have.

use model::syntax::quantity::Quantity;
use model::syntax::resource::{CPU, MEMORY, NODES, PODS};

use super::pool::KarpenterPool;
use crate::scheduling::Resources;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::NodePoolReason;
use crate::why::scalers::supply::Estimate;

/// How much of its limits a NodePool has taken.
pub(super) struct PoolUsage<'c> {
    /// How many Nodes it has launched that the input does not show.
    pub unseen_nodes: usize,
    pool: KarpenterPool<'c>,
    /// The capacity of its Nodes, and their number as `nodes`.
    used: Resources,
}

impl<'c> PoolUsage<'c> {
    pub(super) fn new(pool: KarpenterPool<'c>) -> Self {
        let shown = pool.cluster_group.nodes.len();
        let mut used: Resources = pool.cluster.nodes_of(pool.cluster_group).map(|it| &it.node.status.capacity).sum();
        used.set(NODES, Quantity::whole(shown as i64));

        let by_status = Resources::from_iter(pool.view.status().resources);
        let claimed = pool.cluster.census.of_pool(pool.name()).map_or(0, |counted| counted.claims);
        let replicas = pool.cluster_group.group.known_count().unwrap_or(0);
        let launched = claimed.max(by_status.of(NODES).as_count() as usize).max(replicas);
        if launched > shown {
            used.raise_to(&by_status);
        }
        Self { unseen_nodes: launched.saturating_sub(shown), pool, used }
    }

    /// The first limit that one more Node would pass. Karpenter compares a whole Node's capacity with what is left.
    pub(super) fn limit_passed_by(&self, capacity: &Resources) -> Option<Obstacle<'c>> {
        self.pool.view.limits.iter().find_map(|written| {
            let (resource, limit) = (written.resource, written.amount?);
            let used = self.used.of(resource);
            let needed = used + if resource == NODES { Quantity::ONE } else { capacity.of(resource) };
            let reason = NodePoolReason::PastLimit { resource, limit, used, needed };
            (needed > limit).then(|| Obstacle::certain(reason).at(self.pool.place_of(written.path)))
        })
    }

    /// How many times the limits leave room for these amounts. The limit on Nodes counts only if they have `nodes`.
    pub(super) fn times_left(&self, amounts: &Resources, estimate: Estimate) -> usize {
        let times = self.pool.view.limits.iter().filter_map(|written| {
            let each = amounts.get(written.resource).filter(|each| *each > Quantity::ZERO)?;
            // Nodes that are not shown may be empty.
            let is_in_sight = estimate == Estimate::Least || self.unseen_nodes == 0;
            let used = if is_in_sight { self.used.of(written.resource) } else { Quantity::ZERO };
            Some((written.amount? - used).divided_by(each).max(0) as usize)
        });
        times.min().unwrap_or(usize::MAX)
    }

    /// The first limit that even the smallest Node for these requests would pass.
    pub(super) fn limit_passed_by_any_node_for(&self, requests: &Resources) -> Option<Obstacle<'c>> {
        let mut smallest = Resources::from_iter([CPU, MEMORY, PODS].map(|resource| (resource, Quantity::ONE)));
        smallest.raise_to(requests);
        self.limit_passed_by(&smallest)
    }
}
