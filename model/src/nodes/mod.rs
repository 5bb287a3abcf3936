//! What a group's Nodes will have, from its templates and from how the cluster is set up.

pub mod capacity;
pub mod group_nodes;
pub mod items;
pub mod next_node;
pub mod start_up_taints;
pub mod synced;
pub mod template_labels;

/// What decides a Node's labels and taints, and stands in no object. The policy's settings tell it.
pub trait Conventions {
    /// Whether Cluster API has been told to copy this label to Nodes, beyond the domains that it always copies.
    fn syncs_label(&self, key: &str) -> bool;

    /// Whether something takes this taint off each new Node, beyond the start-up taints that are well known.
    fn ignores_taint(&self, key: &str) -> bool;

    /// Whether the taints of a bootstrap config stay on a Node.
    fn keeps_bootstrap_taints(&self) -> bool;
}
