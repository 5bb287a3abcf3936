//! What kube-scheduler's filters ask of a Node: labels, taints and room.

mod affinity;
mod needs;
mod requests;
mod resources;
mod selector;
mod taints;

pub(crate) use affinity::{Expression, Label, LabelFit, Labels, NodeAffinity, Operator};
pub(crate) use needs::{Needs, PodSpec};
pub(crate) use requests::{ContainerStatus, Defaults};
pub(crate) use resources::{CPU, MEMORY, PODS, Resources, amount_text};
pub(crate) use selector::{LabelSelector, SelectorIndex};
pub(crate) use taints::{Taint, Toleration};
