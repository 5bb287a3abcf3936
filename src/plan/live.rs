//! What a dump of the cluster adds: running counts, stored variables, and Karpenter's Nodes.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::documents::{count, items, text};
use crate::syntax::requirement::normalized_key;

const NODE_POOL_LABEL: &str = "karpenter.sh/nodepool";
/// Stands for the kind and the name of a topology's control plane.
pub(super) const CONTROL_PLANE: &str = "control-plane";

/// The little that a plan needs of a dump. The default is no dump.
#[derive(Default)]
pub struct Live {
    /// By kind, namespace, name and, for a part of a topology, Cluster.
    counts: HashMap<[String; 4], i32>,
    /// By kind, namespace and name, of the kinds that others refer to.
    present: HashSet<[String; 3]>,
    variables: HashMap<[String; 2], Value>,
    claims: HashMap<String, Vec<LiveNode>>,
    nodes: HashMap<String, Vec<LiveNode>>,
    /// Whether each extension can update machines in place.
    extensions: HashMap<String, bool>,
}

pub(super) struct LiveNode {
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub has_drifted: bool,
}

impl Live {
    /// Whether objects of this kind are worth handing to [`add`](Self::add).
    pub fn wants(kind: &str) -> bool {
        let endings = ["Template", "Class", "ControlPlane", "MachineDeployment", "MachineSet", "MachinePool"];
        matches!(kind, "Cluster" | "Node" | "NodeClaim" | "NodePool" | "ExtensionConfig")
            || endings.iter().any(|ending| kind.ends_with(ending))
    }

    pub fn add(&mut self, object: &Value) {
        let (kind, metadata, spec) = (text(&object["kind"]), &object["metadata"], &object["spec"]);
        let (namespace, name) = (text(&metadata["namespace"]), text(&metadata["name"]));
        if !Self::wants(kind) || !metadata["deletionTimestamp"].is_null() {
            return;
        }
        match kind {
            "Node" | "NodeClaim" => return self.add_node(object),
            "Cluster" if spec["topology"].is_object() => {
                self.variables.insert([namespace, name].map(str::to_owned), spec["topology"]["variables"].clone());
            }
            "ExtensionConfig" if !object["status"]["handlers"].is_null() => {
                let mut hooks = items(&object["status"]["handlers"]).iter().map(|it| text(&it["requestHook"]["hook"]));
                self.extensions.insert(name.to_owned(), hooks.any(|hook| hook.starts_with("CanUpdateMachine")));
            }
            _ => {}
        }
        self.present.insert([kind, namespace, name].map(str::to_owned));
        let Some(count) = count(if kind == "NodePool" { &object["status"]["nodes"] } else { &spec["replicas"] }) else {
            return;
        };
        self.counts.insert([kind, namespace, name, ""].map(str::to_owned), count);

        let label = |key| metadata["labels"][key].as_str();
        let entry = match kind {
            "MachineDeployment" => label("topology.cluster.x-k8s.io/deployment-name").map(|name| (kind, name)),
            "MachinePool" => label("topology.cluster.x-k8s.io/pool-name").map(|name| (kind, name)),
            _ => kind.ends_with("ControlPlane").then_some((CONTROL_PLANE, CONTROL_PLANE)),
        };
        let cluster = spec["clusterName"].as_str().or(label("cluster.x-k8s.io/cluster-name"));
        if let (Some((kind, name)), Some(cluster)) = (entry, cluster) {
            self.counts.insert([kind, namespace, name, cluster].map(str::to_owned), count);
        }
    }

    fn add_node(&mut self, object: &Value) {
        let (metadata, status) = (&object["metadata"], &object["status"]);
        let Some(pool) = metadata["labels"][NODE_POOL_LABEL].as_str() else { return };
        let labels = metadata["labels"].as_object().into_iter().flatten();
        let node = LiveNode {
            name: status["nodeName"].as_str().unwrap_or(text(&metadata["name"])).to_owned(),
            labels: labels.map(|(key, value)| (normalized_key(key).to_owned(), text(value).to_owned())).collect(),
            has_drifted: items(&status["conditions"])
                .iter()
                .any(|it| it["type"] == "Drifted" && it["status"] == "True"),
        };
        let by_pool = if object["kind"] == "Node" { &mut self.nodes } else { &mut self.claims };
        let known = by_pool.entry(pool.to_owned()).or_default();
        // Two dumps may overlap.
        if self.present.insert([text(&object["kind"]), "", text(&metadata["name"])].map(str::to_owned)) {
            known.push(node);
        }
    }

    /// Whether it holds nothing that a plan can use.
    pub fn is_empty(&self) -> bool {
        self.present.is_empty()
    }

    /// `cluster` is empty but for a part of a topology.
    pub(super) fn count(&self, kind: &str, namespace: &str, name: &str, cluster: &str) -> Option<i32> {
        let key = || [kind, namespace, name, cluster].map(str::to_owned);
        (!self.counts.is_empty()).then(|| self.counts.get(&key()).copied())?
    }

    pub(super) fn has(&self, kind: &str, namespace: &str, name: &str) -> bool {
        self.present.contains(&[kind, namespace, name].map(str::to_owned))
    }

    pub(super) fn variables(&self, namespace: &str, cluster: &str) -> Option<&Value> {
        self.variables.get(&[namespace, cluster].map(str::to_owned))
    }

    /// Karpenter judges drift by the NodeClaims. A dump that does not show the pool may be of another cluster.
    pub(super) fn nodes_of(&self, pool: &str) -> Option<&[LiveNode]> {
        let is_empty = || self.count("NodePool", "", pool, "") == Some(0);
        self.claims.get(pool).or(self.nodes.get(pool)).map(Vec::as_slice).or_else(|| is_empty().then_some(&[]))
    }

    pub(super) fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }

    /// `None` if the dump does not show the extension's handlers.
    pub(super) fn updates_in_place(&self, extension: &str) -> Option<bool> {
        self.extensions.get(extension).copied()
    }

    pub(super) fn has_in_place_extension(&self) -> bool {
        self.extensions.values().any(|it| *it)
    }
}
