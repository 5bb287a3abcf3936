//! The signs that a group's new machines fail. A failure is over once a Node that is newer has become Ready.

use std::time::Duration;

use super::evidence::{Attempt, Evidence};
use super::launches::{Launch, words_of};
use crate::cluster::{GroupStatus, Timestamp};
use crate::why::reasons::{LaunchStage, ObservedReason};

/// The autoscaler's longest backoff. After an older failure, it would have tried again.
const FAILURE_MEMORY: Duration = Duration::from_secs(30 * 60);

pub(super) struct Failure<'c> {
    pub reason: ObservedReason<'c>,
    /// Whether the next machine will fail too.
    pub is_certain: bool,
    /// When it last showed.
    pub at: Timestamp,
}

/// The times by which one group's machines are judged.
#[derive(Clone, Copy)]
pub(super) struct Timeline {
    pub now: Timestamp,
    /// When its newest Node at work was created.
    pub last_success: Timestamp,
    /// How long a machine may take.
    pub patience: Duration,
}

impl Timeline {
    pub(super) fn is_stuck(self, launch: &Launch<'_>) -> bool {
        launch.has_failed || self.now.since(launch.began).is_some_and(|age| age > self.patience)
    }

    /// The sign that says most gives the words. Any sign may make it certain.
    pub(super) fn failure<'c>(self, evidence: &Evidence<'c>, coming: &[&Launch<'c>]) -> Option<Failure<'c>> {
        let signs = [
            self.stuck_machines(&evidence.launches, coming),
            evidence.status.and_then(|status| self.backoff_or_ill_health(status)),
            evidence.status.and_then(|status| self.unregistered_machines(status)),
            self.last_attempt(evidence, coming),
        ];
        let is_certain = signs.iter().flatten().any(|sign| sign.is_certain);
        Some(Failure { is_certain, ..signs.into_iter().flatten().next()? })
    }

    fn stuck_machines<'c>(self, launches: &[Launch<'c>], coming: &[&Launch<'c>]) -> Option<Failure<'c>> {
        // Machines that were asked for together join some minutes apart, so only a later request shows a cure.
        let is_cured = |it: &Launch<'_>| self.last_success.since(it.began).is_some_and(|time| time > self.patience);
        let stuck: Vec<_> = launches.iter().filter(|launch| self.is_stuck(launch) && !is_cured(launch)).collect();
        // Where others join, or get further, only some machines fail, and the next may not.
        let stands_for_all = |it: &&Launch<'_>| {
            it.began >= self.last_success && coming.iter().all(|other| it.has_failed && other.stage <= it.stage)
        };
        // The one that says most speaks for all.
        let &&Launch { name, stage, words, .. } =
            stuck.iter().min_by_key(|it| (!it.has_failed, it.words.is_empty(), it.began))?;
        let age = self.now.since(stuck.iter().map(|launch| launch.began).min()?);
        let reason = ObservedReason::MachinesStuck { count: stuck.len(), example: Some(name), stage, words, age };
        Some(Failure { reason, is_certain: stuck.iter().any(stands_for_all), at: self.now })
    }

    fn backoff_or_ill_health(self, status: &GroupStatus) -> Option<Failure<'_>> {
        let GroupStatus { health, scale_up, .. } = status;
        let reason = if scale_up.status == "Backoff" {
            let (code, words) = (&scale_up.backoff_info.error_code, &scale_up.backoff_info.error_message);
            ObservedReason::Backoff { code, words, age: self.now.since(scale_up.last_transition_time) }
        } else if health.status == "Unhealthy" {
            ObservedReason::GroupUnhealthy { age: self.now.since(health.last_transition_time) }
        } else {
            return None;
        };
        Some(Failure { reason, is_certain: true, at: self.now })
    }

    fn unregistered_machines(self, status: &GroupStatus) -> Option<Failure<'_>> {
        let count = status.health.node_counts.long_unregistered;
        let reason =
            ObservedReason::MachinesStuck { count, example: None, stage: LaunchStage::Join, words: "", age: None };
        let has_just_succeeded = self.now.since(self.last_success).is_some_and(|age| age < self.patience);
        (count > 0).then_some(Failure { reason, is_certain: !has_just_succeeded, at: self.now })
    }

    fn last_attempt<'c>(self, evidence: &Evidence<'c>, coming: &[&Launch<'c>]) -> Option<Failure<'c>> {
        // That word holds until a Node joins, however long ago it was given.
        let unhealthy = evidence.unhealthy.and_then(|condition| {
            let first = condition.last_transition_time;
            let attempt = Attempt { words: words_of(condition), stage: LaunchStage::Join, first, last: self.now };
            (first >= self.last_success || !first.is_known()).then_some(attempt)
        });
        let is_current = |it: &&Attempt<'_>| {
            it.last >= self.last_success && self.now.since(it.last).is_none_or(|age| age < FAILURE_MEMORY)
        };
        let attempts: Vec<_> = evidence.failed_attempts.iter().chain(&unhealthy).filter(is_current).collect();
        let last = attempts.iter().max_by_key(|it| (it.last, it.words))?;
        // Where capacity has run out for one instance type, a later claim that has launched has found another.
        if coming.iter().any(|launch| launch.began >= last.last && launch.stage > last.stage) {
            return None;
        }
        let age = self.now.since(attempts.iter().map(|it| it.first).min()?);
        let reason = ObservedReason::LastAttemptFailed { words: last.words, age };
        Some(Failure { reason, is_certain: true, at: last.last })
    }
}
