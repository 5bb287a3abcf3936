//! Settings, joined with the list of rules.

use serde_json::Value;

use crate::objects::keys::Keys;
use crate::objects::reference::Relation;
use crate::rules::{Action, RULES, Rule};
use crate::settings::{Settings, SettingsError, advice};

/// The rules under one set of settings.
pub struct Policy {
    pub(super) settings: Settings,
    pub(super) keys: Keys,
    /// In the order of [`RULES`].
    pub(super) actions: Vec<Action>,
}

impl Policy {
    /// Reads the policy's settings. Null gives the defaults.
    ///
    /// # Errors
    ///
    /// If a setting or a rule is unknown, or a value is not valid.
    pub fn new(settings: &Value) -> Result<Self, SettingsError> {
        let settings = Settings::parse(settings, &rule_ids())?;
        let mut actions: Vec<_> = RULES.iter().map(|rule| rule.default).collect();
        for (id, chosen) in &settings.rules {
            let (at, action) =
                read_action(id, chosen).map_err(|cause| SettingsError::new(&format!("rules.{id}"), &cause))?;
            actions[at] = action;
        }
        for action in actions.iter_mut().filter(|action| **action == Action::Fix && !settings.mutate) {
            *action = Action::Warn;
        }
        Ok(Self { keys: Keys::new(&settings.api_group.0), settings, actions })
    }

    /// Each rule that is not ignored, with its action.
    pub(super) fn active_rules(&self) -> impl Iterator<Item = (&'static Rule, Action)> {
        RULES
            .iter()
            .zip(self.actions.iter().copied())
            .filter(|(rule, action)| *action != Action::Ignore && (rule.is_turned_on)(&self.settings))
    }

    /// Whether an active rule needs such an object looked up.
    pub(super) fn needs(&self, relation: Relation) -> bool {
        self.settings.lookups && self.active_rules().any(|(rule, _)| rule.needs.contains(&relation))
    }
}

fn rule_ids() -> Vec<&'static str> {
    RULES.iter().map(|rule| rule.id).collect()
}

/// The rule's position, and the action chosen for it.
fn read_action(id: &str, chosen: &Value) -> Result<(usize, Action), String> {
    let at = RULES.iter().position(|rule| rule.id == id).ok_or_else(|| advice::for_unknown_rule(id, &rule_ids()))?;
    let actions = RULES[at].actions();
    if let Some(action) = actions.into_iter().find(|action| chosen == action.name()) {
        return Ok((at, action));
    }
    let hint = if chosen == false || chosen == "off" { " (the word for off)" } else { "" };
    Err(format!("write \"{}\", \"warn\" or \"ignore\"{hint}, not {chosen}", actions[0].name()))
}
