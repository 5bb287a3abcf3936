//! What the plan for one resource does to objects in a cluster.

use model::Change;
use serde_json::Value;

use super::body::Body;
use super::marks::{are_plain_values, differs_where_known, fill_unknown};
use super::output::{Attributes, ResourceChange};
use crate::gitops::json::text;
use crate::read::lost_text::may_take_machines;

/// The resources that apply manifests which the plan does not hold, or holds in a form that is not read.
const DEPLOYERS: [&str; 8] = [
    "helm_release",
    "helmfile_release_set",
    "kustomization_resource",
    "k8s_manifest",
    "kubectl_patch",
    "argocd_application",
    "argocd_application_set",
    "flux_bootstrap_git",
];
/// Of the types by which clouds and Rancher make Nodes themselves.
const CLOUD_GROUP_ENDINGS: [&str; 16] = [
    "_node_group",
    "_nodegroup",
    "_node_pool",
    "_nodepool",
    "_worker_pool",
    "_machine_pool",
    "_autoscaling_group",
    "_launch_template",
    "_launch_configuration",
    "_instance_group_manager",
    "_virtual_machine_scale_set",
    "_eks_cluster",
    "_container_cluster",
    "_kubernetes_cluster",
    "rancher2_cluster_v2",
    "rancher2_machine_config_v2",
];

/// Why a resource's effect on machines is not known.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    KnownAfterApply,
    Drifted,
    Deployer,
    CloudGroup,
    Patch,
    Namespace,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// The objects that are in the cluster before the plan is applied, and after.
    pub objects: Change<Vec<Body>>,
    /// Whether the object that was there is deleted, even if one of its name comes.
    pub is_deleted: bool,
    pub doubt: Option<Doubt>,
}

impl Doubt {
    pub(super) fn message(self) -> &'static str {
        match self {
            Self::KnownAfterApply => {
                "Terraform does not know this manifest until it applies; first apply what it depends on, with -target"
            }
            Self::Drifted => "this object was changed in the cluster, and Terraform will change it back",
            Self::Deployer => {
                "this changes manifests that Terraform's plan does not show; render and plan them, or --exclude it"
            }
            Self::CloudGroup => {
                "this changes a cloud's own machines, which are not planned here; see Terraform's plan, or --exclude it"
            }
            Self::Patch => "this changes a part of an object of machines, and Terraform's plan does not show the rest",
            Self::Namespace => "this deletes a namespace, and so any node group in it that Terraform does not manage",
        }
    }
}

pub(super) fn outcome(resource: &ResourceChange) -> Outcome {
    let change = &resource.change;
    match resource.resource_type.as_str() {
        _ if resource.mode != "managed" => Outcome::default(),
        "kubectl_manifest" => Manifest::of_kubectl(change).outcome(change),
        "kubernetes_manifest" => Manifest::of_kubernetes(change).outcome(change),
        other => Outcome { doubt: doubt_of_type(other, change).filter(|_| change.is_applied()), ..Outcome::default() },
    }
}

fn doubt_of_type(resource_type: &str, change: &Attributes) -> Option<Doubt> {
    let is_on_machines = |it: &Value| may_take_machines(text(&it["api_version"]), text(&it["kind"]));
    match resource_type {
        "kubernetes_labels" | "kubernetes_annotations" => {
            (is_on_machines(&change.before) || is_on_machines(&change.after)).then_some(Doubt::Patch)
        }
        "kubernetes_namespace" | "kubernetes_namespace_v1" => change.has("delete").then_some(Doubt::Namespace),
        _ if DEPLOYERS.contains(&resource_type) => Some(Doubt::Deployer),
        _ => is_cloud_group(resource_type).then_some(Doubt::CloudGroup),
    }
}

/// Whether a cloud or Rancher makes Nodes by a resource of this type.
pub(crate) fn is_cloud_group(resource_type: &str) -> bool {
    CLOUD_GROUP_ENDINGS.iter().any(|ending| resource_type.ends_with(ending))
}

/// A resource that manages one object.
struct Manifest {
    bodies: Change<Option<Body>>,
    /// Whether too little of the new body is known to compare it with the old.
    is_unknown: bool,
    /// Whether the cluster differs from the manifest.
    has_drifted: bool,
}

