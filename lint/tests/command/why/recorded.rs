//! Dumps from the tests behind the real controllers, which `RECORD` has them write. Each pod has its group's name.
//!
//! Names and times differ in each recording, so these check verdicts, codes and the words that name the cause.

use serde_json::{Value, json};

use super::{items, mentions, pod_verdict, reasons_of_pod, verdict_with};
use crate::{json_of, on_samples, says};

fn replay(name: &str) -> Value {
    let report = json_of(&on_samples(&format!("--why --format json recorded/{name}.json")));
    assert_eq!(report["errors"], json!([]));
    report
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("{name} is not in {list:#}"))
}

/// The pod does not fit, and the reason that is shown first with this code has these words.
#[track_caller]
fn has_cause(report: &Value, pod: &str, code: &str, words: &str) {
    let pod = named(&report["pods"], pod);
    assert_ne!(pod["verdict"], "fits", "{pod:#}");
    let reason = reasons_of_pod(pod).into_iter().find(|reason| reason["code"] == code);
    mentions(&reason.unwrap_or_else(|| panic!("no reason is {code}: {pod:#}"))["message"], words);
}

/// The machine of `slow` had only just been asked for, and had reported no error.
#[test]
fn a_machine_on_its_way_is_no_incident() {
    for dump in ["cluster-api-incidents", "karpenter-incidents"] {
        let report = replay(dump);
        let pod = named(&report["pods"], "slow");
        assert_eq!(named(&pod["groups"], "slow")["coming"], 1, "{pod:#}");
        says(&on_samples(&format!("--why --only pod/slow recorded/{dump}.json")).code(0), "on its way");
    }
}

/// `open` and `zero` grew, and no other.
#[test]
fn a_clouds_groups_grow_as_the_autoscaler_had_them() {
    let report = replay("kwok-groups");
    let verdicts = ["open", "full", "small", "tainted", "zero"].map(|name| {
        let is_own = |group: &&Value| {
            let group = group["name"].as_str().unwrap();
            group == name || group.starts_with(&format!("eks-{name}-"))
        };
        let group = items(&named(&report["pods"], name)["groups"]).iter().find(is_own).unwrap();
        verdict_with(group, items(&group["reasons"]))
    });
    assert_eq!(verdicts, ["fits", "blocked at-max", "blocked too-small", "blocked taint", "unknown"]);
}

/// The Nodes of `empty` and `light` went, and no other.
#[test]
fn a_clouds_nodes_go_as_the_autoscaler_had_them() {
    let report = replay("kwok-groups");
    for (group, expected) in [
        ("empty", "free"),
        ("light", "free"),
        ("floor", "stays at-min"),
        ("marked", "stays disabled"),
        ("busy", "stays busy"),
        ("protected", "stays pod-protected"),
        ("bare", "stays pod-unmanaged"),
        ("scratch", "stays local-storage"),
        ("budgeted", "stays pdb"),
    ] {
        let node = named(&report["nodes"], &format!("{group}.0"));
        assert_eq!(verdict_with(node, items(&node["reasons"])), expected, "{node:#}");
    }
}

/// The pod got a Node as soon as the autoscaler was started again.
#[test]
fn an_autoscaler_that_is_down_is_named() {
    for dump in ["cluster-api-down", "kwok-down", "karpenter-down"] {
        assert_eq!(pod_verdict(named(&replay(dump)["pods"], "healthy")), "blocked broken", "{dump}");
    }
}

#[test]
fn incidents_behind_cluster_api_are_named() {
    let report = replay("cluster-api-incidents");
    has_cause(&report, "sold-out", "failing", "InsufficientInstanceCapacity");
    has_cause(&report, "unjoined", "failing", "failed to join");
    has_cause(&report, "timed-out", "failing", "backoff");
    has_cause(&report, "stranded", "volume", "test-zone-c");
}

#[test]
fn incidents_on_a_clouds_groups_are_named() {
    let report = replay("kwok-incidents");
    has_cause(&report, "refused", "failing", "VcpuLimitExceeded");
    has_cause(&report, "unready", "failing", "backoff");
    has_cause(&report, "stranded", "volume", "test-zone-c");
}

#[test]
fn incidents_behind_karpenter_are_named() {
    let report = replay("karpenter-incidents");
    has_cause(&report, "sold-out", "failing", "insufficient capacity");
    has_cause(&report, "unjoined", "failing", "Failed to register node");
    has_cause(&report, "stranded", "volume", "test-zone-c");
}
