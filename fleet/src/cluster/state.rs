//! The objects of one cluster, by kind.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::SystemTime;

use super::autoscaler_status::{AutoscalerStatus, ConfigMapJson};
use super::budget::DisruptionBudget;
use super::classes::{OnlyMetadata, PriorityClass, RuntimeClass};
use super::devices::Devices;
use super::events::{EventJson, Events};
use super::kinds::KINDS;
use super::machines::{Machine, MachineSet, NodeClaim, NodeOverlay};
use super::metadata::{Metadata, NamespacedName, StatusCondition, Timestamp};
use super::node::Node;
use super::parse::{FieldError, parse};
use super::pod::{Pod, PodJson, SharedConstraints};
use super::programs::{Controller, Program, controller_in, find_autoscaler};
use super::sight::Sight;
use super::storage::{Claim, PersistentVolume, Storage, StorageClass};
use super::workload::{Workload, WorkloadJson};
use crate::autoscaler::{Autoscaler, RunnerKind};
use crate::scheduling::{ClaimTemplate, Labels, Resources};
use crate::{ObjectId, Place};

/// The Nodes, pods and autoscalers of a snapshot, and what bears on them.
///
/// Where an object is given twice, a stored one counts before a manifest, and else the last.
#[derive(Default)]
pub struct ClusterState {
    pub(crate) pods: BTreeMap<NamespacedName, Pod>,
    pub(crate) nodes: BTreeMap<String, Node>,
    /// A manifest and the stored object are both here.
    pub(crate) workloads: Vec<Workload>,
    pub(crate) budgets: BTreeMap<NamespacedName, DisruptionBudget>,
    pub(crate) priority_classes: BTreeMap<String, PriorityClass>,
    pub(crate) runtime_classes: BTreeMap<String, RuntimeClass>,
    pub(crate) namespaces_with_limit_range: HashSet<String>,
    pub(crate) machines: BTreeMap<NamespacedName, Machine>,
    pub(crate) machine_sets: BTreeMap<NamespacedName, MachineSet>,
    pub(crate) node_claims: BTreeMap<String, NodeClaim>,
    /// Those that a NodeClaim or a NodeOverlay gives to an instance type.
    pub(crate) resources_known_to_karpenter: HashSet<String>,
    pub(crate) autoscalers: Vec<Autoscaler>,
    /// By the ConfigMap's name. Of several with one name, the one that was written last.
    statuses: BTreeMap<String, AutoscalerStatus>,
    pub(crate) events: Events,
    pub(crate) devices: Devices,
    pub(crate) storage: Storage,
    /// The labels of each.
    pub(crate) namespaces: BTreeMap<String, Labels>,
    pub sight: Sight,
    /// The Deployments and Pods of cluster-autoscaler and Karpenter.
    pub(crate) programs: Vec<Program>,
    /// The latest time in the input, or the cluster's own. Nothing asks a clock, so a dump gives the same answer on any day.
    pub(crate) now: Timestamp,
    default_namespace: String,
    pub(crate) constraints: SharedConstraints,
    kinds: HashSet<&'static str>,
}

/// What the caller must still keep of an object that has been added.
#[derive(Clone, Copy, PartialEq)]
pub enum Added {
    /// Its text, as a reason may point at one of its fields.
    WithPlaces,
    /// Only where it starts.
    Whole,
    /// All of it: it is a MachineSet that no MachineDeployment owns, and so a group.
    Group,
}

impl ClusterState {
    /// An empty one, with the namespace for objects that name none.
    pub fn in_namespace(namespace: &str) -> Self {
        Self { default_namespace: namespace.to_owned(), ..Self::default() }
    }

