//! Which pods a workload's template will make, given those that it has.

use std::ops::Range;
use std::rc::Rc;

use crate::cluster::{Pod, Workload};
use crate::scheduling::PodClaim;
use crate::why::filters::{GonePod, GonePods};
use crate::why::workload_cluster::{OwnerName, WorkloadCluster};

#[derive(Default)]
pub(super) struct Rollout<'c> {
    /// The replicas that are to be made, numbered as a StatefulSet numbers them.
    pub ordinals: Range<usize>,
    /// Whether its Pods already ask for what the template does.
    pub keeps_its_pods: bool,
    /// The old Pods, which make way.
    pub replaced: Rc<GonePods<'c>>,
    /// Whether the first new pod must run before any old one goes.
    pub surges_first: bool,
}

impl<'c> Rollout<'c> {
    pub(super) fn of(cluster: &WorkloadCluster<'c>, workload: &'c Workload, template: &Pod, pods: &[&'c Pod]) -> Self {
        let pods: Vec<_> = pods.iter().copied().filter(|pod| !pod.metadata.is_being_deleted()).collect();
        // Without a count of its own, it keeps the one that an autoscaler of pods has given it.
        let count = if workload.declares_count { workload.count } else { workload.count.max(pods.len()) };
        // A webhook may have added to the Pods, so the stored template tells more.
        let stored = cluster.owners.stored(OwnerName::of_workload(workload)).and_then(|it| it.template.as_ref());
        let is_unchanged = match stored {
            Some(stored) => {
                stored.constraints == template.constraints
                    && stored.metadata.labels == template.metadata.labels
                    && runs_the_same(stored, template)
            }
            None => pods.iter().any(|pod| asks_the_same(pod, template) && runs_the_same(pod, template)),
        };
        if is_unchanged {
            return Self { ordinals: pods.len()..count, keeps_its_pods: true, ..Self::default() };
        }
        if matches!(workload.kind, "Job" | "CronJob") {
            return Self { ordinals: 0..workload.count, ..Self::default() };
        }
        let replaced = pods.iter().filter_map(|&pod| Some(GonePod { pod, node: cluster.position_of(&pod.node)? }));
        Self {
            ordinals: 0..count,
            keeps_its_pods: false,
            replaced: Rc::new(replaced.collect()),
            surges_first: workload.surges_first(count),
        }
    }
}

/// Admission adds tolerations to a Pod, and its revision to the selectors of its terms.
fn asks_the_same(pod: &Pod, template: &Pod) -> bool {
    let (has, asks) = (&pod.constraints, &template.constraints);
    has.affinity == asks.affinity
        && has.requests == asks.requests
        && has.ports == asks.ports
        && asks.tolerations.iter().all(|toleration| has.tolerations.contains(toleration))
        && has.peers.terms().map(|term| &term.topology_key).eq(asks.peers.terms().map(|term| &term.topology_key))
}

/// Compares what is outside their constraints. A Pod also has the claims that its StatefulSet has made for it.
fn runs_the_same(old: &Pod, template: &Pod) -> bool {
    let has_claim = |name| old.claims.iter().any(|claim| claim.name() == Some(name));
    old.images == template.images
        && template.variables.are_among(&old.variables)
        && old.runtime_class == template.runtime_class
        && (old.priority_class == template.priority_class || (!old.is_template() && template.priority_class.is_empty()))
        && (old.gate == template.gate || !old.is_template())
        && template.claims.iter().filter_map(PodClaim::name).all(has_claim)
}
