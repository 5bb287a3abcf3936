//! Karpenter's NodePools.

mod budget;
pub mod cloud;
pub mod gaps;
mod limit;
mod requirement;

pub use budget::{Budget, MAX_BUDGETS, REASONS};
use cloud::Cloud;
pub use limit::ResourceLimit;
pub use requirement::{Constraint, Requirement};

use super::metadata::Metadata;
use super::replicas::Count;
use super::taints::{self, ListedTaint};
use crate::document::{Field, Path};
use crate::syntax::{label, resource};

pub struct NodePool<'a> {
    pub metadata: Metadata<'a>,
    /// What its Nodes get.
    pub template: Metadata<'a>,
    pub taints: Vec<ListedTaint<'a>>,
    pub requirements: Vec<Requirement<'a>>,
    /// The API group of its NodeClass, which tells the provider.
    pub class_group: Option<&'a str>,
    /// In the order of their names.
    pub limits: Vec<ResourceLimit<'a>>,
    pub limits_path: Path<'a>,
    /// Set for a static pool.
    pub replicas: Count<'a>,
    pub budgets: Vec<Budget<'a>>,
    pub budgets_path: Path<'a>,
    /// An empty list replaces the default too.
    pub replaces_default_budget: bool,
    consolidation_policy: Option<&'a str>,
    consolidate_after: Option<&'a str>,
}

impl<'a> NodePool<'a> {
    pub(super) fn read(root: &Field<'a, '_>) -> Self {
        let spec = root.get("spec");
        let (template, disruption, limits) = (spec.get("template"), spec.get("disruption"), spec.get("limits"));
        let (node, budgets) = (template.get("spec"), disruption.get("budgets"));
        Self {
            metadata: Metadata::read(root),
            template: Metadata::read(&template),
            taints: taints::read(&node.get("taints")),
            requirements: node.get("requirements").items().filter_map(Requirement::read).collect(),
            class_group: node.get("nodeClassRef").text("group"),
            limits: ResourceLimit::read_all(&limits),
            limits_path: limits.path,
            replicas: Count::read(spec.get("replicas")),
            budgets: budgets.items().map(Budget::read).collect(),
            replaces_default_budget: budgets.is_list(),
            budgets_path: budgets.path,
            consolidation_policy: disruption.text("consolidationPolicy"),
            consolidate_after: disruption.text("consolidateAfter"),
        }
    }

    /// A static pool keeps `replicas` Nodes, whatever pods there are.
    pub fn is_static(&self) -> bool {
        self.replicas.is_set
    }

    pub fn limit(&self, resource: &str) -> Option<&ResourceLimit<'a>> {
        self.limits.binary_search_by(|limit| limit.resource.cmp(resource)).ok().map(|at| &self.limits[at])
    }

    /// `None` for a provider of which nothing is known.
    pub fn cloud(&self) -> Option<&'static Cloud> {
        Cloud::of_class(self.class_group?)
    }

    /// Whether the key describes instance types. A provider keeps its own in the API group of its NodeClass.
    pub fn is_well_known(&self, key: &str) -> bool {
        let is_in_class_group = self.class_group.is_some_and(|group| label::name_under(key, group).is_some());
        cloud::is_core_label(key) || cloud::is_providers_label(key) || is_in_class_group
    }

    /// What its requirements and labels say together, for each key that they name.
    pub fn constraints(&self) -> Vec<Constraint<'_, 'a>> {
        Constraint::all(&self.requirements, &self.template.labels, self.cloud())
    }

    /// The reasons for which Karpenter disrupts its Nodes, as far as the budgets let it.
    pub fn reasons(&self) -> impl Iterator<Item = &'static str> {
        let consolidates = self.consolidate_after != Some("Never") && !self.is_static();
        REASONS.into_iter().filter(move |reason| match *reason {
            "Empty" => consolidates,
            "Underutilized" => consolidates && self.consolidation_policy != Some("WhenEmpty"),
            _ => true,
        })
    }

    /// The most Nodes that it will have, where its count or `limits.nodes` says so.
    pub fn most_nodes(&self) -> Option<u32> {
        let count = self.replicas.value.and_then(|count| u32::try_from(count).ok());
        count.or_else(|| Some(self.limit(resource::NODES)?.amount?.as_count()))
    }
}
