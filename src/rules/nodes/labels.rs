//! The labels that an owner requires of every Node.

use super::{group_labels, pool_labels};
use crate::rules::{Context, Report, rule};

/// A valid value for a remedy, where any would do. Nobody will take it for the right one.
pub(super) const ANY_VALUE: &str = "CHANGE-ME";

rule! {
    /// A group can make a Node that does not match `nodes.require`.
    ///
    /// A NodePool passes only if its requirements and labels imply the setting. The labels that Karpenter adds count too:
    /// `karpenter.sh/nodepool`, and the one that names the NodeClass, such as `karpenter.k8s.aws/ec2nodeclass`.
    ///
    /// A node group or a pool entry goes by the labels that reach its Nodes. A label of the machine template counts only if
    /// Cluster API copies it to the Node. A label that a bootstrap config or a cloud's own pool sets counts only with
    /// `lookups: true`, and only once that object exists. A class's patches are applied to it first.
    ///
    /// Only the cloud decides some labels of such a group, such as the zone and the instance type. The group is not denied
    /// for those, and its writer is told that they were not checked.
    ///
    /// A bootstrap config, a cloud's own pool and a class's worker class shape the Nodes of other objects. So they may not
    /// set a value that the setting rules out, and an update may not take a required label away.
    REQUIRED = required {
        id: "nodes-required",
        default: Deny,
        judges: [NodeGroup, PoolEntry, BootstrapConfig, InfrastructurePool, NodePool],
        turned_on_by: |settings| !settings.nodes.require.is_empty()
    }
}

fn required(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let required = cx.settings.nodes.required_labels();
    match &cx.object.node_pool {
        _ if !cx.is_readable => {}
        Some(pool) => pool_labels::judge(cx, pool, &required, report),
        None => group_labels::judge(cx, &required, report),
    }
}
