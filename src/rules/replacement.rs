//! Updates that replace machines.

use model::Change;
use model::document::{Json, Path};
use model::manifest::{
    DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE, PAUSED_ANNOTATION, RolloutStrategy, TOPOLOGY_OWNED_LABEL, TemplateRole,
    first_set, items,
};
use model::objects::Object;
use model::objects::keys::GroupKind;
use model::objects::node_pool::{Budget, Budgets, Closure, DisruptionReason, MAX_BUDGETS, NodePool};
use model::objects::pool_entry::MadeBy;
use model::patches::TemplateHolder;
use model::rollout::{
    self, Difference, Doubt, FieldDefaults, ValueChange, control_plane, kubeadm, node_group, node_pool, rancher,
    requirements,
};
use serde_json::Value;

use super::{Context, Report, rule};

/// The fields of a cloud's pool that hold its sizes, or that its controller fills in.
const POOL_FIELDS_IN_PLACE: [&str; 6] =
    ["minSize", "maxSize", "scaling", "autoscaling", "providerID", "providerIDList"];
/// Where a template has its provider's fields, as a pointer from its `spec`.
const TEMPLATE_SPEC: &str = "/template/spec";
/// The CRD refuses more, and a longer search would be slow.
const MOST_WORKER_CLASSES: usize = 100;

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
    let Some(old) = cx.old else { return };
    let (Some((_, before)), Some((root, after))) = (old.source, cx.object.source) else { return };
    if cx.old_count() == Some(0) || !cx.is_readable {
        return;
    }
    let documents = Change { before, after };
    let mut differences = match cx.object.entry {
        None => of_object(Change { before: old, after: cx.object }, documents),
        Some(entry) => {
            let entries = documents.map(|json| json.to_value());
            match entry.made_by {
                MadeBy::Topology => of_entry(entry.kind, entries.as_ref()),
                _ => Vec::from_iter(rancher::other_machine_config(entries.as_ref())),
            }
        }
    };
    // In a cluster nothing fills in a `${VAR}`: it is plain text.
    for difference in differences.iter_mut().filter(|_| !cx.is_manifest) {
        difference.doubt.take_if(|doubt| *doubt == Doubt::Placeholder);
    }
    let Some(first) = rollout::most_certain(&differences) else {
        return unseen_later(cx, root, documents, report);
    };
    let start = if cx.object.entry.is_some() { root } else { root.field("spec") };
    let path = first.field.split('/').skip(1).fold(start, |path: Path<'_>, name| path.field(name));
    // The path ends where the user's keys begin, so what becomes of a value below it would be said of the wrong field.
    let is_about_path = first.inside.is_empty() || first.field == requirements::FIELD;
    report_change(cx, &path, if is_about_path { &first.change } else { &ValueChange::Changed }, first.doubt, report);
}

fn report_change(
    cx: &Context<'_, '_>,
    path: &Path<'_>,
    change: &ValueChange,
    doubt: Option<Doubt>,
    report: &mut Report<'_>,
) {
    let change = change.to_string();
    let Some(doubt) = doubt else {
        return report.fault(
            path,
            &[&change],
            format_args!("this {change}, which replaces machines."),
            format_args!("Apply it when machines may be replaced, or leave the field as it was."),
        );
    };
    let remedy = match cx.settings.is_frozen {
        true => "A freeze refuses a doubt too, so leave the field as it was.",
        false => "Run node-autoscaling-lint --plan to see.",
    };
    let problem = format_args!("this {change}, which may replace machines: {doubt}.");
    report.fault(path, &[&change], problem, format_args!("{remedy}"));
}

/// Reports a change to metadata after which machines could be replaced with no further write to judge.
fn unseen_later(cx: &Context<'_, '_>, root: Path<'_>, documents: Change<&Json<'_>>, report: &mut Report<'_>) {
    let Change { before, after } = documents;
    let holds: &[&str] = match after.get("kind").as_str() {
        _ if cx.object.entry.is_some() => &[DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE],
        // A move pauses these two, and then resumes them.
        Some("Cluster" | "ClusterClass") => &[],
        _ => &[PAUSED_ANNOTATION],
    };
    let is_held_by = |json: &Json<'_>, key: &str| json.get("metadata").get("annotations").key(key).as_str().is_some();
    let metadata = root.field("metadata");
    if let Some(key) = holds.iter().find(|key| is_held_by(before, key) && !is_held_by(after, key)) {
        let path = metadata.field("annotations").key(key);
        report_change(cx, &path, &ValueChange::Removed, Some(Doubt::HoldEnds), report);
    } else if is_owned_by(before, "ClusterClass") && !is_owned_by(after, "ClusterClass") {
        let path = metadata.field("ownerReferences");
        report_change(cx, &path, &ValueChange::Changed, Some(Doubt::ClassKeepsTemplate), report);
    } else if cx.leaves_freeze {
        report_change(cx, &metadata.field("labels"), &ValueChange::Changed, Some(Doubt::LeavesFreeze), report);
    }
}

