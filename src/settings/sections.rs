//! The settings that can differ from team to team. Their doc comments are published.

use model::syntax::budget::BudgetSize;
use model::syntax::known_domain::KnownDomain;
use model::syntax::label;
use model::syntax::quantity::Quantity;

use super::ceilings::{AgeCeiling, DisruptionCeiling, ResourceCeilings};
use super::nodes::{NodeRequirement, RequiredLabel, RequiredTaint};
use super::section::overridable_section;
use super::values::{Domain, DomainOrKey, Key, List, NodeCount, Pattern};

overridable_section! {
    #[serde(from = "ReplicasChanges")]
    #[cfg_attr(feature = "schema", schemars(!from))]
    Replicas, ReplicasChanges {
        /// The count for a group that has no limits and no `default-replicas` annotation. Unset means 1.
        default: Option<NodeCount<1>> = None,
        /// When an update lowers max below undeclared replicas, lower them too. This deletes machines.
        lower_to_max: bool = false,
    }
}

overridable_section! {
    #[serde(from = "LimitsChanges")]
    #[cfg_attr(feature = "schema", schemars(!from))]
    Limits, LimitsChanges {
        /// The floor: the lowest min size or count that an autoscaled group may have. Unset means none.
        min_nodes: Option<NodeCount<0>> = None,
        /// The ceiling: the highest max size or count that a node group or a NodePool may have. Unset means none.
        max_nodes: Option<NodeCount<1>> = None,
        /// The most of each resource that one node group or NodePool may hold, as in `{cpu: "256", nvidia.com/gpu: "8"}`.
        max_resources: Option<ResourceCeilings> = None => ResourceCeilings::merge,
        /// The most that all groups of one namespace may reach together, as in `{nodes: 60, cpu: "512"}`. All NodePools count as one namespace.
        total: Option<ResourceCeilings> = None => ResourceCeilings::merge,
        /// The age by which a NodePool's Nodes must be gone, as in `720h`. Unset means any.
        max_node_age: Option<AgeCeiling> = None,
        /// The most Nodes that a NodePool's budgets may let Karpenter disrupt at once, as in `3` or `"20%"`. Unset means any.
        max_disruption: Option<DisruptionCeiling> = None,
        /// Every node group must be autoscaled.
        required: bool = false,
    }
}

overridable_section! {
    #[serde(from = "NodesChanges")]
    #[cfg_attr(feature = "schema", schemars(!from))]
    Nodes, NodesChanges {
        /// What every Node of a group must match: a list of `{key, operator, values}`, as in node affinity.
        require: List<NodeRequirement> = List::default(),
        /// The taints that every Node of a group must have for life: a list of `{key, value, effect}`. Without a `value`, any will do.
        taints: List<RequiredTaint> = List::default(),
    }
}

overridable_section! {
    NodeLabels, NodeLabelsChanges {
        /// The only domains, with their subdomains, that node labels may use. Empty allows all.
        allowed_domains: List<Domain> = List::default(),
        /// Domains, with their subdomains, that node labels may not use. Denied beats allowed.
        denied_domains: List<Domain> = List::default(),
        /// Whether keys with no domain pass when `allowedDomains` is set.
        allow_unprefixed: bool = true,
        /// Refuse every machine label that does not reach the Node.
        require_synced: bool = false,
        /// Domains or whole keys that are knowingly meant for the Machine alone.
        machine_only: List<DomainOrKey> = vec![DomainOrKey("app.kubernetes.io".into())].into(),
    }
    top_level_only {
        /// The regular expressions given to Cluster API's `--additional-sync-machine-labels`.
        additional_sync_machine_labels: List<Pattern>,
    }
}

overridable_section! {
    #[serde(from = "ScaleFromZeroChanges")]
    #[cfg_attr(feature = "schema", schemars(!from))]
    ScaleFromZero, ScaleFromZeroChanges {
        /// With lookups, predict the bootstrap config's taints too. Off by default, as start-up taints usually live there.
        bootstrap_taints: bool = false,
        /// Keys of further start-up taints, to leave out of predictions.
        ignore_taints: List<Key> = List::default(),
    }
}

impl Limits {
    pub(crate) fn floor(&self) -> Option<i32> {
        self.min_nodes.map(|count| count.0)
    }

    pub(crate) fn ceiling(&self) -> Option<i32> {
        self.max_nodes.map(|count| count.0)
    }

    pub(crate) fn resource_ceilings(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.max_resources.iter().flat_map(ResourceCeilings::iter)
    }

    pub(crate) fn totals(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.total.iter().flat_map(ResourceCeilings::iter)
    }

    pub(crate) fn disruption_ceiling(&self) -> Option<BudgetSize> {
        self.max_disruption.map(|ceiling| ceiling.0)
    }

    pub(super) fn set_bound(&self) -> bool {
        self.required
            || self.min_nodes.is_some()
            || self.max_nodes.is_some()
            || self.max_disruption.is_some()
            || self.max_node_age.is_some()
            || self.resource_ceilings().next().is_some()
            || self.totals().next().is_some()
    }
}

impl LimitsChanges {
    pub(super) fn set_bound(&self) -> bool {
        let mut alone = Limits::default();
        self.apply_to(&mut alone);
        alone.set_bound()
    }
}

impl Nodes {
    pub(crate) fn required_labels(&self) -> Vec<RequiredLabel<'_>> {
        RequiredLabel::all_of(&self.require)
    }

    pub(crate) fn set_bound(&self) -> bool {
        !self.require.is_empty() || !self.taints.is_empty()
    }
}

impl NodesChanges {
    pub(super) fn set_bound(&self) -> bool {
        self.require.as_ref().is_some_and(|it| !it.is_empty()) || self.taints.as_ref().is_some_and(|it| !it.is_empty())
    }
}

impl NodeLabelsChanges {
    pub(super) fn restricts_domains(&self) -> bool {
        [&self.allowed_domains, &self.denied_domains].into_iter().flatten().any(|list| !list.is_empty())
    }
}

impl NodeLabels {
    pub(crate) fn restricts_domains(&self) -> bool {
        !self.allowed_domains.is_empty() || !self.denied_domains.is_empty()
    }

    /// The item of `deniedDomains` that covers the domain.
    pub(crate) fn denier_of(&self, domain: KnownDomain<'_>) -> Option<&str> {
        self.denied_domains.iter().map(|denied| denied.0.as_str()).find(|denied| domain.is_under(denied))
    }

    /// Whether `allowedDomains` passes it, for some value of its placeholders.
    pub(crate) fn allows(&self, domain: KnownDomain<'_>) -> bool {
        self.allowed_domains.is_empty()
            || self.allowed_domains.iter().any(|allowed| domain.may_be_under(&allowed.0))
            || (domain == KnownDomain::None && self.allow_unprefixed)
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
