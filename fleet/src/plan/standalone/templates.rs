//! The templates that a node group or a control plane refers to.

use model::Change;
use model::manifest::TemplateRole;
use model::rollout::{Difference, Doubt, most_certain, template, worth_showing};

use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::declared::Declared;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::{Blocker, FieldEdits, InPlaceEdit, Trigger, Unforeseeable};
use crate::plan::planner::Planner;
use crate::plan::references::{self, HeldReference, ReferredObject};

/// Adds what has become of the object behind a reference. A change to the reference itself is a difference in `spec`.
pub(super) fn add(
    planner: &Planner<'_>,
    role: TemplateRole,
    references: Change<HeldReference<'_>>,
    change: &mut ChangeBuilder,
) {
    let references = references.as_ref();
    match ReferredObject::of(planner, references) {
        ReferredObject::Lost => {
            // Without a MachineSet for the new template, the controller does not even scale.
            let held = if references::is_moved(references) { Held::Everything } else { Held::NewMachines };
            let blocker = Blocker::MissingTemplate(references.after.kind_and_name());
            change.stall(held, blocker, references.after.place_of_name());
        }
        ReferredObject::Kept(objects) => add_edits(role, objects, change),
        ReferredObject::NotComparable => add_arrival(planner, references, change),
    }
}

/// The rollout for a reference that names another template, with how the two differ. A name is often only a hash.
pub(super) fn cause_of_move(planner: &Planner<'_>, references: Change<HeldReference<'_>>, moved: &Difference) -> Cause {
    let templates = references.map(|reference| reference.follow(planner)).both();
    let comparable = templates.filter(|templates| templates.map(|template| template.kind()).is_equal());
    match comparable.and_then(|templates| FieldEdits::of(&template::edits(templates.map(|template| template.view)))) {
        Some(edits) => Cause::rollout(Trigger::Reference { reference: moved.into(), edits }, moved.doubt),
        None => Cause::of_difference(moved),
    }
}

/// Adds a template that the group has named all along, and that neither the base nor the dump has.
fn add_arrival(planner: &Planner<'_>, references: Change<&HeldReference<'_>>, change: &mut ChangeBuilder) {
    if let Change { before: None, after: Some(new) } = references.map(|reference| reference.follow(planner))
        && !references::is_moved(references)
        && planner.stored(new.object).is_none()
    {
        change.add(Cause::Unknown(Unforeseeable::TemplateArrives(new.kind_and_name())), new.whole());
    }
}

fn add_edits(role: TemplateRole, objects: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    if objects.map(|object| object.json).is_equal() {
        return;
    }
    let new = objects.after;
    let differences = template::edits(objects.map(|object| object.view));
    let place = |difference: &Difference| new.place(new.provider_spec().pointer_to(&difference.pointer()));
    // Below a MachinePool are the objects themselves, and not templates of them.
    if !new.is_template() {
        for difference in worth_showing(&differences) {
            let trigger = Trigger::InObject { object: new.kind_and_name(), edit: difference.into() };
            change.add(Cause::rollout(trigger, Some(Doubt::PoolProviderDecides)), place(difference));
        }
    } else if let Some((first, edits)) = most_certain(&differences).zip(FieldEdits::of(&differences)) {
        let template = new.kind_and_name();
        let edit = match role {
            TemplateRole::Bootstrap => InPlaceEdit::InBootstrapTemplate { template, edits },
            TemplateRole::Infrastructure => InPlaceEdit::InMachineTemplate { template, edits },
        };
        change.add(Cause::InPlace(edit), place(first));
    }
}
