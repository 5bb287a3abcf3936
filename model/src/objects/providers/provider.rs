//! What a provider's file says about it.

use super::node_fields::NodeFields;
use crate::document::{Field, yaml};
use crate::objects::Object;
use crate::objects::infrastructure::PoolKind;
use crate::objects::keys::{DEFAULT_API_GROUP, Keys};
use crate::objects::metadata::Metadata;

pub struct Provider {
    /// Its folder in `deploy/`.
    pub folder: &'static str,
    /// The default accounts of its managers that write objects which the policy judges.
    pub accounts: &'static [&'static str],
    pub kinds: &'static [ProvidedKind],
    /// The ends of the paths of fields that seem to be about labels, taints, kubelet or sizes, and why each is not read.
    pub not_read: &'static [(&'static str, &'static str)],
    /// The kinds that can stand behind a MachinePool.
    pub pools: &'static [PoolKind],
    /// The machine templates whose `status.capacity` it fills in, as `Kind`, or `Kind.first-part-of-group`.
    pub capacity_publishers: &'static [&'static str],
}

pub struct ProvidedKind {
    pub name: &'static str,
    pub role: Role,
    /// The served versions, in the order in which a lookup tries them.
    pub versions: &'static [&'static str],
    /// Whether there is a kind with `Template` after this name, which holds the same under `spec.template`.
    pub has_template: bool,
    /// The fields below `spec` that `read` takes its values from. A test holds the two together.
    pub fields: &'static [&'static str],
    /// Where a remedy puts a label or a taint. Empty if the kind gives a group's Nodes neither.
    pub node_fields: &'static [NodeFields],
    /// Adds what the kind's `spec` says to the view.
    pub(super) read: for<'a> fn(&Field<'a, '_>, &Reading<'a>, &mut Object<'a>),
}

/// What reading one object takes, beside the object.
pub(in crate::objects) struct Reading<'a> {
    pub keys: &'a Keys,
    pub yaml: yaml::Reader,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Bootstrap,
    ControlPlane,
    InfrastructurePool,
    /// A whole cluster with its pool entries, in this API group.
    Cluster(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    Plain,
    Template,
}

impl Provider {
    pub(super) const NONE: Self =
        Self { folder: "", accounts: &[], kinds: &[], not_read: &[], pools: &[], capacity_publishers: &[] };
}

impl Role {
    /// The API group as its first part and the rest.
    pub fn group(self) -> (&'static str, &'static str) {
        match self {
            Self::Bootstrap => ("bootstrap", DEFAULT_API_GROUP),
            Self::ControlPlane => ("controlplane", DEFAULT_API_GROUP),
            Self::InfrastructurePool => ("infrastructure", DEFAULT_API_GROUP),
            Self::Cluster(group) => group.split_once('.').unwrap_or_default(),
        }
    }
}

impl ProvidedKind {
    pub fn group(&self) -> String {
        let (first_part, rest) = self.role.group();
        format!("{first_part}.{rest}")
    }

    pub fn node_fields_in(&self, version: &str) -> Option<&'static NodeFields> {
        self.node_fields.iter().find(|it| it.version == version || it.version.is_empty())
    }

    /// Its name, and that of its template kind.
    pub fn names(&self) -> impl Iterator<Item = String> {
        [self.name.to_owned()].into_iter().chain(self.has_template.then(|| format!("{}Template", self.name)))
    }

    pub(in crate::objects) fn read_into<'a>(
        &self,
        root: &Field<'a, '_>,
        wrapping: Wrapping,
        reading: &Reading<'a>,
        object: &mut Object<'a>,
    ) {
        let unwrapped = match wrapping {
            Wrapping::Plain => *root,
            Wrapping::Template => root.at(&["spec", "template"]),
        };
        if self.role == Role::ControlPlane {
            object.control_plane.push(Metadata::read(&unwrapped));
        }
        (self.read)(&unwrapped.get("spec"), reading, object);
        let has_machine_template = match (self.role, wrapping) {
            (Role::ControlPlane, _) => Some(object.machines.is_some()),
            (Role::Bootstrap, Wrapping::Template) => Some(true),
            // Only Machines and MachinePools refer to a config that is no template.
            (Role::Bootstrap, Wrapping::Plain) => None,
            (Role::InfrastructurePool | Role::Cluster(_), _) => Some(false),
        };
        let of_entries = object.entries.iter_mut().flat_map(|entry| &mut entry.kubelets);
        object
            .kubelets
            .iter_mut()
            .chain(of_entries)
            .for_each(|kubelet| kubelet.has_machine_template = has_machine_template);
        if let Some(pool) = &mut object.own_pool {
            let status = root.get("status");
            pool.has_machines =
                status.map().map(|_| status.text("infrastructureMachineKind").is_some_and(|it| !it.is_empty()));
        }
    }
}
