//! The fields that a NodePool has. The API server refuses or drops any other before admission, so no rule can see one.

use crate::document::pointer::steps;

/// A map whose fields the CRD lists, or a list of such maps.
pub struct Section {
    /// The names that lead to it from the object.
    pub path: &'static [&'static str],
    in_both: &'static [&'static str],
    only_in_v1: &'static [&'static str],
    only_in_v1beta1: &'static [&'static str],
}

/// The API versions whose fields are known. EKS Auto Mode serves `v1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    V1,
    V1Beta1,
}

const TAINT: &[&str] = &["key", "value", "effect", "timeAdded"];

pub const SECTIONS: [Section; 10] = [
    Section { only_in_v1: &["replicas"], ..Section::new(&["spec"], &["template", "disruption", "limits", "weight"]) },
    Section {
        only_in_v1beta1: &["expireAfter"],
        ..Section::new(&["spec", "disruption"], &["budgets", "consolidateAfter", "consolidationPolicy"])
    },
    Section::new(&["spec", "disruption", "budgets"], &["nodes", "reasons", "schedule", "duration"]),
    Section::new(&["spec", "template"], &["metadata", "spec"]),
    Section::new(&["spec", "template", "metadata"], &["labels", "annotations"]),
    Section {
        only_in_v1: &["expireAfter", "terminationGracePeriod"],
        only_in_v1beta1: &["kubelet", "resources"],
        ..Section::new(&["spec", "template", "spec"], &["nodeClassRef", "requirements", "taints", "startupTaints"])
    },
    Section {
        only_in_v1: &["group"],
        only_in_v1beta1: &["apiVersion"],
        ..Section::new(&["spec", "template", "spec", "nodeClassRef"], &["kind", "name"])
    },
    Section::new(&["spec", "template", "spec", "requirements"], &["key", "operator", "values", "minValues"]),
    Section::new(&["spec", "template", "spec", "taints"], TAINT),
    Section::new(&["spec", "template", "spec", "startupTaints"], TAINT),
];

impl Section {
    const fn new(path: &'static [&'static str], in_both: &'static [&'static str]) -> Self {
        Self { path, in_both, only_in_v1: &[], only_in_v1beta1: &[] }
    }

    pub fn fields(&self, version: Version) -> impl Iterator<Item = &'static str> + use<> {
        let own = match version {
            Version::V1 => self.only_in_v1,
            Version::V1Beta1 => self.only_in_v1beta1,
        };
        self.in_both.iter().chain(own).copied()
    }

    pub fn has(&self, field: &str, version: Version) -> bool {
        self.fields(version).any(|known| known == field)
    }
}

impl Version {
    pub fn of(api_version: &str) -> Option<Self> {
        match api_version {
            "karpenter.sh/v1" => Some(Self::V1),
            "karpenter.sh/v1beta1" => Some(Self::V1Beta1),
            _ => None,
        }
    }

    /// Whether a pointer from the object leads to, or through, a field that this version does not have.
    pub fn lacks(self, pointer: &str) -> bool {
        let names: Vec<_> = steps(pointer).filter(|step| step.parse::<usize>().is_err()).collect();
        SECTIONS.iter().any(|section| match names.split_at_checked(section.path.len()) {
            Some((path, [field, ..])) => path == section.path && !section.has(field, self),
            _ => false,
        })
    }
}
