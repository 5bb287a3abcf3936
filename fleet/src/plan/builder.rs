//! Gathers the causes for one group, and works out what they come to.

use super::outcome::cause::{Blocker, Unforeseeable};
use super::outcome::{Cause, Effect, GroupChange, GroupName, MachineCounts, Pace, ReplicaCounts};
use crate::{Place, Sourced};

/// For each effect. A rewritten template differs in more places than anyone reads.
pub(super) const MOST_CAUSES: usize = 100;

#[derive(Clone, Default)]
pub(super) struct ChangeBuilder {
    causes: Vec<Sourced<Cause>>,
    holds: Vec<Hold>,
    /// It is dropped unless machines are replaced.
    pub pace: Option<Pace>,
    pub extent: Extent,
    /// The names of the Nodes that drift.
    pub drifting: Vec<String>,
}

/// Something that keeps other causes from taking effect.
#[derive(Clone)]
struct Hold {
    held: Held,
    cause: Sourced<Cause>,
}

/// What a pause, or something that is missing, holds up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Held {
    Rollout,
    /// A rollout, and a new group's first machines. A group that has some still scales.
    NewMachineSets,
    NewMachines,
    Everything,
}

/// Which of a group's machines a rollout replaces.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Extent {
    #[default]
    AllMachines,
    /// Only some of a NodePool's Nodes. It takes a dump to count them.
    SomeNodes { count: Option<i32> },
}

/// How a group's count and limits change, if nothing holds that up.
#[derive(Clone, Copy, Default)]
pub(super) struct Resize {
    pub before: Option<ReplicaCounts>,
    pub after: Option<ReplicaCounts>,
    pub added: Option<i32>,
    pub deleted: Option<i32>,
    /// Whether one of the unknown causes is only about the count, and so replaces nothing.
    pub has_unknown_cause: bool,
}

impl ChangeBuilder {
    pub(super) fn add(&mut self, cause: Cause, place: Place) {
        self.causes.push(cause.at(place));
    }

    pub(super) fn extend(&mut self, causes: impl IntoIterator<Item = Sourced<Cause>>) {
        self.causes.extend(causes);
    }

    /// Adds a blocker that is mentioned only if it holds something up.
    pub(super) fn hold(&mut self, held: Held, blocker: Blocker, place: Place) {
        self.holds.push(Hold { held, cause: Cause::Blocked(blocker).at(place) });
    }

    /// Adds a blocker that the change itself brings, and that is mentioned in any case.
    pub(super) fn stall(&mut self, held: Held, blocker: Blocker, place: Place) {
        self.add(Cause::Blocked(blocker.clone()), place.clone());
        self.hold(held, blocker, place);
    }

    /// Whether some cause has this effect, held up or not.
    pub(super) fn is_caused(&self, effect: Effect) -> bool {
        self.causes.iter().any(|cause| cause.value.effect() == effect)
    }

    pub(super) fn has_causes(&self) -> bool {
        !self.causes.is_empty()
    }

    /// A builder with the same holds, and no causes.
    pub(super) fn only_holds(&self) -> Self {
        Self { holds: self.holds.clone(), ..Self::default() }
    }

    /// `None` if nothing changes.
    pub(super) fn build(mut self, group: impl FnOnce() -> GroupName, resize: Resize) -> Option<GroupChange> {
        if !self.has_causes() {
            return None;
        }
        let effects = self.apply_holds();
        let takes_effect = |effect: Effect| effects.contains(&effect);

        let mut caused = self.causes.iter().map(|cause| cause.value.effect());
        let is_count_held = caused.any(|effect| effect.may_change_count() && !takes_effect(effect));
        let resize = if is_count_held { resize.held_up() } else { resize };
        let replaced = self.replaced(&effects, &resize);
        Some(GroupChange {
            group: group(),
            before: resize.before,
            after: resize.after,
            machines: MachineCounts { added: resize.added, replaced, deleted: resize.deleted },
            replaces_only_some: takes_effect(Effect::Replace) && self.extent != Extent::AllMachines,
            pace: self.pace.filter(|_| takes_effect(Effect::Replace)),
            nodes: self.drifting,
            causes: gravest_first(self.causes, &effects),
            effects,
        })
    }

    /// Returns the effects that the holds let through. Each hold that stops one becomes a cause.
    fn apply_holds(&mut self) -> Vec<Effect> {
        let mut effects: Vec<_> = self.causes.iter().map(|cause| cause.value.effect()).collect();
        for Hold { held, cause } in std::mem::take(&mut self.holds) {
            if effects.iter().any(|effect| held.includes(*effect)) {
                effects.retain(|effect| !held.includes(*effect));
                effects.push(Effect::Stalls);
                if !self.causes.contains(&cause) {
                    self.causes.push(cause);
                }
            }
        }
        effects.sort();
        effects.dedup();
        if !effects.iter().all(|effect| effect.goes_with_in_place()) {
            effects.retain(|effect| *effect != Effect::InPlace);
        }
        effects
    }

    /// How many machines are replaced, if that is known.
    fn replaced(&self, effects: &[Effect], resize: &Resize) -> Option<i32> {
        let unknown_causes = self.causes.iter().filter(|cause| cause.value.effect() == Effect::Unknown).count();
        let may_replace_more = unknown_causes > usize::from(resize.has_unknown_cause);
        if !effects.contains(&Effect::Replace) {
            return if effects.contains(&Effect::Unknown) && may_replace_more { None } else { Some(0) };
        }
        if self.causes.iter().any(|cause| cause.value == Cause::Unknown(Unforeseeable::InPlaceExtension)) {
            return None;
        }
        match self.extent {
            Extent::AllMachines => Some(resize.before?.count? - resize.deleted?),
            Extent::SomeNodes { .. } if may_replace_more => None,
            // Which Nodes a lower count takes away is Karpenter's choice.
            Extent::SomeNodes { .. } if resize.deleted != Some(0) => None,
            Extent::SomeNodes { count } => count,
        }
    }
}

impl Held {
    fn includes(self, effect: Effect) -> bool {
        match self {
            Self::Rollout => effect == Effect::Replace,
            Self::NewMachineSets => matches!(effect, Effect::Replace | Effect::Create),
            Self::NewMachines => matches!(effect, Effect::Replace | Effect::Create | Effect::Grow),
            Self::Everything => effect != Effect::Stalls,
        }
    }
}

impl Resize {
    /// What is left of it while no machine can come or go: the count stays, and a new group has none.
    fn held_up(self) -> Self {
        let count = self.before.map_or(Some(0), |before| before.count);
        let after = self.after.or(self.before).map(|after| ReplicaCounts { count, ..after });
        Self { after, added: Some(0), deleted: Some(0), ..self }
    }
}

/// Puts those that take effect before those that do not, and drops repeats and those past [`MOST_CAUSES`].
fn gravest_first(mut causes: Vec<Sourced<Cause>>, effects: &[Effect]) -> Vec<Sourced<Cause>> {
    causes.sort_by_key(|cause| {
        let effect = cause.value.effect();
        (!effects.contains(&effect), effect)
    });
    causes.dedup();
    let mut last_effect = None;
    let mut with_that_effect = 0;
    causes.retain(|cause| {
        let effect = Some(cause.value.effect());
        with_that_effect = if effect == last_effect { with_that_effect + 1 } else { 1 };
        last_effect = effect;
        with_that_effect <= MOST_CAUSES
    });
    causes
}
