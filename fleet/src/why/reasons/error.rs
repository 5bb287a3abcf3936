//! Why there is no answer.

use crate::why::question::Subject;

/// A Cluster is named as `namespace/name`.
#[derive(Debug)]
pub enum WhyError {
    /// The Cluster that was asked for has no group in the input.
    NoSuchCluster {
        wanted: String,
        clusters: Vec<String>,
    },
    /// The Nodes are in a Cluster that has no group in the input.
    NodesOfAnotherCluster {
        of_nodes: String,
        of_groups: Vec<String>,
    },
    SeveralClusters {
        clusters: Vec<String>,
        /// Whether the user has a way to name one.
        can_be_named: bool,
    },
    NoSuchSubject {
        subject: Subject,
        namespace: Option<String>,
    },
    /// Environments repeat names, and only one of them is the cluster in question.
    GroupGivenTwice {
        kind: String,
        name: String,
    },
    /// The answer has an item for each pair of a waiting pod and a group.
    TooManyPairs {
        pods: usize,
        groups: usize,
        most: usize,
    },
}
