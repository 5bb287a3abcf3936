//! Whether the autoscalers are at work.

use crate::cluster::{ClusterState, Controller, Program};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::ObservedReason;
use crate::why::workload_cluster::WorkloadCluster;

/// Why cluster-autoscaler does nothing, or may do nothing.
pub(in crate::why) fn autoscaler_health<'c>(cluster: &WorkloadCluster<'c>) -> Option<Obstacle<'c>> {
    let (state, name) = (cluster.state, cluster.autoscaler.name());
    let is_chosen = |program: &Program| program.name == name;
    let outage = outage_of(state, Controller::ClusterAutoscaler, is_chosen);
    outage.or_else(|| unseen_status(cluster)).or_else(|| {
        let status = state.autoscaler_status()?;
        let is_ready = state.programs.iter().any(|program| is_chosen(program) && program.is_ready);
        let health = &status.cluster_wide.health;
        let obstacle = match status.stale_for(state.now) {
            Some(age) if is_ready => Obstacle::possible(ObservedReason::StatusMayBeStale { age }),
            Some(age) => Obstacle::certain(ObservedReason::StatusStale { name: &status.name, age }),
            None if status.is_starting() => Obstacle::possible(ObservedReason::AutoscalerStarting),
            None if health.status == "Unhealthy" => Obstacle::certain(ObservedReason::ClusterUnhealthy {
                age: state.now.since(health.last_transition_time),
            }),
            None => return None,
        };
        Some(obstacle.at(status.place()))
    })
}

/// The usual dump and the usual role both miss a status that has been renamed.
fn unseen_status<'c>(cluster: &WorkloadCluster<'c>) -> Option<Obstacle<'c>> {
    let name = cluster.autoscaler.unseen_status(cluster.state).filter(|_| cluster.autoscaler.is_stored())?;
    Some(Obstacle::possible(ObservedReason::StatusNotSeen { name }).at(cluster.autoscaler.container.clone()))
}

/// Of the controller's Deployments, or else of its Pods, those that are meant must all be down.
pub(in crate::why) fn outage_of<'c>(
    state: &'c ClusterState,
    controller: Controller,
    is_meant: impl Fn(&Program) -> bool,
) -> Option<Obstacle<'c>> {
    let all = || state.programs.iter().filter(move |program| program.controller == controller);
    let deployments: Vec<_> = all().filter(|program| !program.is_pod && is_meant(program)).collect();
    // Any Pod may hold the lease.
    let deciding = if deployments.is_empty() && all().any(&is_meant) {
        all().filter(|it| it.is_pod).collect()
    } else {
        deployments
    };
    let outages: Vec<_> = deciding.iter().map(|program| program.outage.as_ref()).collect::<Option<_>>()?;
    let (program, outage) = (deciding.first()?, outages.first()?);
    let mut own_pods = all().filter(|pod| pod.is_pod && pod.name.starts_with(&program.name));
    let cause = outage.cause.as_deref().or_else(|| own_pods.find_map(|pod| pod.outage.as_ref()?.cause.as_deref()));
    let reason =
        ObservedReason::ControllerDown { controller, name: &program.name, cause, age: state.now.since(outage.since) };
    Some(Obstacle::certain(reason).at(program.place.clone()))
}
