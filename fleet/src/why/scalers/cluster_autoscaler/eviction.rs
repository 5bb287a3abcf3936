//! Whether cluster-autoscaler may evict a Node's pods.

use std::time::Duration;

use crate::autoscaler::AutoscalerOptions;
use crate::cluster::{Pod, SAFE_TO_EVICT};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::EvictionReason;
use crate::why::scalers::disruption_budgets::{self, Enforcer};
use crate::why::workload_cluster::{OwnerName, RunningNode, WorkloadCluster, is_in_aks};

const KNOWN_CONTROLLERS: [&str; 4] = ["ReplicaSet", "StatefulSet", "Job", "ReplicationController"];
const SYSTEM_POD_TIMEOUT_SINCE: u32 = 33;
const ON_COMPLETION_SINCE: u32 = 36;

/// What becomes of a Node's pods. Those that simply end with it are in neither field.
#[derive(Default)]
pub(super) struct Evictions<'c> {
    pub refusals: Obstacles<'c>,
    /// The pods that may be evicted, and then need another Node.
    pub moving: Vec<&'c Pod>,
}

impl<'c> Evictions<'c> {
    pub(super) fn of_node(cluster: &'c WorkloadCluster<'c>, running: &RunningNode<'c>) -> Self {
        let options = &cluster.autoscaler.options;
        let ends_with_its_node = |pod: &Pod| {
            pod.is_mirror() || pod.is_daemon() || pod.metadata.is_being_deleted() || options.is_expendable(pod.priority)
        };
        let is_run_by_aks = cluster.autoscaler.runner.is_none() && is_in_aks(running.node);
        let mut evictions = Self::default();
        for &pod in running.pods.iter().filter(|pod| !ends_with_its_node(pod)) {
            let refusals = DrainabilityRules { cluster, options, pod, is_run_by_aks }.refusals();
            if refusals.is_clear() {
                evictions.moving.push(pod);
            }
            evictions.refusals.append(refusals);
        }
        evictions
    }
}

/// The autoscaler's rules, for one pod.
struct DrainabilityRules<'c> {
    cluster: &'c WorkloadCluster<'c>,
    options: &'c AutoscalerOptions,
    pod: &'c Pod,
    /// Whether the autoscaler is AKS's own, whose profile is out of sight.
    is_run_by_aks: bool,
}

impl<'c> DrainabilityRules<'c> {
    /// The rules run in this order, and one that allows the eviction skips the rest.
    fn refusals(&self) -> Obstacles<'c> {
        let pod = self.pod;
        let safe_to_evict = &*pod.metadata.annotations.safe_to_evict;
        let annotation = || self.cluster.owners.place_of_annotation(pod, SAFE_TO_EVICT);

