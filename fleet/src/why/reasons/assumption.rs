//! What an answer takes to be so, since the input does not say.

use crate::autoscaler::AutoscalerFault;

pub(crate) enum Assumption<'a> {
    /// A group is both in a dump and in a manifest.
    DumpCountsOverManifest,
    /// Some Nodes name another Cluster.
    NodesLeftOut {
        count: usize,
    },
    NodesMatchedByName,
    /// No autoscaler is in the input.
    DefaultAutoscaler,
    /// The autoscaler's workload has a fault, and a Pod from before it still runs.
    OlderPodAtWork(&'a AutoscalerFault),
    /// The autoscaler reads `--name false` as true.
    SwitchReadAsTrue {
        name: &'a str,
    },
    /// A flag gives the autoscaler's status this name, and the input lacks it.
    StatusNotSeen {
        name: &'a str,
    },
    /// There are Nodes, and no Pods.
    NodesAreEmpty,
    /// An empty group comes from a manifest that the policy adds to.
    PolicyIsInstalled,
    /// A pod asks for an operating system, and nothing gives some group's.
    GroupIsLinux,
    /// A cluster has been asked whose Nodes Cluster API has made, and it does not hold their groups.
    ManagedFromElsewhere,
    Unreadable {
        kind: &'a str,
        cause: &'a str,
    },
}
