//! Updates that replace machines.

use model::document::{Json, Path};
use model::objects::Object;
use model::objects::keys::GroupKind;
use model::objects::pool_entry::MadeBy;
use model::rollout::placeholders::PLACEHOLDER;
use model::rollout::{self, Defaults, Difference, control_plane, kubeadm, node_group, node_pool};
use serde_json::Value;

use super::{Context, Report, rule};

const TEMPLATES_DECIDE: &str = "that depends on the class's templates and patches";
const CLASS_MAY_AGREE: &str = "the class may have the same value";
const ON_DELETE: &str = "under OnDelete, each waits until someone deletes it";
const HOLD_ENDS: &str = "it lets through the changes that were waiting";
const CLASS_TAKES_IT_BACK: &str = "the class goes on using this template";
const LEAVES_FREEZE: &str = "it names a pool or cluster that is not frozen";
const PUT_BACK: &str = "the topology controller puts a new template in its place";
const IF_IN_USE: &str = "that depends on which Clusters use it";

/// On a pool entry, each keeps a new version from its group.
const UPGRADE_HOLDS: [&str; 2] =
    ["topology.cluster.x-k8s.io/defer-upgrade", "topology.cluster.x-k8s.io/hold-upgrade-sequence"];
const PAUSED: &str = "cluster.x-k8s.io/paused";
/// The fields of a cloud's pool that hold its sizes, or that its controller fills in.
const POOL_FIELDS_IN_PLACE: [&str; 6] =
    ["minSize", "maxSize", "scaling", "autoscaling", "providerID", "providerIDList"];

rule! {
    /// An update replaces a group's machines.
    ///
    /// Nothing is wrong with such an update, so this rule is off until you give it an action. With `deny` in an override
    /// it is a [change freeze](plan.md#freezing-production). It compares what [`--plan`](plan.md) compares, within one
    /// object. Where the outcome rests on other objects, as for a variable or a class, it says that machines may be
    /// replaced, and a freeze refuses that too. So it does the end of `OnDelete`, of a group's pause, of a deferred
    /// upgrade and of a budget of 0.
    REPLACED = replaced {
        id: "machines-replaced",
        default: Ignore,
        judges: [NodeGroup, PoolEntry, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool, NodePool]
    }
}

fn replaced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some((root, new)), Some((_, old))) = (cx.object.source, cx.old.and_then(|old| old.source)) else { return };
    if cx.old_count() == Some(0) || !cx.is_readable {
        return;
    }
    let (start, mut differences) = match cx.object.entry {
        Some(entry) if entry.made_by == MadeBy::Topology => {
            (root, of_entry(cx.object, &old.to_value(), &new.to_value()))
        }
        Some(_) => (root, Vec::from_iter(node_group::machine_config(&old.to_value(), &new.to_value()))),
        None => (root.field("spec"), of_object(cx.object, old, new)),
    };
    // In a cluster nothing fills in a `${VAR}`: it is plain text.
    for difference in differences.iter_mut().filter(|_| !cx.is_manifest) {
        difference.doubt.take_if(|doubt| *doubt == PLACEHOLDER);
    }
    let Some(first) = differences.iter().min_by_key(|it| it.doubt.is_some()) else {
        return unseen_later(cx, root, old, new, report);
    };
    let path = first.field.split('/').skip(1).fold(start, |path: Path<'_>, name| path.field(name));
    let words =
        if first.inside.is_empty() || first.field == node_pool::REQUIREMENTS { &first.words } else { "changes" };
    match first.doubt {
        None => report.fault(
            &path,
            &[words],
            format_args!("this {words}, which replaces machines."),
            format_args!("Apply it when machines may be replaced, or leave the field as it was."),
        ),
        Some(doubt) => in_doubt(cx, &path, words, doubt, report),
    }
}

