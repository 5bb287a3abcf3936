//! The programs that the scenarios play on, and the objects that they write.

pub(crate) mod autoscaler;
mod cluster_api;
mod flux;
mod infrastructure;
pub(crate) mod kubewarden;
pub(crate) mod kwok;
mod management;
mod pool;
mod webhook_manifests;
mod workload;

use std::collections::BTreeMap;

pub(crate) use e2e_tests::harness::audit_log::{AuditLog, Write};
pub(crate) use e2e_tests::harness::install::Install;
pub(crate) use e2e_tests::harness::objects::{condition, items, name_of};
use e2e_tests::harness::{api, audit_log};
pub(crate) use flux::Kustomization;
pub(crate) use infrastructure::{FAULT_LABEL, NO_CAPACITY, NO_CAPACITY_MESSAGE, SILENCE, node_in_zone};
pub(crate) use management::{MANAGEMENT_NODE, Management};
pub(crate) use pool::{POOL_LABEL, Pool};
pub(crate) use workload::{NEXT_VERSION, VERSION, Workload};

pub(crate) const PREDICTED_LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
pub(crate) const PREDICTED_TAINTS: &str = "capacity.cluster-autoscaler.kubernetes.io/taints";

/// Reads `a=b,c=d`.
pub(crate) fn parse_labels(list: &str) -> BTreeMap<&str, &str> {
    list.split(',').filter_map(|item| item.split_once('=')).collect()
}