fn is_owned_by(object: &Json<'_>, kind: &str) -> bool {
    object.get("metadata").get("ownerReferences").items().iter().any(|owner| owner.get("kind").as_str() == Some(kind))
}

fn doubted(mut differences: Vec<Difference>, doubt: Doubt) -> Vec<Difference> {
    rollout::doubt_all(&mut differences, Some(doubt));
    differences
}

/// The differences in a whole object, with pointers from its `spec`.
fn of_object(objects: Change<&Object<'_>>, documents: Change<&Json<'_>>) -> Vec<Difference> {
    let specs = documents.map(|json| json.get("spec").to_value());
    let specs = specs.as_ref();
    if let Some(pools) = objects.map(|object| object.node_pool.as_deref()).both() {
        return of_node_pool(pools, specs);
    }
    match objects.after.scalable.as_ref().map(|scalable| scalable.kind) {
        Some(GroupKind::MachineDeployment) => return of_deployment(specs),
        Some(GroupKind::MachinePool) => return node_group::of_pool(specs),
        Some(GroupKind::MachineSet) => return Vec::new(),
        None => {}
    }
    // The writer chooses the new object's owners and labels, so the stored ones count too.
    let is_in_class = documents.any(|json| is_owned_by(json, "ClusterClass"));
    let is_in_topology = documents.before.get("metadata").get("labels").key(TOPOLOGY_OWNED_LABEL).as_str().is_some();
    let of_template = || rollout::compare(TEMPLATE_SPEC, specs.at(TEMPLATE_SPEC), FieldDefaults::Known);

    match documents.after.get("kind").as_str().unwrap_or_default() {
        "Cluster" if !specs.after["rkeConfig"].is_null() => {
            doubted(Vec::from_iter(node_group::version("/kubernetesVersion", specs)), Doubt::RancherDecides)
        }
        "Cluster" => of_topology(specs),
        "ClusterClass" => doubted(of_class(specs), Doubt::TemplatesDecide),
        "KubeadmConfigTemplate" if is_in_class => kubeadm::differences(TEMPLATE_SPEC, specs.at(TEMPLATE_SPEC)),
        _ if is_in_class => doubted(of_template(), Doubt::IfInUse),
        kind if kind.ends_with("Template") && is_in_topology => doubted(of_template(), Doubt::TemplatePutBack),
        // Any other template reaches only the machines that are made later.
        kind if kind.ends_with("Template") => Vec::new(),
        kind if !control_plane::infrastructure(specs.after).value.is_null() => control_plane::differences(kind, specs),
        _ if objects.after.own_pool.is_some() || is_owned_by(documents.before, "MachinePool") => {
            doubted(behind_machine_pool(specs), Doubt::PoolProviderDecides)
        }
        _ => Vec::new(),
    }
}

fn of_deployment(specs: Change<&Value>) -> Vec<Difference> {
    let mut found = node_group::of_deployment(specs);
    found.extend(ended_hold(specs));
    rollout::doubt_all(&mut found, RolloutStrategy::of(specs.after).is_on_delete().then_some(Doubt::OnDelete));
    found
}

/// The end of `OnDelete`, or of a pause in the rollouts, of a MachineDeployment or a pool entry.
fn ended_hold(specs: Change<&Value>) -> Option<Difference> {
    let strategies = specs.map(RolloutStrategy::of);
    let paused = specs.at("/paused");
    let difference = if strategies.before.is_on_delete() && !strategies.after.is_on_delete() {
        Difference::new(strategies.before.written.field, strategies.map(|strategy| strategy.written.value))
    } else if paused.before == true && paused.after != true {
        Difference::new("/paused", paused)
    } else {
        return None;
    };
    Some(difference.with_doubt(Doubt::HoldEnds))
}

fn of_node_pool(pools: Change<&NodePool<'_>>, specs: Change<&Value>) -> Vec<Difference> {
    const BUDGETS: &str = "/disruption/budgets";
    if pools.before.replicas.value == Some(0) {
        return Vec::new();
    }
    let mut found = node_pool::hashed(specs);
    for narrowed in requirements::narrowed(pools, specs) {
        found.push(narrowed.difference());
    }
    if releases_drifted_nodes(pools.map(|pool| &pool.budgets)) {
        found.push(Difference::new(BUDGETS, specs.at(BUDGETS)).with_doubt(Doubt::HoldEnds));
    }
    found
}

