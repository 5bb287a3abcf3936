//! Pods, and the controllers that make them.

use super::metadata::{self, Metadata};
use crate::document::Field;

#[derive(Clone, Copy, PartialEq)]
pub enum WorkloadKind {
    Pod,
    /// Has its pod template at `spec.template`.
    Controller,
    DaemonSet,
    CronJob,
}

pub struct Workload<'a> {
    /// The Pod's metadata, or the pod template's.
    pub pod: Metadata<'a>,
    /// Metadata around a pod template, which its pods do not inherit. Empty for a Pod.
    pub wrappers: Vec<Metadata<'a>>,
    /// Whether this is a DaemonSet's pod or a mirror pod, which stays on its node for life.
    pub is_tied_to_node: bool,
}

impl<'a> Workload<'a> {
    pub(super) fn read(kind: WorkloadKind, root: &Field<'a, '_>) -> Self {
        let templates: &[&str] = match kind {
            WorkloadKind::Pod => &[],
            WorkloadKind::Controller | WorkloadKind::DaemonSet => &["template"],
            WorkloadKind::CronJob => &["jobTemplate", "template"],
        };
        let mut wrappers = Vec::new();
        let mut holder = *root;
        for template in templates {
            wrappers.push(Metadata::read(&holder));
            holder = holder.at(&["spec", template]);
        }
        let pod = Metadata::read(&holder);
        let is_tied_to_node = kind == WorkloadKind::DaemonSet
            || metadata::owners(root).any(|owner| owner.kind == "DaemonSet")
            || pod.annotations.contains("kubernetes.io/config.mirror")
            || pod.annotations.get("cluster-autoscaler.kubernetes.io/daemonset-pod") == Some("true");
        Self { pod, wrappers, is_tied_to_node }
    }

    pub fn is_pod(&self) -> bool {
        self.wrappers.is_empty()
    }
}
