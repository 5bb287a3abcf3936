//! A kind, as webhook rules and RBAC name it.

use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Resource {
    pub group: String,
    pub kind: String,
    /// The plural, and the subresource if there is one.
    pub resource: String,
    /// In the order in which a lookup tries them.
    pub versions: &'static [&'static str],
    pub operations: &'static [&'static str],
}

impl Resource {
    /// Its creations and updates.
    pub(super) fn new(group: &str, kind: &str, versions: &'static [&'static str]) -> Self {
        let ending = if kind.ends_with('s') { "es" } else { "s" };
        Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
            resource: kind.to_lowercase() + ending,
            versions,
            operations: &["CREATE", "UPDATE"],
        }
    }

    pub(crate) fn of_cluster_api(kind: &str) -> Self {
        Self::new("cluster.x-k8s.io", kind, &["v1beta2", "v1beta1"])
    }

    pub(super) fn node_pool() -> Self {
        Self::new("karpenter.sh", "NodePool", &["v1"])
    }

    pub(super) fn only_on(self, operations: &'static [&'static str]) -> Self {
        Self { operations, ..self }
    }

    pub(super) fn scale_subresource(self) -> Self {
        Self { resource: format!("{}/scale", self.resource), operations: &["UPDATE"], ..self }
    }
}
