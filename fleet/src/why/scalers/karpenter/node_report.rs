//! What Karpenter itself has said of a Node: the conditions of its NodeClaim, and Events.

use std::time::Duration;

use model::objects::node_pool::DisruptionReason;
use model::objects::node_pool::cloud::POOL_LABEL;

use crate::cluster::{ClusterState, Event, NodeClaim};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::NodePoolReason;
use crate::why::workload_cluster::{RunningNode, WorkloadCluster};

const UNCONSOLIDATABLE: &str = "Unconsolidatable";
const BLOCKED: &str = "DisruptionBlocked";
const NOMINATED: &str = "is nominated for a pending pod";

/// Karpenter repeats an Event while it holds, this one every 15 minutes and the others every few.
const UNCONSOLIDATABLE_HOLDS_FOR: Duration = Duration::from_secs(20 * 60);
const OTHERS_HOLD_FOR: Duration = Duration::from_secs(5 * 60);

pub(super) struct NodeReport<'a> {
    state: &'a ClusterState,
    running: &'a RunningNode<'a>,
    claim: Option<&'a NodeClaim>,
    /// A nomination lapses some seconds after its pod has a Node, and its Event stays.
    may_be_nominated: bool,
}

impl<'a> NodeReport<'a> {
    pub(super) fn new(cluster: &WorkloadCluster<'a>, running: &'a RunningNode<'a>) -> Self {
        let census = &cluster.census;
        let may_be_nominated = census.a_pod_may_need_a_node;
        Self { state: cluster.state, running, claim: census.claim_of(running), may_be_nominated }
    }

    /// Why Karpenter does not take the Node away for any reason.
    pub(super) fn out_of_reach(&self) -> Option<Obstacle<'a>> {
        let unmet = self.claim.and_then(|claim| claim.condition("Initialized")).filter(|it| it.status != "True");
        let reason = if self.running.node.is_starting_under_karpenter() {
            NodePoolReason::NotInitialized { condition: unmet }
        } else if self.claim.is_none() && self.state.sight.is_listed("NodeClaim") {
            NodePoolReason::NoClaim
        } else {
            return None;
        };
        Some(Obstacle::certain(reason).at(self.running.place("/metadata/labels")))
    }

    pub(super) fn drift(&self) -> Option<Obstacle<'a>> {
        let condition = self.claim?.drift()?;
        Some(Obstacle::possible(NodePoolReason::NodeHasDrifted { condition }))
    }

    /// `consolidateAfter` starts anew with each pod that comes or goes, so on a restless Node it never ends.
    pub(super) fn not_consolidatable(&self) -> Option<Obstacle<'a>> {
        let claim = self.claim?;
        let quiet_for = self.state.now.since(claim.status.last_pod_event_time);
        let is_marked = claim.condition("Consolidatable").is_some_and(|it| it.status == "True");
        (!is_marked).then(|| Obstacle::possible(NodePoolReason::NotConsolidatable { quiet_for }))
    }

    /// Its latest word on why the Node stays, if that still holds. `pods_cannot_move` is what was found here.
    pub(super) fn refusal(&self, disruption: DisruptionReason, pods_cannot_move: bool) -> Option<Obstacle<'a>> {
        let event = self.about_the_node().chain(self.about_its_pool(disruption)).max_by_key(|event| event.last)?;
        // It tries one Node alone only after it has found no way to remove several together.
        let is_certain = pods_cannot_move && event.reason == UNCONSOLIDATABLE;
        let reason = NodePoolReason::KarpenterSaid { event, ago: self.state.now.since(event.last), is_certain };
        Some(Obstacle::certain_if(is_certain, reason))
    }

    fn about_the_node(&self) -> impl Iterator<Item = &'a Event> {
        let events = &self.state.events;
        let of_claim = self.claim.map_or(&[][..], |claim| events.about("NodeClaim", "", &claim.metadata.name));
        let all = events.about("Node", "", self.running.name()).iter().chain(of_claim);
        // Its pods or its NodePool have changed since anything that is older than this.
        let marked = self.claim.and_then(|claim| claim.condition("Consolidatable")).map(|it| it.last_transition_time);
        let changed = marked.max(self.claim.map(|claim| claim.status.last_pod_event_time)).unwrap_or_default();
        all.filter(|event| [UNCONSOLIDATABLE, BLOCKED, "ConsolidationRejected"].contains(&&*event.reason))
            .filter(move |event| event.last >= changed && self.is_recent(event))
            .filter(|event| self.may_be_nominated || !event.message.contains(NOMINATED))
    }

    /// An Event about a budget names the kind of disruption that it blocks.
    fn about_its_pool(&self, disruption: DisruptionReason) -> impl Iterator<Item = &'a Event> {
        let pool = self.running.node.metadata.label(POOL_LABEL).unwrap_or_default();
        let is_about_another = move |event: &Event| {
            DisruptionReason::ALL.iter().any(|other| *other != disruption && event.message.contains(other.name()))
        };
        let all = self.state.events.about("NodePool", "", pool).iter();
        all.filter(move |event| event.reason == BLOCKED && !is_about_another(event) && self.is_recent(event))
    }

    fn is_recent(&self, event: &Event) -> bool {
        let holds_for = if event.reason == UNCONSOLIDATABLE { UNCONSOLIDATABLE_HOLDS_FOR } else { OTHERS_HOLD_FOR };
        self.state.now.since(event.last).is_none_or(|age| age <= holds_for)
    }
}