    /// The kind as [`KINDS`] has it, if it is one of them.
    pub fn reads(api_version: &str, kind: &str) -> Option<&'static str> {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        // Events have two APIs.
        let group = if group == "events.k8s.io" { "" } else { group };
        // A dump that was trimmed by hand may have only the kind.
        let is_in_group = |known: &str| known == group || api_version.is_empty();
        KINDS.iter().find(|(known_group, known)| *known == kind && is_in_group(known_group)).map(|(_, kind)| *kind)
    }

    /// The kinds of which it has been given an object.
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
        Ok(match kind {
            "Pod" => self.add_pod(object, parse(json)?, json),
            "Node" => self.add_node(object, parse(json)?),
            "PodDisruptionBudget" => self.add_budget(object, parse(json)?),
            "PriorityClass" => self.add_priority_class(parse(json)?),
            "RuntimeClass" => self.add_runtime_class(parse(json)?),
            "LimitRange" => self.add_limit_range(parse(json)?),
            "Machine" => self.add_machine(parse(json)?),
            "MachineSet" => self.add_machine_set(parse(json)?),
            "NodeClaim" => self.add_node_claim(parse(json)?),
            "NodeOverlay" => self.add_known_resources(&parse::<NodeOverlay>(json)?.spec.capacity),
            "Namespace" => self.add_namespace(parse(json)?),
            "Event" => self.add_event(parse(json)?),
            "ConfigMap" => self.add_config_map(object, &parse(json)?),
            "PersistentVolumeClaim" => self.add_claim(parse(json)?),
            "PersistentVolume" => self.add_volume(parse(json)?),
            "StorageClass" => self.add_storage_class(parse(json)?),
            "DeviceClass" | "ResourceSlice" | "ResourceClaim" => self.devices.add(kind, json).map(|()| Added::Whole)?,
            _ => self.add_workload(object, kind, parse(json)?, json),
        })
    }

    /// For a Deployment or a Pod of the management cluster, which is no workload of this one.
    ///
    /// # Errors
    ///
    /// As for [`add`](Self::add).
    pub fn add_if_autoscaler(&mut self, object: ObjectId, kind: &'static str, json: &str) -> Result<Added, FieldError> {
        let mut elsewhere = Self::in_namespace(&self.default_namespace);
        elsewhere.add(object, kind, json)?;
        let added = if elsewhere.autoscalers.is_empty() { Added::Whole } else { Added::WithPlaces };
        self.autoscalers.append(&mut elsewhere.autoscalers);
        self.programs
            .extend(elsewhere.programs.into_iter().filter(|it| it.controller == Controller::ClusterAutoscaler));
        Ok(added)
    }

    /// For a cluster that has been asked, and has told its time.
    pub fn set_time(&mut self, time: SystemTime) {
        self.now = self.now.max(Timestamp::at(time));
    }

    /// The names other than the usual one under which running autoscalers write their status.
    pub fn renamed_statuses(&self) -> BTreeSet<&str> {
        self.autoscalers.iter().filter(|it| it.is_stored()).filter_map(|it| it.options.renamed_status()).collect()
    }

    /// The latest that an autoscaler in the input writes, or else the latest of all.
    pub(crate) fn autoscaler_status(&self) -> Option<&AutoscalerStatus> {
        let names = || self.autoscalers.iter().filter_map(|it| it.options.status_config_map_name.as_deref());
        let of_autoscalers = names().filter_map(|name| self.statuses.get(name)).max_by_key(|status| status.time);
        of_autoscalers.or_else(|| {
            // Renaming it leaves the old one behind.
            let is_renamed = !self.renamed_statuses().is_empty();
            let in_use = self.statuses.values().filter(|status| !is_renamed || status.stale_for(self.now).is_none());
            in_use.max_by_key(|status| status.time)
        })
    }

    fn add_namespace(&mut self, OnlyMetadata { metadata }: OnlyMetadata) -> Added {
        self.namespaces.entry(metadata.name).or_default().extend(metadata.labels);
        Added::Whole
    }

    fn add_event(&mut self, event: EventJson) -> Added {
        self.now = self.now.max(event.time());
        self.events.add(event);
        Added::Whole
    }

    fn add_config_map(&mut self, object: ObjectId, config_map: &ConfigMapJson) -> Added {
        if !config_map.is_status() {
            return Added::Whole;
        }
        let Some(status) = AutoscalerStatus::read(object, config_map) else {
            self.sight.mark_unreadable("ConfigMap", format!("{} is in no form that is known", config_map.name()));
            return Added::Whole;
        };
        self.now = self.now.max(status.time);
        if self.statuses.get(&status.name).is_none_or(|other| other.time <= status.time) {
            self.statuses.insert(status.name.clone(), status);
        }
        Added::WithPlaces
    }

    fn add_claim(&mut self, mut claim: Claim) -> Added {
        let key = self.settle_namespace(&mut claim.metadata);
        if self.storage.claims.get(&key).is_none_or(|earlier| claim.metadata.replaces(&earlier.metadata)) {
            self.storage.claims.insert(key, claim);
        }
        Added::Whole
    }

    fn add_volume(&mut self, volume: PersistentVolume) -> Added {
        self.storage.volumes.insert(volume.metadata.name.clone(), volume);
        Added::Whole
    }

    fn add_storage_class(&mut self, class: StorageClass) -> Added {
        self.storage.classes.insert(class.metadata.name.clone(), class);
        Added::Whole
    }

    fn add_pod(&mut self, object: ObjectId, mut written: PodJson, json: &str) -> Added {
        let mut key = self.settle_namespace(&mut written.metadata);
        if key.name.is_empty() {
            // It has only a generateName.
            key.name = object.position.to_string();
        }
        self.advance_time(&written.metadata, &written.status.conditions);
        let spec_place = Place::new(object, "/spec");
        let autoscaler = find_autoscaler(RunnerKind::Pod, &written.metadata, &written.spec, &spec_place, json);
        let controller = controller_in(&written.spec, autoscaler.as_ref());
        let pod = Pod::new(object, "", written, &mut self.constraints);

        let added = if pod.node.is_empty() || controller.is_some() { Added::WithPlaces } else { Added::Whole };
        if !pod.has_finished && !pod.metadata.is_being_deleted() {
            self.autoscalers.extend(autoscaler);
            self.programs.extend(controller.and_then(|it| Program::read(it, object, "Pod", &pod.metadata, json)));
        }
        if self.pods.get(&key).is_none_or(|earlier| pod.metadata.replaces(&earlier.metadata)) {
            self.pods.insert(key, pod);
        }
        added
    }

    fn add_workload(&mut self, object: ObjectId, kind: &'static str, written: WorkloadJson, json: &str) -> Added {
        let (mut workload, template) = written.split(object, kind);
        self.settle_namespace(&mut workload.metadata);
        let Some(mut template) = template else {
            self.workloads.push(workload);
            return Added::Whole;
        };
        let runner = RunnerKind::Workload { replicas: workload.count };
        let spec_place = Place::new(object, template.pointer).child("spec");
        let autoscaler = find_autoscaler(runner, &workload.metadata, &template.pod.spec, &spec_place, json);
        let controller = controller_in(&template.pod.spec, autoscaler.as_ref());
        self.programs.extend(controller.and_then(|it| Program::read(it, object, kind, &workload.metadata, json)));
        self.autoscalers.extend(autoscaler);

        workload.written_requests = template.pod.spec.written_requests();
        template.pod.metadata.namespace.clone_from(&workload.metadata.namespace);
        let mut pod = Pod::new(object, template.pointer, template.pod, &mut self.constraints);
        pod.claims.extend(template.claim_templates.into_iter().map(ClaimTemplate::of_replica));
        workload.template = Some(pod);
        self.workloads.push(workload);
        Added::WithPlaces
    }

    fn add_node(&mut self, object: ObjectId, mut node: Node) -> Added {
        node.object = object;
        node.status.allocatable.fill_from(&node.status.capacity);
        self.advance_time(&node.metadata, &node.status.conditions);
        self.nodes.insert(node.name().to_owned(), node);
        Added::WithPlaces
    }

    fn add_budget(&mut self, object: ObjectId, mut budget: DisruptionBudget) -> Added {
        budget.object = object;
        let key = self.settle_namespace(&mut budget.metadata);
        if self.budgets.get(&key).is_none_or(|earlier| budget.metadata.replaces(&earlier.metadata)) {
            self.budgets.insert(key, budget);
        }
        Added::WithPlaces
    }

    fn add_priority_class(&mut self, class: PriorityClass) -> Added {
        self.priority_classes.insert(class.metadata.name.clone(), class);
        Added::WithPlaces
    }

    fn add_runtime_class(&mut self, class: RuntimeClass) -> Added {
        self.runtime_classes.insert(class.metadata.name.clone(), class);
        Added::WithPlaces
    }

    fn add_limit_range(&mut self, mut range: OnlyMetadata) -> Added {
        let key = self.settle_namespace(&mut range.metadata);
        self.namespaces_with_limit_range.insert(key.namespace);
        Added::Whole
    }

    fn add_machine(&mut self, mut machine: Machine) -> Added {
        self.advance_time(&machine.metadata, &machine.status.conditions);
        if !machine.node_name().is_empty() {
            machine.status.conditions = Vec::new();
        }
        self.machines.insert(self.settle_namespace(&mut machine.metadata), machine);
        Added::Whole
    }

    fn add_machine_set(&mut self, mut set: MachineSet) -> Added {
        let added = if set.metadata.owner_of_kind("MachineDeployment").is_some() { Added::Whole } else { Added::Group };
        self.machine_sets.insert(self.settle_namespace(&mut set.metadata), set);
        added
    }

    fn add_known_resources(&mut self, capacity: &Resources) -> Added {
        self.resources_known_to_karpenter.extend(capacity.positive().map(|(resource, _)| resource.to_owned()));
        Added::Whole
    }

    fn add_node_claim(&mut self, mut claim: NodeClaim) -> Added {
        self.add_known_resources(&std::mem::take(&mut claim.status.capacity));
        self.now = self.now.max(claim.status.last_pod_event_time);
        self.advance_time(&claim.metadata, &claim.status.conditions);
        self.node_claims.insert(claim.metadata.name.clone(), claim);
        Added::Whole
    }

    /// Gives the object the default namespace if it names none, and returns its key.
    fn settle_namespace(&self, metadata: &mut Metadata) -> NamespacedName {
        if metadata.namespace.is_empty() {
            metadata.namespace.clone_from(&self.default_namespace);
        }
        NamespacedName::new(&metadata.namespace, &metadata.name)
    }

    fn advance_time(&mut self, metadata: &Metadata, conditions: &[StatusCondition]) {
        let times = conditions.iter().flat_map(|it| [it.last_heartbeat_time, it.last_transition_time]);
        self.now = times.chain([metadata.creation_timestamp]).fold(self.now, Timestamp::max);
    }
}
