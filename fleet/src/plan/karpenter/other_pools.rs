//! What a change to a NodeClass does to the NodePools that the manifests do not have.

use std::collections::{HashMap, HashSet};

use model::Change;
use model::document::Arena;
use model::rollout::node_class::edits;

use super::pool::DeclaredPool;
use super::{budgets, node_class};
use crate::plan::builder::{ChangeBuilder, Held, Resize};
use crate::plan::declared::Declared;
use crate::plan::existence;
use crate::plan::kinds::PlannedKind;
use crate::plan::outcome::cause::Blocker;
use crate::plan::outcome::node_pool_cause::{NodePoolBlocker, NodePoolCause};
use crate::plan::outcome::{Cause, Effect, GroupChange, GroupName, Pace, ReplicaCounts};
use crate::plan::planner::Planner;
use crate::{Key, Object, ObjectId};

/// A NodeClass of the base that is edited, or that has left the manifests.
#[derive(Clone, Copy)]
struct ChangedClass<'a> {
    before: Declared<'a>,
    after: Option<Declared<'a>>,
}

/// Which pools use which classes.
#[derive(Default)]
struct ClassUsers<'a> {
    /// The classes, on either side, that a pool of the manifests leads to.
    used_in_manifests: HashSet<ObjectId>,
    /// The pools that only the dump has, by their class.
    only_in_dump: HashMap<Key, Vec<Object<'a>>>,
}

/// A change for each pool of a changed class that only the dump has, and for each such class that has no pool in sight.
pub(in crate::plan) fn plan_node_classes(planner: &Planner<'_>) -> Vec<GroupChange> {
    let classes: Vec<_> = planner.input.pairs.iter().filter_map(|pair| ChangedClass::of(planner, *pair)).collect();
    if classes.is_empty() {
        return Vec::new();
    }
    let users = ClassUsers::find(planner);
    let mut changes = Vec::new();
    for class in classes {
        let object = class.before.object;
        if let Some(pools) = planner.live_for(object).and(users.only_in_dump.get(object.key())) {
            changes.extend(pools.iter().filter_map(|pool| class.plan_pool_of_dump(planner, *pool)));
        } else if !users.has_pool_in_manifests(class) && !is_unused_in_dump(planner, object) {
            changes.extend(class.plan_without_pools());
        }
    }
    changes
}

/// Whether the dump is of the cluster that has the class, and lists that cluster's pools.
fn is_unused_in_dump<'a>(planner: &Planner<'a>, class: Object<'a>) -> bool {
    planner.stored(class).is_some() && !planner.input.live.gaps.lacks_kind("NodePool")
}

impl<'a> ClassUsers<'a> {
    fn find(planner: &Planner<'a>) -> Self {
        let class_of = |pool: Object<'_>| node_class::key(Declared::new(pool, &pool.as_written()));
        let is_pool = |it: &Object<'_>| PlannedKind::of(it.key(), planner.api_group) == Some(PlannedKind::NodePool);
        let mut users = Self::default();
        let mut declared_names = HashSet::new();
        for pool in planner.input.pairs.iter().flat_map(|pair| [pair.before, pair.after]).flatten().filter(is_pool) {
            declared_names.insert(pool.key().name.clone());
            users.used_in_manifests.extend(pool.find(&class_of(pool)).map(|class| class.id()));
        }
        let live = planner.input.live;
        // A dump's items may lack their API group. Another project's NodePool names no NodeClass.
        for pool in live.objects().filter(|it| it.key().kind == "NodePool" && !declared_names.contains(&it.key().name))
        {
            // Of dumps that overlap, one counts.
            if live.stored(pool.key()).is_some_and(|stored| stored.id() == pool.id()) {
                users.only_in_dump.entry(class_of(pool)).or_default().push(pool);
            }
        }
        users
    }

    fn has_pool_in_manifests(&self, class: ChangedClass<'_>) -> bool {
        class.after.into_iter().chain([class.before]).any(|side| self.used_in_manifests.contains(&side.object.id()))
    }
}

impl<'a> ChangedClass<'a> {
    /// `None` for any other kind, and for a class that is new, is as it was, or is kept from pruning.
    fn of(planner: &Planner<'a>, pair: Change<Option<Object<'a>>>) -> Option<Self> {
        let before = pair.before.filter(|it| it.key().kind.ends_with("NodeClass") && !it.key().name.is_empty())?;
        let (before, after) = (planner.cache.read(before), pair.after.map(|it| planner.cache.read(it)));
        let is_changed = match after {
            Some(after) => before.spec().value != after.spec().value,
            None => existence::of_removed(planner, before).value.effect() != Effect::InPlace,
        };
        is_changed.then_some(Self { before, after })
    }

    fn latest(self) -> Declared<'a> {
        self.after.unwrap_or(self.before)
    }

    /// `None` if the change could drift no Node.
    fn plan_without_pools(self) -> Option<GroupChange> {
        let mut change = ChangeBuilder::default();
        if let Some(after) = self.after {
            for edit in edits(Change { before: self.before.view, after: after.view }).iter().filter(|it| it.drifts) {
                let cause = NodePoolCause::InClassWithoutPools((&edit.difference).into());
                change.add(Cause::NodePool(cause), after.place(edit.pointer()));
            }
        } else {
            change.add(Cause::NodePool(NodePoolCause::RemovedClassWithoutPools), self.before.whole());
        }
        change.build(|| self.latest().group_name(""), Resize::default())
    }

    /// The pool is not applied, so only its class changes anything.
    fn plan_pool_of_dump(self, planner: &Planner<'a>, stored: Object<'_>) -> Option<GroupChange> {
        let (json, arena) = (stored.as_written(), Arena::new());
        let declared = Declared::new(stored, &json);
        let Ok(pool) = DeclaredPool::read(declared, &arena) else { return self.plan_without_pools() };
        let live = planner.input.live;
        let (nodes, count) = (live.nodes_of_pool(stored.key()), live.running_count_of_pool(stored.key()));

        let mut change = ChangeBuilder::default();
        match self.after {
            Some(after) => node_class::add_edits(Change { before: self.before, after }, &mut change),
            None if existence::is_pruned(planner, self.before) => {
                let missing = NodePoolBlocker::MissingNodeClass(self.before.kind_and_name());
                change.stall(Held::NewMachines, Blocker::NodePool(missing), self.before.whole());
            }
            None => {
                let unknown = existence::of_removed(planner, self.before);
                change.add(Cause::Existence(unknown.value), unknown.place);
            }
        }
        if change.is_caused(Effect::Replace) {
            change.drifting = nodes.unwrap_or_default().iter().map(|node| node.name.clone()).collect();
        }
        budgets::add(planner, Change { before: &pool, after: &pool }, nodes, &mut change);
        change.pace = Some(Pace::of_budgets(&pool.view.budgets, count));

        let counts = Some(ReplicaCounts { count, ..ReplicaCounts::default() });
        let resize = Resize { before: counts, after: counts, added: Some(0), deleted: Some(0), ..Resize::default() };
        // The class is the only part of it that a pull request has.
        change.build(|| GroupName { place: self.latest().whole(), ..declared.group_name("") }, resize)
    }
}
