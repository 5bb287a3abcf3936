//! Picks the one Cluster that the pods and Nodes are in.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use crate::cluster::{ClusterState, Node};
use crate::why::groups::Group;

const MAX_NAMED: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClusterName<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> ClusterName<'a> {
    pub(super) fn of(group: &'a Group) -> Self {
        Self { namespace: &group.namespace, name: &group.cluster }
    }

    pub(super) fn on(node: &'a Node) -> Option<Self> {
        let annotations = &node.metadata.annotations;
        Some(Self { namespace: &annotations.cluster_namespace, name: &annotations.cluster_name })
            .filter(|it| !it.name.is_empty())
    }

    /// A namespace that is not given is any.
    pub(super) fn is(self, other: ClusterName<'_>) -> bool {
        self.name == other.name && (self.namespace == other.namespace || other.namespace.is_empty())
    }
}

impl fmt::Display for ClusterName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.namespace, if self.namespace.is_empty() { "" } else { "/" }, self.name)
    }
}

/// `None` if the input has nothing of Cluster API's.
pub(super) fn choose<'a>(
    input: &'a ClusterState,
    groups: &'a [Group],
    wanted: Option<&str>,
) -> Result<Option<ClusterName<'a>>, String> {
    let declared: BTreeSet<_> = groups.iter().filter(|group| group.scalable().is_some()).map(ClusterName::of).collect();
    let on_nodes: BTreeSet<_> = input.nodes.values().filter_map(ClusterName::on).collect();
    let declared_as = |name: ClusterName<'_>| declared.iter().copied().filter(|it| it.is(name)).collect::<Vec<_>>();
    let candidates = match (wanted, Vec::from_iter(on_nodes)) {
        (Some(wanted), _) => {
            let (namespace, name) = wanted.split_once('/').unwrap_or(("", wanted));
            let found = declared_as(ClusterName { namespace, name });
            if found.is_empty() {
                return Err(format!("no group of the Cluster {wanted} is in the input, which has {}", list(&declared)));
            }
            found
        }
        (None, on_nodes) if on_nodes.is_empty() => declared.iter().copied().collect(),
        (None, on_nodes) => match (&on_nodes[..], declared_as(on_nodes[0])) {
            ([_], found) if !found.is_empty() => found,
            ([only], _) if !declared.is_empty() => {
                let advice = "Add its groups, or give their namespace with --namespace";
                return Err(format!(
                    "the Nodes are of the Cluster {only}, but the groups are of {}. {advice}",
                    list(&declared)
                ));
            }
            _ => on_nodes,
        },
    };
    match candidates[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => Err(format!("the input has several Clusters; pick one with --cluster: {}", list(&candidates))),
    }
}

/// Environments repeat names, and only one of them is the cluster in question.
pub(super) fn refuse_namesakes(groups: &[&Group]) -> Result<(), String> {
    let mut seen = HashSet::new();
    match groups.iter().find(|group| !seen.insert((&group.kind, &group.name))) {
        Some(Group { kind, name, .. }) => {
            Err(format!("{kind} {name} is in the input twice; give only one environment's files"))
        }
        None => Ok(()),
    }
}

fn list<'n>(names: impl IntoIterator<Item = &'n ClusterName<'n>>) -> String {
    let mut names: Vec<_> = names.into_iter().take(MAX_NAMED + 1).map(ToString::to_string).collect();
    if let Some(last) = names.get_mut(MAX_NAMED) {
        "and more".clone_into(last);
    }
    if names.is_empty() { "none".to_owned() } else { model::text::keep_start(&names.join(", "), 2000) }
}
