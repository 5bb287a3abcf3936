//! Which group a Node belongs to.

use std::collections::HashMap;

use crate::cluster::{ClusterState, Metadata, Node, POOL_LABEL};
use crate::why::groups::Group;

const DEPLOYMENT_LABEL: &str = "cluster.x-k8s.io/deployment-name";
const ENTRY_LABEL: &str = "topology.cluster.x-k8s.io/deployment-name";
const DEPLOYMENT: &str = "MachineDeployment";
/// Kubernetes makes the random end of a name from these, so that it spells no word.
const RANDOM_LETTERS: &str = "bcdfghjklmnpqrstvwxz2456789";

pub(crate) enum Membership {
    /// A position among the cluster's groups.
    Group(usize),
    /// The kind and the name of a group that the input lacks.
    Missing(&'static str, String),
    /// The name of a MachineSet or a Machine whose group is not known.
    Unclear(String),
    ControlPlane,
    /// Neither Cluster API nor Karpenter made it.
    Foreign,
}

pub(super) struct Finder<'s> {
    input: &'s ClusterState,
    by_name: HashMap<(&'s str, &'s str), usize>,
    /// The pool entries whose own groups are not in the input.
    by_entry: HashMap<&'s str, usize>,
    machines_by_node: HashMap<&'s str, &'s Metadata>,
    pub has_gone_by_name: bool,
}

impl<'s> Finder<'s> {
    pub(super) fn new(input: &'s ClusterState, groups: &[&'s Group]) -> Self {
        let entries = groups.iter().enumerate().filter(|(_, group)| group.kind == "Cluster");
        Self {
            input,
            by_name: groups.iter().enumerate().map(|(at, group)| ((&*group.kind, &*group.name), at)).collect(),
            by_entry: entries.filter_map(|(at, group)| Some((group.entry.as_deref()?, at))).collect(),
            machines_by_node: input.machines.values().map(|it| (&*it.status.node_ref.name, &it.metadata)).collect(),
            has_gone_by_name: false,
        }
    }

    pub(super) fn membership(&mut self, node: &Node) -> Membership {
        if let Some(pool) = node.metadata.label(POOL_LABEL) {
            return self.named("NodePool", pool, "");
        }
        let annotations = &node.metadata.annotations;
        let machine = self.input.machines.get(&(annotations.cluster_namespace.clone(), annotations.machine.clone()));
        let machine = machine.map(|it| &it.metadata).or_else(|| self.machines_by_node.get(node.name()).copied());
        let namespace = machine.map_or(&annotations.cluster_namespace, |machine| &machine.namespace);
        let owner = machine.and_then(Metadata::controller).map(|owner| (&*owner.kind, &*owner.name));
        match owner.unwrap_or((&annotations.owner_kind, &annotations.owner_name)) {
            ("MachineSet", name) => {
                let set = self.input.machine_sets.get(&(namespace.clone(), name.to_owned())).map(|it| &it.metadata);
                self.of_machine_set(name, set.or(machine), &annotations.cluster_name)
            }
            ("MachinePool", name) => self.named("MachinePool", name, &annotations.cluster_name),
            (kind, _) if kind.ends_with("ControlPlane") => Membership::ControlPlane,
            _ if node.metadata.label("node-role.kubernetes.io/control-plane").is_some() => Membership::ControlPlane,
            _ if machine.is_none() && !annotations.machine.is_empty() => {
                Membership::Unclear(annotations.machine.clone())
            }
            _ => Membership::Foreign,
        }
    }

    /// `labelled` is the MachineSet or the Machine, either of which has the name of its MachineDeployment.
    fn of_machine_set(&mut self, name: &str, labelled: Option<&Metadata>, cluster: &str) -> Membership {
        if let Some(at) = self.by_name.get(&("MachineSet", name)) {
            return Membership::Group(*at);
        }
        let owner = labelled.and_then(|it| it.owner_references.iter().find(|owner| owner.kind == DEPLOYMENT));
        let deployment = owner.map(|owner| &*owner.name).or_else(|| labelled?.label(DEPLOYMENT_LABEL));
        let by_entry = labelled.and_then(|it| self.by_entry.get(it.label(ENTRY_LABEL)?));
        match (by_entry, deployment, labelled) {
            (Some(at), ..) => Membership::Group(*at),
            (_, Some(deployment), _) => self.named(DEPLOYMENT, deployment, cluster),
            (.., Some(_)) => Membership::Missing("MachineSet", name.to_owned()),
            // Cluster API names a MachineSet after its MachineDeployment.
            _ => match without_random_end(name).map(|deployment| self.named(DEPLOYMENT, deployment, cluster)) {
                Some(found @ Membership::Group(_)) => {
                    self.has_gone_by_name = true;
                    found
                }
                _ => Membership::Unclear(name.to_owned()),
            },
        }
    }

    /// A topology and Rancher name a group after its Cluster and its entry.
    fn named(&mut self, kind: &'static str, name: &str, cluster: &str) -> Membership {
        if let Some(at) = self.by_name.get(&(kind, name)) {
            return Membership::Group(*at);
        }
        let mut names = without_random_end(name).into_iter().chain([name]);
        let found = names.find_map(|it| self.by_entry.get(it.strip_prefix(cluster)?.strip_prefix('-')?));
        self.has_gone_by_name |= found.is_some();
        found.map_or_else(|| Membership::Missing(kind, name.to_owned()), |at| Membership::Group(*at))
    }
}

fn without_random_end(name: &str) -> Option<&str> {
    let (start, end) = name.rsplit_once('-')?;
    (end.len() == 5 && end.chars().all(|letter| RANDOM_LETTERS.contains(letter))).then_some(start)
}
