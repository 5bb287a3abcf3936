//! What the input has on the growth of each group, gathered in one pass for all of them.

use std::collections::HashMap;

use model::objects::keys::{DEPLOYMENT_LABEL, MACHINE_POOL_LABEL};
use model::objects::node_pool::cloud::POOL_LABEL;

use super::launches::Launch;
use crate::ScaledKind;
use crate::cluster::{ClusterState, Event, GroupStatus, StatusCondition, Timestamp, condition};
use crate::why::reasons::LaunchStage;
use crate::why::workload_cluster::ClusterGroup;

const TIMED_OUT: &str = "ScaleUpTimedOut";
const FAILED_SCALE_UPS: [&str; 3] = [TIMED_OUT, "FailedToScaleUpGroup", "ScaleUpFailed"];
const FAILED_LAUNCHES: [&str; 2] = ["InsufficientCapacityError", "NodeClassNotReady"];

#[derive(Default)]
pub(super) struct Evidence<'c> {
    pub launches: Vec<Launch<'c>>,
    pub failed_attempts: Vec<Attempt<'c>>,
    pub status: Option<&'c GroupStatus>,
    /// A NodePool's word that its Nodes do not register.
    pub unhealthy: Option<&'c StatusCondition>,
}

pub(super) struct Attempt<'c> {
    pub words: &'c str,
    /// What its machines did not manage.
    pub stage: LaunchStage,
    pub first: Timestamp,
    pub last: Timestamp,
}

/// By the name that the autoscaler gives a group.
pub(super) struct EvidenceByGroup<'c>(HashMap<String, Evidence<'c>>);

impl<'c> EvidenceByGroup<'c> {
    pub(super) fn gather(state: &'c ClusterState) -> Self {
        let mut all = Self(HashMap::new());
        all.add_launches(state);
        all.add_failed_attempts(state);
        let current = state.autoscaler_status().into_iter().filter(|status| status.stale_for(state.now).is_none());
        for status in current.flat_map(|status| &status.node_groups) {
            all.of(status.name.clone()).status = Some(status);
        }
        all
    }

    pub(super) fn take(&mut self, group: &'c ClusterGroup<'_>) -> Evidence<'c> {
        let id = &group.group.id;
        let name = match id.kind {
            ScaledKind::NodePool => name_of_pool(&id.name),
            kind => name_in_cluster_api(kind.name(), &id.namespace, &id.name),
        };
        let unhealthy = condition(&group.conditions, "NodeRegistrationHealthy").filter(|it| it.status == "False");
        Evidence { unhealthy, ..self.take_named(&name) }
    }

    pub(super) fn take_named(&mut self, name: &str) -> Evidence<'c> {
        self.0.remove(name).unwrap_or_default()
    }

    fn of(&mut self, name: String) -> &mut Evidence<'c> {
        self.0.entry(name).or_default()
    }

    fn add_launches(&mut self, state: &'c ClusterState) {
        for machine in state.machines.values() {
            let metadata = &machine.metadata;
            let by_label = |kind, key| metadata.label(key).map(|name| (kind, name));
            let owner = by_label("MachineDeployment", DEPLOYMENT_LABEL)
                .or_else(|| by_label("MachinePool", MACHINE_POOL_LABEL))
                .or_else(|| metadata.controller().map(|owner| (&*owner.kind, &*owner.name)));
            if let Some((launch, (kind, name))) = Launch::of_machine(machine).zip(owner) {
                self.of(name_in_cluster_api(kind, &metadata.namespace, name)).launches.push(launch);
            }
        }
        for claim in state.node_claims.values() {
            if let Some((launch, pool)) = Launch::of_claim(claim).zip(claim.metadata.label(POOL_LABEL)) {
                self.of(name_of_pool(pool)).launches.push(launch);
            }
        }
    }

    fn add_failed_attempts(&mut self, state: &'c ClusterState) {
        let of_claims = state.events.of_kind("NodeClaim");
        for (claim, event) in of_claims.filter(|(_, event)| FAILED_LAUNCHES.contains(&&*event.reason)) {
            // Karpenter deletes such a claim at once. It was named after its pool.
            let pool = claim.rsplit_once('-').map_or(claim, |(pool, _)| pool);
            self.of(name_of_pool(pool)).failed_attempts.push(Attempt::of(event));
        }
        // These Events are about the status, whatever it is called.
        for (_, event) in state.events.of_kind("ConfigMap") {
            let name = event.message.split_once("group ").and_then(|(_, rest)| rest.split(' ').next());
            if let Some(name) = name.filter(|_| FAILED_SCALE_UPS.contains(&&*event.reason)) {
                self.of(name.trim_end_matches(':').to_owned()).failed_attempts.push(Attempt::of(event));
            }
        }
    }
}

impl<'c> Attempt<'c> {
    fn of(event: &'c Event) -> Self {
        let stage = if event.reason == TIMED_OUT { LaunchStage::Join } else { LaunchStage::Launch };
        Self { words: &event.message, stage, first: event.first, last: event.last }
    }
}

fn name_in_cluster_api(kind: &str, namespace: &str, name: &str) -> String {
    format!("{kind}/{namespace}/{name}")
}

/// In the same form, so that it is no other group's name.
fn name_of_pool(name: &str) -> String {
    name_in_cluster_api("NodePool", "", name)
}
