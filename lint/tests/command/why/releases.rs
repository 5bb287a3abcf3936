//! What differs between cluster-autoscaler's releases, and between upstream's build and a fork's.

use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, node_is, pin_answers, pod_is};

const UPSTREAM: &str = "registry.example/autoscaling/cluster-autoscaler";
const PROVIDER: &str = "--cloud-provider=clusterapi";
const REMOVED: &str = "--max-empty-bulk-delete=10";
const MAY_BE_A_FORK: &str = "unknown: may be a fork's";

fn of_image(image: &str, arguments: &[&str]) -> Value {
    workload("Deployment", "scaler", &json!({ "spec": { "containers": [{ "image": image, "args": arguments }] } }))
}

#[track_caller]
fn under(expected: &str, autoscaler: Value) -> Value {
    pod_is(expected, &[group("a", 0), pod("1"), autoscaler])
}

#[track_caller]
fn in_release(expected: &str, tag: &str, flags: &[&str]) -> Value {
    under(expected, of_image(&format!("{UPSTREAM}:{tag}"), &[&[PROVIDER], flags].concat()))
}

#[test]
fn a_release_exits_at_a_flag_that_it_does_not_have() {
    in_release("fits", "v1.32.7", &[REMOVED]);
    mentions(&in_release("blocked broken", "v1.33.0", &[REMOVED]), "went with 1.33.0");
    mentions(&in_release("blocked broken", "v1.35.2", &["--startup-taint-prefix=a"]), "comes with 1.36.0");
    in_release("blocked broken", "v1.29.1", &["--scale-down-delay-type-local"]);
    in_release("fits", "v1.29.2", &["--scale-down-delay-type-local"]);
    for (expected, tag) in
        [("fits", "v1.31.5"), ("blocked broken", "v1.32.2"), ("fits", "v1.32.3"), ("fits", "v1.34.0")]
    {
        in_release(expected, tag, &["--force-delete-failed-nodes"]);
    }
    pin_answers();
}

#[test]
fn a_release_exits_at_a_value_that_it_refuses() {
    const NO_DEVICES: &str = "--enable-dynamic-resource-allocation=false";
    in_release("fits", "v1.34.5", &[NO_DEVICES]);
    in_release("blocked broken", "v1.35.0", &[NO_DEVICES]);
    in_release("fits", "v1.36.1", &[NO_DEVICES, "--enable-dynamic-resource-allocation"]);
    in_release("blocked broken", "v1.33.0", &["--drain-priority-config=0:60", "--max-graceful-termination-sec=60"]);
    pin_answers();
}

#[test]
fn without_a_provider_it_looks_for_groups_in_gce() {
    let image = format!("{UPSTREAM}:v1.35.2");
    mentions(&under("blocked broken", of_image(&image, &[])), "no --cloud-provider");
    under("blocked broken", of_image(&image, &["--node-group-auto-discovery=clusterapi:clusterName=c"]));
    under("unknown: No autoscaler in the input watches", of_image(&image, &["--nodes=0:3:of-the-management-cluster"]));
    under("unknown: does not give that variable's value", of_image(&image, &["--cloud-provider=${PROVIDER}"]));
    under(MAY_BE_A_FORK, of_image("registry.example/cluster-autoscaler:v1.35.2", &[]));
    pin_answers();
}

#[test]
fn a_fork_or_an_unknown_release_may_have_any_flag() {
    for tag in ["v1.36.1-vendor.2", "v1.36.9", "v1.37.0"] {
        in_release(MAY_BE_A_FORK, tag, &[REMOVED]);
    }
    in_release("fits", "latest", &[REMOVED]);
    in_release(MAY_BE_A_FORK, "latest", &["--max-node-total=10"]);
    in_release("blocked broken", "latest", &["--max-nodes-total=ten"]);

    let fork = of_image("registry.example/vendor/cluster-autoscaler:v1.36.1", &[PROVIDER, REMOVED]);
    let status = |all: u32| json!({ "status": { "replicas": all, "updatedReplicas": 1, "readyReplicas": 1 } });
    under("fits", fork.clone().with(status(1)));
    under(MAY_BE_A_FORK, fork.with(status(2)));
    pin_answers();
}

#[test]
fn a_node_at_the_threshold_goes_in_the_releases_that_got_that_change() {
    for (expected, tags) in [
        ("stays busy", ["v1.31.5", "v1.32.5", "v1.33.3", "v1.34.2-vendor"]),
        ("free", ["v1.32.6", "v1.33.4", "v1.34.3", "v1.34"]),
    ] {
        for tag in tags {
            let cluster = [group("a", 2), node("n", "a"), node("m", "a"), running("r", "n", "2")];
            node_is(expected, &[&cluster[..], &[autoscaler_of_version(tag)]].concat());
        }
    }
    pin_answers();
}
