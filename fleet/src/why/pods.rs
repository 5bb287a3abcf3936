//! Why a pod gets no Node.

use std::cmp::Reverse;

use super::answer::{Code, GroupAnswer, PodAnswer, PodVerdict};
use super::obstacles::Obstacle;
use super::question::{Only, Question};
use super::reasons::{GroupReason, PodReason, RunningNodeReason, WhyError};
use super::running_nodes::{self, Placement};
use super::scalers::Scalers;
use super::waiting::{self, WaitingPod};
use super::workload_cluster::WorkloadCluster;
use super::{misspelled_label, wording};
use crate::Place;

/// The answer has an item for each pair of a waiting pod and a group.
const MAX_PAIRS: usize = 250_000;

pub(super) fn answers(
    cluster: &WorkloadCluster<'_>,
    scalers: &Scalers<'_>,
    question: &Question<'_>,
) -> Result<Vec<PodAnswer>, WhyError> {
    let mut waiting = waiting::all(cluster);
    waiting.retain(|it| {
        question.covers_namespace(it.owner.namespace)
            && match question.only {
                Only::Everything => true,
                Only::Manifests => !it.pod.metadata.is_stored(),
                Only::Named(_) => {
                    question.names(it.owner.kind, it.owner.name) || question.names("Pod", &it.pod.metadata.name)
                }
            }
    });
    let (pods, groups) = (waiting.len(), cluster.groups.len());
    if pods.saturating_mul(groups) > MAX_PAIRS {
        return Err(WhyError::TooManyPairs { pods, groups, most: MAX_PAIRS });
    }
    let mut answers: Vec<_> =
        waiting.iter().map(|waiting| PodQuestion { cluster, scalers, waiting }.answer()).collect();
    answers.sort_by(|a, b| (a.verdict, &a.namespace, &a.name).cmp(&(b.verdict, &b.namespace, &b.name)));
    Ok(answers)
}

struct PodQuestion<'a> {
    cluster: &'a WorkloadCluster<'a>,
    scalers: &'a Scalers<'a>,
    waiting: &'a WaitingPod<'a>,
}

impl<'a> PodQuestion<'a> {
    fn answer(&self) -> PodAnswer {
        let waiting = self.waiting;
        if waiting.constraints.has_placeholder() {
            let placeholder = Obstacle::possible(PodReason::HasPlaceholder).at(waiting.place(""));
            return self.answer_with(PodVerdict::Unknown, vec![placeholder]);
        }
        let groups = self.ask_groups();
        let placement = match waiting.pod.gate {
            Some(_) => Placement::default(),
            None => running_nodes::place(self.cluster, waiting),
        };
        let sure_node = placement.node.filter(|_| waiting.doubts.is_empty());
        let best_group = groups.first().map(|group| group.verdict);

        let no_node_may_take_it = placement.node.is_none() && placement.doubt.is_none();
        let no_group_may_grow = match best_group {
            Some(verdict) => verdict == PodVerdict::Blocked,
            None => self.no_group_could_help(),
        };
        let answer = if best_group == Some(PodVerdict::Fits) {
            self.answer_with(PodVerdict::Fits, Vec::new())
        } else if sure_node.is_some() {
            self.answer_with(PodVerdict::Fits, self.room_for_only_some(&placement).into_iter().collect())
        } else if no_node_may_take_it && no_group_may_grow {
            self.answer_with(PodVerdict::Blocked, self.why_blocked(placement, &groups))
        } else {
            self.answer_with(PodVerdict::Unknown, self.why_unknown(placement))
        };
        PodAnswer { node: sure_node.map(str::to_owned), groups, ..answer }
    }

    /// An answer that names no Node and no group.
    fn answer_with(&self, verdict: PodVerdict, obstacles: Vec<Obstacle<'_>>) -> PodAnswer {
        let owner = self.waiting.owner;
        PodAnswer {
            kind: owner.kind.to_owned(),
            namespace: owner.namespace.to_owned(),
            name: owner.name.to_owned(),
            place: Place::new(self.waiting.editable.object, ""),
            count: self.waiting.count,
            verdict,
            node: None,
            reasons: wording::reasons(obstacles),
            groups: Vec::new(),
        }
    }

    /// The nearest miss comes first.
    fn ask_groups(&self) -> Vec<GroupAnswer> {
        let mut answers: Vec<_> = (0..self.cluster.groups.len()).map(|position| self.ask_group(position)).collect();
        answers.sort_by_cached_key(|answer| {
            let wrong_labels = answer.reasons.iter().filter(|reason| reason.code == Code::Label).count();
            (Reverse(answer.verdict), wrong_labels, answer.reasons.len())
        });
        answers
    }

    fn ask_group(&self, position: usize) -> GroupAnswer {
        let group = self.cluster.groups[position].group;
        let mut obstacles = self.scalers.of_group(position).obstacles_to_growth(self.waiting);
        if group.details.is_being_deleted {
            obstacles.add(Obstacle::certain(GroupReason::BeingDeleted).at(group.place.clone()));
        }
        obstacles.extend(self.why_no_scaler_acts());
        obstacles.extend(self.waiting.doubts.iter().cloned());
        GroupAnswer {
            kind: group.subject.kind.clone(),
            namespace: group.id.namespace.clone(),
            name: group.id.name.clone(),
            verdict: obstacles.pod_verdict(),
            reasons: wording::reasons(obstacles.into_deciding()),
        }
    }

    fn why_no_scaler_acts(&self) -> impl Iterator<Item = Obstacle<'a>> {
        let pod = self.waiting.pod;
        let gated = |gate| Obstacle::certain(PodReason::Gated { gate }).at(pod.place_in_spec("/schedulingGates"));
        let of_daemon_set = self.waiting.is_of_daemon_set().then(|| Obstacle::certain(PodReason::OfDaemonSet));
        pod.gate.as_deref().map(gated).into_iter().chain(of_daemon_set)
    }

    /// Whether the answer is the same whatever groups the input lacks.
    fn no_group_could_help(&self) -> bool {
        self.waiting.pod.gate.is_some() || (self.waiting.is_of_daemon_set() && self.cluster.shows_nodes())
    }

    fn room_for_only_some(&self, placement: &Placement<'_>) -> Option<Obstacle<'a>> {
        let (fitting, all) = (placement.count, self.waiting.count);
        (fitting < all).then(|| Obstacle::possible(RunningNodeReason::RoomForSome { fitting, all }))
    }

    fn why_blocked(&self, placement: Placement<'a>, groups: &[GroupAnswer]) -> Vec<Obstacle<'a>> {
        let mut obstacles = self.scalers.obstacles_in_every_group(self.waiting).certain;
        obstacles.extend(self.why_no_scaler_acts());
        obstacles.extend(placement.near_miss);
        obstacles.extend(misspelled_label::find(self.cluster, self.waiting, groups));
        obstacles
    }

    fn why_unknown(&self, placement: Placement<'a>) -> Vec<Obstacle<'a>> {
        let mut obstacles = self.waiting.doubts.clone();
        if placement.node.is_some() {
            // But for the pod's own doubts it would fit, whatever holds the groups back.
            return obstacles;
        }
        let in_every_group = self.scalers.obstacles_in_every_group(self.waiting);
        obstacles.extend(placement.doubt);
        obstacles.extend(in_every_group.certain);
        obstacles.extend(self.why_no_scaler_acts());
        obstacles.extend(in_every_group.possible);
        if self.cluster.groups.is_empty() && !self.no_group_could_help() {
            obstacles.push(Obstacle::possible(PodReason::NoGroupInInput));
        }
        obstacles
    }
}
