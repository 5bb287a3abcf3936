//! Karpenter's NodePools, static ones too.

// Each module uses only those above it.
mod pool;

mod budgets;
mod node_class;
mod requirements;

mod other_pools;
mod update;

use model::Change;
use model::document::Arena;

pub(super) use self::other_pools::plan_node_classes;
use self::pool::DeclaredPool;
use super::builder::ChangeBuilder;
use super::declared::Declared;
use super::existence;
use super::outcome::GroupChange;
use super::planned_group::PlannedGroup;
use super::planner::Planner;

/// `None` if nothing changes. It fails for a pool that is too large to read.
pub(super) fn plan_node_pool(
    planner: &Planner<'_>,
    objects: Change<Option<Declared<'_>>>,
) -> Result<Option<GroupChange>, serde_json::Error> {
    let Some(latest) = objects.latest() else { return Ok(None) };
    let arena = Arena::new();
    let read = objects.map_present(|object| DeclaredPool::read(object, &arena));
    let pools = Change { before: read.before.transpose()?, after: read.after.transpose()? };
    let live = planner.live_for(latest.object);
    let count_in_dump = live.and_then(|live| live.running_count_of_pool(latest.object.key()));

    let mut replicas = pools.each_ref().map_present(DeclaredPool::replica_spec);
    let mut change = ChangeBuilder::default();
    if let Some(pools) = pools.each_ref().both() {
        let nodes = live.and_then(|live| live.nodes_of_pool(latest.object.key()));
        change = update::compare(planner, pools, nodes, count_in_dump);
        let running = pools.before.replica_spec().running(count_in_dump);
        replicas.after = Some(pools.after.replica_spec_with(running.fewest));
    }
    let group = PlannedGroup { existence: existence::of_object(planner, objects), replicas, count_in_dump, change };
    Ok(group.finish(|| latest.group_name("")))
}
