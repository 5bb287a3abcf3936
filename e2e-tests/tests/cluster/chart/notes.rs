//! What Helm prints after an install or an upgrade.

use e2e_tests::harness::Helm;
use serde_json::{Value, json};

use crate::crds;

/// The cluster must serve Cluster API, EKS's configs and AWS's pools.
pub(super) fn they_name_what_is_served_and_not_covered(helm: &Helm<'_>) {
    let unknown = [
        ("bootstrap.cluster.x-k8s.io/v1beta1", "OtherConfig"),
        ("infrastructure.cluster.x-k8s.io/v9", "GCPManagedMachinePool"),
    ];
    crds::install_minimal(helm.kubectl, &unknown);
    let says = |values: Value, lines: &[&str]| {
        let said = helm.follow("Upgrade", &values);
        for line in lines {
            assert!(said.contains(line), "the notes lack {line:?}:\n{said}");
        }
        said
    };

    let said = says(
        json!({ "covers": ["cluster-api", "eks", "rke2"] }),
        &[
            "  eks: EKSConfig, EKSConfigTemplate\n",
            "  rke2 (not served by this cluster yet): RKE2Config,",
            "  AWSManagedMachinePool: add aws to covers\n",
            "  GCPManagedMachinePool: served only at versions that this release does not read\n",
            "  OtherConfig: no rule reads these\n",
            "set covers to [cluster-api, rke2, eks, scale]",
            "set stage: warn",
        ],
    );
    assert!(!said.contains("add eks") && !said.contains("add cluster-api"), "{said}");

    let elsewhere = json!({ "stage": "warn", "settings": { "apiGroup": "capi.example.com" } });
    says(elsewhere, &["MachineDeployment, MachineSet: settings.apiGroup names another group", "set stage: enforce"]);
}
