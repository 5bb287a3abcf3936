//! How long a Pod has waited, and what the scheduler and the autoscaler have said of it.

use std::collections::HashSet;
use std::time::Duration;

use super::activity::GroupActivity;
use crate::cluster::{Event, Pod};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::ObservedReason;
use crate::why::workload_cluster::WorkloadCluster;

/// An autoscaler that works has asked for a machine long before this.
const USUAL_WAIT: Duration = Duration::from_secs(5 * 60);
const ACTED: [&str; 2] = ["TriggeredScaleUp", "Nominated"];

pub(in crate::why) struct PodHistory<'c> {
    cluster: &'c WorkloadCluster<'c>,
    pod: &'c Pod,
    /// The latest Event of either autoscaler.
    last_word: Option<&'c Event>,
    /// The words of the Events by which it has promised each of the Pods a Node. Empty unless it has.
    promises: HashSet<&'c str>,
}

impl<'c> PodHistory<'c> {
    /// Of the Pods of one answer, the one speaks for all of which an autoscaler has spoken last.
    pub(in crate::why) fn of(cluster: &'c WorkloadCluster<'c>, pod: &'c Pod, alike: &[&'c Pod]) -> Self {
        let by_autoscaler = |event: &&Event| match &*event.reason {
            "FailedScheduling" => event.source.contains("karpenter"),
            reason => reason == "NotTriggerScaleUp" || ACTED.contains(&reason),
        };
        let last_words: Vec<_> =
            alike.iter().map(|pod| events_of(cluster, pod).filter(by_autoscaler).max_by_key(|it| it.last)).collect();
        let last_word = last_words.iter().copied().flatten().max_by_key(|it| it.last);
        let has_acted_for_all = last_words.iter().all(|word| word.is_some_and(|it| ACTED.contains(&&*it.reason)));
        let messages = last_words.iter().copied().flatten().filter(|_| has_acted_for_all).map(|event| &event.message);
        // As in `[{NAME 0->1 (max: 3)}]` and `nodeclaim/NAME, node/OTHER`.
        let words = messages
            .flat_map(|message| message.split([' ', '{', ',']))
            .map(|word| word.trim_start_matches("nodeclaim/"));
        Self { cluster, pod, last_word, promises: words.collect() }
    }

    /// Whether an autoscaler has acted for all the Pods, and counts on machines of this group that are on their way.
    pub(in crate::why) fn is_promised(&self, group: &GroupActivity<'_>) -> bool {
        group.coming > 0
            && group.failure.is_none()
            && group.names_of_coming.iter().any(|name| self.promises.contains(name))
    }

    /// Why a Pod may get no Node though it should. `is_node_coming` says whether one that suits it is on its way.
    pub(in crate::why) fn against_fitting(&self, is_node_coming: bool) -> Option<Obstacle<'c>> {
        if is_node_coming {
            return None;
        }
        let patience = USUAL_WAIT + self.cluster.autoscaler.options.new_pod_scale_up_delay;
        let waited = self.cluster.state.now.since(self.pod.waits_since).filter(|age| *age > patience);
        let reason = match (waited, self.last_word) {
            (_, Some(_)) if self.has_just_acted() => return None,
            (Some(age), _) => ObservedReason::WaitedLong { age },
            (None, Some(event)) if !ACTED.contains(&&*event.reason) => ObservedReason::AutoscalerDeclined,
            (None, _) => return None,
        };
        Some(Obstacle::possible(reason))
    }

    /// Why a Pod may get a Node though it should not.
    pub(in crate::why) fn against_blocking(&self) -> Option<Obstacle<'c>> {
        self.has_just_acted().then(|| Obstacle::possible(ObservedReason::AutoscalerActed))
    }

    /// What the scheduler and the autoscaler last said.
    pub(in crate::why) fn quotes(&self) -> Vec<Obstacle<'c>> {
        let by_scheduler = |event: &&Event| event.reason == "FailedScheduling" && !event.source.contains("karpenter");
        let event = events_of(self.cluster, self.pod).filter(by_scheduler).max_by_key(|event| event.last);
        let in_condition = Some(&*self.pod.scheduler_message).filter(|words| !words.is_empty());
        let state = self.cluster.state;
        let shows_events = state.sight.is_listed("Event") || state.kinds().any(|kind| kind == "Event");
        let of_scheduler = in_condition.or(event.map(|event| &*event.message)).map(|words| match shows_events {
            true => ObservedReason::Said { speaker: "The scheduler", words },
            false => ObservedReason::OnlySchedulerSaid { words },
        });
        let of_autoscaler = self.last_word.map(|event| {
            let speaker = if event.source.contains("karpenter") { "Karpenter" } else { "The autoscaler" };
            ObservedReason::Said { speaker, words: &event.message }
        });
        of_scheduler.into_iter().chain(of_autoscaler).map(Obstacle::possible).collect()
    }

    /// Karpenter repeats a nomination for as long as the Pod waits, so only the first time counts.
    fn has_just_acted(&self) -> bool {
        let is_recent = |event: &Event| self.cluster.state.now.since(event.first).is_some_and(|age| age < USUAL_WAIT);
        self.last_word.is_some_and(|event| ACTED.contains(&&*event.reason) && is_recent(event))
    }
}

/// A StatefulSet's Pod has the name of the one before it, whose Events are left out.
fn events_of<'c>(cluster: &WorkloadCluster<'c>, pod: &Pod) -> impl Iterator<Item = &'c Event> + use<'c> {
    let (metadata, created) = (&pod.metadata, pod.metadata.creation_timestamp);
    let events =
        if metadata.is_stored() { cluster.state.events.about("Pod", &metadata.namespace, &metadata.name) } else { &[] };
    events.iter().filter(move |event| event.last >= created)
}