        let mut refusals = Obstacles::from_iter(self.too_few_replicas());
        if safe_to_evict == "true" {
            return self.skip_the_rest(refusals);
        }
        if safe_to_evict == "on-completion" && self.cluster.autoscaler.release.minor >= ON_COMPLETION_SINCE {
            refusals.add(Obstacle::certain(EvictionReason::SafeOnlyOnCompletion { pod }).at(annotation()));
            return self.skip_the_rest(refusals);
        }
        refusals.extend(self.would_not_come_back());
        if self.is_unguarded_system_pod() {
            if self.has_outlived_system_pod_timeout() {
                return self.skip_the_rest(refusals);
            }
            let reason = EvictionReason::SystemPod { pod, until_age: self.system_pod_timeout() };
            refusals.add(self.by_flags(reason).at(self.cluster.owners.editable(pod).place("")));
        }
        if safe_to_evict == "false" {
            refusals.add(Obstacle::certain(EvictionReason::NotSafeToEvict { pod }).at(annotation()));
        }
        refusals.extend(self.local_storage());
        refusals.extend(disruption_budgets::refusal(self.cluster, pod, Enforcer::ClusterAutoscaler));
        refusals
    }

    /// The API server holds to a running pod's budget even where the autoscaler does not look at it.
    fn skip_the_rest(&self, mut refusals: Obstacles<'c>) -> Obstacles<'c> {
        if self.pod.is_running {
            refusals.extend(disruption_budgets::refusal(self.cluster, self.pod, Enforcer::ApiServer));
        }
        refusals
    }

    /// A refusal that a flag can turn off.
    fn by_flags(&self, reason: EvictionReason<'c>) -> Obstacle<'c> {
        Obstacle::certain_if(self.cluster.autoscaler.has_known_flags(), reason)
    }

    fn too_few_replicas(&self) -> Option<Obstacle<'c>> {
        let flag = &self.options.min_replica_count;
        let least = flag.value;
        if least <= 1 || !self.options.skip_nodes_with_custom_controller_pods {
            return None;
        }
        let owner = OwnerName::controller_of(self.pod)?;
        if !matches!(owner.kind, "ReplicaSet" | "ReplicationController") {
            return None;
        }
        let obstacle = match self.cluster.owners.get(owner) {
            Some(workload) if workload.count as i64 >= least => return None,
            Some(_) => Obstacle::certain(EvictionReason::TooFewReplicas { pod: self.pod, least }),
            None => Obstacle::possible(EvictionReason::ReplicasUnknown {
                owner_kind: owner.kind,
                owner_name: owner.name,
                least,
            }),
        };
        Some(obstacle.at(flag.place.clone()))
    }

    fn would_not_come_back(&self) -> Option<Obstacle<'c>> {
        let pod = self.pod;
        let obstacle = match pod.metadata.controller() {
            None => Obstacle::certain(EvictionReason::NoController { pod }),
            Some(owner) if KNOWN_CONTROLLERS.contains(&&*owner.kind) => return None,
            Some(_) if !self.options.skip_nodes_with_custom_controller_pods => return None,
            Some(owner) => self.by_flags(EvictionReason::CustomController { pod, kind: &owner.kind }),
        };
        Some(obstacle.at(pod.place("")))
    }

    /// Whether it is in kube-system, with no budget to say how many such pods may go.
    fn is_unguarded_system_pod(&self) -> bool {
        self.pod.metadata.namespace == "kube-system"
            && self.options.skip_nodes_with_system_pods
            && self.cluster.budgets_over(self.pod).next().is_none()
    }

    /// The age at which such a pod no longer holds its Node. `None` in older versions, and if its age is not known.
    fn system_pod_timeout(&self) -> Option<Duration> {
        let applies = self.cluster.autoscaler.release.minor >= SYSTEM_POD_TIMEOUT_SINCE
            && self.pod.metadata.creation_timestamp.is_known();
        applies.then_some(self.options.blocking_system_pod_disruption_timeout)
    }

    fn has_outlived_system_pod_timeout(&self) -> bool {
        let age = self.cluster.state.now.since(self.pod.metadata.creation_timestamp);
        self.system_pod_timeout().zip(age).is_some_and(|(timeout, age)| age > timeout)
    }

    fn local_storage(&self) -> Option<Obstacle<'c>> {
        if !self.options.skip_nodes_with_local_storage {
            return None;
        }
        let pod = self.pod;
        let may_be_lost = |name: &str| pod.metadata.annotations.safe_volumes.split(',').any(|listed| listed == name);
        let volume = pod.local_volumes.iter().find(|volume| !may_be_lost(&volume.name))?;
        let place = self.cluster.owners.editable(pod).place_in_spec("/volumes");
        if self.is_run_by_aks {
            // Unlike upstream, AKS has the flag off by default.
            return Some(Obstacle::possible(EvictionReason::LocalStorageOnAks { pod, volume }).at(place));
        }
        Some(self.by_flags(EvictionReason::LocalStorage { pod, volume }).at(place))
    }
}
