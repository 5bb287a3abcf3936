//! The templates that a node group or a control plane refers to.

use model::Change;
use model::manifest::TemplateRole;
use model::rollout::{Doubt, template};

use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::declared::Declared;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::{Blocker, FieldEdit, InPlaceEdit, Trigger};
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
        ReferredObject::Kept(objects) => add_first_edit(role, objects, change),
        ReferredObject::NotComparable => {}
    }
}

fn add_first_edit(role: TemplateRole, objects: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    if objects.map(|object| object.json).is_equal() {
        return;
    }
    let Some(difference) = template::first_edit(objects.map(|object| object.view)) else { return };
    let object = objects.after.kind_and_name();
    let edit = FieldEdit::from(&difference);
    let cause = match role {
        // Below a MachinePool are the objects themselves, and not templates of them.
        _ if !objects.after.is_template() => {
            Cause::rollout(Trigger::InObject { object, edit }, Some(Doubt::PoolProviderDecides))
        }
        TemplateRole::Bootstrap => Cause::InPlace(InPlaceEdit::InBootstrapTemplate { template: object, edit }),
        TemplateRole::Infrastructure => Cause::InPlace(InPlaceEdit::InMachineTemplate { template: object, edit }),
    };
    change.add(cause, objects.after.place(objects.after.provider_spec().pointer_to(&difference.pointer())));
}
