//! What else decides whether a group grows and shrinks.

use std::collections::BTreeMap;

use model::objects::node_pool::{self, NodePool};
use model::objects::scalable::Scalable;
use node_autoscaling_policy::Admitted;

use super::prediction;
use crate::{Lookups, ObjectId, Place, Sourced};

#[derive(Clone, Debug)]
pub enum Details {
    Scalable(ScalableDetails),
    NodePool(NodePoolDetails),
}

/// For a pool entry, merged with its class.
#[derive(Clone, Debug)]
pub struct ScalableDetails {
    /// The group's own, not its Nodes'.
    pub labels: BTreeMap<String, String>,
    pub annotations: Sourced<BTreeMap<String, Sourced<String>>>,
    /// Something other than Cluster API and cluster-autoscaler sets its count.
    pub is_managed_elsewhere: bool,
    /// Its infrastructure template, if that is found.
    pub infrastructure: Option<ObjectId>,
}

#[derive(Clone, Debug)]
pub struct NodePoolDetails {
    /// With its template's labels, each as an `In`.
    pub requirements: Vec<Sourced<Requirement>>,
    pub consolidates_empty: bool,
    pub consolidates_underused: bool,
    pub budgets: Vec<Sourced<Budget>>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// The current key, if an alias was written.
    pub key: String,
    pub operator: String,
    pub values: Vec<String>,
    pub min_values: Option<i32>,
}

#[derive(Clone, Debug)]
pub struct Budget {
    pub allows_none: bool,
    pub schedule: Option<String>,
    pub covers_empty: bool,
    pub covers_underused: bool,
}

pub(super) fn of_group(group: &Admitted<'_, '_>, scalable: &Scalable<'_>, lookups: &Lookups<'_>) -> Details {
    let annotations = scalable.annotations();
    let annotation = |(key, value): (&str, &str)| {
        (key.to_owned(), Sourced { value: value.to_owned(), place: lookups.place(&annotations.path_of(key)) })
    };
    Details::Scalable(ScalableDetails {
        labels: scalable.metadata.labels.iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        annotations: Sourced {
            value: annotations.iter().map(annotation).collect(),
            place: lookups.place(&annotations.path),
        },
        is_managed_elsewhere: scalable.is_managed_elsewhere(),
        infrastructure: prediction::infrastructure(group, lookups).map(|(object, _)| object),
    })
}

pub(super) fn of_node_pool(pool: &NodePool<'_>, lookups: &Lookups<'_>) -> Details {
    let mut requirements = Vec::new();
    for constraint in pool.requirements.constraints() {
        let mut add = |operator: &str, values: &[&str], min_values, place: Place| {
            let (key, values) = (constraint.key.to_owned(), values.iter().map(|it| (*it).to_owned()).collect());
            requirements
                .push(Sourced { value: Requirement { key, operator: operator.to_owned(), values, min_values }, place });
        };
        for written in &constraint.requirements {
            add(written.operator, &written.values, written.min_values, lookups.place(&written.path));
        }
        for (key, value) in &constraint.labels {
            add("In", &[value], None, lookups.place(&pool.template.labels.path_of(key)));
        }
    }
    let budget = |written: &node_pool::Budget<'_>| Sourced {
        value: Budget {
            allows_none: written.size().is_some_and(|size| size.of(1) == 0),
            schedule: written.schedule.map(str::to_owned),
            covers_empty: written.covers(node_pool::DisruptionReason::Empty),
            covers_underused: written.covers(node_pool::DisruptionReason::Underutilized),
        },
        place: lookups.place(&written.path),
    };
    Details::NodePool(NodePoolDetails {
        requirements,
        consolidates_empty: pool.reasons().any(|reason| reason == node_pool::DisruptionReason::Empty),
        consolidates_underused: pool.reasons().any(|reason| reason == node_pool::DisruptionReason::Underutilized),
        budgets: pool.budgets.iter().map(budget).collect(),
    })
}
