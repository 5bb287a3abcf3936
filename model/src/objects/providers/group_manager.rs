//! Products that make node groups from pools of their own, and keep writing to them.

use super::{hypershift, rancher};
use crate::objects::Object;
use crate::objects::infrastructure::InfrastructurePool;
use crate::objects::kubelet::Kubelet;

#[derive(Clone, Copy, PartialEq)]
pub enum GroupManager {
    Rancher,
    HyperShift,
}

impl GroupManager {
    /// For a node group or a Machine, by the mark that the manager leaves on it.
    pub fn of(object: &Object<'_>) -> Option<Self> {
        let template = object.machines.as_ref()?;
        if template.labels.contains(rancher::POOL_LABEL) {
            Some(Self::Rancher)
        } else {
            template.annotations.contains(hypershift::POOL_ANNOTATION).then_some(Self::HyperShift)
        }
    }

    /// The labels and taints that the object's manager gives its Nodes. They need no lookup.
    pub fn kubelet_of<'a>(object: &Object<'a>) -> Option<Kubelet<'a>> {
        let template = object.machines.as_ref()?;
        Some(match Self::of(object)? {
            Self::Rancher => rancher::noted_kubelet(template),
            Self::HyperShift => hypershift::noted_kubelet(template),
        })
    }

    pub(in crate::objects) fn pool_behind<'a>(object: &Object<'a>) -> Option<InfrastructurePool<'a>> {
        Some(InfrastructurePool { kubelet: Self::kubelet_of(object)?, ..InfrastructurePool::default() })
    }

    /// Whether a manager needs this label on its Machines, and not on their Nodes.
    pub fn is_own_label(key: &str) -> bool {
        rancher::OWN_LABELS.contains(&key) || hypershift::OWN_LABELS.contains(&key)
    }

    /// The key under which a manager puts a machine label on the Node, if the key itself asks for that.
    pub fn key_on_node(key: &str) -> Option<&str> {
        hypershift::key_on_node(key)
    }
}
