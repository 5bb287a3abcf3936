//! Hands each object to the planner of its kind.

use std::collections::{HashMap, HashSet};

use model::rollout::has_placeholder;
use node_autoscaling_policy::RequestError;

use super::change::{Change, Effect, Plan};
use super::documents::{Document, Documents, items, text};
use super::draft::{Draft, Sizes};
use super::planner::{Input, Planner};
use super::topology::Classes;
use crate::{Key, Object, Place};

/// The kinds that have machines.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    NodeGroup,
    Cluster,
    ControlPlane,
    NodePool,
    RancherCluster,
    Machine,
    /// A group of a project whose controller is not known, such as OpenShift's MachineSet.
    Foreign,
}

impl Kind {
    fn of(object: Object<'_>, api_group: &str) -> Option<Self> {
        let group = object.text(&["apiVersion"]).split('/').next()?;
        match (group, object.text(&["kind"])) {
            (_, "MachineDeployment" | "MachineSet" | "MachinePool") if group == api_group => Some(Self::NodeGroup),
            (_, "Cluster") if group == api_group => Some(Self::Cluster),
            (_, kind) if group.starts_with("controlplane.") && kind.ends_with("ControlPlane") => {
                Some(Self::ControlPlane)
            }
            ("karpenter.sh", "NodePool") => Some(Self::NodePool),
            ("provisioning.cattle.io", "Cluster") => Some(Self::RancherCluster),
            (_, "Machine") if group == api_group => Some(Self::Machine),
            (_, "MachineDeployment" | "MachineSet" | "MachinePool" | "NodePool")
            | ("karpenter.sh", "Provisioner")
            | ("karpenter.k8s.aws", "AWSNodeTemplate") => Some(Self::Foreign),
            _ => None,
        }
    }
}

/// Whether a plan may need an object of this type, in whatever API group its provider has.
pub fn shapes_machines(api_version: &str, kind: &str) -> bool {
    let endings =
        ["NodeClass", "MachineTemplate", "ConfigTemplate", "ControlPlane", "ControlPlaneTemplate", "MachinePool"];
    api_version.starts_with("rke-machine-config.") || endings.iter().any(|ending| kind.ends_with(ending))
}

/// Whether a plan can use objects of this type from a dump of the cluster.
pub fn is_wanted_from_cluster(_api_version: &str, kind: &str) -> bool {
    let endings = ["Template", "Class", "ControlPlane", "MachineDeployment", "MachineSet", "MachinePool"];
    matches!(kind, "Cluster" | "Node" | "NodeClaim" | "NodePool" | "ExtensionConfig")
        || endings.iter().any(|ending| kind.ends_with(ending))
}

pub fn plan(input: &Input<'_>) -> Plan {
    let policy = input.snapshots.after.policy;
    let api_group = policy.api_group();
    let planner = Planner {
        documents: Documents::new(input.snapshots),
        input,
        api_group,
        has_overrides: policy.has_overrides(),
        removed: input
            .pairs
            .iter()
            .filter(|pair| pair.after.is_none())
            .filter_map(|pair| Some(pair.before?.id()))
            .collect(),
        namesakes: namesakes(input),
        extension: in_place_extension(input),
    };
    let (classes, owners, mut plan) = (Classes::default(), control_plane_owners(input), Plan::default());
    for pair in input.pairs {
        let Some(id) = pair.after.or(pair.before) else { continue };
        let Some(kind) = Kind::of(id, api_group) else { continue };
        let objects = [pair.before, pair.after].map(|object| Some(planner.documents.read(object?.id())));
        let Some(object) = objects.iter().flatten().last().filter(|it| !is_passed_on(it, kind, &planner)) else {
            continue;
        };
        plan.compared += 1;
        if plan.with_placeholder.is_none() && has_placeholder(object.spec()) {
            plan.with_placeholder = Some(object.place(""));
        }
        let as_text = |error: RequestError| error.to_string();
        let changes = match kind {
            _ if object.name().is_empty() => Err("it has no name, so nothing says which object it is".to_owned()),
            Kind::NodeGroup => planner.node_group(&objects).map(Vec::from_iter).map_err(as_text),
            Kind::Cluster => planner.cluster(&objects, &classes).map_err(as_text),
            Kind::RancherCluster => planner.rancher_cluster(&objects).map_err(as_text),
            Kind::NodePool => Ok(Vec::from_iter(planner.node_pool(&objects))),
            Kind::Machine => Ok(Vec::from_iter(planner.machine(&objects))),
            Kind::Foreign if matches!(&objects, [Some(old), Some(new)] if old.spec() == new.spec()) => Ok(Vec::new()),
            Kind::Foreign => Err("it has changed, and what its controller then does is not known".to_owned()),
            Kind::ControlPlane => {
                let owner = owners.get(&[planner.namespace(object), object.name()]).copied();
                let cluster = owner.unwrap_or(id.text(&["metadata", "labels", "cluster.x-k8s.io/cluster-name"]));
                Ok(Vec::from_iter(planner.control_plane(&objects, cluster)))
            }
        };
        plan.changes.extend(changes.unwrap_or_else(|why| Vec::from_iter(unknown(object, why, &planner))));
    }
    plan
}