fn in_doubt(cx: &Context<'_, '_>, path: &Path<'_>, words: &str, doubt: &str, report: &mut Report<'_>) {
    let remedy = match cx.settings.is_frozen {
        true => "A freeze refuses a doubt too, so leave the field as it was.",
        false => "Run node-autoscaling-lint --plan to see.",
    };
    let problem = format_args!("this {words}, which may replace machines: {doubt}.");
    report.fault(path, &[words], problem, format_args!("{remedy}"));
}

/// Changes to metadata after which machines could be replaced with no further write to judge.
fn unseen_later(cx: &Context<'_, '_>, root: Path<'_>, old: &Json<'_>, new: &Json<'_>, report: &mut Report<'_>) {
    let metadata = root.field("metadata");
    let is_held_by = |json: &Json<'_>, key: &str| json.get("metadata").get("annotations").key(key).as_str().is_some();
    let holds: &[&str] = match new.get("kind").as_str() {
        _ if cx.object.entry.is_some() => &UPGRADE_HOLDS,
        // A move pauses these two, and then resumes them.
        Some("Cluster" | "ClusterClass") => &[],
        _ => &[PAUSED],
    };
    if let Some(key) = holds.iter().find(|key| is_held_by(old, key) && !is_held_by(new, key)) {
        in_doubt(cx, &metadata.field("annotations").key(key), "is removed", HOLD_ENDS, report);
    } else if is_owned_by(old, "ClusterClass") && !is_owned_by(new, "ClusterClass") {
        in_doubt(cx, &metadata.field("ownerReferences"), "changes", CLASS_TAKES_IT_BACK, report);
    } else if cx.leaves_freeze {
        in_doubt(cx, &metadata.field("labels"), "changes", LEAVES_FREEZE, report);
    }
}

fn is_owned_by(object: &Json<'_>, kind: &str) -> bool {
    object.get("metadata").get("ownerReferences").items().iter().any(|owner| owner.get("kind").as_str() == Some(kind))
}

fn of_object(object: &Object<'_>, stored: &Json<'_>, written: &Json<'_>) -> Vec<Difference> {
    let kind = written.get("kind").as_str().unwrap_or_default();
    let (old, new) = (stored.get("spec").to_value(), written.get("spec").to_value());
    // The writer chooses the new object's owners and labels.
    let is_in_class = is_owned_by(stored, "ClusterClass") || is_owned_by(written, "ClusterClass");
    let is_in_topology = stored.get("metadata").get("labels").key("topology.cluster.x-k8s.io/owned").as_str().is_some();
    let [old_inner, new_inner] = [&old, &new].map(|spec| &spec["template"]["spec"]);
    let of_template = || rollout::compare("/template/spec", old_inner, new_inner, Defaults::Known);

    let (mut found, doubt) = match (object.scalable.as_ref().map(|it| it.kind), kind) {
        (Some(GroupKind::MachineDeployment), _) => {
            let mut found = node_group::of_deployment(&old, &new);
            found.extend(ended_hold(&old, &new));
            (found, waits_for_deletion(&new).then_some(ON_DELETE))
        }
        (Some(GroupKind::MachinePool), _) => (node_group::of_pool(&old, &new), None),
        (Some(GroupKind::MachineSet), _) => return Vec::new(),
        (_, "Cluster") if !new["rkeConfig"].is_null() => {
            (Vec::from_iter(node_group::version("/kubernetesVersion", &old, &new)), Some(node_group::RANCHER_DECIDES))
        }
        (_, "Cluster") => (of_topology(&old, &new), None),
        (_, "ClusterClass") => (of_class(&old, &new), Some(TEMPLATES_DECIDE)),
        (_, "NodePool") if old["replicas"] != 0 => {
            let mut found = node_pool::hashed(&old, &new);
            found.extend(node_pool::narrowed(&old, &new).iter().map(node_pool::Narrowed::difference));
            found.extend(lifted_budget(&old, &new));
            (found, None)
        }
        (_, "KubeadmConfigTemplate") if is_in_class => {
            (kubeadm::differences("/template/spec", old_inner, new_inner), None)
        }
        _ if is_in_class => (of_template(), Some(IF_IN_USE)),
        // Any other template reaches only the machines that are made later.
        _ if kind.ends_with("Template") => (if is_in_topology { of_template() } else { Vec::new() }, Some(PUT_BACK)),
        _ if !control_plane::infrastructure(&new).1.is_null() => (control_plane::differences(kind, &old, &new), None),
        _ if object.own_pool.is_some() || is_owned_by(stored, "MachinePool") => {
            (behind_machine_pool(&old, &new), Some(node_group::PROVIDER_DECIDES))
        }
        _ => return Vec::new(),
    };
    rollout::doubt_all(&mut found, doubt);
    found
}

