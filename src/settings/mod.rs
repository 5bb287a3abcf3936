//! The settings. Their doc comments are published, in the JSON Schema and the settings reference.

pub(crate) mod advice;
mod conflicts;
mod locate;
mod overrides;
mod parse;
mod section;
mod sections;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

pub(crate) use overrides::Override;
pub use parse::SettingsError;
use parse::{null_as_empty, section};
pub(crate) use sections::NodeLabels;
use sections::{Limits, Replicas, ScaleFromZero};
use values::{Domain, List, NamePattern, Version, any_matches, matches_pattern};

use crate::objects::keys::DEFAULT_API_GROUP;
use crate::objects::providers;

/// Rule ids and actions as they were written. The engine, which knows the rules, checks them.
pub(crate) type RuleActions = BTreeMap<String, Value>;

/// It is cheap to copy, as each set of matching overrides is applied to a copy.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize), schemars(description = ""))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Settings {
    /// The action for each rule, by id: `deny`, `warn` or `ignore`; for a fix, `fix`, `warn` or `ignore`.
    #[serde(deserialize_with = "null_as_empty")]
    pub rules: Arc<RuleActions>,
    /// `false` turns every denial into a warning that says it would be denied. Fixes still follow `mutate`.
    pub enforce: bool,
    /// `false` turns every fix into a warning, for a policy deployed as non-mutating.
    pub mutate: bool,
    /// Read the objects that an object refers to, such as a Cluster's class and a node group's bootstrap config.
    pub lookups: bool,
    /// The autoscaler's `CAPI_GROUP`: the objects' API group, and the prefix of limits and options.
    pub api_group: Domain,
    /// The Karpenter version in use, as a string such as `"1.8"` or `"v1.8.3"`. Unset means the newest.
    pub karpenter_version: Option<Version>,
    #[serde(deserialize_with = "section")]
    pub replicas: Replicas,
    #[serde(deserialize_with = "section")]
    pub limits: Limits,
    #[serde(deserialize_with = "section")]
    pub node_labels: NodeLabels,
    #[serde(deserialize_with = "section")]
    pub scale_from_zero: ScaleFromZero,
    #[serde(deserialize_with = "section")]
    pub exempt: Exempt,
    /// Other settings for some namespaces, clusters, pools or users. All that match apply, in order.
    #[serde(deserialize_with = "overrides::list")]
    pub overrides: List<Override>,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Exempt {
    /// Users whose denials become warnings. Here and in the other two lists, `*` stands for any text.
    users: List<NamePattern>,
    /// Groups whose members' denials become warnings.
    groups: List<NamePattern>,
    /// Accounts that create objects from stored ones. Their denials become warnings, except `limits-invalid`.
    #[serde(deserialize_with = "section::given", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(extend("default" = providers::accounts().collect::<Vec<_>>())))]
    controllers: Option<List<NamePattern>>,
    /// `false` judges what a controller stamped out, such as an owned Machine, when anyone but `exempt.controllers` writes it.
    pub copies: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Arc::default(),
            enforce: true,
            mutate: true,
            lookups: false,
            api_group: Domain(DEFAULT_API_GROUP.into()),
            karpenter_version: None,
            replicas: Replicas::default(),
            limits: Limits::default(),
            node_labels: NodeLabels::default(),
            scale_from_zero: ScaleFromZero::default(),
            exempt: Exempt::default(),
            overrides: List::default(),
        }
    }
}

impl Default for Exempt {
    fn default() -> Self {
        Self { users: List::default(), groups: List::default(), controllers: None, copies: true }
    }
}

impl Exempt {
    pub(crate) fn covers(&self, user: &str, groups: &[&str]) -> bool {
        any_matches(&self.users, user) || groups.iter().any(|group| any_matches(&self.groups, group))
    }

    pub(crate) fn is_controller(&self, user: &str) -> bool {
        match &self.controllers {
            Some(controllers) => any_matches(controllers, user),
            None => providers::accounts().any(|account| matches_pattern(account, user)),
        }
    }
}
