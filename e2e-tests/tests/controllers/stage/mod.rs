//! The programs that the scenarios play on, and the objects that they write.

mod api;
mod audit_log;
mod autoscaler;
mod cluster_api;
mod infrastructure;
mod install;
mod kubewarden;
mod management;
mod pool;
mod webhook_manifests;
mod workload;

use std::collections::BTreeMap;

pub(crate) use audit_log::{AuditLog, Write};
pub(crate) use install::Install;
pub(crate) use management::Management;
pub(crate) use pool::{POOL_LABEL, Pool};
use serde_json::Value;
pub(crate) use workload::{NEXT_VERSION, VERSION, Workload};

pub(crate) const PREDICTED_LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
pub(crate) const PREDICTED_TAINTS: &str = "capacity.cluster-autoscaler.kubernetes.io/taints";

pub(crate) fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().expect("the object has a name")
}

/// An absent list has no items.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// `Null` if the object has no such condition.
pub(crate) fn condition<'a>(object: &'a Value, kind: &str) -> &'a Value {
    items(&object["status"]["conditions"]).iter().find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

/// Reads `a=b,c=d`.
pub(crate) fn parse_labels(list: &str) -> BTreeMap<&str, &str> {
    list.split(',').filter_map(|item| item.split_once('=')).collect()
}
