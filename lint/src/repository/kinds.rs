//! The kinds of object that lead to machines, and those by which GitOps tools deploy others.

use model::syntax::spelling::nearest;
use serde_json::Value;

use crate::gitops::json::text;
use crate::read::lost_text::is_deployer;
use crate::store::group_and_version;

const GROUPS: [&str; 6] = ["MachineDeployment", "MachineSet", "MachinePool", "NodePool", "Provisioner", "Cluster"];
/// Of the kinds that groups refer to, in whatever API group their provider has.
const PROVIDERS_ENDINGS: [&str; 7] = [
    "ClusterClass",
    "NodeClass",
    "AWSNodeTemplate",
    "MachineTemplate",
    "ConfigTemplate",
    "ControlPlaneTemplate",
    "MachinePool",
];

/// An object that has a GitOps tool render and apply others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Deployer {
    Kustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

impl Deployer {
    pub(super) fn of(object: &Value) -> Option<Self> {
        Self::by_kind(kind(object)).filter(|_| is_deployer(text(&object["apiVersion"]), kind(object)))
    }

    /// Whether its kind or its API group is misspelled.
    pub(super) fn is_nearly(object: &Value) -> bool {
        let kinds = ["Kustomization", "HelmRelease", "Application", "ApplicationSet"];
        let is_like_one = Self::by_kind(kind(object)).is_some() || nearest(kind(object), kinds).is_some();
        is_like_one && Self::of(object).is_none() && api_group(object) != "kustomize.config.k8s.io"
    }

    pub(super) fn by_kind(kind: &str) -> Option<Self> {
        match kind {
            "Kustomization" => Some(Self::Kustomization),
            "HelmRelease" => Some(Self::HelmRelease),
            "Application" => Some(Self::Application),
            "ApplicationSet" => Some(Self::ApplicationSet),
            _ => None,
        }
    }
}

/// Whether a deployer may take its source, its values or its variables from the object.
pub(super) fn is_read_by_deployers(object: &Value) -> bool {
    api_group(object) == "source.toolkit.fluxcd.io" || matches!(kind(object), "ConfigMap" | "Secret")
}

/// Whether objects of this type are machines, or say what machines are like. An empty group may be any.
pub(super) fn is_of_machines(group: &str, kind: &str) -> bool {
    let is_known_project = group.is_empty()
        || group.contains("cluster.x-k8s.io")
        || group.starts_with("karpenter.")
        || group == "provisioning.cattle.io";
    // Many other projects have a Cluster, a Provisioner or a control plane.
    if matches!(kind, "Cluster" | "Machine" | "Provisioner") || kind.ends_with("ControlPlane") {
        return is_known_project;
    }
    GROUPS.contains(&kind)
        || PROVIDERS_ENDINGS.iter().any(|ending| kind.ends_with(ending))
        || group.starts_with("rke-machine-config.")
}

/// For a kind of machines: whether it has machines itself.
pub(super) fn is_group(kind: &str) -> bool {
    GROUPS.contains(&kind) || kind.ends_with("ControlPlane")
}

pub(super) fn kind(object: &Value) -> &str {
    text(&object["kind"])
}

pub(super) fn api_group(object: &Value) -> &str {
    group_and_version(text(&object["apiVersion"])).0
}

pub(super) fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub(super) fn namespace(object: &Value) -> &str {
    text(&object["metadata"]["namespace"])
}
