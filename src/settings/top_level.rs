//! The top level of the settings. The doc comments are published.

use std::sync::Arc;

use model::objects::keys::DEFAULT_API_GROUP;
use serde::Deserialize;

use super::exempt::Exempt;
use super::overrides::{self, Override};
use super::readers::{null_as_empty, section};
use super::sections::{Limits, NodeLabels, Nodes, Replicas, ScaleFromZero};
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
    /// Read the objects that an object refers to, such as a Cluster's class and a node group's bootstrap config. Unset means only the class, once a bound, a list of domains or a freeze is set, and the groups that a total adds up.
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
    pub nodes: Nodes,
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
            nodes: Nodes::default(),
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
        changes.nodes.apply_to(&mut self.nodes);
        changes.node_labels.apply_to(&mut self.node_labels);
        changes.scale_from_zero.apply_to(&mut self.scale_from_zero);
    }

    /// Whether the top level or some override holds labels to a list of domains.
    pub(crate) fn may_restrict_domains(&self) -> bool {
        self.node_labels.restricts_domains() || self.overrides.iter().any(|it| it.node_labels.restricts_domains())
    }

    /// Whether the top level or some override sets a bound.
    pub(crate) fn may_set_bound(&self) -> bool {
        self.limits.set_bound() || self.overrides.iter().any(|it| it.limits.set_bound()) || self.may_describe_nodes()
    }

    /// Whether the top level or some override says what every Node must have.
    pub(crate) fn may_describe_nodes(&self) -> bool {
        self.nodes.set_bound() || self.overrides.iter().any(|it| it.nodes.set_bound())
    }

    /// Whether `nodes.require` may differ between two groups of one namespace.
    pub(crate) fn require_by_group(&self) -> bool {
        let picks_groups = |it: &Override| it.selector.names_pools() || !it.selector.clusters.is_empty();
        self.overrides.iter().any(|it| it.nodes.require.is_some() && picks_groups(it))
    }

    /// Each resource that has a total, at the top level or in some override.
    pub(crate) fn totalled_resources(&self) -> Vec<String> {
        let overridden = self.overrides.iter().filter_map(|it| it.limits.total.as_ref()?.as_ref());
        let mut names: Vec<String> = Vec::new();
        for (name, _) in self.limits.total.iter().chain(overridden).flat_map(|totals| totals.iter()) {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        names
    }
}
