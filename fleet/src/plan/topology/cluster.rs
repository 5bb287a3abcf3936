//! A Cluster on one side of the change, with what its class says of each of its entries.

use std::cell::OnceCell;

use model::manifest::{ClassEntry, ClusterSpec, RolloutStrategy, TopologyEntry};
use model::patches::TemplateHolder;
use serde_json::Value;

use super::class::{EntryClass, ResolvedClass};
use crate::Place;
use crate::plan::declared::Declared;
use crate::plan::outcome::GroupName;

/// What a plan calls a topology's control plane, which has no name of its own.
const CONTROL_PLANE_NAME: &str = "control-plane";

pub(super) struct ResolvedCluster<'a> {
    pub declared: Declared<'a>,
    pub spec: ClusterSpec<'a>,
    /// `None` if it is not among the manifests.
    pub class: Option<&'a ResolvedClass<'a>>,
    /// `builtin.cluster`, once a patch has asked for it.
    pub builtin: OnceCell<Value>,
}

/// A pool entry, or the control plane.
pub(super) struct ResolvedEntry<'a> {
    pub cluster: &'a ResolvedCluster<'a>,
    pub view: TopologyEntry<'a>,
    /// `None` if the manifests lack the class, or the class lacks the worker class.
    pub class: Option<&'a EntryClass<'a>>,
}

impl<'a> ResolvedCluster<'a> {
    pub(super) fn new(declared: Declared<'a>, class: Option<&'a ResolvedClass<'a>>) -> Self {
        Self { declared, spec: ClusterSpec::of(declared.view), class, builtin: OnceCell::new() }
    }

    /// The schema of its variables. Null without the class.
    pub(super) fn schema(&self) -> &'a Value {
        self.class.map_or(&Value::Null, |class| &class.schema)
    }

    pub(super) fn place_of_class_name(&self) -> Place {
        self.declared.place(self.spec.class().pointer_to_name)
    }

    /// `None` without a topology.
    pub(super) fn control_plane(&'a self) -> Option<ResolvedEntry<'a>> {
        self.spec.control_plane().map(|view| self.resolve(view))
    }

    pub(super) fn workers(&'a self, holder: TemplateHolder) -> impl Iterator<Item = ResolvedEntry<'a>> {
        self.spec.workers(holder).map(|view| self.resolve(view))
    }

    fn resolve(&'a self, view: TopologyEntry<'a>) -> ResolvedEntry<'a> {
        let class = self.class.and_then(|class| class.entry(view.holder, view.worker_class().unwrap_or_default()));
        ResolvedEntry { cluster: self, view, class }
    }
}

impl<'a> ResolvedEntry<'a> {
    /// Empty for the control plane.
    pub(super) fn name(&self) -> &'a str {
        self.view.name().unwrap_or_default()
    }

    /// Empty for the control plane.
    pub(super) fn worker_class(&self) -> &'a str {
        self.view.worker_class().unwrap_or_default()
    }

    pub(super) fn is_control_plane(&self) -> bool {
        self.view.holder == TemplateHolder::ControlPlane
    }

    pub(super) fn class_view(&self) -> Option<&'a ClassEntry<'a>> {
        self.class.map(|class| &class.view)
    }

    pub(super) fn strategy(&self) -> RolloutStrategy<'a> {
        self.view.strategy(self.class_view())
    }

    /// A hosted control plane has none. Without its class, only a count shows that it is not one.
    pub(super) fn has_machines(&self) -> bool {
        match self.class {
            Some(class) => class.infrastructure.reference.to.is_set(),
            None => !self.view.replicas().value.is_null(),
        }
    }

    /// The place of the entry itself.
    pub(super) fn whole(&self) -> Place {
        self.place("")
    }

    /// `field` is a pointer from the entry.
    pub(super) fn place(&self, field: &str) -> Place {
        self.cluster.declared.place(self.view.written.pointer_to(field))
    }

    pub(super) fn place_of_worker_class(&self) -> Place {
        self.cluster.declared.place(self.view.pointer_to_worker_class())
    }

    pub(super) fn group_name(&self) -> GroupName {
        let cluster = self.cluster.declared;
        GroupName {
            name: if self.is_control_plane() { CONTROL_PLANE_NAME } else { self.name() }.to_owned(),
            is_control_plane: self.is_control_plane(),
            place: self.whole(),
            ..cluster.group_name(cluster.name())
        }
    }
}
