//! The labels of a Node that Karpenter would launch, for the filters that go by them: volumes, pod affinity and spread.

use std::rc::Rc;

use model::objects::node_pool::cloud::ZONE;

use super::labels::{AllowedLabels, PoolLabels};
use super::pool::KarpenterPool;
use crate::cluster::Node;
use crate::scheduling::{HOSTNAME, LabelValue};
use crate::why::filters::{Misfit, NodeInfo, NodeLabels};
use crate::why::obstacles::Obstacle;
use crate::why::scalers::added_labels::may_be_added;
use crate::why::waiting::WaitingPod;

pub(super) struct NewNodeLabels<'c> {
    pool: KarpenterPool<'c>,
    labels: Rc<PoolLabels<'c>>,
    offering: KnownOffering<'c>,
}

/// What is known of the instance type and its zone.
#[derive(Clone, Copy)]
enum KnownOffering<'c> {
    Like(&'c Node),
    InZone(&'c str),
    Nothing,
}

impl<'c> NewNodeLabels<'c> {
    pub(super) fn like(node: &'c Node, pool: KarpenterPool<'c>, labels: &Rc<PoolLabels<'c>>) -> Self {
        Self { pool, labels: Rc::clone(labels), offering: KnownOffering::Like(node) }
    }

    /// Every Node that the pool may launch is like one of these.
    pub(super) fn all(pool: KarpenterPool<'c>, labels: &Rc<PoolLabels<'c>>) -> Vec<Self> {
        let with = |offering| Self { pool, labels: Rc::clone(labels), offering };
        match labels.allowed.get(ZONE).and_then(|zones| zones.listed()) {
            Some(zones) => zones.map(KnownOffering::InZone).map(with).collect(),
            None => vec![with(KnownOffering::Nothing)],
        }
    }

    /// `wanted` is what both the pod and the pool allow.
    pub(super) fn may_be_in_a_zone_of(&self, wanted: &AllowedLabels<'_>) -> bool {
        self.label(ZONE).known().zip(wanted.get(ZONE)).is_none_or(|(zone, allowed)| allowed.allows(zone))
    }

    /// What the pod's volumes and peers have against such a Node. Its selector is compared with the pool itself.
    pub(super) fn obstacles(&'c self, waiting: &'c WaitingPod<'c>) -> impl Iterator<Item = Obstacle<'c>> {
        let objections = waiting.filters.objections(&NodeInfo { labels: Some(self), ..NodeInfo::default() });
        objections.into_iter().filter_map(|objection| match objection.misfit {
            Misfit::Other(reason) => Some(waiting.obstacle(reason, objection.is_certain)),
            Misfit::Label(_) | Misfit::Taint(_) | Misfit::Resource { .. } => None,
        })
    }
}

impl NodeLabels for NewNodeLabels<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        let current = self.pool.view.requirements.current_key(key);
        match (self.offering, self.labels.allowed.get(current)) {
            _ if current == HOSTNAME => LabelValue::Unique,
            (KnownOffering::Like(node), _) if self.labels.is_in_catalogue(current) => {
                node.metadata.label(key).or(node.metadata.label(current)).map_or(LabelValue::Absent, LabelValue::Is)
            }
            (KnownOffering::InZone(zone), _) if current == ZONE => LabelValue::Is(zone),
            (_, Some(allowed)) => {
                let only = allowed.listed().and_then(|mut values| values.next()).filter(|_| allowed.count() == Some(1));
                only.map_or(LabelValue::Unknown, LabelValue::Is)
            }
            _ if self.labels.is_in_catalogue(current) || may_be_added(self.pool.cluster, current) => {
                LabelValue::Unknown
            }
            _ => LabelValue::Absent,
        }
    }
}
