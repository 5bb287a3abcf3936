//! The real cluster-autoscaler, with delays of seconds.

use std::process::Command;

use e2e_tests::harness::{AUTOSCALER, ApiServer};
use e2e_tests::{Daemon, wait_until};

use super::api::http_client;

/// Nothing else has it, in a network namespace of the test's own.
const PORT: u16 = 8085;

pub(crate) fn start(cluster: &ApiServer, configure: impl FnOnce(&mut Command)) -> Daemon {
    let mut command = Command::new("cluster-autoscaler");
    command
        .args(["--cloud-provider=clusterapi", "--leader-elect=false", &format!("--address=127.0.0.1:{PORT}"), "--v=2"])
        .arg(format!("--kubeconfig={}", cluster.client(AUTOSCALER).config.display()))
        .args(["--scan-interval=1s", "--kube-client-qps=100", "--kube-client-burst=200"])
        .args(["--scale-down-unneeded-time=3s", "--scale-down-delay-after-add=3s", "--scale-down-delay-type-local"])
        .args(["--scale-down-delay-after-failure=3s", "--unremovable-node-recheck-timeout=1s"])
        .args(["--node-delete-delay-after-taint=1s", "--initial-node-group-backoff-duration=3s"])
        // One autoscaler serves every scenario's cluster, and their Nodes come and go at once.
        .args(["--ok-total-unready-count=100", "--max-drain-parallelism=10"]);
    configure(&mut command);
    let daemon = Daemon::start(&mut command, PORT, &cluster.folder.path().join("autoscaler.log"));
    wait_for_scans(1);
    daemon
}

/// Lets a test show that the autoscaler had the chance to act.
pub(crate) fn wait_for_scans(count: u64) {
    let start = scans();
    wait_until("the autoscaler has scanned", || scans() >= start + count);
}

fn scans() -> u64 {
    let response = http_client().get(format!("http://127.0.0.1:{PORT}/metrics")).call();
    let metrics = response.expect("the autoscaler runs").body_mut().read_to_string().unwrap();
    let name = r#"cluster_autoscaler_function_duration_seconds_count{function="updateClusterState"} "#;
    metrics.lines().find_map(|line| line.strip_prefix(name)).map_or(0, |count| count.parse().unwrap())
}
