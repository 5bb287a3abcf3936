//! Other settings for some namespaces, clusters, pools or users. The doc comments are published.

use serde::Deserialize;

use super::parse::{map_only, null_as_empty, section};
use super::section::given;
use super::sections::{LimitsChanges, NodeLabelsChanges, ReplicasChanges, ScaleFromZeroChanges};
use super::values::{List, NamePattern, any_matches};
use super::{RuleActions, Settings};
use crate::objects::identity::Identity;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Override {
    /// What it applies to. Every list that is not empty must have a matching item, in which `*` stands for any text.
    #[serde(rename = "match", deserialize_with = "section")]
    pub selector: Selector,
    /// Shown in each finding that this override changes.
    pub reason: Option<String>,
    /// Actions by rule id, as at the top level.
    #[serde(default, deserialize_with = "null_as_empty")]
    pub rules: RuleActions,
    /// As at the top level.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "bool"))]
    enforce: Option<bool>,
    #[serde(default, deserialize_with = "section")]
    replicas: ReplicasChanges,
    #[serde(default, deserialize_with = "section")]
    pub(super) limits: LimitsChanges,
    #[serde(default, deserialize_with = "section")]
    pub(super) node_labels: NodeLabelsChanges,
    #[serde(default, deserialize_with = "section")]
    scale_from_zero: ScaleFromZeroChanges,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Selector {
    /// The object's namespace.
    #[serde(deserialize_with = "null_as_empty")]
    namespaces: Vec<NamePattern>,
    /// A Cluster's name; elsewhere `spec.clusterName`, or the cluster-name label.
    #[serde(deserialize_with = "null_as_empty")]
    clusters: Vec<NamePattern>,
    /// A pool entry's name, also for what is made from it; else a node group's or NodePool's own name.
    #[serde(deserialize_with = "null_as_empty")]
    pools: Vec<NamePattern>,
    /// Any group of the requesting user. Such an override never changes a fix.
    #[serde(deserialize_with = "null_as_empty")]
    user_groups: Vec<NamePattern>,
}

/// A list of overrides, each of which must be a map.
pub(super) fn list<'de, D: serde::Deserializer<'de>>(input: D) -> Result<List<Override>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Item(#[serde(deserialize_with = "map_only")] Override);

    null_as_empty(input).map(|items: Vec<Item>| items.into_iter().map(|item| item.0).collect::<Vec<_>>().into())
}

impl Override {
    /// All but the rules' actions, which are the engine's to apply.
    pub(crate) fn apply_to(&self, settings: &mut Settings) {
        settings.enforce = self.enforce.unwrap_or(settings.enforce);
        self.replicas.apply_to(&mut settings.replicas);
        self.limits.apply_to(&mut settings.limits);
        self.node_labels.apply_to(&mut settings.node_labels);
        self.scale_from_zero.apply_to(&mut settings.scale_from_zero);
    }
}

impl Selector {
    pub(super) fn is_empty(&self) -> bool {
        [&self.namespaces, &self.clusters, &self.pools, &self.user_groups].iter().all(|list| list.is_empty())
    }

    pub(crate) fn depends_on_user(&self) -> bool {
        !self.user_groups.is_empty()
    }

    /// Everything but the pool, which differs among a Cluster's entries.
    pub(crate) fn matches_request(&self, identity: &Identity<'_>, user_groups: &[&str]) -> bool {
        allows(&self.namespaces, identity.namespace.as_slice())
            && allows(&self.clusters, identity.cluster.as_slice())
            && allows(&self.user_groups, user_groups)
    }

    pub(crate) fn matches_pool(&self, pool: Option<&str>) -> bool {
        allows(&self.pools, pool.as_slice())
    }
}

fn allows(patterns: &[NamePattern], names: &[&str]) -> bool {
    patterns.is_empty() || names.iter().any(|name| any_matches(patterns, name))
}
