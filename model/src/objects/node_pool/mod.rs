//! Karpenter's NodePools. The rules, the rollouts, the plan and `--why` all read one through this view.

mod budgets;
pub mod cloud;
mod constraint;
pub mod fields;
pub mod gaps;
mod label_range;
mod lifetime;
mod limit;
mod requirements;
mod status;

pub use budgets::{Budget, Budgets, Closure, DisruptionReason, MAX_BUDGETS};
pub use constraint::{Constraint, Flaw};
pub use label_range::LabelRange;
pub use lifetime::{Lifetime, default_expiry};
pub use limit::ResourceLimit;
pub use requirements::{Requirement, Requirements};
use serde::Deserializer;
pub use status::{NotReady, PoolStatus};

use super::metadata::Metadata;
use super::replicas::Count;
use super::taints::{self, ListedTaint};
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes};
use crate::syntax::{label, resource};

pub struct NodePool<'a> {
    /// The whole object, for the fields that no rule judges.
    pub json: &'a Json<'a>,
    pub metadata: Metadata<'a>,
    /// What its Nodes get.
    pub template: Metadata<'a>,
    pub taints: Vec<ListedTaint<'a>>,
    /// The template's `spec`.
    pub node_path: Path<'a>,
    pub requirements: Requirements<'a>,
    /// In the order of their names.
    pub limits: Vec<ResourceLimit<'a>>,
    pub limits_path: Path<'a>,
    /// Set for a static pool.
    pub replicas: Count<'a>,
    pub budgets: Budgets<'a>,
    pub consolidation: Consolidation,
}

/// Which Nodes Karpenter takes away to save cost. Each variant takes more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consolidation {
    /// The pool is static, or has `consolidateAfter: Never`.
    Never,
    WhenEmpty,
    Balanced,
    WhenEmptyOrUnderutilized,
}

/// A part that is left out is empty. `v1beta1` may have only the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeClassRef<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
}

impl NodeClassRef<'_> {
    /// Whether this is the key of the label that holds the class's name on each Node.
    pub fn has_label(&self, key: &str) -> bool {
        label::name_under(key, self.group).is_some_and(|name| name.eq_ignore_ascii_case(self.kind))
    }
}

impl<'a> NodePool<'a> {
    /// Reads a whole NodePool outside a request, from a `Value` or a reference to one. A field of the wrong type reads
    /// as empty.
    ///
    /// # Errors
    ///
    /// If it is too large to read.
    pub fn of_object<D: Deserializer<'a>>(object: D, arena: &'a Arena) -> Result<Self, D::Error> {
        Ok(Self::of_json(arena.alloc(Json::read(object, Keep::Everything, arena)?), arena))
    }

    /// The same, for a tree that is there already, with at least all of its `spec`.
    pub fn of_json(json: &'a Json<'a>, arena: &'a Arena) -> Self {
        Self::read(&Field::root(Path::root(arena), json, Keep::WholeSpec, &WrongTypes::default()))
    }

    pub(super) fn read(root: &Field<'a, '_>) -> Self {
        let spec = root.get("spec");
        let (template, disruption, limits) = (spec.get("template"), spec.get("disruption"), spec.get("limits"));
        let (node, budgets) = (template.get("spec"), disruption.get("budgets"));
        let (metadata, template) = (Metadata::read(root), Metadata::read(&template));
        Self {
            json: root.json().unwrap_or(&Json::Null),
            metadata,
            template,
            taints: taints::read(&node.get("taints")),
            node_path: node.path,
            requirements: Requirements::read(&node, template.labels),
            limits: ResourceLimit::read_all(&limits),
            limits_path: limits.path,
            replicas: Count::read(spec.get("replicas")),
            budgets: Budgets::read(&budgets),
            consolidation: Consolidation::read(&disruption, spec.get("replicas").is_set()),
        }
    }

    /// The template's `spec`.
    fn node(&self) -> &'a Json<'a> {
        self.json.key("spec").key("template").key("spec")
    }

    /// Whether `startupTaints` has one with this key and effect.
    pub fn has_start_up_taint(&self, key: &str, effect: &str) -> bool {
        let is_it = |it: &Json<'_>| it.key("key").as_str() == Some(key) && it.key("effect").as_str() == Some(effect);
        self.node().key("startupTaints").items().iter().any(is_it)
    }

    pub fn node_class(&self) -> NodeClassRef<'a> {
        let reference = self.node().key("nodeClassRef");
        let text = |name| reference.key(name).as_str();
        let group = text("group").or_else(|| text("apiVersion")?.split('/').next());
        NodeClassRef {
            group: group.unwrap_or_default(),
            kind: text("kind").unwrap_or_default(),
            name: text("name").unwrap_or_default(),
        }
    }

    /// Empty unless it was read by [`of_object`](Self::of_object).
    pub fn status(&self) -> PoolStatus<'a> {
        PoolStatus::read(self.json.key("status"))
    }

    /// A static pool keeps `replicas` Nodes, whatever pods there are.
    pub fn is_static(&self) -> bool {
        self.replicas.is_set
    }

    pub fn limit(&self, resource: &str) -> Option<&ResourceLimit<'a>> {
        self.limits.binary_search_by(|limit| limit.resource.cmp(resource)).ok().map(|at| &self.limits[at])
    }

    /// Whether Karpenter disrupts its Nodes for this reason, as far as the budgets let it.
    pub fn is_disrupted_for(&self, reason: DisruptionReason) -> bool {
        match reason {
            DisruptionReason::Drifted => true,
            DisruptionReason::Empty => self.consolidation >= Consolidation::WhenEmpty,
            DisruptionReason::Underutilized => self.consolidation > Consolidation::WhenEmpty,
        }
    }

    pub fn reasons(&self) -> impl Iterator<Item = DisruptionReason> {
        DisruptionReason::ALL.into_iter().filter(|reason| self.is_disrupted_for(*reason))
    }

    /// The most Nodes that it will have, where its count or `limits.nodes` says so.
    pub fn most_nodes(&self) -> Option<u32> {
        let count = self.replicas.value.and_then(|count| u32::try_from(count).ok());
        count.or_else(|| Some(self.limit(resource::NODES)?.amount?.as_count()))
    }
}

impl Consolidation {
    fn read(disruption: &Field<'_, '_>, is_static: bool) -> Self {
        let (policy, after) = (disruption.text("consolidationPolicy"), disruption.text("consolidateAfter"));
        match policy {
            _ if is_static || after == Some("Never") => Self::Never,
            Some("WhenEmpty") => Self::WhenEmpty,
            Some("Balanced") => Self::Balanced,
            _ => Self::WhenEmptyOrUnderutilized,
        }
    }
}
