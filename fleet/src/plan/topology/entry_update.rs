//! What an update does to one entry of a topology, apart from its count.

use model::Change;
use model::manifest::as_count;
use model::patches::TemplateHolder;
use model::rollout::machine_pool::version_ignored;
use model::rollout::{Doubt, ValueChange, control_plane, node_group};
use serde_json::Value;

use super::cluster::ResolvedEntry;
use super::cluster_update::ClusterUpdate;
use super::{entry_templates, missing, without_class};
use crate::Place;
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::outcome::cause::{Blocker, InPlaceEdit, Trigger, Uncertainty, Unforeseeable};
use crate::plan::outcome::{Cause, Effect, Pace};
use crate::plan::{holds, in_place, restart};

/// `count_in_dump` is how many machines the entry has now, if a dump shows that.
pub(super) fn compare(
    update: &ClusterUpdate<'_>,
    entries: Change<&ResolvedEntry<'_>>,
    count_in_dump: Option<i32>,
) -> ChangeBuilder {
    let new = entries.after;
    let classes = entries.map(|entry| entry.class).both();
    let compared_classes = classes.map(|classes| update.cache.of_entry_classes(classes));
    let mut change = update.shared.clone();

    // What may replace its machines.
    add_version(update, entries, &mut change);
    let has_same_machine_fields =
        update.is_untouched && compared_classes.as_ref().is_some_and(|it| it.has_same_failure_domains);
    if !has_same_machine_fields {
        add_machine_fields(entries, &mut change);
    }
    if let Some(classes) = classes {
        entry_templates::add(update, entries, classes, &mut change);
    } else if let Some(blocker) = missing::unknown_worker_class(new) {
        change.stall(Held::Everything, blocker, new.place_of_worker_class());
    } else if !change.is_caused(Effect::Stalls) {
        // Where the class is lost, that says it all.
        change.extend(without_class::cause(update, entries));
    }

    // What leaves them.
    if !update.is_untouched {
        add_in_place_edits(entries, &mut change);
    }
    if let Some(compared) = compared_classes {
        change.extend(compared.in_place_edits.iter().cloned());
    }

    // How a rollout goes.
    change.pace = Some(pace(new, count_in_dump));
    if new.view.holder == TemplateHolder::MachineDeployment {
        let strategies = entries.map(ResolvedEntry::strategy);
        holds::add_on_delete(strategies, || place_of(entries, strategies.after.written.field), &mut change);
    }
    if new.view.holder != TemplateHolder::MachinePool {
        update.planner.in_place_extension.add_to(new.cluster.declared, &mut change);
    }
    change
}

/// Adds a new version of the topology, and what defers it.
fn add_version(update: &ClusterUpdate<'_>, entries: Change<&ResolvedEntry<'_>>, change: &mut ChangeBuilder) {
    let Change { before: old, after: new } = entries;
    let Some(version) = node_group::topology_version(entries.map(|entry| entry.cluster.declared.spec().value)) else {
        if old.view.is_upgrade_deferred && !new.view.is_upgrade_deferred {
            change.add(Cause::Unknown(Unforeseeable::NoLongerDeferred), new.whole());
        }
        return;
    };
    let doubt = version.doubt.or_else(|| doubt_about_upgrade(new)).or_else(|| doubt_about_pool(entries));
    let doubt = update.possible_refusal.map(Uncertainty::MayBeRefused).or(doubt.map(Uncertainty::Doubt));
    let trigger = Trigger::Field((&version).into());
    change.add(Cause::Rollout { trigger, doubt }, new.cluster.declared.place_in_spec(&version));
    if new.view.is_upgrade_deferred {
        let place = new.cluster.declared.place(new.view.annotations().pointer);
        change.hold(Held::Everything, Blocker::UpgradeDeferred, place);
    }
}

/// Set for a control plane whose provider may upgrade its machines in place.
fn doubt_about_upgrade(entry: &ResolvedEntry<'_>) -> Option<Doubt> {
    let template = &entry.class.filter(|_| entry.is_control_plane())?.bootstrap;
    let spec = template.object.map_or(&Value::Null, |object| object.provider_spec().value);
    control_plane::doubt_about_upgrades(template.kind(), spec)
}

/// Set for a MachinePool whose template ignores the version. A patch may still make an image of that.
fn doubt_about_pool(entries: Change<&ResolvedEntry<'_>>) -> Option<Doubt> {
    let templates = entries.map(|entry| entry.class?.infrastructure.object).both()?;
    let specs = templates.map(|template| template.provider_spec().value);
    version_ignored(templates.after.kind(), specs).map(|_| Doubt::PoolProviderDecides)
}

/// Adds the fields that the entry, or else its class, hands to the machine template.
fn add_machine_fields(entries: Change<&ResolvedEntry<'_>>, change: &mut ChangeBuilder) {
    let fields = entries.map(|entry| entry.view.machine_fields(entry.class_view()));
    let inherits_unseen_domain = entries.any(|it| it.class.is_none() && !it.view.sets(node_group::FAILURE_DOMAIN));
    let is_machine_pool = entries.after.view.holder == TemplateHolder::MachinePool;
    for difference in node_group::of_entry(fields.as_ref()) {
        let class_may_agree = inherits_unseen_domain && difference.field == node_group::FAILURE_DOMAIN;
        let difference = difference
            .with_doubt_if(class_may_agree, Doubt::ClassMayAgree)
            .with_doubt_if(is_machine_pool, Doubt::PoolProviderDecides);
        change.add(restart::cause_of(&difference), place_of(entries, difference.field));
    }
}

/// Adds the entry's other edits. The causes in its templates must be there by now.
fn add_in_place_edits(entries: Change<&ResolvedEntry<'_>>, change: &mut ChangeBuilder) {
    let clusters = entries.map(|entry| entry.cluster.declared);
    let sections = entries.map(|entry| &entry.view.written);
    change.extend(in_place::of_section(clusters, sections, &node_group::NEVER_IN_PLACE_IN_ENTRY, InPlaceEdit::Field));

    let worker_classes = sections.map(|section| section.value).at("/class");
    if worker_classes.differs() && !change.has_causes() {
        let edit = InPlaceEdit::EqualWorkerClass(ValueChange::of("/class", worker_classes));
        change.add(Cause::InPlace(edit), entries.after.place_of_worker_class());
    }
}

fn pace(entry: &ResolvedEntry<'_>, count_in_dump: Option<i32>) -> Pace {
    match entry.view.holder {
        TemplateHolder::ControlPlane => Pace::of_control_plane(entry.class.map_or("", |class| class.bootstrap.kind())),
        TemplateHolder::MachineDeployment => {
            Pace::of_strategy(entry.strategy(), as_count(entry.view.replicas().value).or(count_in_dump))
        }
        TemplateHolder::MachinePool => Pace::ByProvider,
    }
}

/// The place of a field in the new entry, or in its class if the entry sets it on neither side.
fn place_of(entries: Change<&ResolvedEntry<'_>>, field: &str) -> Place {
    match entries.after.class {
        Some(class) if !entries.any(|entry| entry.view.sets(field)) => {
            class.owner.place(class.view.written.pointer_to(field))
        }
        _ => entries.after.place(field),
    }
}
