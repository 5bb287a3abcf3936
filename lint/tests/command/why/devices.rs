//! GPUs, and the devices of dynamic resource allocation.

use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, node_is, pin_answers, pod_is};

const API: &str = "resource.k8s.io/v1";
const GPU: &str = "nvidia.com/gpu";

/// It has the devices `0`, `1` and `2`.
fn slice(node: &str) -> Value {
    let devices = json!([{ "name": "0" }, { "name": "1" }, { "name": "2" }]);
    let pool = json!({ "name": node, "generation": 2 });
    stored(API, "ResourceSlice", node)
        .spec(json!({ "driver": "d", "nodeName": node, "pool": pool, "devices": devices }))
}

fn claim(device: &str, only_watches: bool) -> Value {
    let results = json!([{ "driver": "d", "pool": "n", "device": device, "adminAccess": only_watches }]);
    stored(API, "ResourceClaim", device)
        .with(json!({ "status": { "allocation": { "devices": { "results": results } } } }))
}

/// Three quarters of the Node's CPUs are requested.
#[track_caller]
fn busy_node_is(expected: &str, more: &[Value]) -> Value {
    node_is(expected, &[&[group("a", 2), node("n", "a"), node("m", "a"), running("r", "n", "3")], more].concat())
}

#[test]
fn a_node_with_devices_is_as_busy_as_those_are() {
    busy_node_is("stays busy", &[slice("m")]);
    busy_node_is("free", &[slice("n")]);
    busy_node_is("free", &[slice("n"), claim("0", false), claim("1", true)]);
    let two_taken = [slice("n"), claim("0", false), claim("1", false)];
    mentions(&busy_node_is("stays busy", &two_taken), "66.7% of its devices");
    let outdated = slice("n").with(named("old")).spec(json!({ "pool": { "generation": 1 }, "devices": [{}, {}] }));
    busy_node_is("stays busy", &[&two_taken[..], &[outdated]].concat());
    busy_node_is("unknown: share counters", &[slice("n").spec(json!({ "sharedCounters": [{}] })), claim("0", false)]);
    busy_node_is("stays busy", &[slice("n"), autoscaler_of_version("v1.34.5")]);
    pin_answers();
}

#[test]
fn a_pod_with_a_claim_leaves_it_open_until_the_devices_are_shown() {
    let claiming = running("r", "n", "3").spec(json!({ "resourceClaims": [{ "name": "c" }] }));
    let without_slices = busy_node_is("unknown: Its pods claim devices", std::slice::from_ref(&claiming));
    mentions(&without_slices, "get resourceslices,resourceclaims");
    mentions(&busy_node_is("unknown: Its pods claim devices", &[claiming, slice("n")]), "get resourceclaims");
    pin_answers();
}

#[test]
fn what_counts_as_a_gpu_depends_on_the_release_and_the_provider() {
    let with_amd = node("n", "a").with(json!({ "status": { "allocatable": { "amd.com/gpu": "1" } } }));
    busy_node_is("free", &[with_amd.clone(), autoscaler_of_version("v1.34.3")]);
    busy_node_is("stays busy", &[with_amd, autoscaler_of_version("v1.34.2")]);
    busy_node_is("free", &[node("n", "a").labelled("cluster-api/accelerator", "t4")]);
    busy_node_is("stays busy", &[node("n", "a").labelled("k8s.amazonaws.com/accelerator", "t4")]);
    pin_answers();
}

#[test]
fn a_resource_may_come_from_a_device_class() {
    let class = stored(API, "DeviceClass", "gpu").spec(json!({ "extendedResourceName": GPU }));
    let asking_for = |expected, resource: &str, more: &[Value]| {
        pod_is(expected, &[&[group("a", 1), node("n", "a"), requesting(json!({ resource: 1 }))], more].concat())
    };
    asking_for("blocked too-small", GPU, &[slice("n")]);
    asking_for("unknown: comes from a DeviceClass", GPU, &[class.clone(), slice("n")]);
    asking_for("blocked too-small", "example.com/other", &[class, slice("n")]);
    asking_for("unknown: comes from a DeviceClass", "deviceclass.resource.kubernetes.io/gpu", &[]);
    pin_answers();
}
