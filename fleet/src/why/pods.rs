//! Why a pod gets no Node.

use std::cmp::Reverse;

use super::answer::{Code, GroupAnswer, PodAnswer, PodVerdict};
use super::observed::{Conclusion, PodHistory, doubt_about};
use super::obstacles::{Obstacle, Obstacles};
use super::question::{Only, Question};
use super::reasons::{CloudGroupReason, ObservedReason, PodReason, WhyError};
use super::replicas::{GroupSupply, Replicas};
use super::running_nodes::{self, Placement};
use super::scalers::{Estimate, ScaledGroup, Scalers};
use super::together::{self, Contender, SuitedGroup};
use super::waiting::{self, NotWaiting, WaitingPod};
use super::workload_cluster::{OwnerName, WorkloadCluster};
use super::{misspelled_label, wording};
use crate::{ObjectId, Place};

/// The answer has an item for each pair of a waiting pod and a group.
const MAX_PAIRS: usize = 250_000;

pub(super) fn answers<'a>(
    cluster: &'a WorkloadCluster<'a>,
    scalers: &Scalers<'a>,
    question: &Question<'_>,
) -> Result<Vec<PodAnswer>, WhyError> {
    let asked = waiting::all(cluster, question);
    let (pods, groups) = (asked.waiting.len(), scalers.groups.len());
    if pods.saturating_mul(groups) > MAX_PAIRS {
        return Err(WhyError::TooManyPairs { pods, groups, most: MAX_PAIRS });
    }
    let of_waiting = answers_together(cluster, scalers, &asked.waiting);
    let of_others = asked.not_waiting.iter().filter_map(|subject| {
        let surge = subject.surge.as_ref().map(|waiting| PodQuestion { cluster, scalers, waiting }.answer().answer);
        let is_worth_saying = subject.refusal.is_some() || !matches!(question.only, Only::Everything);
        let stalled = surge.filter(|it| it.verdict != PodVerdict::Fits).map(if_it_rolls_out);
        stalled.or_else(|| is_worth_saying.then(|| not_waiting(subject)))
    });
    let mut answers: Vec<_> = of_waiting.into_iter().chain(of_others).collect();
    answers.sort_by(|a, b| (a.verdict, &a.namespace, &a.name).cmp(&(b.verdict, &b.namespace, &b.name)));
    Ok(answers)
}

/// Each is answered by itself, and then loses its `fits` if the others may take its room.
fn answers_together<'a>(
    cluster: &'a WorkloadCluster<'a>,
    scalers: &'a Scalers<'a>,
    all: &'a [WaitingPod<'a>],
) -> Vec<PodAnswer> {
    let (mut answers, mut contenders, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    for waiting in all {
        let AnswerAlone { answer, contender } = PodQuestion { cluster, scalers, waiting }.answer();
        if let Some(contender) = contender {
            contenders.push(contender);
            positions.push(answers.len());
        }
        answers.push(answer);
    }
    let doubts = together::doubts(cluster, &contenders);
    for ((position, Contender { waiting, .. }), doubt) in positions.into_iter().zip(&contenders).zip(doubts) {
        let Some(doubt) = doubt else { continue };
        let quotes = PodHistory::of(cluster, waiting.pod, &waiting.alike).quotes();
        let doubt = Obstacle::possible(doubt).at(waiting.place_of_count());
        answers[position].verdict = PodVerdict::Unknown;
        answers[position].reasons = wording::reasons([doubt].into_iter().chain(quotes));
    }
    answers
}

fn not_waiting(subject: &NotWaiting<'_>) -> PodAnswer {
    let refusal = subject.refusal.map(|words| Obstacle::certain(ObservedReason::PodsNotCreated { words }));
    let answer = bare_answer(subject.owner, subject.object, subject.count, refusal.into_iter().collect());
    PodAnswer { node: subject.node.map(str::to_owned), is_placed: subject.refusal.is_none(), ..answer }
}

/// What stands in the way of a rollout that may not happen.
fn if_it_rolls_out(surge: PodAnswer) -> PodAnswer {
    let reasons = [wording::reasons([Obstacle::possible(PodReason::MayRollOut)]), surge.reasons].concat();
    PodAnswer { verdict: PodVerdict::Unknown, reasons, ..surge }
}

/// An answer that names no Node and no group.
fn bare_answer(owner: OwnerName<'_>, object: ObjectId, count: usize, obstacles: Obstacles<'_>) -> PodAnswer {
    PodAnswer {
        kind: owner.kind.to_owned(),
        namespace: owner.namespace.to_owned(),
        name: owner.name.to_owned(),
        place: Place::new(object, ""),
        count,
        verdict: obstacles.pod_verdict(),
        is_placed: false,
        node: None,
        reasons: wording::reasons(obstacles.into_deciding()),
        groups: Vec::new(),
    }
}

struct PodQuestion<'a> {
    cluster: &'a WorkloadCluster<'a>,
    scalers: &'a Scalers<'a>,
    waiting: &'a WaitingPod<'a>,
}

