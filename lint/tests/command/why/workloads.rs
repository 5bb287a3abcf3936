//! Which pods are asked about, and what admission gives a template.

use serde_json::{Value, json};

use super::objects::*;
use super::{answer, items, mentions, omits, pin_answers, pod_is};

fn rows(objects: &[Value]) -> Vec<String> {
    let row = |it: &Value| format!("{} {} {} {}", it["kind"], it["name"], it["count"], it["verdict"]).replace('"', "");
    items(&answer(&[objects, &[group("a", 0)]].concat())["pods"]).iter().map(row).collect()
}

#[test]
fn a_count_in_quotes_is_read_and_a_placeholder_is_one_pod() {
    for (replicas, count) in [(json!(6), 6), (json!("6"), 6), (json!("${N}"), 1)] {
        let deployment = workload("Deployment", "d", &pod("1")).spec(json!({ "replicas": replicas }));
        assert_eq!(rows(&[deployment]), [format!("Deployment d {count} fits")]);
    }
    pin_answers();
}

#[test]
fn what_will_make_no_pod_is_not_asked_about() {
    let deployment = workload("Deployment", "d", &pod("1"));
    for object in [
        pod("1").with(being_deleted()),
        pod("1").with(json!({ "status": { "phase": "Failed" } })),
        deployment.clone().with(being_deleted()),
        workload("Deployment", "d", &running("r", "n", "1")),
        workload("ReplicaSet", "r", &pod("1")).with(owned("Deployment", "d")),
    ] {
        assert_eq!(rows(&[object]), [""; 0]);
    }
    assert_eq!(rows(&[workload("ReplicaSet", "r", &pod("1")).with(owned("Rollout", "d"))]), ["ReplicaSet r 1 fits"]);
    for status in [condition("Available", "True"), condition("Failed", "False")] {
        assert_eq!(rows(&[deployment.clone().with(status)]), ["Deployment d 1 fits"]);
    }
    pin_answers();
}

#[test]
fn a_manifest_counts_before_a_stored_workload_and_after_a_stored_pod() {
    let (small, large) = (workload("Deployment", "d", &pod("1")), workload("Deployment", "d", &pod("9")).manifest());
    assert_eq!(rows(&[large, small.clone()]), ["Deployment d 1 blocked"]);
    assert_eq!(rows(&[small.clone(), small]), ["Deployment d 1 fits"]);
    assert_eq!(rows(&[pod("1"), pod("9").manifest()]), ["Pod p 1 fits"]);
    assert_eq!(rows(&[pod("1").manifest(), pod("9").manifest()]), ["Pod p 1 blocked"]);
    assert_eq!(rows(&[pod("1"), pod("9")]), ["Pod p 1 blocked"]);
    let unnamed = pod("1").manifest().with(json!({ "metadata": { "name": null, "generateName": "p-" } }));
    assert_eq!(rows(&[unnamed.clone(), unnamed]), ["Pod  2 fits"]);
    pin_answers();
}

#[test]
fn a_pod_goes_by_its_controller() {
    let mere_owner = json!({ "metadata": { "ownerReferences": [{ "kind": "ConfigMap", "name": "c" }] } });
    assert_eq!(rows(&[pod("1").with(mere_owner)]), ["Pod p 1 fits"]);
    let set = workload("ReplicaSet", "r", &pod("1")).with(owned("Rollout", "d"));
    assert_eq!(rows(&[set, pod("1").with(owned("ReplicaSet", "r"))]), ["ReplicaSet r 1 fits"]);
    pin_answers();
}

#[test]
fn a_reason_points_at_the_template_unless_the_pod_differs_from_it() {
    let line = |in_template| {
        let own = selecting("team", "x").with(owned("StatefulSet", "s"));
        let objects = [workload("StatefulSet", "s", &selecting("team", in_template)), group("a", 0), own];
        let pod = pod_is("blocked label", &objects);
        pod["groups"][0]["reasons"][0]["line"].as_u64().unwrap()
    };
    assert!(line("x") < 40 && line("y") > 80);
    pin_answers();
}

#[test]
fn claims_limit_ranges_and_classes_bear_on_a_template() {
    let claiming = workload("StatefulSet", "s", &pod("1")).spec(json!({ "volumeClaimTemplates": [{}] }));
    pod_is("unknown: takes the default StorageClass", &[group("a", 0), claiming]);
    let range = stored("v1", "LimitRange", "any");
    let with = |resources| [group("a", 0), range.clone(), workload("Deployment", "d", &requesting(resources))];
    pod_is("fits", &with(json!({ "cpu": 1, "memory": "1Gi" })));
    pod_is("unknown: A LimitRange may fill in", &with(json!({ "memory": "1Gi" })));
    pod_is("fits", &[group("a", 0), range, pod("1")]);
    let low = stored("scheduling.k8s.io/v1", "PriorityClass", "low").with(json!({ "value": -11 }));
    pod_is("fits", &[group("a", 0), low, workload("Deployment", "d", &pod("1"))]);
    pin_answers();
}

#[test]
fn admission_may_give_a_template_a_toleration() {
    const GPU: &str = "nvidia.com/gpu";
    let gpus = json!({ "status": { "allocatable": { GPU: "1" } } });
    let on = |expected, key, waiting: Value| {
        pod_is(expected, &full(group("a", 1), node("n", "a").with(gpus.clone()).spec(taint(key)), waiting))
    };
    let training = requesting(json!({ "cpu": 1, GPU: 1 }));
    on(
        "unknown: the taint nvidia.com/gpu:NoSchedule, which the pod does not tolerate",
        GPU,
        workload("Deployment", "d", &training),
    );
    on("blocked taint", GPU, workload("Deployment", "d", &pod("1")));
    on("blocked taint", "cpu", workload("Deployment", "d", &training));
    mentions(&on("blocked taint", GPU, training), "{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}");
    omits(
        &on(
            "unknown: The RuntimeClass vm may add",
            "k",
            workload("Deployment", "d", &pod("1").spec(json!({ "runtimeClassName": "vm" }))),
        ),
        "blocked",
    );
    pin_answers();
}
