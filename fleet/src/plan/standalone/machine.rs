//! A Machine that no group or control plane owns. It is planned as a group of one, which nothing replaces.

use model::Change;
use model::manifest::text;

use super::owner::WithCluster;
use crate::plan::declared::Declared;
use crate::plan::in_place;
use crate::plan::outcome::GroupChange;
use crate::plan::planned_group::PlannedGroup;
use crate::plan::planner::Planner;
use crate::plan::replicas::{CountField, ReplicaSpec};

/// `None` if nothing changes, and for a Machine that a controller made.
pub(in crate::plan) fn plan_machine(
    planner: &Planner<'_>,
    machines: Change<Option<Declared<'_>>>,
) -> Option<GroupChange> {
    let latest = machines.latest().filter(|machine| !machine.has_controller())?;
    let cluster = text(latest.cluster_name().value);
    let with_cluster = WithCluster::find(planner, machines, cluster);
    let mut change = with_cluster.start_change();
    if let Some(machines) = machines.both() {
        change.extend(in_place::of_object(machines, &[]));
    }
    let replicas = machines.map_present(|machine| ReplicaSpec::fixed(CountField::unset(machine.whole()), Some(1)));
    let group = PlannedGroup { existence: with_cluster.existence(), replicas, count_in_dump: None, change };
    group.finish(|| latest.group_name(cluster))
}
