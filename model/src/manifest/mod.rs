//! Views of objects as their manifests have them, for comparing two versions. They hide API versions.
//!
//! The views in [`objects`](crate::objects) hold what the rules judge, and nothing else. These leave the whole JSON
//! within reach, since any field of a provider's may replace machines. Each field comes with its pointer.

// Each module uses only those above it.
mod fields;

mod object;
mod reference;
mod strategy;

mod class;
mod control_plane;
mod extension;
pub mod gitops;
pub mod node_class;
mod rancher;

mod cluster;
mod node_group;

pub use class::{ClassEntry, ClusterClassSpec, TemplateRole};
pub use cluster::{ClassReference, ClusterSpec, DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE, TopologyEntry, VariableValues};
pub use control_plane::{ControlPlaneSpec, default_replicas, is_kubeadm};
pub use extension::updates_in_place;
pub use fields::{Located, Spelled, as_count, at, first_set, items, text};
pub use node_group::NodeGroupSpec;
pub use object::{AnyObject, PAUSED_ANNOTATION, Pause, TOPOLOGY_OWNED_LABEL};
pub use rancher::RancherPool;
pub use reference::{ObjectReference, group_of};
pub use strategy::{IntOrPercent, RollingUpdate, RolloutStrategy};
