//! What all objects have. Of the annotations only those that matter are read, as others may hold secrets.

use std::time::{Duration, SystemTime};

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
    pub annotations: KnownAnnotations,
    pub owner_references: Vec<OwnerReference>,
    pub creation_timestamp: Timestamp,
    pub deletion_timestamp: Option<IgnoredAny>,
    pub uid: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct KnownAnnotations {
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
    #[serde(rename = "machinedeployment.clusters.x-k8s.io/revision")]
    pub revision: String,
    #[serde(rename = "storageclass.kubernetes.io/is-default-class")]
    pub is_default_class: String,
    #[serde(rename = "volume.kubernetes.io/selected-node")]
    pub selected_node: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct OwnerReference {
    pub kind: String,
    pub name: String,
    controller: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct StatusCondition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: String,
    pub reason: String,
    pub message: String,
    pub last_heartbeat_time: Timestamp,
    pub last_transition_time: Timestamp,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NamespacedName {
    pub namespace: String,
    pub name: String,
}

impl NamespacedName {
    pub(crate) fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.to_owned(), name: name.to_owned() }
    }
}

/// A time in an object. One that is absent or cannot be parsed sorts before all others.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timestamp(Option<SystemTime>);

impl Timestamp {
    pub(super) fn at(time: SystemTime) -> Self {
        Self(Some(time))
    }

    /// RFC 3339 in UTC, or a text that starts as Go prints a time: `2026-01-02 15:04:05.99 +0100 CET`.
    pub(super) fn parse(text: &str) -> Self {
        let as_go_prints = || {
            let mut words = text.split(' ');
            let local = humantime::parse_rfc3339_weak(&format!("{} {}", words.next()?, words.next()?)).ok()?;
            let offset: i16 = words.next()?.parse().ok()?;
            let (hours, minutes) = (u64::from(offset.unsigned_abs() / 100), u64::from(offset.unsigned_abs() % 100));
            let shift = Duration::from_secs((hours * 60 + minutes) * 60);
            if offset < 0 { local.checked_add(shift) } else { local.checked_sub(shift) }
        };
        Self(humantime::parse_rfc3339(text).ok().or_else(as_go_prints))
    }

    pub(crate) fn is_known(self) -> bool {
        self.0.is_some()
    }

    /// `None` unless both are known, and `earlier` is not later.
    pub(crate) fn since(self, earlier: Self) -> Option<Duration> {
        self.0?.duration_since(earlier.0?).ok()
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        Ok(text.map(|text| Self::parse(&text)).unwrap_or_default())
    }
}

impl Metadata {
    pub(crate) fn controller(&self) -> Option<&OwnerReference> {
        self.owner_references.iter().find(|owner| owner.controller)
    }

    /// An owner of this kind, whether or not it is the controller.
    pub(crate) fn owner_of_kind(&self, kind: &str) -> Option<&OwnerReference> {
        self.owner_references.iter().find(|owner| owner.kind == kind)
    }

    pub(crate) fn is_being_deleted(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    /// Whether it comes from a cluster, and is no manifest.
    pub(crate) fn is_stored(&self) -> bool {
        self.uid.is_some() || self.creation_timestamp.is_known()
    }

    /// Whether it counts in place of an earlier object of the same name. A manifest never replaces a stored one.
    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        self.is_stored() || !earlier.is_stored()
    }

    pub(crate) fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    /// As `namespace/name`.
    pub(crate) fn full_name(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

pub(crate) fn condition<'c>(conditions: &'c [StatusCondition], kind: &str) -> Option<&'c StatusCondition> {
    conditions.iter().find(|condition| condition.kind == kind)
}
