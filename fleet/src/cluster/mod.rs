//! What runs in a cluster, or is to run there. Of each object only a few fields are kept.

mod metadata;
mod node;
mod others;
mod pod;
mod workload;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

pub(crate) use metadata::{
    DO_NOT_DISRUPT, Metadata, SAFE_TO_EVICT, SAFE_VOLUMES, SCALE_DOWN_DISABLED, Time, condition,
};
use model::document::pointer;
pub(crate) use node::{Node, POOL_LABEL};
pub(crate) use others::{DisruptionBudget, Plain};
use others::{PriorityClass, RuntimeClass};
pub(crate) use pod::Pod;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;
pub(crate) use workload::Workload;

use crate::autoscaler::Autoscaler;
use crate::scheduling::{Defaults, LabelSelector, Needs, PodSpec};
use crate::{ObjectId, Place};

/// The API groups and kinds that are read.
pub const KINDS: [(&str, &str); 16] = [
    ("", "Pod"),
    ("", "Node"),
    ("", "ReplicationController"),
    ("", "LimitRange"),
    ("apps", "Deployment"),
    ("apps", "ReplicaSet"),
    ("apps", "StatefulSet"),
    ("apps", "DaemonSet"),
    ("batch", "Job"),
    ("batch", "CronJob"),
    ("policy", "PodDisruptionBudget"),
    ("scheduling.k8s.io", "PriorityClass"),
    ("node.k8s.io", "RuntimeClass"),
    ("cluster.x-k8s.io", "Machine"),
    ("cluster.x-k8s.io", "MachineSet"),
    ("karpenter.sh", "NodeClaim"),
];

/// A namespace and a name.
type Key = (String, String);

/// Where an object is given twice, a stored one counts before a manifest, and else the last.
#[derive(Default)]
pub struct ClusterState {
    default_namespace: String,
    pub(crate) pods: BTreeMap<Key, Pod>,
    pub(crate) nodes: BTreeMap<String, Node>,
    /// A manifest and the stored object are both here.
    pub(crate) workloads: Vec<Workload>,
    pub(crate) budgets: BTreeMap<Key, DisruptionBudget>,
    pub(crate) priority_classes: BTreeMap<String, PriorityClass>,
    pub(crate) runtime_classes: BTreeMap<String, RuntimeClass>,
    pub(crate) namespaces_with_limit_range: HashSet<String>,
    pub(crate) machines: BTreeMap<Key, Plain>,
    pub(crate) machine_sets: BTreeMap<Key, Plain>,
    pub(crate) node_claims: BTreeMap<String, Plain>,
    pub(crate) autoscalers: Vec<Autoscaler>,
    /// The anti-affinity of running pods: a namespace, or `None` if it reaches others, and what it selects.
    pub(crate) repelled: HashSet<(Option<String>, LabelSelector)>,
    /// The latest time in the input. Nothing asks a clock, so a dump gives the same answer on any day.
    pub(crate) now: Time,
    needs: HashSet<Rc<Needs>>,
    kinds: HashSet<&'static str>,
}

/// Whether a reason may point into the object, so that its text is worth keeping.
#[derive(Clone, Copy, PartialEq)]
pub enum Added {
    WithPlaces,
    Whole,
    /// A MachineSet that no MachineDeployment owns, which the fleet must be given too.
    Group,
}

/// A field that Kubernetes would not take.
pub struct FieldError {
    pub pointer: String,
    pub message: String,
}

impl ClusterState {
    /// An empty one, with the namespace for objects that name none.
    pub fn in_namespace(namespace: &str) -> Self {
        Self { default_namespace: namespace.to_owned(), ..Self::default() }
    }

