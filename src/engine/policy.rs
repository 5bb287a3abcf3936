//! Settings, joined with the list of rules.

use std::borrow::Cow;

use model::document::{PlainValue, pointer};
use model::nodes::Conventions;
use model::objects::keys::Keys;
use model::objects::reference::Relation;
use serde_json::Value;

use crate::rules::{Action, FREEZE, RULE_COUNT, RULES, Rule};
use crate::settings::{RuleActions, Settings, SettingsError, advice};

/// The rules under one set of settings.
pub struct Policy {
    pub(super) top_level: Profile,
    /// For each override up to the last that has any, the positions of the rules that it names, with their actions.
    overridden_actions: Vec<Vec<(usize, Action)>>,
    pub(super) keys: Keys,
    /// Whether the top level or some override freezes anything.
    pub(super) may_freeze: bool,
    /// Whether a bound, a list of domains or a freeze is set anywhere. Nothing that a writer claims is then believed.
    pub(super) holds_tenants: bool,
    /// Each resource that has a total anywhere.
    pub(super) totalled_resources: Vec<String>,
}

/// The settings that hold once some overrides have been applied.
#[derive(Clone)]
pub(super) struct Profile {
    pub settings: Settings,
    /// In the order of [`RULES`].
    pub actions: [Action; RULE_COUNT],
}

impl Policy {
    /// Reads the policy's settings. Null gives the defaults.
    ///
    /// # Errors
    ///
    /// If a setting or a rule is unknown, or a value is not valid.
    pub fn new(settings: &Value) -> Result<Self, SettingsError> {
        let settings = Settings::parse(settings, rule_ids)?;
        settings.check_conflicts()?;
        let read = |rules: &RuleActions, path: &dyn Fn() -> String| {
            let read_one = |(id, PlainValue(chosen)): (&String, &PlainValue)| {
                read_action(id, chosen).map_err(|cause| SettingsError::new(&pointer::join(&path(), id), &cause))
            };
            rules.iter().map(read_one).collect::<Result<Vec<_>, _>>()
        };
        let chosen = read(&settings.rules, &|| "/rules".to_owned())?;
        let mut overridden_actions = Vec::new();
        for (position, it) in settings.overrides.iter().enumerate().filter(|(_, it)| !it.rules.is_empty()) {
            overridden_actions.resize_with(position, Vec::new);
            overridden_actions.push(read(&it.rules, &|| format!("/overrides/{position}/rules"))?);
        }

        let keys = Keys::new(&settings.api_group.0);
        let mut top_level = Profile { settings, actions: std::array::from_fn(|at| RULES[at].default) };
        top_level.choose(&chosen);
        let freezes = |(at, action): &(usize, Action)| RULES[*at].id == FREEZE && *action == Action::Deny;
        let may_freeze = chosen.iter().chain(overridden_actions.iter().flatten()).any(freezes);
        let settings = &top_level.settings;
        let holds_tenants = may_freeze || settings.may_set_bound() || settings.may_restrict_domains();
        let totalled_resources = settings.totalled_resources();
        Ok(Self { top_level, overridden_actions, keys, may_freeze, holds_tenants, totalled_resources })
    }

    /// Settings that are accepted, and cannot mean what was intended.
    pub fn settings_warnings(&self) -> Vec<SettingsError> {
        self.settings().warnings()
    }

    /// The API group of Cluster API's own kinds.
    pub fn api_group(&self) -> &str {
        &self.settings().api_group.0
    }

    /// Whether two groups may be under different settings.
    pub fn has_overrides(&self) -> bool {
        !self.settings().overrides.is_empty()
    }

    /// Whether a group's verdict may depend on the other groups of its namespace.
    pub fn has_totals(&self) -> bool {
        !self.totalled_resources.is_empty()
    }

    /// What the settings say of Nodes, before any override.
    pub fn conventions(&self) -> &dyn Conventions {
        self.settings()
    }

    /// The settings before any override.
    pub(crate) fn settings(&self) -> &Settings {
        &self.top_level.settings
    }

    /// The top level, with the overrides at these positions applied in order.
    pub(super) fn profile(&self, overrides: &[usize]) -> Cow<'_, Profile> {
        let mut profile = Cow::Borrowed(&self.top_level);
        for at in overrides {
            profile.to_mut().settings.apply(&self.settings().overrides[*at]);
            profile.to_mut().choose(self.overridden_actions.get(*at).map_or(&[], Vec::as_slice));
        }
        profile
    }

    /// Whether some rule may need such an object. Which overrides match can itself depend on the answer.
    pub(super) fn needs(&self, relation: Relation) -> bool {
        let may_run = |at| !self.settings().overrides.is_empty() || self.top_level.active_action(at).is_some();
        let is_needed_by = |(at, rule): (usize, &Rule)| rule.uses(relation) && may_run(at);
        let may_look_up = self.settings().lookups.unwrap_or(self.holds_tenants && relation == Relation::Class);
        may_look_up && RULES.iter().enumerate().any(is_needed_by)
    }
}

impl Profile {
    fn choose(&mut self, actions: &[(usize, Action)]) {
        for (at, action) in actions {
            self.actions[*at] = *action;
            if RULES[*at].id == FREEZE {
                self.settings.is_frozen = *action == Action::Deny;
            }
        }
        if !self.settings.mutate {
            self.actions = self.actions.map(|action| if action == Action::Fix { Action::Warn } else { action });
        }
    }

    /// `None` if the rule at this position is ignored, or has nothing to find.
    #[inline]
    pub(super) fn active_action(&self, at: usize) -> Option<Action> {
        Some(self.actions[at]).filter(|action| *action != Action::Ignore && (RULES[at].is_turned_on)(&self.settings))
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
