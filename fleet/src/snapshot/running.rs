//! What a snapshot of a cluster says of the groups that a manifest declares.

use std::collections::HashMap;

use model::syntax::requirement::normalized_key;
use serde_json::Value;

use super::{Object, Snapshot};
use crate::cluster::{Metadata, POOL_LABEL, condition};
use crate::place::ObjectId;
use crate::scheduling::Labels;

/// Stands for the kind and the name of a topology's control plane.
pub(crate) const CONTROL_PLANE: &str = "control-plane";

/// It leaves out what is being deleted.
#[derive(Default)]
pub(super) struct Index {
    objects: HashMap<Name, ObjectId>,
    /// By their NodePool.
    claims: HashMap<String, Vec<PoolNode>>,
    nodes: HashMap<String, Vec<PoolNode>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Name {
    kind: String,
    namespace: String,
    /// For a part of a topology, that of its entry.
    name: String,
    /// Empty but for a part of a topology.
    cluster: String,
}

/// A Node of a NodePool, or the NodeClaim for one.
pub(crate) struct PoolNode {
    pub name: String,
    pub labels: Labels,
    pub has_drifted: bool,
}

impl Name {
    fn new(kind: &str, namespace: &str, name: &str, cluster: &str) -> Self {
        Self { kind: kind.into(), namespace: namespace.into(), name: name.into(), cluster: cluster.into() }
    }

    /// The entry of a topology that the object was made of.
    fn of_entry(object: Object<'_>) -> Option<Self> {
        let key = object.key();
        let label = |key| object.text(&["metadata", "labels", key]);
        let (kind, name) = match &*key.kind {
            "MachineDeployment" => (&*key.kind, label("topology.cluster.x-k8s.io/deployment-name")),
            "MachinePool" => (&*key.kind, label("topology.cluster.x-k8s.io/pool-name")),
            kind if kind.ends_with("ControlPlane") => (CONTROL_PLANE, CONTROL_PLANE),
            _ => return None,
        };
        let clusters = [object.text(&["spec", "clusterName"]), label("cluster.x-k8s.io/cluster-name")];
        let cluster = clusters.into_iter().find(|cluster| !cluster.is_empty())?;
        (!name.is_empty()).then(|| Self::new(kind, &key.namespace, name, cluster))
    }
}

impl Index {
    fn new(snapshot: &Snapshot<'_>) -> Self {
        let mut index = Self::default();
        for object in snapshot.objects().filter(|it| it.field(&["metadata", "deletionTimestamp"]).is_null()) {
            let key = object.key();
            index.objects.insert(Name::new(&key.kind, &key.namespace, &key.name, ""), object.id());
            index.objects.extend(Name::of_entry(object).map(|name| (name, object.id())));
        }
        for node in snapshot.cluster.nodes.values() {
            add_to_its_pool(&mut index.nodes, &node.metadata, node.name(), false);
        }
        for claim in snapshot.cluster.node_claims.values() {
            let name = if claim.status.node_name.is_empty() { &claim.metadata.name } else { &claim.status.node_name };
            let has_drifted = condition(&claim.status.conditions, "Drifted").is_some_and(|it| it.status == "True");
            add_to_its_pool(&mut index.claims, &claim.metadata, name, has_drifted);
        }
        index
    }
}

fn add_to_its_pool(pools: &mut HashMap<String, Vec<PoolNode>>, metadata: &Metadata, name: &str, has_drifted: bool) {
    let Some(pool) = metadata.label(POOL_LABEL).filter(|_| !metadata.is_being_deleted()) else { return };
    let labels = metadata.labels.iter().map(|(key, value)| (normalized_key(key).to_owned(), value.clone())).collect();
    pools.entry(pool.to_owned()).or_default().push(PoolNode { name: name.to_owned(), labels, has_drifted });
}

impl Snapshot<'_> {
    fn running(&self) -> &Index {
        self.running.get_or_init(|| Index::new(self))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.cluster.kinds().next().is_none()
    }

    /// The object of this kind, in whatever API group, unless it is being deleted.
    pub(crate) fn stored(&self, kind: &str, namespace: &str, name: &str) -> Option<Object<'_>> {
        self.stored_part(kind, namespace, name, "")
    }

    fn stored_part(&self, kind: &str, namespace: &str, name: &str, cluster: &str) -> Option<Object<'_>> {
        let objects = Some(&self.running().objects).filter(|objects| !objects.is_empty())?;
        objects.get(&Name::new(kind, namespace, name, cluster)).map(|id| self.object(*id))
    }

    /// How many machines a group has now. `cluster` is empty but for a part of a topology.
    pub(crate) fn running_count(&self, kind: &str, namespace: &str, name: &str, cluster: &str) -> Option<i32> {
        let field = if kind == "NodePool" { ["status", "nodes"] } else { ["spec", "replicas"] };
        as_count(&self.stored_part(kind, namespace, name, cluster)?.field(&field))
    }

    /// Karpenter judges drift by the NodeClaims. A snapshot that does not show the pool may be of another cluster.
    pub(crate) fn nodes_of_pool(&self, pool: &str) -> Option<&[PoolNode]> {
        let Index { claims, nodes, .. } = self.running();
        match claims.get(pool).or(nodes.get(pool)) {
            Some(found) => Some(found),
            None => (self.running_count("NodePool", "", pool, "") == Some(0)).then_some(&[]),
        }
    }
}

/// Kubernetes takes 3.0 for 3.
pub(crate) fn as_count(value: &Value) -> Option<i32> {
    value.as_f64().filter(|number| *number >= 0.0 && f64::from(*number as i32) == *number).map(|number| number as i32)
}