    /// The kind as [`KINDS`] has it, if it is one of them.
    pub fn reads(api_version: &str, kind: &str) -> Option<&'static str> {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        // A dump that was trimmed by hand may have only the kind.
        let is_in_group = |known: &str| known == group || api_version.is_empty();
        KINDS.iter().find(|(known_group, known)| *known == kind && is_in_group(known_group)).map(|(_, kind)| *kind)
    }

    /// Those of which it has been given an object.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.iter().copied()
    }

    /// Adds an object of a kind that it [`reads`](Self::reads).
    ///
    /// # Errors
    ///
    /// If a field that matters has the wrong type.
    pub fn add(&mut self, object: ObjectId, kind: &'static str, json: &str) -> Result<Added, FieldError> {
        self.kinds.insert(kind);
        match kind {
            "Pod" => return self.add_pod(object, json),
            "Node" => {
                let mut node = Node { object, ..parse(json)? };
                self.now =
                    self.now.max(node.metadata.creation_timestamp).max(metadata::latest(&node.status.conditions));
                node.status.allocatable.fill_from(&node.status.capacity);
                self.nodes.insert(node.name().to_owned(), node);
            }
            "PodDisruptionBudget" => {
                let mut budget: DisruptionBudget = parse(json)?;
                budget.object = object;
                let key = self.key(&mut budget.metadata);
                // Only the stored one knows how many pods may go.
                if budget.metadata.is_stored() || self.budgets.get(&key).is_none_or(|it| !it.metadata.is_stored()) {
                    self.budgets.insert(key, budget);
                }
            }
            "PriorityClass" => {
                let class: PriorityClass = parse(json)?;
                self.priority_classes.insert(class.metadata.name.clone(), class);
            }
            "RuntimeClass" => {
                let class: RuntimeClass = parse(json)?;
                self.runtime_classes.insert(class.metadata.name.clone(), class);
            }
            "LimitRange" | "Machine" | "MachineSet" | "NodeClaim" => return Ok(self.add_plain(kind, parse(json)?)),
            _ => return self.add_workload(object, kind, json),
        }
        Ok(Added::WithPlaces)
    }

    fn key(&self, metadata: &mut Metadata) -> Key {
        if metadata.namespace.is_empty() {
            metadata.namespace.clone_from(&self.default_namespace);
        }
        (metadata.namespace.clone(), metadata.name.clone())
    }

    fn add_plain(&mut self, kind: &str, mut plain: Plain) -> Added {
        let key = self.key(&mut plain.metadata);
        let is_owned = plain.metadata.owner_references.iter().any(|owner| owner.kind == "MachineDeployment");
        plain.status.conditions.retain(|condition| condition.kind == "Drifted");
        match kind {
            "LimitRange" => _ = self.namespaces_with_limit_range.insert(key.0),
            "Machine" => _ = self.machines.insert(key, plain),
            "MachineSet" => _ = self.machine_sets.insert(key, plain),
            _ => _ = self.node_claims.insert(key.1, plain),
        }
        if kind == "MachineSet" && !is_owned { Added::Group } else { Added::Whole }
    }

    fn add_pod(&mut self, object: ObjectId, json: &str) -> Result<Added, FieldError> {
        let mut written: pod::Written = parse(json)?;
        let mut key = self.key(&mut written.metadata);
        if key.1.is_empty() {
            // It has only a generateName.
            key.1 = object.position.to_string();
        }
        self.now = self.now.max(written.metadata.creation_timestamp).max(metadata::latest(&written.status.conditions));
        for (selector, reaches_others) in written.spec.repelled().filter(|_| !written.spec.node_name.is_empty()) {
            self.repelled.insert(((!reaches_others).then(|| key.0.clone()), selector.clone()));
        }
        let autoscaler = find_autoscaler(Place::new(object, "/spec"), &written.metadata, &written.spec, json);
        let pod = Pod::new(object, "", written, &mut self.needs);
        let added = if pod.node.is_empty() || autoscaler.is_some() { Added::WithPlaces } else { Added::Whole };
        self.autoscalers.extend(autoscaler.filter(|_| !pod.has_finished && !pod.metadata.is_being_deleted()));
        if pod.metadata.is_stored() || self.pods.get(&key).is_none_or(|it| !it.metadata.is_stored()) {
            self.pods.insert(key, pod);
        }
        Ok(added)
    }

    fn add_workload(&mut self, object: ObjectId, kind: &'static str, json: &str) -> Result<Added, FieldError> {
        let workload::Written { mut metadata, spec, status } = parse(json)?;
        self.key(&mut metadata);
        let (spec, root) = match spec.job_template {
            Some(job) => (job.spec, "/spec/jobTemplate/spec/template"),
            None => (spec, "/spec/template"),
        };
        let count = spec.count();
        let is_copy = metadata.controller().is_some_and(|owner| matches!(&*owner.kind, "Deployment" | "CronJob"));
        let is_over = status.has_finished() || metadata.is_being_deleted() || (kind == "ReplicaSet" && count == 0);
        let mut workload = Workload { kind, metadata, count, template: None, written_requests: Default::default() };
        if let Some(mut written) = spec.template.filter(|_| !is_copy && !is_over) {
            let place = Place::new(object, [root, "/spec"].concat());
            if let Some(autoscaler) = find_autoscaler(place, &workload.metadata, &written.spec, json) {
                self.autoscalers.push(autoscaler.with_replicas(count));
            }
            written.metadata.namespace.clone_from(&workload.metadata.namespace);
            workload.written_requests = written.spec.requests(Defaults::LeftOut);
            let mut pod = Pod::new(object, root, written, &mut self.needs);
            if !spec.volume_claim_templates.is_empty() {
                Rc::make_mut(&mut pod.needs).unjudged.push(("a volume claim", ""));
            }
            workload.template = Some(pod);
        }
        let added = if workload.template.is_some() { Added::WithPlaces } else { Added::Whole };
        self.workloads.push(workload);
        Ok(added)
    }
}

fn find_autoscaler(spec_place: Place, metadata: &Metadata, spec: &PodSpec, json: &str) -> Option<Autoscaler> {
    let names = spec.containers.iter().flat_map(|it| [&it.name, &it.image]).chain([&metadata.name]);
    // Only these are parsed again, for their commands.
    names.into_iter().find(|name| name.contains("autoscaler"))?;
    Autoscaler::find(spec_place, metadata.full_name(), metadata.is_stored(), &serde_json::from_str(json).ok()?)
}

/// Kubernetes takes null for a field that is not there. That is rare, so only a second attempt allows for it.
fn parse<T: DeserializeOwned>(json: &str) -> Result<T, FieldError> {
    serde_json::from_str(json).or_else(|_| {
        let whole = |error| FieldError { pointer: String::new(), message: format!("this object is not JSON: {error}") };
        let mut value = serde_json::from_str(json).map_err(whole)?;
        drop_nulls(&mut value);
        serde_path_to_error::deserialize(value).map_err(|error| {
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => format!("/{index}"),
                other => pointer::join("", &other.to_string()),
            };
            let message = format!("Kubernetes would refuse {}: {}", error.path(), error.inner());
            FieldError {
                pointer: error.path().iter().map(step).collect(),
                message: model::text::printable(&message, 400),
            }
        })
    })
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