/// A group, and why it does not grow for the pod.
struct Growth<'a> {
    group: &'a ScaledGroup<'a>,
    obstacles: Obstacles<'a>,
}

/// The answer for a workload, if no other were waiting.
struct AnswerAlone<'a> {
    answer: PodAnswer,
    /// `None` unless its first pod has a place.
    contender: Option<Contender<'a>>,
}

/// The verdict, and the reasons that are no one group's.
struct Finding<'a> {
    verdict: PodVerdict,
    reasons: Vec<Obstacle<'a>>,
}

impl Growth<'_> {
    /// A group that its peers keep the first pod from may take a later one.
    fn takes_some_replica(&self, estimate: Estimate) -> bool {
        let Obstacles { certain, possible, .. } = &self.obstacles;
        let mut in_the_way = certain.iter().chain(possible.iter().filter(|_| estimate == Estimate::Least));
        in_the_way.all(|obstacle| obstacle.reason.may_pass_for_a_later_replica())
    }
}

impl<'a> PodQuestion<'a> {
    fn answer(&self) -> AnswerAlone<'a> {
        let waiting = self.waiting;
        let bare = |obstacles| bare_answer(waiting.owner, waiting.editable.object, waiting.count, obstacles);
        if waiting.constraints.has_placeholder() {
            let doubt = Obstacle::possible(PodReason::HasPlaceholder).at(waiting.place(""));
            return AnswerAlone { answer: bare(Obstacles::from_iter([doubt])), contender: None };
        }
        let history = PodHistory::of(self.cluster, waiting.pod, &waiting.alike);
        let mut growths: Vec<_> = self.scalers.groups.iter().map(|group| self.ask_group(group, &history)).collect();
        let placement = if waiting.holds.is_empty() {
            running_nodes::place(self.cluster, waiting, |running| self.scalers.has_failed_to_start(running))
        } else {
            Placement::default()
        };
        let mut node = placement.node.filter(|_| waiting.doubts.is_empty());

