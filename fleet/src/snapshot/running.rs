//! What a snapshot of a cluster says of the groups that a manifest declares.

use std::collections::HashMap;

use model::manifest::as_count;
use model::objects::keys::{CLUSTER_NAME_LABEL, DEPLOYMENT_ENTRY_LABEL, POOL_ENTRY_LABEL};
use model::objects::node_pool::cloud::POOL_LABEL;
use model::patches::TemplateHolder;

use super::{Key, Object, Snapshot};
use crate::cluster::Metadata;
use crate::place::ObjectId;
use crate::scheduling::Labels;

/// Finds what runs by the names that manifests give it. It leaves out what is being deleted.
#[derive(Default)]
pub(super) struct RunningIndex {
    objects: HashMap<StoredName, ObjectId>,
    /// What topologies have made of their entries.
    entries: HashMap<EntryName, ObjectId>,
    claims_by_pool: HashMap<String, Vec<PoolNode>>,
    nodes_by_pool: HashMap<String, Vec<PoolNode>>,
}

/// A [`Key`] without its API group, which a dump's items may lack.
#[derive(PartialEq, Eq, Hash)]
struct StoredName {
    kind: String,
    namespace: String,
    name: String,
}

/// A pool entry of a Cluster, or its control plane.
#[derive(PartialEq, Eq, Hash)]
struct EntryName {
    namespace: String,
    cluster: String,
    holder: TemplateHolder,
    /// Empty for the control plane.
    name: String,
}

/// A Node of a NodePool, or the NodeClaim for one.
pub(crate) struct PoolNode {
    pub name: String,
    pub labels: Labels,
    /// Only a NodeClaim can say so.
    pub has_drifted: bool,
}

impl StoredName {
    fn of(key: &Key) -> Self {
        Self { kind: key.kind.clone(), namespace: key.namespace.clone(), name: key.name.clone() }
    }
}

impl EntryName {
    /// The entry that the object was made of, if it was.
    fn behind(object: Object<'_>) -> Option<Self> {
        let text = |names: &[&str]| Some(object.text(names)).filter(|text| !text.is_empty()).map(str::to_owned);
        let label = |key| text(&["metadata", "labels", key]);
        let (holder, name) = match &*object.key().kind {
            "MachineDeployment" => (TemplateHolder::MachineDeployment, label(DEPLOYMENT_ENTRY_LABEL)?),
            "MachinePool" => (TemplateHolder::MachinePool, label(POOL_ENTRY_LABEL)?),
            kind if kind.ends_with("ControlPlane") => (TemplateHolder::ControlPlane, String::new()),
            _ => return None,
        };
        let cluster = text(&["spec", "clusterName"]).or_else(|| label(CLUSTER_NAME_LABEL))?;
        Some(Self { namespace: object.key().namespace.clone(), cluster, holder, name })
    }
}

impl RunningIndex {
    fn new(snapshot: &Snapshot<'_>) -> Self {
        let mut index = Self::default();
        for object in snapshot.objects().filter(|it| it.field(&["metadata", "deletionTimestamp"]).is_null()) {
            index.objects.insert(StoredName::of(object.key()), object.id());
            if let Some(entry) = EntryName::behind(object) {
                index.entries.insert(entry, object.id());
            }
        }
        for node in snapshot.cluster.nodes.values() {
            add_to_its_pool(&mut index.nodes_by_pool, &node.metadata, node.name(), false);
        }
        for claim in snapshot.cluster.node_claims.values() {
            let name = if claim.status.node_name.is_empty() { &claim.metadata.name } else { &claim.status.node_name };
            add_to_its_pool(&mut index.claims_by_pool, &claim.metadata, name, claim.has_drifted());
        }
        index
    }
}

fn add_to_its_pool(pools: &mut HashMap<String, Vec<PoolNode>>, metadata: &Metadata, name: &str, has_drifted: bool) {
    let Some(pool) = metadata.label(POOL_LABEL).filter(|_| !metadata.is_being_deleted()) else { return };
    let node = PoolNode { name: name.to_owned(), labels: metadata.labels.clone(), has_drifted };
    pools.entry(pool.to_owned()).or_default().push(node);
}

impl Snapshot<'_> {
    fn running(&self) -> &RunningIndex {
        self.running.get_or_init(|| RunningIndex::new(self))
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.cluster.kinds().next().is_none()
    }

    /// The object of this kind and name, in whatever API group, unless it is being deleted.
    pub(crate) fn stored(&self, key: &Key) -> Option<Object<'_>> {
        self.running().objects.get(&StoredName::of(key)).map(|id| self.object(*id))
    }

    /// How many machines a node group or a control plane has now.
    pub(crate) fn running_count(&self, group: &Key) -> Option<i32> {
        replicas(self.stored(group)?)
    }

    /// The same for an entry of a Cluster's topology. A control plane's `name` is empty.
    pub(crate) fn running_count_of_entry(&self, cluster: &Key, holder: TemplateHolder, name: &str) -> Option<i32> {
        // Most plans have no dump, and this is asked for every entry.
        let entries = Some(&self.running().entries).filter(|entries| !entries.is_empty())?;
        let namespace = cluster.namespace.clone();
        let entry = EntryName { namespace, cluster: cluster.name.clone(), holder, name: name.to_owned() };
        replicas(self.object(*entries.get(&entry)?))
    }

    /// A NodePool's NodeClaims, by which Karpenter judges drift, or else its Nodes.
    ///
    /// `None` if the snapshot does not show the pool, since it may be of another cluster.
    pub(crate) fn nodes_of_pool(&self, pool: &Key) -> Option<&[PoolNode]> {
        let index = self.running();
        match index.claims_by_pool.get(&pool.name).or(index.nodes_by_pool.get(&pool.name)) {
            Some(nodes) => Some(nodes),
            None => (self.nodes_in_status(pool) == Some(0)).then_some(&[]),
        }
    }

    /// How many Nodes a NodePool has now.
    pub(crate) fn running_count_of_pool(&self, pool: &Key) -> Option<i32> {
        match self.nodes_of_pool(pool) {
            Some(nodes) => nodes.len().try_into().ok(),
            None => self.nodes_in_status(pool),
        }
    }

    fn nodes_in_status(&self, pool: &Key) -> Option<i32> {
        as_count(&self.stored(pool)?.field(&["status", "nodes"]))
    }
}

fn replicas(group: Object<'_>) -> Option<i32> {
    as_count(&group.field(&["spec", "replicas"]))
}
