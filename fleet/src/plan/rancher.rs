//! The pools of Rancher's own Cluster. Rancher makes a MachineDeployment of each.

use std::collections::HashSet;

use model::Change;
use model::manifest::RancherPool;
use model::rollout::{rancher, worth_showing};
use node_autoscaling_policy::RequestError;

use super::builder::ChangeBuilder;
use super::declared::Declared;
use super::existence;
use super::outcome::cause::Existence;
use super::outcome::{Cause, GroupChange, GroupName};
use super::planned_group::PlannedGroup;
use super::planner::Planner;
use super::references::HeldReference;
use super::replicas::AdmittedReplicas;
use crate::Place;

/// A pool with the Cluster that it is written in.
struct ListedPool<'a> {
    cluster: Declared<'a>,
    view: RancherPool<'a>,
}

pub(super) fn plan_cluster(
    planner: &Planner<'_>,
    clusters: Change<Option<Declared<'_>>>,
) -> Result<Vec<GroupChange>, RequestError> {
    let mut admitted = AdmittedReplicas::read(planner, clusters, &|_, _| None)?;
    let lists = clusters.map(|cluster| cluster.map(ListedPool::all_of).unwrap_or_default());
    let mut seen = HashSet::new();
    let mut changes = Vec::new();
    for latest in lists.after.iter().chain(&lists.before).filter(|pool| seen.insert(pool.view.name)) {
        let pools = lists.as_ref().map(|list| list.iter().find(|pool| pool.view.name == latest.view.name));
        let of_pool = match pools {
            Change { before: None, .. } => Some(Existence::NewRancherPool.at(latest.place(""))),
            Change { after: None, .. } => Some(Existence::RemovedRancherPool.at(latest.place(""))),
            _ => None,
        };
        let group = PlannedGroup {
            existence: existence::of_object(planner, clusters).or(of_pool),
            replicas: admitted.take(pools.map_present(|pool| pool.place(""))),
            count_in_dump: None,
            change: pools.both().map(|pools| compare(planner, pools)).unwrap_or_default(),
        };
        changes.extend(group.finish(|| latest.group_name()));
    }
    Ok(changes)
}

/// Finds the differences in the pool, the rest of its Cluster, and its machine config.
fn compare(planner: &Planner<'_>, pools: Change<&ListedPool<'_>>) -> ChangeBuilder {
    let mut change = ChangeBuilder::default();
    for difference in worth_showing(&rancher::in_pool(pools.map(|pool| pool.view.written.value))) {
        change.add(Cause::of_difference(difference), pools.after.place(&difference.pointer()));
    }
    for difference in worth_showing(&rancher::in_cluster(pools.map(|pool| pool.cluster.spec().value))) {
        change.add(Cause::of_difference(difference), pools.after.cluster.place_in_spec(difference));
    }
    if let Some(configs) = pools.map(|pool| pool.machine_config().follow(planner)).both() {
        for difference in worth_showing(&rancher::in_machine_config(configs.map(|config| config.json))) {
            let cause = Cause::of_difference_in(configs.after.kind_and_name(), difference);
            change.add(cause, configs.after.place(difference.pointer()));
        }
    }
    change
}

impl<'a> ListedPool<'a> {
    fn all_of(cluster: Declared<'a>) -> Vec<Self> {
        RancherPool::all_of(cluster.view).into_iter().map(|view| Self { cluster, view }).collect()
    }

    fn machine_config(&self) -> HeldReference<'a> {
        HeldReference { holder: self.cluster, to: self.view.machine_config() }
    }

    fn place(&self, field: &str) -> Place {
        self.cluster.place(self.view.written.pointer_to(field))
    }

    fn group_name(&self) -> GroupName {
        GroupName {
            name: self.view.name.to_owned(),
            place: self.place(""),
            ..self.cluster.group_name(self.cluster.name())
        }
    }
}
