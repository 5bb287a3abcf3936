//! Karpenter's NodePools.

use super::metadata::Metadata;
use super::taints::{self, ListedTaint};
use crate::document::{Field, Path};
use crate::syntax::kubelet;

pub(crate) const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";

pub(crate) struct NodePool<'a> {
    pub metadata: Metadata<'a>,
    /// What its Nodes get.
    pub template: Metadata<'a>,
    pub taints: Vec<ListedTaint<'a>>,
    pub budgets: Vec<Budget<'a>>,
    pub budgets_path: Path<'a>,
    /// An empty list replaces the default too.
    pub replaces_default_budget: bool,
    consolidation_policy: Option<&'a str>,
    consolidate_after: Option<&'a str>,
    pub requirements: Vec<Requirement<'a>>,
}

pub(crate) struct Requirement<'a> {
    pub key_path: Path<'a>,
    pub key: &'a str,
    pub operator: &'a str,
    pub values_path: Path<'a>,
    pub values: Vec<&'a str>,
}

pub(crate) struct Budget<'a> {
    pub path: Path<'a>,
    pub schedule: Option<&'a str>,
    pub duration: Option<&'a str>,
    pub reasons: Option<Vec<&'a str>>,
}

impl<'a> NodePool<'a> {
    pub(super) fn read(root: &Field<'a, '_>) -> Self {
        let template = root.at(&["spec", "template"]);
        let disruption = root.at(&["spec", "disruption"]);
        let budgets = disruption.get("budgets");
        Self {
            metadata: Metadata::read(root),
            template: Metadata::read(&template),
            taints: taints::read(&template.at(&["spec", "taints"])),
            budgets: budgets.items().map(Budget::read).collect(),
            replaces_default_budget: budgets.is_list(),
            budgets_path: budgets.path,
            consolidation_policy: disruption.text("consolidationPolicy"),
            consolidate_after: disruption.text("consolidateAfter"),
            requirements: template.at(&["spec", "requirements"]).items().filter_map(Requirement::read).collect(),
        }
    }

    pub(crate) fn disrupts_for(&self, reason: &str) -> bool {
        let consolidates = self.consolidate_after != Some("Never");
        match reason {
            "Empty" => consolidates,
            "Underutilized" => consolidates && self.consolidation_policy != Some("WhenEmpty"),
            _ => true,
        }
    }
}

impl<'a> Requirement<'a> {
    fn read(requirement: Field<'a, '_>) -> Option<Self> {
        let key = requirement.get("key");
        Some(Self {
            key: key.string()?,
            key_path: key.path,
            operator: requirement.text("operator").unwrap_or_default(),
            values_path: requirement.get("values").path,
            values: requirement.get("values").strings_in_list().map(|(_, value)| value).collect(),
        })
    }

    /// Karpenter labels the Node with a value that satisfies the requirement, a random number if need be. The
    /// well-known keys only choose among what the cloud offers.
    pub(crate) fn becomes_label(&self) -> bool {
        const WELL_KNOWN: [&str; 3] =
            [CAPACITY_TYPE, "node.kubernetes.io/instance-type", "node.kubernetes.io/windows-build"];
        self.operator != "DoesNotExist" && !WELL_KNOWN.contains(&self.key) && !kubelet::is_platform_label(self.key)
    }
}

impl<'a> Budget<'a> {
    fn read(budget: Field<'a, '_>) -> Self {
        let reasons = budget.get("reasons");
        Self {
            schedule: budget.text("schedule"),
            duration: budget.text("duration"),
            reasons: reasons.is_set().then(|| reasons.strings_in_list().map(|(_, reason)| reason).collect()),
            path: budget.path,
        }
    }

    /// No list covers every reason, and an empty list none.
    pub(crate) fn covers(&self, reason: &str) -> bool {
        self.reasons.as_ref().is_none_or(|reasons| reasons.contains(&reason))
    }
}
