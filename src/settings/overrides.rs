//! Other settings for some namespaces, clusters, pools or users. The doc comments are published.

use model::objects::identity::Identity;
use model::syntax::template;
use serde::Deserialize;

use super::name_pattern::{NamePattern, any_matches, common_name};
use super::readers::{given, map_only, null_as_empty, section};
use super::sections::{LimitsChanges, NodeLabelsChanges, NodesChanges, ReplicasChanges, ScaleFromZeroChanges};
use super::values::{List, RuleActions};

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
    pub(super) enforce: Option<bool>,
    #[serde(default, deserialize_with = "section")]
    pub(super) replicas: ReplicasChanges,
    #[serde(default, deserialize_with = "section")]
    pub(super) limits: LimitsChanges,
    #[serde(default, deserialize_with = "section")]
    pub(super) nodes: NodesChanges,
    #[serde(default, deserialize_with = "section")]
    pub(super) node_labels: NodeLabelsChanges,
    #[serde(default, deserialize_with = "section")]
    pub(super) scale_from_zero: ScaleFromZeroChanges,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Selector {
    /// The object's namespace.
    #[serde(deserialize_with = "null_as_empty")]
    pub(super) namespaces: Vec<NamePattern>,
    /// A Cluster's name; elsewhere `spec.clusterName`, or the cluster-name label.
    #[serde(deserialize_with = "null_as_empty")]
    pub(super) clusters: Vec<NamePattern>,
    /// A pool entry's name, also for what is made from it; else a node group's or NodePool's own name.
    #[serde(deserialize_with = "null_as_empty")]
    pub(super) pools: Vec<NamePattern>,
    /// Any group of the requesting user. Such an override never changes a fix.
    #[serde(deserialize_with = "null_as_empty")]
    pub(super) user_groups: Vec<NamePattern>,
}

/// A list of overrides, each of which must be a map.
pub(super) fn list<'de, D: serde::Deserializer<'de>>(input: D) -> Result<List<Override>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Item(#[serde(deserialize_with = "map_only")] Override);

    null_as_empty(input).map(|items: Vec<Item>| items.into_iter().map(|item| item.0).collect::<Vec<_>>().into())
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

    /// Whether it would match for a member of the groups that it names.
    pub(crate) fn matches_some_user(&self, identity: &Identity<'_>) -> bool {
        allows(&self.namespaces, identity.namespace.as_slice())
            && allows(&self.clusters, identity.cluster.as_slice())
            && self.matches_pool(identity.pool)
    }

    /// Whether it would match for some value of the `${VAR}` placeholders in the object's names.
    pub(crate) fn may_match(&self, identity: &Identity<'_>, user_groups: &[&str]) -> bool {
        let may_allow = |patterns: &[NamePattern], name: Option<&str>| {
            let name = name.map(template::as_pattern);
            patterns.is_empty()
                || name.is_some_and(|name| patterns.iter().any(|it| common_name(&it.0, &name).is_some()))
        };
        may_allow(&self.namespaces, identity.namespace)
            && may_allow(&self.clusters, identity.cluster)
            && may_allow(&self.pools, identity.pool)
            && allows(&self.user_groups, user_groups)
    }

    pub(crate) fn names_pools(&self) -> bool {
        !self.pools.is_empty()
    }

    pub(crate) fn matches_pool(&self, pool: Option<&str>) -> bool {
        allows(&self.pools, pool.as_slice())
    }
}

fn allows(patterns: &[NamePattern], names: &[&str]) -> bool {
    patterns.is_empty() || names.iter().any(|name| any_matches(patterns, name))
}
