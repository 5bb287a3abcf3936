//! Which overrides a finding depends on. Rules do not say which settings they read, so the rule is run again.

use std::collections::{HashMap, HashSet};

use model::objects::identity::Identity;

use super::excuses::fingerprint;
use super::policy::Policy;
use super::scope::Layers;
use crate::decision::{Excuse, Finding, Outcome};
use crate::rules::{Action, Context, RULES, Report};

/// One run of one rule, to be repeated under other overrides.
pub(super) struct Run<'r, 'a> {
    pub policy: &'r Policy,
    pub layers: &'r Layers<'r>,
    pub rule_position: usize,
    pub cx: &'r Context<'r, 'a>,
}

/// What a rule says under some other overrides.
struct Repeat {
    /// The problem and the remedy, by fingerprint.
    words: HashMap<u64, Option<(String, String)>>,
    /// Whether `enforce` differs, and the rule denies.
    changes_enforce: bool,
}

impl Run<'_, '_> {
    /// Gives each finding, with its fingerprint, the last override without which it would be absent or different.
    pub(super) fn name_overrides(&self, mut unexplained: Vec<(u64, &mut Finding)>) {
        for (count, position) in self.layers.overrides.iter().enumerate().rev() {
            if unexplained.is_empty() {
                return;
            }
            let without = self.repeat(&self.layers.overrides[..count], unexplained.iter().map(|it| it.0).collect());
            for (_, finding) in unexplained.extract_if(.., |(fingerprint, it)| !without.agrees(*fingerprint, it)) {
                finding.name_override(*position, self.policy.settings().overrides[*position].reason.as_deref());
            }
        }
    }

    /// For each finding, whether its problem stays the same whichever undetermined override turns out to match.
    pub(super) fn are_certain(&self, findings: &[(u64, &Finding)]) -> Vec<bool> {
        let mut are_certain = vec![true; findings.len()];
        for position in &self.layers.undetermined {
            let with = self.repeat(&self.overrides_with(*position), findings.iter().map(|it| it.0).collect());
            for (is_certain, (fingerprint, finding)) in are_certain.iter_mut().zip(findings) {
                *is_certain &= with.has_problem_of(*fingerprint, finding);
            }
        }
        are_certain
    }

    /// The fingerprints of what the rule denies whichever override on `userGroups` matches. `None` if none can.
    pub(super) fn denied_to_every_writer(&self, identity: &Identity<'_>) -> Option<HashSet<u64>> {
        let overrides = self.policy.settings().overrides.iter().enumerate();
        let for_groups =
            overrides.filter(|(_, it)| it.selector.depends_on_user() && it.selector.matches_some_user(identity));
        for_groups.map(|(position, _)| self.denied_under(position)).reduce(|mut all, one| {
            all.retain(|fingerprint| one.contains(fingerprint));
            all
        })
    }

    fn denied_under(&self, position: usize) -> HashSet<u64> {
        let (other, mut denied) = (self.policy.profile(&self.overrides_with(position)), HashSet::new());
        if other.active_action(self.rule_position) == Some(Action::Deny)
            && other.settings.enforce >= self.cx.settings.enforce
        {
            let cx = Context { settings: &other.settings, ..*self.cx };
            (RULES[self.rule_position].run)(&cx, &mut Report(&mut |seen| _ = denied.insert(fingerprint(&seen))));
        }
        denied
    }

    fn overrides_with(&self, position: usize) -> Vec<usize> {
        let mut overrides = self.layers.overrides.clone();
        overrides.insert(overrides.partition_point(|at| *at < position), position);
        overrides
    }

    fn repeat(&self, overrides: &[usize], fingerprints: Vec<u64>) -> Repeat {
        let (rule, action) = (&RULES[self.rule_position], self.layers.active_actions[self.rule_position]);
        let other = self.policy.profile(overrides);
        let mut words: HashMap<_, _> = fingerprints.into_iter().map(|it| (it, None)).collect();
        if other.active_action(self.rule_position) == action {
            let cx = Context { settings: &other.settings, ..*self.cx };
            let cx = if rule.is_fix() { Context { fix_settings: cx.settings, ..cx } } else { cx };
            (rule.run)(
                &cx,
                &mut Report(&mut |seen| {
                    words
                        .entry(fingerprint(&seen))
                        .and_modify(|it| *it = Some((seen.problem.to_string(), seen.remedy.to_string())));
                }),
            );
        }
        let changes_enforce = action == Some(Action::Deny) && other.settings.enforce != self.cx.settings.enforce;
        Repeat { words, changes_enforce }
    }
}

impl Repeat {
    fn has_problem_of(&self, fingerprint: u64, finding: &Finding) -> bool {
        let rests_on_enforce = finding.outcome == Outcome::Denied || finding.why_excused == Some(Excuse::NotEnforced);
        self.words[&fingerprint].as_ref().is_some_and(|(problem, _)| *problem == finding.problem)
            && !(rests_on_enforce && self.changes_enforce)
    }

    fn agrees(&self, fingerprint: u64, finding: &Finding) -> bool {
        self.has_problem_of(fingerprint, finding)
            && self.words[&fingerprint].as_ref().is_some_and(|(_, remedy)| *remedy == finding.remedy)
    }
}
