//! Gathers the causes for one group, and works out what they come to.

use model::document::pointer;
use model::rollout::{Difference, shown_key};
use model::text::Escaped;

use super::change::{Cause, Change, Effect, Machines, Size, Subject};
use crate::Place;

/// A rewritten template differs in more places than anyone reads.
const MOST_CAUSES: usize = 10;

/// What a pause, or something that is missing, holds up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Held {
    Rollout,
    /// A rollout, and a new group's first machines. A group that has some still scales.
    NewSets,
    NewMachines,
    Everything,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    causes: Vec<Cause>,
    holds: Vec<(Held, Cause)>,
    pub pace: Option<String>,
    pub nodes: Vec<String>,
    /// Set where only some machines are replaced: how many, if that is known.
    pub only_some: Option<Option<i32>>,
    /// Whether the machines may be updated in place after all.
    pub may_update_in_place: bool,
}

/// How a group's size changes.
pub(super) struct Sizes {
    pub before: Option<Size>,
    pub after: Option<Size>,
    pub added: Option<i32>,
    pub deleted: Option<i32>,
    /// How many of the draft's unknown causes are about the count, and so replace nothing.
    pub unknown_causes: usize,
}

impl Draft {
    pub(super) fn add(&mut self, effect: Effect, place: Place, message: impl Into<String>) {
        self.causes.push(Cause { effect, place, message: message.into() });
    }

    pub(super) fn extend(&mut self, causes: impl IntoIterator<Item = Cause>) {
        self.causes.extend(causes);
    }

    /// A difference that replaces machines, unless there is a doubt. `within` starts the message.
    pub(super) fn replace(&mut self, place: Place, within: &str, difference: &Difference) {
        self.causes.push(replacement(place, format!("{within}{}", sentence(difference)), difference.doubt));
    }

    /// It is mentioned only if it holds something up.
    pub(super) fn hold(&mut self, held: Held, place: Place, message: impl Into<String>) {
        self.holds.push((held, Cause { effect: Effect::Stalls, place, message: message.into() }));
    }

    /// A hold that the change itself brings, and that is mentioned in any case.
    pub(super) fn stall(&mut self, held: Held, place: Place, message: impl Into<String>) {
        let cause = Cause { effect: Effect::Stalls, place, message: message.into() };
        self.causes.push(cause.clone());
        self.holds.push((held, cause));
    }

    pub(super) fn has(&self, effect: Effect) -> bool {
        self.causes.iter().any(|cause| cause.effect == effect)
    }

    pub(super) fn into_causes(self) -> Vec<Cause> {
        self.causes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.causes.is_empty()
    }

    /// Takes over the holds of a whole Cluster, without the causes that are its own.
    pub(super) fn held_like(other: &Self) -> Self {
        Self { holds: other.holds.clone(), ..Self::default() }
    }

    /// `None` if nothing changes.
    pub(super) fn finish(mut self, subject: impl FnOnce() -> Subject, sizes: Sizes) -> Option<Change> {
        if self.causes.is_empty() {
            return None;
        }
        let effects = self.effects();
        let has = |effect| effects.contains(&effect);
        let Sizes { before, mut after, added, deleted, unknown_causes } = sizes;
        let is_held = |effect: Effect| self.has(effect) && !has(effect);
        let is_count_held =
            [Effect::Create, Effect::Grow, Effect::Delete, Effect::Shrink, Effect::Unknown].into_iter().any(is_held);
        let mut machines = if is_count_held { Machines::NONE } else { Machines { added, deleted, ..Machines::NONE } };
        if is_count_held {
            after = after.or(before).map(|size| Size { count: before.map_or(Some(0), |it| it.count), ..size });
        }
        let unknowns = self.causes.iter().filter(|it| it.effect == Effect::Unknown).count();
        if has(Effect::Replace) && !self.may_update_in_place && (self.only_some.is_none() || unknowns == unknown_causes)
        {
            let kept = before.and_then(|it| Some(it.count? - machines.deleted?));
            machines.replaced = match self.only_some {
                // Which Nodes a lower count takes away is Karpenter's choice.
                Some(some) => some.filter(|_| machines.deleted == Some(0)),
                None => kept,
            };
        } else if has(Effect::Replace) || (has(Effect::Unknown) && unknowns > unknown_causes) {
            machines.replaced = None;
        }

        self.causes.sort_by_key(|cause| (!has(cause.effect), cause.effect));
        self.causes.dedup();
        let mut seen = [0; 9];
        self.causes.retain(|cause| {
            seen[cause.effect as usize] += 1;
            seen[cause.effect as usize] <= MOST_CAUSES
        });
        for cause in self.causes.iter_mut().filter(|it| it.effect == Effect::InPlace && !has(Effect::InPlace)) {
            cause.message.insert_str(0, "in place: ");
        }
        let pace = self.pace.filter(|_| has(Effect::Replace));
        Some(Change {
            subject: subject(),
            effects,
            before,
            after,
            machines,
            pace,
            nodes: self.nodes,
            causes: self.causes,
        })
    }

    /// Adds to the causes each hold that holds something up.
    fn effects(&mut self) -> Vec<Effect> {
        let mut effects: Vec<_> = self.causes.iter().map(|cause| cause.effect).collect();
        for (held, cause) in std::mem::take(&mut self.holds) {
            let is_held = |effect: &Effect| match held {
                Held::Rollout => matches!(effect, Effect::Replace),
                Held::NewSets => matches!(effect, Effect::Replace | Effect::Create),
                Held::NewMachines => matches!(effect, Effect::Replace | Effect::Grow | Effect::Create),
                Held::Everything => *effect != Effect::Stalls,
            };
            if effects.iter().any(is_held) {
                effects.retain(|effect| !is_held(effect));
                effects.push(Effect::Stalls);
                self.causes.extend((!self.causes.contains(&cause)).then_some(cause));
            }
        }
        effects.sort();
        effects.dedup();
        // It says that the machines stay.
        let has_graver = effects.iter().any(|it| *it < Effect::Limits && *it != Effect::Grow);
        effects.retain(|it| *it != Effect::InPlace || !has_graver);
        effects
    }
}

pub(super) fn replacement(place: Place, what: String, doubt: Option<&str>) -> Cause {
    match doubt {
        None => Cause { effect: Effect::Replace, place, message: what },
        Some(doubt) => {
            Cause { effect: Effect::Unknown, place, message: format!("{what}, which may replace machines: {doubt}") }
        }
    }
}

/// As in `files[0].content changes`: the field, with as much of its path as tells it apart.
pub(super) fn sentence(difference: &Difference) -> String {
    let last = difference
        .field
        .rsplit('/')
        .next()
        .filter(|it| !it.is_empty() && (*it != "spec" || difference.inside.is_empty()));
    let mut field = last.unwrap_or_default().to_owned();
    for step in pointer::steps(&difference.inside) {
        let is_name = step.starts_with(char::is_alphabetic) && step.chars().all(char::is_alphanumeric);
        field += &match (is_name, field.is_empty()) {
            (true, true) => step,
            (true, false) => format!(".{step}"),
            (false, _) => format!("[{}]", shown_key(&step)),
        };
    }
    format!("{} {}", Escaped(&field, 120), difference.words)
}
