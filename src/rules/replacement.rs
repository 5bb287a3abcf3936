//! Updates that replace machines.

use serde_json::Value;

use super::{Context, Observation, Report, rule};
use crate::document::{Json, Path};
use crate::objects::Object;
use crate::objects::keys::GroupKind;
use crate::objects::pool_entry::MadeBy;
use crate::rollout::{self, Defaults, Difference, control_plane, kubeadm, node_group, node_pool};

const TEMPLATES_DECIDE: &str = "that depends on the class's templates and patches";
const CLASS_MAY_AGREE: &str = "the class may have the same value";
const ON_DELETE: &str = "under OnDelete, each waits until someone deletes it";
const FROM_TOPOLOGY: &str = "it passes on a change to its Cluster or class";
const IF_IN_USE: &str = "that depends on which Clusters use it";

rule! {
    /// An update replaces a group's machines.
    ///
    /// Nothing is wrong with such an update, so this rule is off until you give it an action. With `deny` in an override
    /// it is a [change freeze](plan.md#freezing-production). It compares what [`--plan`](plan.md) compares, within one
    /// object. Where the outcome rests on other objects, as for a variable or a class, it only warns. So it does on a
    /// group that a topology manages, as a denial there would hold up the controller.
    REPLACED = replaced {
        id: "machines-replaced",
        default: Ignore,
        judges: [NodeGroup, PoolEntry, Cluster, ClusterClass, ControlPlane, BootstrapConfig, NodePool]
    }
}

fn replaced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some((root, new)), Some((_, old))) = (cx.object.source, cx.old.and_then(|old| old.source)) else { return };
    if cx.old_count() == Some(0) || !cx.is_readable {
        return;
    }
    let (start, differences) = match cx.object.entry {
        Some(entry) if entry.made_by == MadeBy::Topology => {
            (root, of_entry(cx.object, &old.to_value(), &new.to_value()))
        }
        Some(_) => (root, Vec::from_iter(node_group::machine_config(&old.to_value(), &new.to_value()))),
        None => (root.field("spec"), of_object(cx.object, old, new)),
    };
    let Some(first) = differences.iter().min_by_key(|it| it.doubt.is_some()) else { return };
    let path = first.field.split('/').skip(1).fold(start, |path: Path<'_>, name| path.field(name));
    let words =
        if first.inside.is_empty() || first.field == node_pool::REQUIREMENTS { &first.words } else { "changes" };
    let remedy = format_args!("Apply it when machines may be replaced, or leave the field as it was.");
    match first.doubt {
        None => report.fault(&path, &[words], format_args!("this {words}, which replaces machines."), remedy),
        Some(doubt) => {
            let problem = format_args!("this {words}, which may replace machines: {doubt}.");
            let remedy = format_args!("Run node-autoscaling-lint --plan to see.");
            report.add(Observation::new(&path, &[words], problem, remedy).only_a_warning());
        }
    }
}

fn of_object(object: &Object<'_>, old: &Json<'_>, new: &Json<'_>) -> Vec<Difference> {
    let (kind, metadata) = (new.get("kind").as_str().unwrap_or_default(), new.get("metadata").to_value());
    let (old, new) = (old.get("spec").to_value(), new.get("spec").to_value());
    let owners = metadata["ownerReferences"].as_array().map_or(&[][..], Vec::as_slice);
    let is_in_class = owners.iter().any(|owner| owner["kind"] == "ClusterClass");
    let [old_inner, new_inner] = [&old, &new].map(|spec| &spec["template"]["spec"]);

    let (mut found, doubt) = match (object.scalable.as_ref().map(|it| it.kind), kind) {
        (Some(GroupKind::MachineDeployment), _) => {
            let waits = node_group::strategy(&new).1["type"] == "OnDelete";
            (node_group::of_deployment(&old, &new), waits.then_some(ON_DELETE))
        }
        (Some(GroupKind::MachinePool), _) => (node_group::of_pool(&old, &new), None),
        (_, "Cluster") => (of_topology(&old, &new), None),
        (_, "ClusterClass") => (of_class(&old, &new), Some(TEMPLATES_DECIDE)),
        (_, "NodePool") if old["replicas"] != 0 => {
            let mut found = node_pool::hashed(&old, &new);
            found.extend(node_pool::narrowed(&old, &new).iter().map(node_pool::Narrowed::difference));
            (found, None)
        }
        // A template that no class owns reaches only the machines that are made later.
        (_, "KubeadmConfigTemplate") if is_in_class => {
            (kubeadm::differences("/template/spec", old_inner, new_inner), None)
        }
        _ if is_in_class => {
            (rollout::compare("/template/spec", old_inner, new_inner, Defaults::Known), Some(IF_IN_USE))
        }
        _ if !control_plane::infrastructure(&new).1.is_null() => (control_plane::differences(kind, &old, &new), None),
        _ => return Vec::new(),
    };
    let is_from_topology = kind != "Cluster" && !metadata["labels"]["topology.cluster.x-k8s.io/owned"].is_null();
    rollout::doubt_all(&mut found, is_from_topology.then_some(FROM_TOPOLOGY).or(doubt));
    found
}

