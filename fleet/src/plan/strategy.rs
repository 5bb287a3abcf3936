//! A MachineDeployment's rollout strategy, on a group or on a pool entry.

use serde_json::Value;

use super::change::Effect;
use super::draft::{Draft, Held};
use super::pace;
use crate::Place;

/// `place` is that of the new strategy.
pub(super) fn add(strategies: [&Value; 2], place: impl Fn() -> Place, count: Option<i32>, draft: &mut Draft) {
    match strategies.map(|it| it["type"] == "OnDelete") {
        [_, true] => draft.hold(Held::Rollout, place(), "under OnDelete, each machine stays until someone deletes it"),
        [true, false] => {
            draft.add(
                Effect::Unknown,
                place(),
                "the strategy is no longer OnDelete, so machines of earlier templates are replaced now",
            );
        }
        _ => {}
    }
    if draft.has(Effect::Replace) {
        draft.pace = Some(pace::of_strategy(strategies[1], count));
    }
}