        let first_fits = node.is_some() || growths.iter().any(|growth| growth.obstacles.is_clear());
        let suited = first_fits.then(|| suited_groups(&growths));
        let fitting = first_fits.then(|| self.once_the_first_fits(&mut growths, &mut node, &history));
        let groups = group_answers(&growths);
        let Finding { verdict, mut reasons } =
            fitting.unwrap_or_else(|| self.where_none_fits(placement, &groups, &history));
        if verdict == PodVerdict::Unknown {
            reasons.extend(history.quotes());
        }
        let is_promised = growths.iter().any(|growth| history.is_promised(&growth.group.activity));
        let is_settled = verdict != PodVerdict::Fits || is_promised;
        let answer = PodAnswer {
            verdict,
            reasons: wording::reasons(reasons),
            node: node.map(str::to_owned),
            groups,
            ..bare(Obstacles::default())
        };
        AnswerAlone { answer, contender: suited.map(|groups| Contender { waiting, groups, is_settled }) }
    }

    fn ask_group(&self, group: &'a ScaledGroup<'a>, history: &PodHistory<'_>) -> Growth<'a> {
        let mut obstacles = group.obstacles_to_growth(self.waiting);
        obstacles.extend(self.why_no_scaler_acts());
        obstacles.extend(self.waiting.doubts.iter().cloned());
        if !obstacles.has_certain() && history.is_promised(&group.activity) {
            // The autoscaler knows what is only doubted here.
            return Growth { group, obstacles: Obstacles::default() };
        }
        if obstacles.is_clear() {
            obstacles.extend(doubt_about(self.cluster.state, Conclusion::GroupGrows));
        }
        Growth { group, obstacles }
    }

    /// The rest of its replicas may not, and what has happened may say that even the first does not.
    fn once_the_first_fits(
        &self,
        growths: &mut [Growth<'a>],
        node: &mut Option<&str>,
        history: &PodHistory<'a>,
    ) -> Finding<'a> {
        let replicas = Replicas { cluster: self.cluster, waiting: self.waiting };
        let is_promised = growths.iter().any(|growth| history.is_promised(&growth.group.activity));
        let of_replicas = replicas.obstacle(|estimate| self.supplies(growths, estimate));
        let mut obstacles = Obstacles::from_iter(of_replicas.filter(|it| it.is_certain || !is_promised));

        let is_node_coming = growths.iter().any(|it| it.obstacles.is_clear() && it.group.activity.coming > 0);
        if let Some(doubt) = history.against_fitting(is_node_coming) {
            growths.iter_mut().filter(|it| it.obstacles.is_clear()).for_each(|it| it.obstacles.add(doubt.clone()));
            *node = None;
            obstacles.add(doubt);
        }
        Finding { verdict: obstacles.pod_verdict(), reasons: obstacles.into_deciding() }
    }

    fn supplies(&self, growths: &[Growth<'a>], estimate: Estimate) -> Option<Vec<GroupSupply<'a>>> {
        if estimate == Estimate::Most && (self.scalers.groups.is_empty() || self.cluster.may_grow_out_of_sight()) {
            return None;
        }
        let supply =
            |it: &Growth<'a>| GroupSupply { name: it.group.name, supply: it.group.supply(self.waiting, estimate) };
        Some(growths.iter().filter(|it| it.takes_some_replica(estimate)).map(supply).collect())
    }

    fn where_none_fits(
        &self,
        placement: Placement<'a>,
        groups: &[GroupAnswer],
        history: &PodHistory<'a>,
    ) -> Finding<'a> {
        let no_node_may_take_it = placement.node.is_none() && placement.doubt.is_none();
        let no_group_may_grow = match groups.first() {
            Some(nearest) => nearest.verdict == PodVerdict::Blocked,
            None => self.no_group_could_help(),
        };
        if !no_node_may_take_it || !no_group_may_grow {
            return Finding { verdict: PodVerdict::Unknown, reasons: self.why_unknown(placement) };
        }
        let mut reasons = self.why_blocked(placement, groups);
        let doubt = self.doubt_about_blocking(groups, history);
        let verdict = if doubt.is_some() { PodVerdict::Unknown } else { PodVerdict::Blocked };
        reasons.extend(doubt);
        Finding { verdict, reasons }
    }

    fn doubt_about_blocking(&self, groups: &[GroupAnswer], history: &PodHistory<'a>) -> Option<Obstacle<'a>> {
        if !self.waiting.holds.is_empty() {
            return None;
        }
        let may_lack_groups = self.cluster.may_lack_groups() && !self.no_group_could_help();
        let mut codes = groups.iter().flat_map(|group| &group.reasons).map(|reason| reason.code);
        let acted_in_vain = codes.any(|code| matches!(code, Code::Failing | Code::Broken));
        doubt_about(self.cluster.state, Conclusion::NothingTakesIt)
            .or_else(|| may_lack_groups.then(|| Obstacle::possible(CloudGroupReason::GroupsMayBeMissing)))
            .or_else(|| history.against_blocking().filter(|_| !acted_in_vain))
    }

    fn why_no_scaler_acts(&self) -> impl Iterator<Item = Obstacle<'a>> {
        let of_daemon_set = self.waiting.is_of_daemon_set().then(|| Obstacle::certain(PodReason::OfDaemonSet));
        self.waiting.holds.iter().cloned().chain(of_daemon_set)
    }

    /// Whether the answer is the same whatever groups the input lacks.
    fn no_group_could_help(&self) -> bool {
        !self.waiting.holds.is_empty() || (self.waiting.is_of_daemon_set() && self.cluster.shows_nodes())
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
        obstacles.extend(placement.near_miss.filter(|it| it.reason.pointer_in_pod().is_some()));
        obstacles.extend(in_every_group.certain);
        obstacles.extend(self.why_no_scaler_acts());
        obstacles.extend(in_every_group.possible);
        if self.scalers.groups.is_empty() && !self.no_group_could_help() {
            obstacles.push(Obstacle::possible(PodReason::NoGroupInInput));
        }
        obstacles
    }
}

fn suited_groups<'a>(growths: &[Growth<'a>]) -> Vec<SuitedGroup<'a>> {
    let suited = growths.iter().enumerate().filter(|(_, growth)| growth.takes_some_replica(Estimate::Least));
    suited.map(|(position, growth)| SuitedGroup { position, group: growth.group }).collect()
}

/// The nearest miss comes first.
fn group_answers(growths: &[Growth<'_>]) -> Vec<GroupAnswer> {
    let answer = |Growth { group, obstacles }: &Growth<'_>| GroupAnswer {
        kind: group.kind.to_owned(),
        namespace: group.namespace.to_owned(),
        name: group.name.to_owned(),
        verdict: obstacles.pod_verdict(),
        coming: group.activity.coming,
        reasons: wording::reasons(obstacles.clone().into_deciding()),
    };
    let mut answers: Vec<_> = growths.iter().map(answer).collect();
    answers.sort_by_cached_key(|answer| {
        let wrong_labels = answer.reasons.iter().filter(|it| it.code != Code::Unknown && it.label.is_some()).count();
        let is_failing = answer.reasons.iter().any(|reason| reason.code == Code::Failing);
        (Reverse(answer.verdict), wrong_labels, !is_failing, answer.reasons.len())
    });
    answers
}