impl Manifest {
    /// `yaml_body` is always marked sensitive as a whole. Terraform prints all of it but its `sensitive_fields`.
    fn of_kubectl(change: &Attributes) -> Self {
        let mut bodies = Change { before: &change.before, after: &change.after }.map(Body::of_yaml);
        for body in [&mut bodies.before, &mut bodies.after].into_iter().flatten() {
            body.hide_fields(&[&change.before, &change.after].map(|it| &it["sensitive_fields"]));
        }
        let is_unknown = |attribute: &str| change.after_unknown[attribute] == true;
        Self {
            bodies,
            is_unknown: is_unknown("yaml_body") || is_unknown("override_namespace"),
            has_drifted: is_unknown("yaml_incluster"),
        }
    }

    /// `manifest` is what was written. `object` is what the cluster has, and is all there is of one that was imported.
    fn of_kubernetes(change: &Attributes) -> Self {
        let Attributes { before, after, after_unknown, .. } = change;
        let mut manifest = after["manifest"].clone();
        fill_unknown(&mut manifest, &after_unknown["manifest"]);
        let mut new = Body::of_value(manifest);
        let old = Body::of_value(before["manifest"].clone())
            .or_else(|| new.clone().filter(|_| change.has("update") || change.has("no-op")))
            .or_else(|| Body::of_value(before["object"].clone()));
        if change.has("no-op") {
            new.clone_from(&old);
        }
        let is_unknown = after_unknown["manifest"] == true
            || old.as_ref().is_some_and(|old| !are_plain_values(&after_unknown["manifest"], &old.object))
            || ["apiVersion", "kind"].iter().any(|key| after_unknown["manifest"][key] == true);
        let mut bodies = Change { before: old, after: new };
        // What is sensitive on one side is hidden on both, or it would seem to change.
        let marks = [&change.before_sensitive, &change.after_sensitive].map(|it| [&it["manifest"], &it["object"]]);
        for body in [&mut bodies.before, &mut bodies.after].into_iter().flatten() {
            body.hide_marked(marks.as_flattened());
        }
        let [old_spec, new_spec, unknown] = [before, after, after_unknown].map(|it| &it["object"]["spec"]);
        let has_drifted = after_unknown["object"] != true && differs_where_known(old_spec, new_spec, unknown);
        Self { bodies, is_unknown, has_drifted }
    }

    fn outcome(mut self, change: &Attributes) -> Outcome {
        [&mut self.bodies.before, &mut self.bodies.after].into_iter().flatten().for_each(Body::drop_other_tools_marks);
        let doubt = self.doubt(change);
        let Change { before: old, after: new } = self.bodies;
        if self.is_unknown {
            let objects = Change { before: Vec::from_iter(old.clone()), after: Vec::from_iter(old) };
            return Outcome { objects, is_deleted: false, doubt };
        }
        let is_deleted = change.has("delete") && change.before["apply_only"] != true;
        let is_succeeded = |old: &Body| new.as_ref().is_some_and(|new| new.identity() == old.identity());
        let left_behind = old.clone().filter(|old| !is_deleted && !is_succeeded(old));
        let objects = Change { before: Vec::from_iter(old), after: left_behind.into_iter().chain(new).collect() };
        Outcome { objects, is_deleted, doubt }
    }

    fn doubt(&self, change: &Attributes) -> Option<Doubt> {
        let Change { before: old, after: new } = self.bodies.each_ref();
        let known = old.or(new).filter(|_| !self.is_unknown || old.is_some());
        let is_edited = old.map(|it| &it.object) != new.map(|it| &it.object);
        match known {
            _ if !change.is_applied() => None,
            Some(body) if body.kind() == "Namespace" && change.has("delete") => Some(Doubt::Namespace),
            Some(body) if !body.may_take_machines() => None,
            _ if self.is_unknown => Some(Doubt::KnownAfterApply),
            Some(body) if body.is_deployer() => (is_edited || change.has("delete")).then_some(Doubt::Deployer),
            _ => (self.has_drifted && change.has("update") && !is_edited).then_some(Doubt::Drifted),
        }
    }
}
