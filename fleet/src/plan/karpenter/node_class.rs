//! The NodeClass that a NodePool refers to.

use model::Change;
use model::manifest::node_class;
use model::rollout;

use crate::Key;
use crate::plan::builder::{ChangeBuilder, Held};
use crate::plan::declared::Declared;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::Blocker;
use crate::plan::outcome::node_pool_cause::{NodePoolBlocker, NodePoolCause};
use crate::plan::planner::Planner;
use crate::plan::references::{HeldReference, ReferredObject};

/// Adds what has become of the NodeClass. A reference to another one is a difference in the pool's hash.
pub(super) fn add(planner: &Planner<'_>, pools: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    let references = pools.map(|holder| HeldReference { holder, to: node_class::reference(holder.view) });
    let place = references.after.place_of_name();
    if node_class::changes_type(pools.map(|pool| pool.view)) {
        return change.stall(Held::Everything, Blocker::NodePool(NodePoolBlocker::OtherTypeOfNodeClass), place);
    }
    match ReferredObject::of(planner, references.as_ref()) {
        ReferredObject::Lost => {
            let missing = NodePoolBlocker::MissingNodeClass(references.after.kind_and_name());
            change.stall(Held::NewMachines, Blocker::NodePool(missing), place);
        }
        ReferredObject::Kept(classes) => add_edits(classes, change),
        ReferredObject::NotComparable => {}
    }
}

/// The key of the class that a pool names.
pub(super) fn key(pool: Declared<'_>) -> Key {
    let reference = node_class::reference(pool.view);
    Key::new(reference.group, reference.kind, "", reference.name)
}

/// That of the pool's Nodes, if its class is among the manifests or in the dump.
pub(super) fn operating_system<'a>(planner: &Planner<'a>, pool: Declared<'a>) -> Option<&'static str> {
    let key = key(pool);
    if let Some(class) = pool.object.find(&key) {
        return rollout::node_class::operating_system(planner.cache.read(class).view);
    }
    let stored = planner.live_for(pool.object)?.stored(&key)?;
    rollout::node_class::operating_system(Declared::new(stored, &stored.as_written()).view)
}

pub(super) fn add_edits(classes: Change<Declared<'_>>, change: &mut ChangeBuilder) {
    for edit in rollout::node_class::edits(classes.map(|class| class.view)) {
        let class = classes.after.kind_and_name();
        let cause = if edit.drifts {
            Cause::of_difference_in(class, &edit.difference)
        } else {
            Cause::NodePool(NodePoolCause::InNodeClass { class, edit: (&edit.difference).into() })
        };
        change.add(cause, classes.after.place(edit.pointer()));
    }
}