/// Whether what held back the Nodes that have drifted is gone: a budget of 0, or a schedule that does not parse.
fn releases_drifted_nodes(budgets: Change<&Budgets<'_>>) -> bool {
    let is_unparsable = budgets.map(|it| matches!(it.closure(DisruptionReason::Drifted), Some(Closure::Unparsable(_))));
    let is_kept = |old: &Budget<'_>| {
        budgets.after.iter().take(MAX_BUDGETS).any(|new| {
            new.allows_none()
                && new.schedule == old.schedule
                && new.duration == old.duration
                && new.reasons == old.reasons
        })
    };
    let loses_a_zero = budgets.before.iter().take(MAX_BUDGETS).any(|old| old.allows_none() && !is_kept(old));
    loses_a_zero || (is_unparsable.before && !is_unparsable.after)
}

/// The differences in a cloud's own pool, or in the bootstrap config of one.
fn behind_machine_pool(specs: Change<&Value>) -> Vec<Difference> {
    let mut found = rollout::compare("", specs, FieldDefaults::Known);
    found.retain(|difference| !POOL_FIELDS_IN_PLACE.contains(&difference.first_key()));
    found
}

/// The differences in a Cluster, apart from those in its pool entries.
fn of_topology(specs: Change<&Value>) -> Vec<Difference> {
    if specs.at("/topology").any(Value::is_null) {
        return Vec::new();
    }
    let mut found = Vec::from_iter(node_group::topology_version(specs));
    found.extend(node_group::rollout_after(&["/topology/controlPlane/rollout/after"], specs));
    // A manifest may change its API version, and then the class has another field.
    if specs.at("/topology/class").map(Value::is_null).is_equal() {
        found.extend(first_input_of_templates(&["/topology/classRef", "/topology/class"], specs));
    }
    found.extend(first_input_of_templates(&["/topology/variables", "/topology/controlPlane/variables"], specs));
    found
}

/// The differences in a topology's pool entry, with pointers from the entry.
fn of_entry(kind: GroupKind, entries: Change<&Value>) -> Vec<Difference> {
    let may_inherit_domain = entries.at(node_group::FAILURE_DOMAIN).any(Value::is_null);
    let is_on_delete = RolloutStrategy::of(entries.after).is_on_delete();
    let mut found = Vec::new();
    for difference in node_group::of_entry(entries) {
        let class_may_agree = may_inherit_domain && difference.field == node_group::FAILURE_DOMAIN;
        found.push(
            difference
                .with_doubt_if(class_may_agree, Doubt::ClassMayAgree)
                .with_doubt_if(is_on_delete, Doubt::OnDelete)
                .with_doubt_if(kind == GroupKind::MachinePool, Doubt::PoolProviderDecides),
        );
    }
    found.extend(first_input_of_templates(&["/class", "/variables"], entries));
    found.extend(ended_hold(entries));
    found
}

fn of_class(specs: Change<&Value>) -> Vec<Difference> {
    let mut found =
        Vec::from_iter(first_input_of_templates(&["/patches", "/controlPlane/machineInfrastructure"], specs));
    let templates = specs.map(|spec| first_set(spec, &["/controlPlane/templateRef", "/controlPlane/ref"]));
    found.extend(node_group::reference(templates.after.field, templates.map(|template| template.value)));
    for holder in TemplateHolder::WORKERS {
        let lists = specs.at(holder.field());
        if changes_a_worker_class(holder, lists.map(items)) {
            found.push(Difference::new(holder.field(), lists));
        }
    }
    found
}

/// Whether a worker class that is in both lists gives its machines other templates, or another failure domain.
fn changes_a_worker_class(holder: TemplateHolder, lists: Change<&[Value]>) -> bool {
    lists.after.iter().enumerate().any(|(position, after)| {
        let mut candidates =
            lists.before.get(position).into_iter().chain(lists.before.iter().take(MOST_WORKER_CLASSES));
        let Some(before) = candidates.find(|before| before["class"] == after["class"]) else { return false };
        let field = |spellings| Change { before, after }.map(|worker| first_set(worker, spellings).value);
        let has_other_template = |role: TemplateRole| field(role.spellings(holder)).at("/name").differs();
        TemplateRole::BOTH.into_iter().any(has_other_template)
            || field(&["/failureDomain", "/failureDomains"]).differs()
    })
}

/// The first of these fields that differs. What follows from it lies in other objects.
fn first_input_of_templates(fields: &[&'static str], specs: Change<&Value>) -> Option<Difference> {
    let field = fields.iter().find(|field| !specs.at(field).is_same())?;
    Some(Difference::new(field, specs.at(field)).with_doubt(Doubt::TemplatesDecide))
}
