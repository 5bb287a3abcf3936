//! HyperShift, which makes a MachineDeployment or a MachineSet of each of its NodePools.

use super::notes;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Validator};
use crate::objects::metadata::Metadata;

/// On the machine template of each group that HyperShift makes, and so on its Machines.
pub(super) const POOL_ANNOTATION: &str = "hypershift.openshift.io/nodePool";
pub(super) const OWN_LABELS: [&str; 1] = ["hypershift.openshift.io/interruptible-instance"];

/// A controller sets the labels and taints through the API, so kubelet's reserved domains are open.
const CONTROLLER: Validator = Validator {
    refuses: "the API server refuses",
    consequence: "so the Node gets none of the pool's labels and taints",
    takes_lists: false,
    refuses_reserved_keys: false,
    ..KUBELET
};

/// The key under which HyperShift copies a Machine's label to the Node, if it does.
pub(super) fn key_on_node(key: &str) -> Option<&str> {
    key.strip_prefix("managed.hypershift.openshift.io.")
}

/// Only a MachineSet's template holds these. For a MachineDeployment, HyperShift writes them on each Machine.
pub(super) fn noted_kubelet<'a>(template: &Metadata<'a>) -> Kubelet<'a> {
    let flag = |(key, value): (&'a str, &str)| {
        let on_node = key_on_node(key)?;
        Some(Flag::new(template.labels.path_of(key), format!("{on_node}={value}"), &CONTROLLER))
    };
    let taints = notes::taints(template, "hypershift.openshift.io/nodePoolTaints", &CONTROLLER);
    Kubelet::new(template.labels.iter().filter_map(flag).collect(), taints)
}