fn waits_for_deletion(spec: &Value) -> bool {
    node_group::strategy(spec).1["type"] == "OnDelete"
}

/// The end of `OnDelete`, or of a pause in a MachineDeployment's rollouts.
fn ended_hold(old: &Value, new: &Value) -> Option<Difference> {
    let ((field, old_strategy), (_, strategy)) = (node_group::strategy(old), node_group::strategy(new));
    let difference = if waits_for_deletion(old) && !waits_for_deletion(new) {
        Difference::new(field, old_strategy, strategy)
    } else if old["paused"] == true && new["paused"] != true {
        Difference::new("/paused", &old["paused"], &new["paused"])
    } else {
        return None;
    };
    Some(difference.doubted(Some(HOLD_ENDS)))
}

/// A budget of 0 holds back the Nodes that have drifted.
fn lifted_budget(old: &Value, new: &Value) -> Option<Difference> {
    const BUDGETS: &str = "/disruption/budgets";
    let [from, to] = [old, new].map(|spec| rollout::at(spec, BUDGETS));
    // The CRD refuses more than 50, and a longer search would be slow.
    let [mut before, after] = [from, to].map(|list| list.as_array().into_iter().flatten().take(50));
    let is_zero = |budget: &Value| matches!(budget["nodes"].as_str(), Some("0" | "0%"));
    let is_lifted =
        before.any(|budget| is_zero(budget) && !after.clone().any(|it| model::document::is_same(it, budget)));
    is_lifted.then(|| Difference::new(BUDGETS, from, to).doubted(Some(HOLD_ENDS)))
}

/// For a cloud's own pool, or the bootstrap config of one.
fn behind_machine_pool(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = rollout::compare("", old, new, Defaults::Known);
    found.retain(|it| !POOL_FIELDS_IN_PLACE.contains(&it.inside.split('/').nth(1).unwrap_or_default()));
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
        it.doubted(is_inherited.then_some(CLASS_MAY_AGREE))
            .doubted(waits_for_deletion(new).then_some(ON_DELETE))
            .doubted(is_pool.then_some(node_group::PROVIDER_DECIDES))
    };
    let own = node_group::of_entry(old, new).into_iter().map(doubt);
    own.chain(any_of(&["/class", "/variables"], old, new)).chain(ended_hold(old, new)).collect()
}

fn of_class(old: &Value, new: &Value) -> Vec<Difference> {
    let mut found = Vec::from_iter(any_of(&["/patches", "/controlPlane/machineInfrastructure"], old, new));
    let [(_, from), (field, to)] =
        [old, new].map(|spec| rollout::first_set(spec, &["/controlPlane/templateRef", "/controlPlane/ref"]));
    found.extend(node_group::reference(field, from, to));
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
        field(&["/failureDomain", "/failureDomains"]),
    ]
}

/// The first of these fields that differs. What follows from it lies in other objects.
fn any_of(fields: &[&'static str], old: &Value, new: &Value) -> Option<Difference> {
    let mut values = fields.iter().map(|field| (*field, rollout::at(old, field), rollout::at(new, field)));
    let (field, old, new) = values.find(|(_, old, new)| !model::document::is_same(old, new))?;
    Some(Difference::new(field, old, new).doubted(Some(TEMPLATES_DECIDE)))
}
