//! The parts of a pod and of a Node that bear on scheduling, as Kubernetes defines them.

// Each module uses only those above it.
mod expression;
mod ports;
mod resources;
mod taints;
mod variables;

mod node_affinity;
mod requests;
mod selector;

mod claims;
mod peers;

mod constraints;

mod preferences;

mod pod_spec;

pub(crate) use claims::{ClaimSpec, ClaimTemplate, PodClaim};
pub(crate) use constraints::{PodConstraints, UnjudgedPart};
pub(crate) use expression::{Expression, HOSTNAME, LabelValue, Labels, Operator};
pub(crate) use node_affinity::{NodeAffinity, NodeSelector};
pub(crate) use peers::{PeerRules, PeerSelector, PeerTerm, PodIdentity, Spread};
pub(crate) use pod_spec::{LocalVolume, LocalVolumeKind, PodSpec};
pub(crate) use ports::HostPort;
pub(crate) use requests::{ContainerStatus, InPlaceResize};
pub(crate) use resources::{Resources, amount_as_written, is_device};
pub(crate) use selector::{LabelMark, LabelSelector, SelectorIndex};
pub use taints::Taint;
pub(crate) use taints::Toleration;
pub(crate) use variables::VariableDigests;
