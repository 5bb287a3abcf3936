//! The top level of the settings. The doc comments are published.

use std::sync::Arc;

use model::objects::keys::DEFAULT_API_GROUP;
use serde::Deserialize;

use super::exempt::Exempt;
use super::overrides::{self, Override};
use super::readers::{null_as_empty, section};
use super::sections::{Limits, NodeLabels, Replicas, ScaleFromZero};
use super::values::{Domain, List, RuleActions, Version};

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
    /// Read the objects that an object refers to, such as a Cluster's class and a node group's bootstrap config. Unset means only the class, once a bound, a list of domains or a freeze is set.
    pub lookups: Option<bool>,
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
    /// Whether `machines-replaced` denies. The engine, which knows the rules, sets it.
    #[serde(skip)]
    pub is_frozen: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Arc::default(),
            enforce: true,
            mutate: true,
            lookups: None,
            api_group: Domain(DEFAULT_API_GROUP.into()),
            karpenter_version: None,
            replicas: Replicas::default(),
            limits: Limits::default(),
            node_labels: NodeLabels::default(),
            scale_from_zero: ScaleFromZero::default(),
            exempt: Exempt::default(),
            overrides: List::default(),
            is_frozen: false,
        }
    }
}

impl Settings {
    /// All of an override but the rules' actions, which are the engine's to apply.
    pub(crate) fn apply(&mut self, changes: &Override) {
        self.enforce = changes.enforce.unwrap_or(self.enforce);
        changes.replicas.apply_to(&mut self.replicas);
        changes.limits.apply_to(&mut self.limits);
        changes.node_labels.apply_to(&mut self.node_labels);
        changes.scale_from_zero.apply_to(&mut self.scale_from_zero);
    }

    /// Whether the top level or some override holds labels to a list of domains.
    pub(crate) fn may_restrict_domains(&self) -> bool {
        self.node_labels.restricts_domains() || self.overrides.iter().any(|it| it.node_labels.restricts_domains())
    }

    /// Whether the top level or some override sets a bound.
    pub(crate) fn may_set_bound(&self) -> bool {
        self.limits.set_bound() || self.overrides.iter().any(|it| it.limits.set_bound())
    }
}
