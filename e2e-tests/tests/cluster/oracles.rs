//! The module's parsers against the real kubelet and kubectl, on seeded values. `SEED` chooses others.

use std::collections::BTreeSet;
use std::process::Command;

use corpus::project_path;
use e2e_tests::harness::seeded;
use e2e_tests::{no_lookups, policy};
use serde_json::{Value, json};

const VALUES_PER_GRAMMAR: usize = 150;

/// An item takes one piece from each slot. With a separator, a value may be two items.
fn values(slots: &[&[&str]], separator: Option<&str>) -> BTreeSet<String> {
    let mut random = seeded();
    let mut values = BTreeSet::new();
    while values.len() < VALUES_PER_GRAMMAR {
        let count = separator.map_or(1, |_| random.usize(1..=2));
        // The sound pieces come first in each slot, and are picked more often.
        let mut piece = |slot: &&[&str]| slot[random.usize(..slot.len()).min(random.usize(..slot.len()))].to_owned();
        let items: Vec<String> = (0..count).map(|_| slots.iter().map(&mut piece).collect()).collect();
        values.extend(Some(items.join(separator.unwrap_or_default())).filter(|it| !it.is_empty()));
    }
    values
}

fn compare(values: BTreeSet<String>, oracle_accepts: impl Fn(&str) -> bool, object: impl Fn(&str) -> Value) {
    let mut accepted = 0;
    for value in &values {
        let payload = json!({ "request": corpus::request(&object(value), None) }).to_string();
        let answer = policy().validate(payload.as_bytes(), no_lookups()).unwrap();
        assert_eq!(answer.accepted, oracle_accepts(value), "{value:?}: {answer:?}");
        accepted += usize::from(answer.accepted);
    }
    println!("{} values agree, {accepted} of them accepted", values.len());
    assert!((20..values.len() - 20).contains(&accepted), "the values should try both verdicts");
}

/// Kubelet checks its flags first, and exits on the missing file if they pass. It never starts.
fn kubelet_accepts(flag: &str, value: &str) -> bool {
    let missing = project_path("no-such-kubelet-config");
    let output = Command::new("kubelet").arg(format!("--{flag}={value}")).arg("--config").arg(missing).output();
    String::from_utf8_lossy(&output.expect("kubelet is on PATH").stderr).contains("no-such-kubelet-config")
}

fn kubectl_accepts(arguments: &[&str]) -> bool {
    let mut kubectl = Command::new("kubectl");
    kubectl.args(arguments).env("KUBECONFIG", project_path("no-such-cluster")).current_dir(project_path(""));
    kubectl.output().expect("kubectl is on PATH").status.success()
}

/// RKE2 hands its kubelet arguments on as they are.
fn with_kubelet_flag(flag: &str, value: &str) -> Value {
    let agent = json!({ "kubelet": { "extraArgs": [format!("{flag}={value}")] } });
    json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "RKE2Config", "spec": { "agentConfig": agent } })
}

fn annotated(key: &str, value: &str) -> Value {
    json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": { "annotations": { key: value } } })
}

#[test]
fn labels() {
    let domains = [
        "",
        "example.com/",
        "a.node.kubernetes.io/",
        "kubelet.kubernetes.io/",
        " ",
        "kubernetes.io/",
        "topology.kubernetes.io/",
        "xk8s.io/",
        "xnode.kubernetes.io/",
        "k8s.io/",
        "A.io/",
        "/",
        "a/b/",
    ];
    let (longest, too_long) = (format!("={}", "x".repeat(63)), format!("={}", "x".repeat(64)));
    let slots: [&[&str]; 3] = [
        &domains,
        &["os", "zone", "A_b.c", "hostname", "os ", "-a", ""],
        &["=a", "", "=", "= a", &longest, &too_long, "=a=b", "=a.", "=\u{e9}"],
    ];
    compare(
        values(&slots, Some(",")),
        |value| kubelet_accepts("node-labels", value),
        |value| with_kubelet_flag("node-labels", value),
    );
}

#[test]
fn taints() {
    let slots: [&[&str]; 4] = [
        &["a", "kubernetes.io/b", "C", " a", "", "A.io/b"],
        &["", "=b", "=", "=b=c", "=-"],
        &[":NoSchedule", ":NoExecute", ":PreferNoSchedule", "", ":", ":noschedule", ":NoSchedule:a"],
        &["", "", "-", ","],
    ];
    compare(
        values(&slots, Some(",")),
        |value| kubelet_accepts("register-with-taints", value),
        |value| with_kubelet_flag("register-with-taints", value),
    );
}

// The rules also refuse negative durations and sizes, so these two leave out the minus sign.

#[test]
fn durations() {
    let numbers =
        ["1", "90", "0", "1.5", ".5", "5.", "2562047", "2562048", "9223372036854775807", "+1", ".", "", "1e3", "1 "];
    let slots: [&[&str]; 2] = [&numbers, &["h", "m", "s", "ms", "us", "\u{b5}s", "\u{3bc}s", "ns", "", "d", "hr"]];
    let key = "cluster.x-k8s.io/autoscaling-options-maxnodeprovisiontime";
    let oracle = |value: &str| kubectl_accepts(&["wait", &format!("--timeout={value}"), "--help"]);
    compare(values(&slots, Some("")), oracle, |value| annotated(key, value));
}

#[test]
fn quantities() {
    let numbers = ["", "16", ".", "0.5", "+", "007", "1.", "+.5", "99999999999999999999", "1.5.0", "1_0", " 1"];
    let suffixes = [
        "Gi", "", "Pi", "m", "e3", "e-10", "E", "Ei", "Ti", "n", "k", "E+2", "e-9", "K", "e", "GB", "e1.5", "ki",
        "Gi5", "e+",
    ];
    let pod = ["set", "resources", "--local", "-o=name", "-f=examples/pod-protection.yaml"];
    let oracle = |value: &str| kubectl_accepts(&[&pod[..], &[&format!("--limits=cpu={value}")]].concat());
    compare(values(&[&numbers, &suffixes], None), oracle, |value| {
        annotated("capacity.cluster-autoscaler.kubernetes.io/cpu", value)
    });
}
