//! The objects beside a group that give its Nodes labels and taints, and how much of them was seen.

use std::rc::Rc;

use super::Object;
use super::kubelet::Kubelet;
use super::patched::NotRun;
use super::providers::{NodeFields, Wrapping};

#[derive(Default)]
pub struct NodeSources<'a> {
    /// The bootstrap config, and then the cloud's own pool, as far as the group uses them and the policy knows their kinds.
    pub objects: Vec<Source<'a>>,
    /// What Rancher or HyperShift has noted on the machine template.
    pub noted: Option<Kubelet<'a>>,
    /// What the status of the provider's pool says.
    pub has_machines: Option<bool>,
}

pub struct Source<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub wrapping: Wrapping,
    /// In its API version. `None` for a pool that leaves labels and taints to a bootstrap config.
    pub fields: Option<&'static NodeFields>,
    pub sight: Sight<'a>,
}

pub enum Sight<'a> {
    NotLookedUp,
    Missing,
    /// The lookup failed.
    Unreadable,
    /// A class's patch may change it, in a way that is not known.
    Unpatched(NotRun<'a>),
    Seen {
        object: Rc<Object<'a>>,
        /// The last of a class's patches that changed it.
        patch: Option<&'a str>,
    },
}

impl<'a> Source<'a> {
    pub fn object(&self) -> Option<&Object<'a>> {
        match &self.sight {
            Sight::Seen { object, .. } => Some(object),
            _ => None,
        }
    }

    /// That of a joining machine.
    pub fn kubelet(&self) -> Option<&Kubelet<'a>> {
        self.object()?.kubelets.last()
    }
}
