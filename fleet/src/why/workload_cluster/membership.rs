//! Which group a Node belongs to.

use std::collections::HashMap;

use model::objects::keys::{DEPLOYMENT_ENTRY_LABEL, DEPLOYMENT_LABEL};
use model::objects::node_pool::cloud::POOL_LABEL;

use crate::cluster::{ClusterState, Machine, Metadata, NamespacedName, Node};
use crate::{DetailedGroup, ScaledKind};

const CONTROL_PLANE_LABELS: [&str; 2] = ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];
const VIRTUAL_NODE_LABELS: [(&str, &str); 2] =
    [("eks.amazonaws.com/compute-type", "fargate"), ("type", "virtual-kubelet")];
/// Kubernetes makes the random end of a name from these, so that it spells no word.
const RANDOM_LETTERS: &str = "bcdfghjklmnpqrstvwxz2456789";
const RANDOM_LENGTH: usize = 5;

pub(crate) enum Membership<'c> {
    /// A position among the cluster's groups.
    Group(usize),
    /// A position among its cloud groups.
    CloudGroup(usize),
    GroupNotInInput {
        kind: ScaledKind,
        name: &'c str,
    },
    /// The Node names a MachineSet or a Machine whose group is not known.
    OnlyOwnerNamed(&'c str),
    ControlPlane,
    /// It stands for a service that runs pods, such as Fargate, and for no machine.
    Virtual,
    /// Neither Cluster API nor Karpenter made it.
    Foreign,
}

pub(super) struct GroupFinder<'c> {
    state: &'c ClusterState,
    /// The positions of the groups that are objects of their own.
    objects: HashMap<(ScaledKind, &'c str), usize>,
    /// The positions of the pool entries whose own groups are not in the input.
    entries: HashMap<&'c str, usize>,
    machines_by_node: HashMap<&'c str, &'c Machine>,
    /// Whether some Node's group was told only from how names are usually made.
    pub has_gone_by_name: bool,
}

impl<'c> GroupFinder<'c> {
    pub(super) fn new(state: &'c ClusterState, groups: &[&'c DetailedGroup<'_>]) -> Self {
        let (mut objects, mut entries) = (HashMap::new(), HashMap::new());
        for (position, group) in groups.iter().enumerate() {
            if group.is_pool_entry() {
                entries.extend(group.subject.pool.as_deref().map(|name| (name, position)));
            } else {
                objects.insert((group.id.kind, &*group.id.name), position);
            }
        }
        let machines_by_node = state.machines.values().map(|machine| (machine.node_name(), machine)).collect();
        Self { state, objects, entries, machines_by_node, has_gone_by_name: false }
    }

    pub(super) fn membership(&mut self, node: &'c Node) -> Membership<'c> {
        match node.metadata.label(POOL_LABEL) {
            Some(pool) => self.in_group(ScaledKind::NodePool, pool, ""),
            None if VIRTUAL_NODE_LABELS.iter().any(|(key, value)| node.metadata.label(key) == Some(value)) => {
                Membership::Virtual
            }
            None => self.in_cluster_api(node),
        }
    }

    fn in_cluster_api(&mut self, node: &'c Node) -> Membership<'c> {
        let annotations = &node.metadata.annotations;
        let cluster = &annotations.cluster_name;
        let machine = self.machine_of(node);
        let (owner_kind, owner_name) = match machine.and_then(Metadata::controller) {
            Some(owner) => (&*owner.kind, &*owner.name),
            None => (&*annotations.owner_kind, &*annotations.owner_name),
        };
        if owner_kind == "MachineSet" {
            let namespace = machine.map_or(&annotations.cluster_namespace, |machine| &machine.namespace);
            let set = self.state.machine_sets.get(&NamespacedName::new(namespace, owner_name));
            self.in_machine_set(owner_name, set.map(|set| &set.metadata).or(machine), cluster)
        } else if owner_kind == "MachinePool" {
            self.in_group(ScaledKind::MachinePool, owner_name, cluster)
        } else if owner_kind.ends_with("ControlPlane")
            || CONTROL_PLANE_LABELS.iter().any(|key| node.metadata.label(key).is_some())
        {
            Membership::ControlPlane
        } else if machine.is_none() && !annotations.machine.is_empty() {
            Membership::OnlyOwnerNamed(&annotations.machine)
        } else {
            Membership::Foreign
        }
    }

    /// The Machine that the Node names, or else the one that names the Node.
    fn machine_of(&self, node: &Node) -> Option<&'c Metadata> {
        let annotations = &node.metadata.annotations;
        let named = self.state.machines.get(&NamespacedName::new(&annotations.cluster_namespace, &annotations.machine));
        named.or_else(|| self.machines_by_node.get(node.name()).copied()).map(|machine| &machine.metadata)
    }

    /// `metadata` is the MachineSet's or the Machine's, either of which names its MachineDeployment.
    fn in_machine_set(&mut self, set: &'c str, metadata: Option<&'c Metadata>, cluster: &str) -> Membership<'c> {
        if let Some(position) = self.objects.get(&(ScaledKind::MachineSet, set)) {
            return Membership::Group(*position);
        }
        let Some(metadata) = metadata else { return self.by_name_of_machine_set(set, cluster) };
        if let Some(position) = metadata.label(DEPLOYMENT_ENTRY_LABEL).and_then(|entry| self.entries.get(entry)) {
            return Membership::Group(*position);
        }
        let owner = metadata.owner_of_kind("MachineDeployment").map(|owner| &*owner.name);
        match owner.or_else(|| metadata.label(DEPLOYMENT_LABEL)) {
            Some(deployment) => self.in_group(ScaledKind::MachineDeployment, deployment, cluster),
            None => Membership::GroupNotInInput { kind: ScaledKind::MachineSet, name: set },
        }
    }

    /// Cluster API names a MachineSet after its MachineDeployment.
    fn by_name_of_machine_set(&mut self, set: &'c str, cluster: &str) -> Membership<'c> {
        let guess = without_random_end(set).map(|name| self.in_group(ScaledKind::MachineDeployment, name, cluster));
        let Some(found @ Membership::Group(_)) = guess else { return Membership::OnlyOwnerNamed(set) };
        self.has_gone_by_name = true;
        found
    }

    fn in_group(&mut self, kind: ScaledKind, name: &'c str, cluster: &str) -> Membership<'c> {
        if let Some(position) = self.objects.get(&(kind, name)) {
            return Membership::Group(*position);
        }
        // A topology and Rancher name a group after its Cluster and its entry.
        let entry_behind = |name: &str| self.entries.get(name.strip_prefix(cluster)?.strip_prefix('-')?).copied();
        match without_random_end(name).and_then(entry_behind).or_else(|| entry_behind(name)) {
            Some(position) => {
                self.has_gone_by_name = true;
                Membership::Group(position)
            }
            None => Membership::GroupNotInInput { kind, name },
        }
    }
}

pub(super) fn without_random_end(name: &str) -> Option<&str> {
    let (start, end) = name.rsplit_once('-')?;
    (end.len() == RANDOM_LENGTH && end.chars().all(|letter| RANDOM_LETTERS.contains(letter))).then_some(start)
}
