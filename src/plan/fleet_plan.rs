//! Hands each object to the planner of its kind.

use std::collections::{HashMap, HashSet};

use super::change::{Change, Effect, Plan};
use super::documents::{Document, Documents, Revisions};
use super::draft::{Draft, Sizes};
use super::planner::{Input, Planner};
use super::topology::Classes;
use crate::engine::{Policy, RequestError};
use crate::fleet::{ObjectId, Place, Reader};
use crate::rollout::has_placeholder;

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
    fn of(object: ObjectId, revisions: &dyn Revisions, api_group: &str) -> Option<Self> {
        let group = revisions.text(object, &["apiVersion"]).split('/').next()?;
        match (group, revisions.text(object, &["kind"])) {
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

pub fn plan(policy: &Policy, revisions: &dyn Revisions, input: &Input<'_>) -> Plan {
    let api_group = &policy.settings().api_group.0;
    let planner = Planner {
        documents: Documents::new(revisions),
        reader: Reader::new(policy, revisions),
        input,
        api_group,
        has_overrides: !policy.settings().overrides.is_empty(),
        removed: input.pairs.iter().filter_map(|[old, new]| old.filter(|_| new.is_none())).collect(),
        namesakes: namesakes(revisions, input),
        extension: in_place_extension(revisions, input),
    };
    let (classes, owners, mut plan) = (Classes::default(), control_plane_owners(revisions, input), Plan::default());
    for pair in input.pairs {
        let Some(id) = pair[1].or(pair[0]) else { continue };
        let Some(kind) = Kind::of(id, revisions, api_group) else { continue };
        let objects = pair.map(|id| Some(planner.documents.read(id?)));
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
                let cluster =
                    owner.unwrap_or(revisions.text(id, &["metadata", "labels", "cluster.x-k8s.io/cluster-name"]));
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
    let wanted = [planner.api_group, "Cluster", planner.namespace(object), cluster];
    kind != Kind::Cluster
        && !labels["topology.cluster.x-k8s.io/owned"].is_null()
        && planner.documents.revisions.find_beside(wanted, object.id).is_some()
}

fn unknown(object: &Document, why: String, planner: &Planner<'_>) -> Option<Change> {
    let mut draft = Draft::default();
    draft.add(Effect::Unknown, object.place(""), why);
    let sizes = Sizes { before: None, after: None, added: None, deleted: None, unknown_causes: 0 };
    draft.finish(|| planner.subject(object, None), sizes)
}

fn namesakes<'r>(revisions: &'r dyn Revisions, input: &Input<'_>) -> HashSet<[&'r str; 3]> {
    let objects = input.pairs.iter().filter_map(|[old, new]| new.or(*old)).filter(|_| !input.live.is_empty());
    let names = objects
        .map(|id| [revisions.text(id, &["kind"]), revisions.namespace(id), revisions.text(id, &["metadata", "name"])]);
    let mut seen = HashSet::new();
    names.filter(|name| !seen.insert(*name)).collect()
}

/// Only a dump shows what an extension handles.
fn in_place_extension(revisions: &dyn Revisions, input: &Input<'_>) -> Option<Option<Place>> {
    let may_update = |id: &ObjectId| {
        revisions.text(*id, &["kind"]) == "ExtensionConfig"
            && input.live.updates_in_place(revisions.text(*id, &["metadata", "name"])) != Some(false)
    };
    let declared = input.pairs.iter().filter_map(|pair| pair[1]).find(may_update);
    let place = declared.map(|object| Place { object, pointer: String::new() });
    (place.is_some() || input.live.has_in_place_extension()).then_some(place)
}

/// A control plane seldom names its Cluster, but the Cluster names it. By namespace and name.
fn control_plane_owners<'r>(revisions: &'r dyn Revisions, input: &Input<'_>) -> HashMap<[&'r str; 2], &'r str> {
    let owner = |id: ObjectId| {
        let name = Some(revisions.text(id, &["spec", "controlPlaneRef", "name"])).filter(|it| !it.is_empty())?;
        Some(([revisions.namespace(id), name], revisions.text(id, &["metadata", "name"])))
    };
    input.pairs.iter().flatten().flatten().copied().filter_map(owner).collect()
}
