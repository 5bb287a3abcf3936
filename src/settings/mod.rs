//! The settings. Their doc comments are published, in the JSON Schema and the settings reference.

pub(crate) mod advice;
mod parse;
mod values;

use serde::Deserialize;
use serde_json::{Map, Value};

pub use parse::SettingsError;
use parse::{null_as_empty, section};
use values::{Domain, DomainOrKey, Key, NodeCount, Pattern, Version};

use crate::syntax::label;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Settings {
    /// The action for each rule, by id: `deny`, `warn` or `ignore`; for a fix, `fix`, `warn` or `ignore`.
    #[serde(deserialize_with = "null_as_empty")]
    pub rules: Map<String, Value>,
    /// `false` turns every fix into a warning, for a policy deployed as non-mutating.
    pub mutate: bool,
    /// Read a Cluster's class, a node group's bootstrap config, and the group behind `/scale`.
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
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Replicas {
    /// When an update lowers max below undeclared replicas, lower them too. This deletes machines.
    pub lower_to_max: bool,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Limits {
    /// The highest max size that a node group may have. Unset means no ceiling.
    pub max_nodes: Option<NodeCount>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct NodeLabels {
    /// The only domains, with their subdomains, that labels may use. Empty allows all.
    #[serde(deserialize_with = "null_as_empty")]
    pub allowed_domains: Vec<Domain>,
    /// Domains, with their subdomains, that labels may not use. Denied beats allowed.
    #[serde(deserialize_with = "null_as_empty")]
    pub denied_domains: Vec<Domain>,
    /// Whether keys with no domain pass when `allowedDomains` is set.
    pub allow_unprefixed: bool,
    /// Refuse every machine label that does not reach the Node.
    pub require_synced: bool,
    /// The regular expressions given to Cluster API's `--additional-sync-machine-labels`.
    #[serde(deserialize_with = "null_as_empty")]
    pub additional_sync_machine_labels: Vec<Pattern>,
    /// Domains or whole keys that are knowingly meant for the Machine alone.
    #[serde(deserialize_with = "null_as_empty")]
    pub machine_only: Vec<DomainOrKey>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ScaleFromZero {
    /// With lookups, predict the bootstrap config's taints too. Off by default, as start-up taints usually live there.
    pub bootstrap_taints: bool,
    /// Keys of further start-up taints, to leave out of predictions.
    #[serde(deserialize_with = "null_as_empty")]
    pub ignore_taints: Vec<Key>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Exempt {
    /// Users whose denials become warnings.
    #[serde(deserialize_with = "null_as_empty")]
    pub users: Vec<String>,
    /// Groups whose members' denials become warnings.
    #[serde(deserialize_with = "null_as_empty")]
    pub groups: Vec<String>,
    /// Accounts that create objects from stored ones. Their denials become warnings, except `limits-invalid`.
    #[serde(deserialize_with = "null_as_empty")]
    pub controllers: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: Map::new(),
            mutate: true,
            lookups: false,
            api_group: Domain("cluster.x-k8s.io".into()),
            karpenter_version: None,
            replicas: Replicas::default(),
            limits: Limits::default(),
            node_labels: NodeLabels::default(),
            scale_from_zero: ScaleFromZero::default(),
            exempt: Exempt::default(),
        }
    }
}

impl Default for NodeLabels {
    fn default() -> Self {
        Self {
            allowed_domains: Vec::new(),
            denied_domains: Vec::new(),
            allow_unprefixed: true,
            require_synced: false,
            additional_sync_machine_labels: Vec::new(),
            machine_only: vec![DomainOrKey("app.kubernetes.io".into())],
        }
    }
}

impl Default for Exempt {
    fn default() -> Self {
        let controllers = vec!["system:serviceaccount:capi-system:capi-manager".into()];
        Self { users: Vec::new(), groups: Vec::new(), controllers }
    }
}

impl NodeLabels {
    pub(crate) fn restricts_domains(&self) -> bool {
        !self.allowed_domains.is_empty() || !self.denied_domains.is_empty()
    }

    pub(crate) fn is_additionally_synced(&self, key: &str) -> bool {
        // No valid key is longer, and matching a huge one would be slow.
        key.len() <= label::MAX_KEY && self.additional_sync_machine_labels.iter().any(|it| it.0.is_match(key))
    }

    pub(crate) fn is_machine_only(&self, key: &str) -> bool {
        let covers = |entry: &str| entry == key || label::domain(key).is_some_and(|it| label::is_under(it, entry));
        self.machine_only.iter().any(|entry| covers(&entry.0))
    }
}
