//! What kube-scheduler's filters ask of a Node: labels, taints and room.

mod affinity;
mod needs;
mod requests;
mod resources;
mod selector;
mod taints;

pub(super) use affinity::{Expression, Label, LabelFit, Labels, NodeAffinity, Operator};
pub(super) use needs::{Needs, PodSpec};
pub(super) use requests::{ContainerStatus, Defaults};
pub(super) use resources::{CPU, MEMORY, PODS, Resources, amount_text};
pub(super) use selector::{LabelSelector, SelectorIndex};
pub(super) use taints::{Taint, Toleration};
