//! Whether a group's new machines are on their way, or fail.

use std::collections::HashMap;
use std::time::Duration;

use model::objects::node_pool::cloud::POOL_LABEL;

use super::launches::{Launch, words_of};
use crate::cluster::{Event, GroupStatus, STATUS_CONFIG_MAP, StatusCondition, Timestamp, condition};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::{LaunchStage, ObservedReason};
use crate::why::workload_cluster::{CloudScaling, ClusterGroup, WorkloadCluster};
use crate::{Place, ScaledKind};

/// How long Karpenter waits for a Node to register.
const REGISTRATION_TIME: Duration = Duration::from_secs(15 * 60);
/// The autoscaler's longest backoff. After an older failure, it would have tried again.
const FAILURE_MEMORY: Duration = Duration::from_secs(30 * 60);
const FAILED_SCALE_UPS: [&str; 3] = ["ScaleUpTimedOut", "FailedToScaleUpGroup", "ScaleUpFailed"];
const FAILED_LAUNCHES: [&str; 2] = ["InsufficientCapacityError", "NodeClassNotReady"];

#[derive(Default)]
pub(in crate::why) struct GroupActivity<'c> {
    pub failure: Option<Obstacle<'c>>,
    /// When that last showed.
    pub failed_at: Timestamp,
    /// How many machines are on their way, and are not late.
    pub coming: usize,
    /// What an autoscaler calls them in a Pod's Events: each NodeClaim by its name, or all by their group's.
    pub names_of_coming: Vec<&'c str>,
    /// What the autoscaler reports of the group.
    pub status: Option<&'c GroupStatus>,
}

/// All that the input has on the growth of one group.
#[derive(Default)]
struct Evidence<'c> {
    launches: Vec<Launch<'c>>,
    failed_attempts: Vec<Attempt<'c>>,
    status: Option<&'c GroupStatus>,
    /// A NodePool's word that its Nodes do not register.
    unhealthy: Option<&'c StatusCondition>,
}

struct Attempt<'c> {
    words: &'c str,
    /// What its machines did not manage.
    stage: LaunchStage,
    first: Timestamp,
    last: Timestamp,
}

impl<'c> GroupActivity<'c> {
    /// For the cluster's groups, and then for its cloud groups.
    pub(in crate::why) fn of_all(cluster: &'c WorkloadCluster<'c>) -> Vec<Self> {
        let mut by_name = evidence_by_name(cluster);
        let provision_time = cluster.autoscaler.options.max_node_provision_time;
        let mut all = Vec::new();
        for group in &cluster.groups {
            let mut evidence = by_name.remove(&name_of(group)).unwrap_or_default();
            let unhealthy = condition(&group.conditions, "NodeRegistrationHealthy").filter(|it| it.status == "False");
            evidence.unhealthy = unhealthy;
            let patience = if group.group.id.kind == ScaledKind::NodePool { REGISTRATION_TIME } else { provision_time };
            all.push(evidence.weigh(cluster, &group.nodes, patience, &group.group.place));
        }
        for group in &cluster.cloud_groups.all {
            all.push(match &group.scaling {
                CloudScaling::Autoscaled(reported) => by_name.remove(reported.name).unwrap_or_default().weigh(
                    cluster,
                    &group.nodes,
                    provision_time,
                    &reported.place,
                ),
                _ => Self::default(),
            });
        }
        all
    }
}

/// As the autoscaler names a group of Cluster API's. A NodePool has no namespace.
fn name_of(group: &ClusterGroup<'_>) -> String {
    let id = &group.group.id;
    let namespace = if id.kind == ScaledKind::NodePool { "" } else { &id.namespace };
    format!("{}/{namespace}/{}", id.kind.name(), id.name)
}

fn evidence_by_name<'c>(cluster: &WorkloadCluster<'c>) -> HashMap<String, Evidence<'c>> {
    let state = cluster.state;
    let mut all = HashMap::<String, Evidence<'c>>::new();
    for machine in state.machines.values() {
        let metadata = &machine.metadata;
        let by_label = |kind, key| metadata.label(key).map(|name| (kind, name));
        let owner = by_label("MachineDeployment", "cluster.x-k8s.io/deployment-name")
            .or_else(|| by_label("MachinePool", "cluster.x-k8s.io/pool-name"))
            .or_else(|| metadata.controller().map(|owner| (&*owner.kind, &*owner.name)));
        if let Some((launch, (kind, name))) = Launch::of_machine(machine).zip(owner) {
            all.entry(format!("{kind}/{}/{name}", metadata.namespace)).or_default().launches.push(launch);
        }
    }
    for claim in state.node_claims.values() {
        if let Some((launch, pool)) = Launch::of_claim(claim).zip(claim.metadata.label(POOL_LABEL)) {
            all.entry(format!("NodePool//{pool}")).or_default().launches.push(launch);
        }
    }
    // Karpenter deletes such a claim at once. It was named after its pool.
    for (claim, event) in
        state.events.of_kind("NodeClaim").filter(|(_, event)| FAILED_LAUNCHES.contains(&&*event.reason))
    {
        let pool = claim.rsplit_once('-').map_or(claim, |(pool, _)| pool);
        all.entry(format!("NodePool//{pool}")).or_default().failed_attempts.push(Attempt::of(event));
    }
    for (_, event) in state.events.of_kind("ConfigMap").filter(|(name, _)| *name == STATUS_CONFIG_MAP) {
        let name = event.message.split_once("group ").and_then(|(_, rest)| rest.split(' ').next());
        if let Some(name) = name.filter(|_| FAILED_SCALE_UPS.contains(&&*event.reason)) {
            all.entry(name.trim_end_matches(':').to_owned()).or_default().failed_attempts.push(Attempt::of(event));
        }
    }
    for status in state
        .autoscaler_status
        .iter()
        .filter(|status| status.stale_for(state.now).is_none())
        .flat_map(|status| &status.node_groups)
    {
        all.entry(status.name.clone()).or_default().status = Some(status);
    }
    all
}

