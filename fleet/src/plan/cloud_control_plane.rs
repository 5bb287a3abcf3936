//! Which fields of a control plane that a cloud runs may reach its cluster's Nodes.

pub(super) const TEMPLATE_ENDING: &str = "ManagedControlPlaneTemplate";

/// The fields that reach no Node. A pool has a version of its own.
const ONLY_FOR_CONTROL_PLANE: [&str; 12] = [
    "aadProfile",
    "accessEntries",
    "addons",
    "apiServerAccessProfile",
    "controlPlaneEndpoint",
    "controlPlaneVersion",
    "credentialsRef",
    "endpointAccess",
    "iamAuthenticatorConfig",
    "identityRef",
    "logging",
    "version",
];

/// For a field of its `spec`.
pub(super) fn may_reach_nodes(field: &str) -> bool {
    !ONLY_FOR_CONTROL_PLANE.contains(&field)
}
