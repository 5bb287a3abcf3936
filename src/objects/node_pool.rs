//! Karpenter's NodePools.

use super::metadata::StringMap;
use crate::document::{Field, Path};
use crate::syntax::kubelet;

pub(crate) const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";

pub(crate) struct NodePool<'a> {
    pub labels: StringMap<'a>,
    pub requirements: Vec<Requirement<'a>>,
}

pub(crate) struct Requirement<'a> {
    pub key_path: Path<'a>,
    pub key: &'a str,
    pub operator: &'a str,
    pub values: Vec<&'a str>,
}

impl<'a> NodePool<'a> {
    pub(super) fn read(root: &Field<'a, '_>) -> Self {
        let template = root.at(&["spec", "template"]);
        Self {
            labels: StringMap::read(&template.at(&["metadata", "labels"])),
            requirements: template.at(&["spec", "requirements"]).items().filter_map(Requirement::read).collect(),
        }
    }
}

impl<'a> Requirement<'a> {
    fn read(requirement: Field<'a, '_>) -> Option<Self> {
        let key = requirement.get("key");
        Some(Self {
            key: key.string()?,
            key_path: key.path,
            operator: requirement.get("operator").string().unwrap_or_default(),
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
