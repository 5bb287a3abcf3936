//! The kubeadm control plane's `UpToDate`, and what can be said of other providers'.

use serde_json::Value;

use super::content::{Defaults, compare};
use super::difference::{Difference, doubt_all, first_set};
use super::{kubeadm, node_group};

const PROVIDER_DECIDES: &str = "the control plane's provider decides whether it does";
const NEAR_EXPIRY: &str = "it replaces the machines whose certificates expire that soon";

const INFRASTRUCTURE: [&str; 4] = [
    "/machineTemplate/spec/infrastructureRef",
    "/machineTemplate/infrastructureRef",
    "/infrastructureRef",
    "/infrastructureTemplate",
];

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

/// The template of its machines. Null for a control plane that is hosted, and has none.
pub fn infrastructure(spec: &Value) -> (&'static str, &Value) {
    first_set(spec, &INFRASTRUCTURE)
}

/// k0s upgrades its machines in place, unless it is told otherwise.
pub fn doubt_about_upgrades(kind: &str, spec: &Value) -> Option<&'static str> {
    let recreates = match kind.trim_end_matches("Template") {
        "KubeadmControlPlane" | "RKE2ControlPlane" | "KThreesControlPlane" | "TalosControlPlane" => true,
        _ => spec["updateStrategy"].as_str().is_some_and(|it| it.starts_with("Recreate")),
    };
    (!recreates).then_some(PROVIDER_DECIDES)
}

pub fn differences(kind: &str, old: &Value, new: &Value) -> Vec<Difference> {
    let (field, template) = infrastructure(new);
    let mut found = Vec::from_iter(node_group::version("/version", old, new));
    found.extend(node_group::reference(field, infrastructure(old).1, template));
    found.extend(node_group::rollout_after(&["/rollout/after", "/rolloutAfter", "/upgradeAfter"], old, new));
    doubt_all(&mut found, doubt_about_upgrades(kind, new));

    if kind.starts_with("Kubeadm") {
        let [old_config, new_config] = [old, new].map(|spec| &spec["kubeadmConfigSpec"]);
        found.extend(kubeadm::control_plane_differences("/kubeadmConfigSpec", old_config, new_config));
        let [(_, from), (field, to)] = [old, new].map(|spec| {
            first_set(spec, &["/rollout/before/certificatesExpiryDays", "/rolloutBefore/certificatesExpiryDays"])
        });
        found
            .extend((to.as_i64() > from.as_i64()).then(|| Difference::new(field, from, to).doubted(Some(NEAR_EXPIRY))));
    } else {
        let is_understood = |it: &Difference| UNDERSTOOD.contains(&it.inside.split('/').nth(1).unwrap_or_default());
        let rest = compare("", old, new, Defaults::Known).into_iter().filter(|it| !is_understood(it));
        found.extend(rest.map(|it| it.doubted(Some(PROVIDER_DECIDES))));
    }
    found
}
