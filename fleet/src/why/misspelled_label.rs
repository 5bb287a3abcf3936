//! Where every group fails on one label, the fault is likely the pod's.

use model::objects::node_pool::cloud::POOL_LABEL;
use model::syntax::spelling;

use super::answer::{Code, GroupAnswer};
use super::obstacles::Obstacle;
use super::reasons::{KnownLabel, PodReason};
use super::waiting::WaitingPod;
use super::workload_cluster::{ClusterGroup, WorkloadCluster};
use crate::ScaledKind;
use crate::scheduling::{Expression, Operator};

/// The first label that the pod asks for and no group offers, with the one that may be meant.
pub(super) fn find<'a>(
    cluster: &'a WorkloadCluster<'a>,
    waiting: &'a WaitingPod<'a>,
    groups: &[GroupAnswer],
) -> Option<Obstacle<'a>> {
    let fails_on = |group: &GroupAnswer, key: &str| {
        group.reasons.iter().any(|it| it.code == Code::Label && it.label.as_deref() == Some(key))
    };
    let fails_everywhere = |key: &str| !groups.is_empty() && groups.iter().all(|group| fails_on(group, key));
    let mut expressions = waiting.constraints.affinity.expressions();
    let asked = expressions.find(|it| it.operator == Operator::In && !it.is_field && fails_everywhere(&it.key))?;

    let known = cluster.groups.iter().flat_map(|group| labels_of(cluster, group));
    let nearest = known.filter_map(|label| Some((distance(asked, label)?, label))).min();
    let reason = PodReason::NoGroupOffers { asked, meant: nearest.map(|(_, label)| label) };
    Some(Obstacle::certain(reason).at(waiting.place_of(asked)))
}

/// Those that it declares, and those on one of its Nodes.
fn labels_of<'a>(cluster: &'a WorkloadCluster<'a>, cluster_group: &'a ClusterGroup<'a>) -> Vec<KnownLabel<'a>> {
    let group = cluster_group.group;
    let mut labels = Vec::new();
    for (key, label) in &group.details.nodes.labels {
        labels.extend(label.value.as_ref().known().map(|value| KnownLabel { key, value }));
    }
    if group.id.kind == ScaledKind::NodePool {
        labels.push(KnownLabel { key: POOL_LABEL, value: &group.id.name });
    }
    if let Some(running) = cluster.nodes_of(cluster_group).next() {
        labels.extend(running.node.metadata.labels.iter().map(|(key, value)| KnownLabel { key, value }));
    }
    labels
}

/// `None` unless a slip in the key, or one in the value, is all that tells the two apart.
fn distance(asked: &Expression, known: KnownLabel<'_>) -> Option<impl Ord + use<>> {
    let has_same_key = asked.key == known.key;
    let has_same_value = asked.values.iter().any(|value| value == known.value);
    if has_same_key && !has_same_value {
        asked.values.iter().find_map(|value| spelling::typo(value, known.value))
    } else if has_same_value && !has_same_key {
        spelling::typo(&asked.key, known.key)
    } else {
        None
    }
}
