//! One group of the fleet, as a row.

use fleet::{CountLimits, Fact, Group, NodeShape, Prediction, Sourced};

use crate::read::Place;
use crate::report::{GroupRow, Numbers, PolicyAdditions, PredictedNode};
use crate::store::Store;

pub(super) fn of(group: Group, store: &Store) -> GroupRow {
    let numbers = |limits: &CountLimits| Numbers { count: None, min: limits.min.value, max: limits.max.value };
    let as_written = |(resource, limit): (String, Sourced<Fact<String>>)| (resource, limit.value);
    GroupRow {
        place: Place { excerpt: None, ..store.manifest(group.place.object).place("") },
        kind: group.subject.kind,
        namespace: group.id.namespace,
        cluster: group.id.cluster,
        name: group.id.name,
        pool: group.subject.pool,
        numbers: Numbers { count: Some(group.count.value), ..numbers(&group.limits) },
        pool_limits: group.pool_limits.as_ref().map(numbers),
        limits: group.resource_limits.into_iter().map(as_written).collect(),
        prediction: group.prediction.map(|it| prediction(it, group.is_stored)),
        environment: group.id.environment,
    }
}

/// A manifest will pass the policy. What is stored has done so, or never will until it is next written.
fn prediction(prediction: Prediction, is_stored: bool) -> PredictedNode {
    let Prediction { as_written, with_policy, capacity } = prediction;
    let shown = if is_stored { &as_written } else { &with_policy };
    let added = |items: fn(&NodeShape) -> Vec<String>| {
        let there = items(shown);
        items(&with_policy).into_iter().filter(|item| !there.contains(item)).collect::<Vec<_>>()
    };
    let added = PolicyAdditions { labels: added(NodeShape::label_items), taints: added(NodeShape::taint_items) };
    PredictedNode {
        capacity: capacity.into_iter().map(|(name, amount)| (name, amount.value)).collect(),
        labels: shown.label_items(),
        taints: shown.taint_items(),
        policy_would_add: Some(added).filter(|it| !it.labels.is_empty() || !it.taints.is_empty()),
    }
}
