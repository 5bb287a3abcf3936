//! What objects of many kinds have.

use serde_json::Value;

use super::fields::{Located, at, items, text};
use crate::document::pointer;
use crate::objects::keys::CLUSTER_NAME_LABEL;
pub const TOPOLOGY_OWNED_LABEL: &str = "topology.cluster.x-k8s.io/owned";
pub const PAUSED_ANNOTATION: &str = "cluster.x-k8s.io/paused";

/// An object of any kind.
#[derive(Clone, Copy)]
pub struct AnyObject<'v> {
    pub json: &'v Value,
}

/// What keeps Cluster API from acting on an object.
pub struct Pause {
    pub pointer: String,
    /// A node group's own `spec.paused` stops only its rollouts.
    pub stops_only_rollouts: bool,
}

impl<'v> AnyObject<'v> {
    pub fn kind(self) -> &'v str {
        text(&self.json["kind"])
    }

    pub fn name(self) -> &'v str {
        text(at(self.json, "/metadata/name"))
    }

    pub fn api_version(self) -> &'v str {
        text(&self.json["apiVersion"])
    }

    pub fn metadata(self) -> &'v Value {
        &self.json["metadata"]
    }

    pub fn labels(self) -> Located<'v> {
        Located::in_object(self.json, "/metadata/labels")
    }

    pub fn annotations(self) -> Located<'v> {
        Located::in_object(self.json, "/metadata/annotations")
    }

    pub fn spec(self) -> Located<'v> {
        Located::in_object(self.json, "/spec")
    }

    /// The declared count of a node group, a control plane or a static NodePool.
    pub fn replicas(self) -> Located<'v> {
        Located::in_object(self.json, "/spec/replicas")
    }

    /// The Cluster that a node group or a Machine names.
    pub fn cluster_name(self) -> Located<'v> {
        Located::in_object(self.json, "/spec/clusterName")
    }

    /// The Cluster that its labels name.
    pub fn cluster_label(self) -> Option<&'v str> {
        self.metadata()["labels"][CLUSTER_NAME_LABEL].as_str()
    }

    pub fn is_made_by_topology(self) -> bool {
        !self.metadata()["labels"][TOPOLOGY_OWNED_LABEL].is_null()
    }

    pub fn has_controller(self) -> bool {
        items(&self.metadata()["ownerReferences"]).iter().any(|owner| owner["controller"] == true)
    }

    pub fn is_template(self) -> bool {
        self.kind().ends_with("Template")
    }

    /// The provider's own fields: a template's `spec.template.spec`, and any other object's `spec`.
    pub fn provider_spec(self) -> Located<'v> {
        Located::in_object(self.json, if self.is_template() { "/spec/template/spec" } else { "/spec" })
    }

    pub fn pause(self) -> Option<Pause> {
        if !self.metadata()["annotations"][PAUSED_ANNOTATION].is_null() {
            let pointer = pointer::join("/metadata/annotations", PAUSED_ANNOTATION);
            return Some(Pause { pointer, stops_only_rollouts: false });
        }
        let is_paused = at(self.json, "/spec/paused") == true;
        is_paused.then(|| Pause { pointer: "/spec/paused".to_owned(), stops_only_rollouts: self.kind() != "Cluster" })
    }
}
