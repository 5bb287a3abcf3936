//! The kubeadm control plane's `UpToDate`, and what can be said of other providers'.

use serde_json::Value;

use super::content::{FieldDefaults, compare};
use super::difference::{Difference, doubt_all};
use super::doubt::Doubt;
use super::{kubeadm, node_group};
use crate::Change;
use crate::manifest::{ControlPlaneSpec, Spelled, first_set, is_kubeadm, text};

const KUBEADM_CONFIG: &str = "/kubeadmConfigSpec";

/// The fields that are compared by name here, and those that Cluster API's contract changes in place.
const UNDERSTOOD: [&str; 11] = [
    "version",
    "replicas",
    "machineTemplate",
    "infrastructureRef",
    "infrastructureTemplate",
    "rollout",
    "rolloutAfter",
    "rolloutStrategy",
    "remediation",
    "remediationStrategy",
    "nodeDrainTimeout",
];

/// The reference to the template of its machines. Null for a control plane that is hosted, and has none.
pub fn infrastructure(spec: &Value) -> Spelled<'_> {
    first_set(spec, ControlPlaneSpec::INFRASTRUCTURE)
}

/// The fields of its `spec` that never change in place, even where they replace nothing.
pub fn never_in_place(specs: Change<&Value>) -> Vec<&'static str> {
    const FEATURE_GATES: &str = "/kubeadmConfigSpec/clusterConfiguration/featureGates";
    vec!["/replicas", "/version", FEATURE_GATES, infrastructure(specs.before).field, infrastructure(specs.after).field]
}

/// Set unless the provider is known to upgrade by new machines. k0s upgrades in place, unless it is told otherwise.
pub fn doubt_about_upgrades(kind: &str, spec: &Value) -> Option<Doubt> {
    let recreates = match kind.trim_end_matches("Template") {
        "KubeadmControlPlane" | "RKE2ControlPlane" | "KThreesControlPlane" | "TalosControlPlane" => true,
        _ => text(&spec["updateStrategy"]).starts_with("Recreate"),
    };
    (!recreates).then_some(Doubt::ControlPlaneProviderDecides)
}

/// The differences that replace its machines.
pub fn differences(kind: &str, specs: Change<&Value>) -> Vec<Difference> {
    let templates = specs.map(infrastructure);
    let mut found = Vec::from_iter(node_group::version("/version", specs));
    found.extend(node_group::reference(templates.after.field, templates.map(|it| it.value)));
    found.extend(node_group::rollout_after(&["/rollout/after", "/rolloutAfter", "/upgradeAfter"], specs));
    doubt_all(&mut found, doubt_about_upgrades(kind, specs.after));

    if is_kubeadm(kind) {
        let version = text(&specs.after["version"]);
        found.extend(kubeadm::control_plane_differences(KUBEADM_CONFIG, specs.at(KUBEADM_CONFIG), version));
        found.extend(earlier_renewal(specs));
    } else {
        let mut own_fields = compare("", specs, FieldDefaults::Known);
        own_fields.retain(|difference| !UNDERSTOOD.contains(&difference.first_key()));
        doubt_all(&mut own_fields, Some(Doubt::ControlPlaneProviderDecides));
        found.extend(own_fields);
    }
    found
}

/// More days between a machine's replacement and the expiry of its certificates.
fn earlier_renewal(specs: Change<&Value>) -> Option<Difference> {
    let spellings = ["/rollout/before/certificatesExpiryDays", "/rolloutBefore/certificatesExpiryDays"];
    let written = specs.map(|spec| first_set(spec, &spellings));
    let days = written.map(|it| it.value);
    let is_raised = days.after.as_i64() > days.before.as_i64();
    is_raised.then(|| Difference::new(written.after.field, days).with_doubt(Doubt::NearExpiry))
}
