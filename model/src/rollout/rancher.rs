//! Rancher's own Cluster. Which edits replace machines is Rancher's to decide, so any of them may.

use serde_json::Value;

use super::content::{FieldDefaults, compare};
use super::difference::Difference;
use super::doubt::Doubt;
use super::node_group;
use crate::Change;
use crate::manifest::RancherPool;

/// A pool that names another config, of which Rancher makes its machine template.
pub fn other_machine_config(pools: Change<&Value>) -> Option<Difference> {
    const FIELD: &str = "/machineConfigRef";
    Some(node_group::name_or_kind(FIELD, pools.at(FIELD))?.with_doubt(Doubt::ConfigsMayBeAlike))
}

/// The differences in a pool, apart from its size.
pub fn in_pool(pools: Change<&Value>) -> Vec<Difference> {
    outside(&["/quantity", "/autoscalingMinSize", "/autoscalingMaxSize"], pools)
}

/// The differences in a Cluster's `spec`, apart from its pools.
pub fn in_cluster(specs: Change<&Value>) -> Vec<Difference> {
    outside(&[RancherPool::LIST], specs)
}

/// The differences in a machine config, which has its fields at its root.
pub fn in_machine_config(configs: Change<&Value>) -> Vec<Difference> {
    outside(&["/metadata"], configs)
}

fn outside(skipped: &[&str], values: Change<&Value>) -> Vec<Difference> {
    let is_skipped = |difference: &Difference| skipped.iter().any(|field| difference.inside.starts_with(field));
    let found = compare("", values, FieldDefaults::Known).into_iter().filter(|difference| !is_skipped(difference));
    found.map(|difference| Difference { doubt: Some(Doubt::RancherDecides), ..difference }).collect()
}
