//! Which override changed a finding. Rules do not say which settings they read, so the rule is run again without it.

use std::collections::HashMap;

use super::excuses::fingerprint;
use super::policy::Policy;
use super::scope::Layers;
use crate::decision::{Excuse, Finding};
use crate::rules::{Action, Context, RULES, Report};

/// Gives each finding, with its fingerprint, the last override without which it would be absent or different.
pub(super) fn name_overrides(
    policy: &Policy,
    layers: &Layers<'_>,
    rule_position: usize,
    cx: &Context<'_, '_>,
    mut unexplained: Vec<(u64, &mut Finding)>,
) {
    let rule = &RULES[rule_position];
    let action = layers.active_actions[rule_position];
    for (count, position) in layers.overrides.iter().enumerate().rev() {
        if unexplained.is_empty() {
            return;
        }
        let without = policy.profile(&layers.overrides[..count]);
        let mut words: HashMap<u64, Option<(String, String)>> = unexplained.iter().map(|it| (it.0, None)).collect();
        if without.active_action(rule_position) == action {
            let cx = Context { settings: &without.settings, ..*cx };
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
        unexplained.retain_mut(|(fingerprint, finding)| {
            let rests_on_enforce =
                action == Some(Action::Deny) && matches!(finding.why_excused, None | Some(Excuse::NotEnforced));
            let is_same =
                words[fingerprint].as_ref().is_some_and(|it| it.0 == finding.problem && it.1 == finding.remedy)
                    && (!rests_on_enforce || without.settings.enforce == layers.profile.settings.enforce);
            if !is_same {
                finding.name_override(*position, policy.settings().overrides[*position].reason.as_deref());
            }
            is_same
        });
    }
}
