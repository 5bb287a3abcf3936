//! What all objects have. Of the annotations only those that matter are read, as others may hold secrets.

use std::time::SystemTime;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::scheduling::Labels;

pub(crate) const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
pub(crate) const SAFE_VOLUMES: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
pub(crate) const SCALE_DOWN_DISABLED: &str = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
pub(crate) const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Metadata {
    pub name: String,
    pub namespace: String,
    pub labels: Labels,
    pub annotations: Annotations,
    pub owner_references: Vec<Owner>,
    pub creation_timestamp: Time,
    pub deletion_timestamp: Option<IgnoredAny>,
    pub uid: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Annotations {
    #[serde(rename = "cluster-autoscaler.kubernetes.io/safe-to-evict")]
    pub safe_to_evict: String,
    #[serde(rename = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes")]
    pub safe_volumes: String,
    #[serde(rename = "cluster-autoscaler.kubernetes.io/daemonset-pod")]
    pub daemonset_pod: String,
    #[serde(rename = "cluster-autoscaler.kubernetes.io/scale-down-disabled")]
    pub scale_down_disabled: String,
    #[serde(rename = "karpenter.sh/do-not-disrupt")]
    pub do_not_disrupt: String,
    #[serde(rename = "controller.kubernetes.io/pod-deletion-cost")]
    pub deletion_cost: String,
    #[serde(rename = "kubernetes.io/config.mirror")]
    pub mirror: Option<IgnoredAny>,
    #[serde(rename = "cluster.x-k8s.io/cluster-name")]
    pub cluster_name: String,
    #[serde(rename = "cluster.x-k8s.io/cluster-namespace")]
    pub cluster_namespace: String,
    #[serde(rename = "cluster.x-k8s.io/machine")]
    pub machine: String,
    #[serde(rename = "cluster.x-k8s.io/owner-kind")]
    pub owner_kind: String,
    #[serde(rename = "cluster.x-k8s.io/owner-name")]
    pub owner_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Owner {
    pub kind: String,
    pub name: String,
    controller: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: String,
    pub reason: String,
    pub last_heartbeat_time: Time,
    pub last_transition_time: Time,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub Option<SystemTime>);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        Ok(Self(text.and_then(|text| humantime::parse_rfc3339(&text).ok())))
    }
}

impl Metadata {
    pub(crate) fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    pub(crate) fn is_being_deleted(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    /// It comes from a cluster, and is no manifest.
    pub(crate) fn is_stored(&self) -> bool {
        self.uid.is_some() || self.creation_timestamp.0.is_some()
    }

    pub(crate) fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub(crate) fn full_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

pub(crate) fn condition<'c>(conditions: &'c [Condition], kind: &str) -> Option<&'c Condition> {
    conditions.iter().find(|condition| condition.kind == kind)
}

pub(super) fn latest(conditions: &[Condition]) -> Time {
    conditions.iter().map(|it| it.last_heartbeat_time.max(it.last_transition_time)).max().unwrap_or_default()
}
