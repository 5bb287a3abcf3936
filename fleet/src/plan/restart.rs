//! A rollout that is asked for by a time. Whether an earlier time replaces machines depends on the day of the plan.

use std::time::SystemTime;

use model::rollout::{Difference, Doubt, ValueChange};

use super::outcome::Cause;
use super::outcome::cause::{InPlaceEdit, Trigger};

/// As [`Cause::of_difference`], with the doubt about an earlier time settled where there is a clock.
pub(super) fn cause_of(difference: &Difference) -> Cause {
    let old_time = match (&difference.change, difference.doubt) {
        (ValueChange::FromTo(times), Some(Doubt::ComesSooner)) => humantime::parse_rfc3339(times.before.text()).ok(),
        _ => None,
    };
    match old_time.and_then(has_passed) {
        // Each machine that is older than the new time is older than the old one too.
        Some(true) => Cause::InPlace(InPlaceEdit::RolloutOver(difference.into())),
        Some(false) => Cause::rollout(Trigger::Field(difference.into()), None),
        None => Cause::of_difference(difference),
    }
}

/// `None` in the playground, whose target has no clock.
fn has_passed(time: SystemTime) -> Option<bool> {
    (!cfg!(target_os = "unknown")).then(|| time <= SystemTime::now())
}
