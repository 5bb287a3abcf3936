//! The real cluster-autoscaler, with delays of seconds.

use std::process::Command;
use std::time::{Duration, Instant};

use e2e_tests::harness::why::incident::Deployment;
use e2e_tests::harness::{AUTOSCALER, ApiServer};
use e2e_tests::{Daemon, wait_until};
use serde_json::{Value, json};

use super::api::{Api, http_client};
use super::{MANAGEMENT_NODE, items};

/// Nothing else has it, in a network namespace of the test's own.
const PORT: u16 = 8085;
/// One autoscaler serves every scenario's cluster, and their Nodes come and go at once.
const TOLERATE_UNREADY: &str = "--ok-total-unready-count=100";

pub(crate) fn start(cluster: &ApiServer, configure: impl FnOnce(&mut Command)) -> Daemon {
    let mut command = Command::new("cluster-autoscaler");
    command
        .args(["--cloud-provider=clusterapi", "--leader-elect=false", &format!("--address=127.0.0.1:{PORT}"), "--v=2"])
        .arg(format!("--kubeconfig={}", cluster.client(AUTOSCALER).config.display()))
        .args(["--scan-interval=1s", "--kube-client-qps=100", "--kube-client-burst=200"])
        .args(["--scale-down-unneeded-time=3s", "--scale-down-delay-after-add=3s", "--scale-down-delay-type-local"])
        .args(["--scale-down-delay-after-failure=3s", "--unremovable-node-recheck-timeout=1s"])
        .args(["--node-delete-delay-after-taint=1s", "--initial-node-group-backoff-duration=3s"])
        .args([TOLERATE_UNREADY, "--max-drain-parallelism=10"]);
    configure(&mut command);
    let daemon = Daemon::start(&mut command, PORT, &cluster.folder.path().join("autoscaler.log"));
    wait_for_scans(1);
    daemon
}

/// What a user would see of it in the cluster. `flags` are those that it was given beside the usual ones.
pub(crate) fn deploy<'a>(api: &'a Api, provider: &str, flags: &[&str]) -> Deployment<'a> {
    let provider = format!("--cloud-provider={provider}");
    let arguments = [&[provider.as_str(), TOLERATE_UNREADY], flags].concat();
    let container = json!({ "name": "autoscaler", "image": "cluster-autoscaler:v1.36.1", "args": arguments });
    Deployment::create(api, "cluster-autoscaler", &container, MANAGEMENT_NODE)
}

/// Lets a test show that the autoscaler had the chance to act.
pub(crate) fn wait_for_scans(count: u64) {
    let start = scans();
    wait_until("the autoscaler has scanned", || scans() >= start + count);
}

/// Waits until what is observed stops changing. It grows one group in a scan, and removes a Node after three seconds.
pub(crate) fn wait_until_settled<T: PartialEq>(observe: impl Fn() -> T) {
    let (mut last, mut quiet_scans, mut changed_at) = (observe(), 0, Instant::now());
    while quiet_scans < 4 || changed_at.elapsed() < Duration::from_secs(20) {
        wait_for_scans(1);
        let before = std::mem::replace(&mut last, observe());
        (quiet_scans, changed_at) = if before == last { (quiet_scans + 1, changed_at) } else { (0, Instant::now()) };
    }
}

/// What its ConfigMap says, or `Null` if it has none yet.
pub(crate) fn status(api: &Api) -> Value {
    let config_map = api.get("api/v1/namespaces/kube-system/configmaps/cluster-autoscaler-status").unwrap_or_default();
    config_map["data"]["status"].as_str().map_or(Value::Null, |text| serde_saphyr::from_str(text).unwrap())
}

/// Waits until its status has this value for the group, at a JSON pointer.
pub(crate) fn wait_for_status(api: &Api, group: &str, pointer: &str, value: impl Into<Value>) {
    let value = value.into();
    wait_until(&format!("{pointer} of {group} is {value}"), || {
        items(&status(api)["nodeGroups"]).iter().any(|it| it["name"] == group && it.pointer(pointer) == Some(&value))
    });
}

fn scans() -> u64 {
    let response = http_client().get(format!("http://127.0.0.1:{PORT}/metrics")).call();
    let metrics = response.expect("the autoscaler runs").body_mut().read_to_string().unwrap();
    let name = r#"cluster_autoscaler_function_duration_seconds_count{function="updateClusterState"} "#;
    metrics.lines().find_map(|line| line.strip_prefix(name)).map_or(0, |count| count.parse().unwrap())
}
