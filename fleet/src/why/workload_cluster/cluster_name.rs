//! Picks the one Cluster that the pods and Nodes are in.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use crate::cluster::{ClusterState, Node};
use crate::why::reasons::WhyError;
use crate::{DetailedGroup, Pick};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ClusterName<'a> {
    /// Empty if it is not given.
    namespace: &'a str,
    name: &'a str,
}

impl<'a> ClusterName<'a> {
    /// The one that is wanted, or else the one that the Nodes are in, or else the only one.
    ///
    /// `None` if the input has nothing of Cluster API's.
    pub(super) fn choose(
        state: &'a ClusterState,
        groups: &[&'a DetailedGroup<'_>],
        wanted: Pick<'_>,
    ) -> Result<Option<Self>, WhyError> {
        let of_groups: BTreeSet<_> = groups.iter().filter_map(|group| Self::of_group(group)).collect();
        let of_groups = Vec::from_iter(of_groups);
        let candidates = match wanted.name() {
            Some(wanted) => Self::named(wanted, &of_groups)?,
            None => Self::of_nodes(state, of_groups)?,
        };
        match candidates[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(WhyError::SeveralClusters {
                clusters: spelled(&candidates),
                can_be_named: wanted != Pick::CannotName,
            }),
        }
    }

    /// Whether the Node may be in this Cluster.
    pub(super) fn may_have(self, node: &Node) -> bool {
        ClusterName::of_node(node).is_none_or(|own| self.answers_to(own))
    }

    fn named(wanted: &str, of_groups: &[Self]) -> Result<Vec<Self>, WhyError> {
        let (namespace, name) = wanted.split_once('/').unwrap_or(("", wanted));
        let found = Self::answering_to(ClusterName { namespace, name }, of_groups);
        if found.is_empty() {
            return Err(WhyError::NoSuchCluster { wanted: wanted.to_owned(), clusters: spelled(of_groups) });
        }
        Ok(found)
    }

    /// The Clusters that the Nodes name. If they name none, those of the groups.
    fn of_nodes(state: &'a ClusterState, of_groups: Vec<Self>) -> Result<Vec<Self>, WhyError> {
        let of_nodes: BTreeSet<_> = state.nodes.values().filter_map(Self::of_node).collect();
        let of_nodes = Vec::from_iter(of_nodes);
        match of_nodes[..] {
            [] if only_manages_others(state) => Ok(Vec::new()),
            [] => Ok(of_groups),
            [only] if !of_groups.is_empty() => {
                let found = Self::answering_to(only, &of_groups);
                if found.is_empty() {
                    let (of_nodes, of_groups) = (only.to_string(), spelled(&of_groups));
                    return Err(WhyError::NodesOfAnotherCluster { of_nodes, of_groups });
                }
                Ok(found)
            }
            _ => Ok(of_nodes),
        }
    }

    /// `None` unless the group is Cluster API's.
    fn of_group(group: &'a DetailedGroup<'_>) -> Option<Self> {
        group.details.cluster_api().map(|_| Self { namespace: &group.id.namespace, name: group.cluster_name() })
    }

    fn of_node(node: &'a Node) -> Option<Self> {
        let annotations = &node.metadata.annotations;
        let cluster = Self { namespace: &annotations.cluster_namespace, name: &annotations.cluster_name };
        (!cluster.name.is_empty()).then_some(cluster)
    }

    fn answering_to(given: ClusterName<'_>, clusters: &[Self]) -> Vec<Self> {
        clusters.iter().copied().filter(|cluster| cluster.answers_to(given)).collect()
    }

    /// A namespace that is not given is any.
    fn answers_to(self, given: ClusterName<'_>) -> bool {
        self.name == given.name && (self.namespace == given.namespace || given.namespace.is_empty())
    }
}

impl fmt::Display for ClusterName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace {
            "" => f.write_str(self.name),
            namespace => write!(f, "{namespace}/{}", self.name),
        }
    }
}

/// The groups of this Cluster, and those that name none, as a NodePool does. Fails if two have one name.
pub(super) fn groups_of<'c>(
    cluster: Option<ClusterName<'_>>,
    all: &[&'c DetailedGroup<'c>],
) -> Result<Vec<&'c DetailedGroup<'c>>, WhyError> {
    let is_here = |group: &&DetailedGroup<'_>| ClusterName::of_group(group).is_none_or(|own| Some(own) == cluster);
    let groups: Vec<_> = all.iter().copied().filter(is_here).collect();
    let mut seen = HashSet::new();
    match groups.iter().find(|group| !seen.insert((&group.subject.kind, &group.id.name))) {
        Some(twin) => Err(WhyError::GroupGivenTwice { kind: twin.subject.kind.clone(), name: twin.id.name.clone() }),
        None => Ok(groups),
    }
}

/// A management cluster holds the groups of its Clusters, and their Machines are none of its own Nodes.
fn only_manages_others(state: &ClusterState) -> bool {
    let joined = || state.machines.values().map(|machine| machine.node_name()).filter(|name| !name.is_empty());
    let has_all_nodes = state.sight.is_listed("Node") && !state.nodes.is_empty();
    has_all_nodes && joined().next().is_some() && !joined().any(|name| state.nodes.contains_key(name))
}

fn spelled(clusters: &[ClusterName<'_>]) -> Vec<String> {
    clusters.iter().map(ToString::to_string).collect()
}
