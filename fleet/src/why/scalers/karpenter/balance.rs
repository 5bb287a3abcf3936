//! `consolidationPolicy: Balanced`, which removes a Node only if the saving is worth the evictions.

use model::objects::node_pool::Consolidation;
use model::objects::node_pool::cloud::{CAPACITY_TYPE, INSTANCE_TYPE, ZONE};

use super::evictions::{cost_of, needs_another_node};
use super::pool::KarpenterPool;
use crate::why::obstacles::Obstacle;
use crate::why::reasons::NodePoolReason;
use crate::why::workload_cluster::RunningNode;

/// A Node's share of its pool's evictions may be so many times its share of the price.
const TOLERATED_RATIO: f64 = 2.0;

/// What a Node of a balanced pool is weighed against.
pub(super) struct Balance {
    cost_of_all: f64,
    /// Prices are not in the input, so a Node's share of them is known only if all are equal.
    share_of_price: Option<f64>,
}

impl Balance {
    /// `None` under any other policy.
    pub(super) fn of(pool: KarpenterPool<'_>) -> Option<Self> {
        if pool.view.consolidation != Consolidation::Balanced {
            return None;
        }
        let nodes: Vec<_> = pool.cluster.nodes_of(pool.cluster_group).collect();
        let have_one_price = nodes.windows(2).all(|pair| what_sets_the_price(pair[0]) == what_sets_the_price(pair[1]));
        Some(Self {
            cost_of_all: nodes.iter().map(|running| cost_of_draining(running)).sum(),
            share_of_price: have_one_price.then(|| 1.0 / nodes.len() as f64),
        })
    }

    /// Never certain, as the Node may still go together with others whose pods are fewer.
    pub(super) fn obstacle<'a>(&self, pool: KarpenterPool<'_>, running: &RunningNode<'_>) -> Option<Obstacle<'a>> {
        let share_of_evictions = cost_of_draining(running) / self.cost_of_all;
        let reason = match self.share_of_price {
            Some(share) if share_of_evictions <= share * TOLERATED_RATIO => return None,
            Some(share_of_price) => NodePoolReason::OutOfBalance { share_of_evictions, share_of_price },
            None => NodePoolReason::BalanceUnknown,
        };
        Some(Obstacle::possible(reason).at(pool.place("/spec/disruption/consolidationPolicy")))
    }
}

/// The Node itself counts as 1.
fn cost_of_draining(running: &RunningNode<'_>) -> f64 {
    1.0 + running.pods.iter().filter(|pod| needs_another_node(pod)).map(|pod| cost_of(pod)).sum::<f64>()
}

fn what_sets_the_price<'n>(running: &RunningNode<'n>) -> [Option<&'n str>; 3] {
    let metadata = &running.node.metadata;
    let capacity_type = metadata.label(CAPACITY_TYPE);
    [metadata.label(INSTANCE_TYPE), capacity_type, metadata.label(ZONE).filter(|_| capacity_type == Some("spot"))]
}
