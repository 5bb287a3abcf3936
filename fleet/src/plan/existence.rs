//! Objects that are on only one side of the change, or that go with their Namespace.

use model::Change;
use model::manifest::AnyObject;
use model::manifest::gitops::{Marked, Tool, is_installed_by_helm, mark_against_pruning};

use super::declared::Declared;
use super::outcome::Effect;
use super::outcome::cause::Existence;
use super::planner::Planner;
use crate::Sourced;

/// Why an object comes or goes. `None` for one that is on both sides, and stays.
pub(super) fn of_object(planner: &Planner<'_>, objects: Change<Option<Declared<'_>>>) -> Option<Sourced<Existence>> {
    let Some(old) = objects.before else { return objects.after.map(|new| of_added(planner, new)) };
    let own = objects.after.is_none().then(|| of_removed(planner, old));
    gravest(own, of_namespace(planner, old))
}

/// An object's own coming or going, unless what holds it takes it along.
pub(super) fn gravest(
    own: Option<Sourced<Existence>>,
    of_holder: Option<Sourced<Existence>>,
) -> Option<Sourced<Existence>> {
    if own.as_ref().is_some_and(|own| own.value.effect() == Effect::Delete) {
        return own;
    }
    of_holder.filter(|it| !matches!(it.value, Existence::Kept { .. })).or(own)
}

/// What becomes of an old object's Namespace, if that leaves the manifests. No mark on the object then keeps it.
pub(super) fn of_namespace(planner: &Planner<'_>, old: Declared<'_>) -> Option<Sourced<Existence>> {
    let namesakes = planner.leaving_namespaces(old.namespace());
    let in_base = || namesakes.iter().filter_map(|pair| pair.before);
    let nearest = match old.is_from_dump() {
        true => in_base().next().filter(|_| namesakes.len() == 1),
        false => in_base().find_map(|namespace| old.object.find(namespace.key())),
    };
    if let Some(namespace) = nearest {
        return planner.is_removed(namespace).then(|| of_removed(planner, planner.cache.read(namespace)));
    }
    // Another environment has it, and none is left that could be this one's.
    let namespace = in_base().next().filter(|_| namesakes.iter().all(|pair| pair.after.is_none()))?;
    let namespace = planner.cache.read(namespace);
    let may_go = || Existence::NamespaceMayGo(namespace.kind_and_name()).at(namespace.whole());
    (of_removed(planner, namespace).value.effect() != Effect::InPlace).then(may_go)
}

/// What becomes of an object that is only in the base.
pub(super) fn of_removed(planner: &Planner<'_>, old: Declared<'_>) -> Sourced<Existence> {
    let object = old.kind_and_name();
    if planner.may_miss_new_objects() {
        return Existence::MayBeGone(object).at(old.whole());
    }
    match mark_against_pruning(old.view) {
        Some(Marked { mark, pointer }) if mark.tool == Tool::Helm && !is_helms(planner, old) => {
            Existence::MayBeKept { object, mark }.at(old.place(pointer))
        }
        Some(Marked { mark, pointer }) => Existence::Kept { object, mark }.at(old.place(pointer)),
        None if old.kind() == "NodePool" => Existence::PrunedNodePool(object).at(old.whole()),
        None => Existence::Pruned(object).at(old.whole()),
    }
}

/// Whether its manifest, or the dump, shows that Helm installed the object.
fn is_helms(planner: &Planner<'_>, old: Declared<'_>) -> bool {
    let stored = || planner.stored(old.object).map(|stored| stored.json());
    is_installed_by_helm(old.view) || stored().is_some_and(|json| is_installed_by_helm(AnyObject { json: &json }))
}

/// Whether an object that is only in the base is certain to leave the cluster.
pub(super) fn is_pruned(planner: &Planner<'_>, old: Declared<'_>) -> bool {
    of_removed(planner, old).value.effect() == Effect::Delete
}

fn of_added(planner: &Planner<'_>, new: Declared<'_>) -> Sourced<Existence> {
    let object = new.kind_and_name();
    let existence = if planner.stored(new.object).is_some() {
        Existence::AlreadyRuns(object)
    } else if planner.input.snapshots.before.gaps.may_hide_objects() {
        Existence::MayBeNew(object)
    } else {
        Existence::NewObject(object)
    };
    existence.at(new.whole())
}
