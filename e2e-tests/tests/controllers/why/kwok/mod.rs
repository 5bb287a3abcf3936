//! `kubectl why` on groups outside Cluster API, against cluster-autoscaler with its kwok provider.

pub(crate) mod incidents;
pub(crate) mod named;
pub(crate) mod seeded;

use e2e_tests::harness::why::{incident, random};
use serde_json::Value;

use crate::stage::kwok::{Cloud, Group};

const NAMESPACE: &str = "default";

/// A pod that has its group's name, and that only this group can take.
fn pod_for(group: &Group, cpu: &str) -> Value {
    random::plain(NAMESPACE, &group.name, group.selector(), cpu)
}

/// Leaves no room on the group's first Node.
fn filler(group: &Group) -> Value {
    random::resident(NAMESPACE, &format!("on-{}", group.name), &group.node_name(0), "3950m")
}

fn has_grown(cloud: &Cloud, group: &Group) -> bool {
    incident::has_event(&cloud.api, NAMESPACE, &group.name, "TriggeredScaleUp")
}

fn has_node(cloud: &Cloud, pod: &str) -> bool {
    incident::has_node(&cloud.api, NAMESPACE, pod)
}
