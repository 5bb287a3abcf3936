//! The real Cluster API manager, with its CRDs and webhooks.

use std::path::PathBuf;
use std::process::Command;

use e2e_tests::harness::{ApiServer, CLUSTER_API};
use e2e_tests::{Daemon, free_ports, stdout_of};
use serde_json::json;

use super::infrastructure::CONTRACT_LABEL;
use super::webhook_manifests;

/// `ReconcilerRateLimiting` is slow, but stays on: it also keeps controllers from acting on a stale cache, as when a
/// MachineSet deletes a new Machine's infrastructure as an orphan.
const FEATURES: &str = "ClusterTopology=true,MachineTaintPropagation=true,MachineSetPreflightChecks=false";

pub(crate) fn start(cluster: &ApiServer) -> Daemon {
    let source = PathBuf::from(std::env::var_os("CLUSTER_API_SOURCE").expect("make sets CLUSTER_API_SOURCE"));
    let kubectl = |arguments: &[&str], folder: &str| {
        stdout_of(cluster.admin.command().args(arguments).arg("--filename").arg(source.join(folder)))
    };
    let [port] = free_ports();

    let client_config = webhook_manifests::client_config(cluster, port, "/convert");
    let webhook = json!({ "conversionReviewVersions": ["v1"], "clientConfig": client_config });
    let conversion = json!({ "spec": { "conversion": { "strategy": "Webhook", "webhook": webhook } } });
    kubectl(&["create"], "core/config/crd/bases");
    kubectl(&["patch", "--type=merge", "--patch", &conversion.to_string()], "core/config/crd/bases");
    // Their controllers do not run. The policy reads the bootstrap configs, and the audit scanner needs both kinds.
    for folder in ["bootstrap/kubeadm/config/crd/bases", "controlplane/kubeadm/config/crd/bases"] {
        kubectl(&["create"], folder);
        kubectl(&["label", &format!("{CONTRACT_LABEL}=v1beta2")], folder);
    }
    cluster.admin.run("wait --for=condition=Established --timeout=2m crd --all");
    webhook_manifests::install(cluster, &source.join("core/config/webhook/manifests.yaml"), "capi-", port);

    let mut manager = Command::new("cluster-api-manager");
    manager
        .args([format!("--feature-gates={FEATURES}"), format!("--webhook-port={port}")])
        .args(["--webhook-cert-dir=.", "--health-addr=0", "--diagnostics-address=0"])
        .args(["--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields"])
        .env("KUBECONFIG", cluster.client(CLUSTER_API).config)
        .current_dir(&cluster.folder);
    Daemon::start(&mut manager, port, &cluster.folder.path().join("cluster-api.log"))
}
