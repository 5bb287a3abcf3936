//! Views of the objects that the rules judge. They carry field paths and hide API versions.

pub(crate) mod bootstrap;
pub(crate) mod edit;
pub(crate) mod keys;
pub(crate) mod kind;
pub(crate) mod limits;
pub(crate) mod marker;
pub(crate) mod metadata;
pub(crate) mod node_group;
pub(crate) mod replicas;
pub(crate) mod topology;
pub(crate) mod workload;

use bootstrap::Kubelet;
use keys::Keys;
use kind::{Kind, Provider, Wrapping};
use limits::{Limits, Scalable};
use metadata::{Metadata, StringMap};
use node_group::NodeGroup;
use replicas::Count;
use topology::Topology;
use workload::Workload;

use crate::document::{Field, Json, Path, WrongType, WrongTypes};

/// What the rules can see of an object. Each kind fills in the parts that it has.
#[derive(Default)]
pub(crate) struct Object<'a> {
    pub group: Option<NodeGroup<'a>>,
    pub topology: Topology<'a>,
    /// The metadata of a lone Machine, or of a control plane's Machines.
    pub machines: Option<Metadata<'a>>,
    /// Each place where a control plane keeps metadata.
    pub control_plane: Vec<Metadata<'a>>,
    pub kubelets: Vec<Kubelet<'a>>,
    pub node_pool: Option<NodePool<'a>>,
    pub workload: Option<Workload<'a>>,
    pub scale: Option<Scale<'a>>,
    pub wrong_types: Vec<WrongType<'a>>,
}

/// A Karpenter NodePool.
pub(crate) struct NodePool<'a> {
    pub labels: StringMap<'a>,
    pub requirement_keys: Vec<(Path<'a>, &'a str)>,
}

/// The body of a request to `/scale`.
pub(crate) struct Scale<'a> {
    pub replicas: Count<'a>,
    /// The limits of the group being scaled, if it was looked up.
    pub limits: Option<Limits<'a>>,
}

/// Labels that end up on Machines.
pub(crate) struct MachineLabels<'o, 'a> {
    pub labels: &'o StringMap<'a>,
    sorted_selector_keys: &'o [&'a str],
}

impl MachineLabels<'_, '_> {
    pub(crate) fn is_selector_key(&self, key: &str) -> bool {
        self.sorted_selector_keys.binary_search(&key).is_ok()
    }
}

impl<'a> Object<'a> {
    pub(crate) fn read(kind: Kind, json: &'a Json<'a>, keys: &Keys) -> Self {
        let wrong_types = WrongTypes::default();
        let root = Field::root(json, &wrong_types);
        let mut object = Self::default();
        match kind {
            Kind::Group(kind) => object.group = Some(NodeGroup::read(kind, &root, keys)),
            Kind::Machine => object.machines = Some(Metadata::read(&root)),
            Kind::Cluster => {
                let topology = root.at(&["spec", "topology"]);
                object.topology = Topology::of_cluster(&topology, keys);
                object.add_control_plane_machines(&topology.get("controlPlane"));
            }
            Kind::ClusterClass => {
                let spec = root.get("spec");
                object.topology = Topology::of_class(&spec, keys);
                object.add_control_plane_machines(&spec.get("controlPlane"));
            }
            Kind::Bootstrap(provider, wrapping) => {
                object.kubelets = bootstrap::kubelets(provider, &unwrapped(&root, wrapping).get("spec"));
            }
            Kind::ControlPlane(provider, wrapping) => object.add_control_plane(provider, &unwrapped(&root, wrapping)),
            Kind::NodePool => object.node_pool = Some(NodePool::read(&root.at(&["spec", "template"]))),
            Kind::Workload(kind) => object.workload = Some(Workload::read(kind, &root)),
            Kind::Scale(_) => object.scale = Some(Scale::read(&root)),
        }
        object.wrong_types = wrong_types.into_vec();
        object
    }

    fn add_control_plane(&mut self, provider: Provider, control_plane: &Field<'a, '_>) {
        self.control_plane.push(Metadata::read(control_plane));
        let spec = control_plane.get("spec");
        let config = match provider {
            Provider::Kubeadm => {
                self.add_control_plane_machines(&spec.get("machineTemplate"));
                spec.get("kubeadmConfigSpec")
            }
            Provider::K3s => spec.get("kthreesConfigSpec"),
            Provider::Rke2 => spec,
        };
        self.kubelets = bootstrap::kubelets(provider, &config);
    }

    fn add_control_plane_machines(&mut self, template: &Field<'a, '_>) {
        let metadata = Metadata::read(template);
        self.control_plane.push(metadata.clone());
        self.machines = Some(metadata);
    }

    /// The node group, or the pool entries.
    pub(crate) fn scalables(&self) -> impl Iterator<Item = &Scalable<'a>> {
        let entries = self.topology.entries.iter().map(|entry| &entry.scalable);
        self.group.iter().map(|group| &group.scalable).chain(entries)
    }

    pub(crate) fn machine_labels(&self) -> impl Iterator<Item = MachineLabels<'_, 'a>> {
        let group = self.group.iter().map(|group| (&group.template, group.sorted_selector_keys.as_slice()));
        let entries = self.topology.entries.iter().map(|entry| &entry.scalable.metadata);
        let unselected = self.machines.iter().chain(entries).map(|metadata| (metadata, [].as_slice()));
        group
            .chain(unselected)
            .map(|(metadata, sorted_selector_keys)| MachineLabels { labels: &metadata.labels, sorted_selector_keys })
    }
}

/// A template holds the object that it stamps out under `spec.template`.
fn unwrapped<'a, 'w>(root: &Field<'a, 'w>, wrapping: Wrapping) -> Field<'a, 'w> {
    match wrapping {
        Wrapping::Plain => root.clone(),
        Wrapping::Template => root.at(&["spec", "template"]),
    }
}

impl<'a> NodePool<'a> {
    fn read(template: &Field<'a, '_>) -> Self {
        let keys = template.at(&["spec", "requirements"]).items().map(|requirement| requirement.get("key"));
        Self {
            labels: StringMap::read(&template.at(&["metadata", "labels"])),
            requirement_keys: keys.filter_map(|key| Some((key.path.clone(), key.string()?))).collect(),
        }
    }
}

impl<'a> Scale<'a> {
    fn read(root: &Field<'a, '_>) -> Self {
        let mut replicas = Count::read(&root.get("spec"));
        // A Scale leaves out a count of zero.
        if !replicas.is_set {
            replicas.value = Some(0);
        }
        Self { replicas, limits: None }
    }
}