/// Whether it was saved from a cluster beside the Cluster whose topology made it, which is then the one to plan.
fn is_passed_on(object: &Document, kind: Kind, planner: &Planner<'_>) -> bool {
    let labels = object.at("/metadata/labels");
    let Some(cluster) = labels["cluster.x-k8s.io/cluster-name"].as_str() else { return false };
    let wanted = Key::new(planner.api_group, "Cluster", planner.namespace(object), cluster);
    kind != Kind::Cluster
        && !labels["topology.cluster.x-k8s.io/owned"].is_null()
        && planner.documents.object(object.id).find(&wanted).is_some()
}

fn unknown(object: &Document, why: String, planner: &Planner<'_>) -> Option<Change> {
    let mut draft = Draft::default();
    draft.add(Effect::Unknown, object.place(""), why);
    let sizes = Sizes { before: None, after: None, added: None, deleted: None, unknown_causes: 0 };
    draft.finish(|| planner.subject(object, None), sizes)
}

fn namesakes<'r>(input: &Input<'r>) -> HashSet<[&'r str; 3]> {
    let objects = input.pairs.iter().filter_map(|pair| pair.after.or(pair.before)).filter(|_| !input.live.is_empty());
    let names = objects.map(|it| [it.text(&["kind"]), &it.key().namespace, it.text(&["metadata", "name"])]);
    let mut seen = HashSet::new();
    names.filter(|name| !seen.insert(*name)).collect()
}

/// Only a dump shows what an extension handles.
fn in_place_extension(input: &Input<'_>) -> Option<Option<Place>> {
    let is_extension = |object: &Object<'_>| object.key().kind == "ExtensionConfig";
    let updates_in_place = |stored: Object<'_>| {
        let handlers = Some(stored.field(&["status", "handlers"])).filter(|it| !it.is_null())?;
        Some(items(&handlers).iter().any(|it| text(&it["requestHook"]["hook"]).starts_with("CanUpdateMachine")))
    };
    let stored = || input.live.objects().filter(is_extension);
    let may_update = |declared: &Object<'_>| {
        stored().find(|it| it.key().name == declared.key().name).and_then(updates_in_place) != Some(false)
    };
    let place = input.snapshots.after.objects().filter(is_extension).find(may_update).map(|it| it.place(""));
    (place.is_some() || stored().any(|it| updates_in_place(it) == Some(true))).then_some(place)
}

/// A control plane seldom names its Cluster, but the Cluster names it. By namespace and name.
fn control_plane_owners<'r>(input: &Input<'r>) -> HashMap<[&'r str; 2], &'r str> {
    let owner = |object: Object<'r>| {
        let name = Some(object.text(&["spec", "controlPlaneRef", "name"])).filter(|it| !it.is_empty())?;
        Some(([&*object.key().namespace, name], object.text(&["metadata", "name"])))
    };
    input.pairs.iter().flat_map(|pair| [pair.before, pair.after]).flatten().filter_map(owner).collect()
}