impl<'c> Attempt<'c> {
    fn of(event: &'c Event) -> Self {
        let stage = if event.reason == "ScaleUpTimedOut" { LaunchStage::Join } else { LaunchStage::Launch };
        Self { words: &event.message, stage, first: event.first, last: event.last }
    }
}

impl<'c> Evidence<'c> {
    /// `patience` is how long a machine may take. A failure is over once a Node that is newer has become Ready.
    fn weigh(
        mut self,
        cluster: &WorkloadCluster<'c>,
        nodes: &[usize],
        patience: Duration,
        place: &Place,
    ) -> GroupActivity<'c> {
        let now = cluster.state.now;
        let nodes = || nodes.iter().map(|at| cluster.nodes[*at].node);
        let at_work = || nodes().filter(|node| !node.is_unready() && !node.is_starting_under_karpenter());
        let last_success = at_work().map(|node| node.metadata.creation_timestamp).max().unwrap_or_default();
        if !self.launches.iter().any(|launch| launch.stage == LaunchStage::BecomeReady) {
            self.launches.extend(nodes().filter_map(Launch::of_node));
        }
        let is_stuck =
            |launch: &&Launch<'_>| launch.has_failed || now.since(launch.began).is_some_and(|age| age > patience);
        let (mut stuck, coming): (Vec<_>, Vec<_>) = self.launches.iter().partition(is_stuck);
        // Machines that were asked for together join some minutes apart, so only a later request shows a cure.
        let is_cured = |since: Timestamp| last_success.since(since).is_some_and(|time| time > patience);
        stuck.retain(|launch| !is_cured(launch.began));

        // That word holds until a Node joins, however long ago it was given.
        let unhealthy =
            self.unhealthy.filter(|it| it.last_transition_time >= last_success || !it.last_transition_time.is_known());
        self.failed_attempts.extend(unhealthy.map(|it| Attempt {
            words: words_of(it),
            stage: LaunchStage::Join,
            first: it.last_transition_time,
            last: now,
        }));
        let is_current =
            |it: &&Attempt<'_>| it.last >= last_success && now.since(it.last).is_none_or(|age| age < FAILURE_MEMORY);
        let attempts: Vec<_> = self.failed_attempts.iter().filter(is_current).collect();
        // Where capacity has run out for one instance type, a later claim that has launched has found another.
        let is_overtaken =
            |it: &Attempt<'_>| coming.iter().any(|launch| launch.began >= it.last && launch.stage > it.stage);
        let last_attempt = attempts.iter().max_by_key(|it| (it.last, it.words)).filter(|it| !is_overtaken(it));

        let unregistered = self.status.map_or(0, |status| status.health.node_counts.long_unregistered);
        let has_just_succeeded = now.since(last_success).is_some_and(|age| age < patience);
        // Where others join, or get further, only some machines fail, and the next may not.
        let stands_for_all = |launch: &&Launch<'_>| {
            launch.began >= last_success && coming.iter().all(|other| launch.has_failed && other.stage <= launch.stage)
        };
        let of_group = self.by_status(now);
        let is_certain = of_group.is_some()
            || last_attempt.is_some()
            || stuck.iter().any(stands_for_all)
            || (unregistered > 0 && !has_just_succeeded);
        let of_machines = stuck_machines(&stuck, now).or(of_group).or_else(|| {
            let stage = LaunchStage::Join;
            (unregistered > 0).then_some(ObservedReason::MachinesStuck {
                count: unregistered,
                example: None,
                stage,
                words: "",
                age: None,
            })
        });
        let failed_at = last_attempt.filter(|_| of_machines.is_none()).map_or(now, |attempt| attempt.last);
        let failure = of_machines.or_else(|| {
            let age = now.since(attempts.iter().map(|it| it.first).min()?);
            Some(ObservedReason::LastAttemptFailed { words: last_attempt?.words, age })
        });
        let by_status = self.status.filter(|it| it.scale_up.status == "InProgress" && self.launches.is_empty());
        let awaited = by_status.and_then(|it| it.health.cloud_provider_target?.checked_sub(at_work().count()));
        GroupActivity {
            failure: failure.map(|it| Obstacle::certain_if(is_certain, it).at(place.clone())),
            failed_at,
            coming: awaited.unwrap_or(coming.len()),
            names_of_coming: coming.iter().map(|launch| launch.name).chain(self.status.map(|it| &*it.name)).collect(),
            status: self.status,
        }
    }

    fn by_status(&self, now: Timestamp) -> Option<ObservedReason<'c>> {
        let GroupStatus { health, scale_up, .. } = self.status?;
        if scale_up.status == "Backoff" {
            let (code, words) = (&scale_up.backoff_info.error_code, &scale_up.backoff_info.error_message);
            Some(ObservedReason::Backoff { code, words, age: now.since(scale_up.last_transition_time) })
        } else {
            let age = now.since(health.last_transition_time);
            (health.status == "Unhealthy").then_some(ObservedReason::GroupUnhealthy { age })
        }
    }
}

/// The one that says most speaks for all.
fn stuck_machines<'c>(stuck: &[&Launch<'c>], now: Timestamp) -> Option<ObservedReason<'c>> {
    let &&Launch { name, stage, words, .. } =
        stuck.iter().min_by_key(|it| (!it.has_failed, it.words.is_empty(), it.began))?;
    let age = now.since(stuck.iter().map(|launch| launch.began).min()?);
    Some(ObservedReason::MachinesStuck { count: stuck.len(), example: Some(name), stage, words, age })
}