fn of_topology(old: &Value, new: &Value) -> Vec<Difference> {
    if old["topology"].is_null() || new["topology"].is_null() {
        return Vec::new();
    }
    let mut found = Vec::from_iter(node_group::version("/topology/version", old, new));
    found.extend(node_group::rollout_after(&["/topology/controlPlane/rollout/after"], old, new));
    let fields = ["/topology/classRef", "/topology/class", "/topology/variables", "/topology/controlPlane/variables"];
    // A manifest may change its API version, and then the class has another field.
    let is_converted = old["topology"]["class"].is_null() != new["topology"]["class"].is_null();
    found.extend(any_of(&fields[if is_converted { 2 } else { 0 }..], old, new));
    found
}

fn of_entry(entry: &Object<'_>, old: &Value, new: &Value) -> Vec<Difference> {
    let is_pool = entry.entry.is_some_and(|it| it.kind == GroupKind::MachinePool);
    let doubt = |it: Difference| {
        let is_inherited = it.field == "/failureDomain" && [old, new].iter().any(|it| it["failureDomain"].is_null());
        let waits = node_group::strategy(new).1["type"] == "OnDelete";
        it.doubted(is_inherited.then_some(CLASS_MAY_AGREE))
            .doubted(waits.then_some(ON_DELETE))
            .doubted(is_pool.then_some(node_group::PROVIDER_DECIDES))
    };
    node_group::of_entry(old, new).into_iter().map(doubt).chain(any_of(&["/class", "/variables"], old, new)).collect()
}

fn of_class(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::from_iter(any_of(&["/patches", "/controlPlane/machineInfrastructure"], old, new));
    for list in ["/workers/machineDeployments", "/workers/machinePools"] {
        let [before, after] = [old, new].map(|spec| rollout::at(spec, list).as_array().map_or(&[][..], Vec::as_slice));
        // The CRD refuses more than 100, and a longer search would be slow.
        let earlier = |(at, worker): (usize, &Value)| {
            before
                .get(at)
                .into_iter()
                .chain(before.iter().take(100))
                .find(|it| it["class"] == worker["class"])
                .map(machine_fields)
        };
        let is_changed = after.iter().enumerate().any(|it| earlier(it).is_some_and(|old| old != machine_fields(it.1)));
        found.extend(is_changed.then(|| Difference::new(list, rollout::at(old, list), rollout::at(new, list))));
    }
    found
}

fn machine_fields(worker: &Value) -> [&Value; 3] {
    let field = |spellings| rollout::first_set(worker, spellings).1;
    [
        field(&["/bootstrap/templateRef/name", "/template/bootstrap/ref/name"]),
        field(&["/infrastructure/templateRef/name", "/template/infrastructure/ref/name"]),
        &worker["failureDomain"],
    ]
}

/// The first of these fields that differs. What follows from it lies in other objects.
fn any_of(fields: &[&'static str], old: &Value, new: &Value) -> Option<Difference> {
    let mut values = fields.iter().map(|field| (*field, rollout::at(old, field), rollout::at(new, field)));
    let (field, old, new) = values.find(|(_, old, new)| !rollout::is_same(old, new))?;
    Some(Difference::new(field, old, new).doubted(Some(TEMPLATES_DECIDE)))
}
