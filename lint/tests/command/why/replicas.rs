//! All of a workload's replicas, and a new template while old Pods run.

use corpus::MAX;
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, mentions, omits, pin_answers, pod_is};

fn apart(key: &str) -> Value {
    pod("1").spec(requiring_pods("podAntiAffinity", term("web", key)))
}

/// A running Pod of the Deployment `web`.
fn old(pod: Value, node: &str) -> Value {
    let running =
        json!({ "metadata": { "name": node }, "spec": { "nodeName": node }, "status": { "phase": "Running" } });
    pod.with(running).with(owned("ReplicaSet", "web-abc")).labelled("pod-template-hash", "abc").labelled("app", "web")
}

#[test]
fn a_groups_max_bounds_the_replicas() {
    let with = |expected, replicas, more: &[Value]| {
        pod_is(expected, &[&[group("a", 1), node("n", "a"), web("Deployment", replicas, &pod("2"))], more].concat())
    };
    with("fits", 6, &[]);
    mentions(&with("blocked at-max", 50, &[]), "At most 6 of its 50 pods have a place, and 44 can never run");
    with("blocked at-max", 6, &[autoscaler(&["--cloud-provider=clusterapi", "--max-nodes-total=2"])]);
    with("unknown: Only 6 of its 7 pods", 7, &[group("b", 0).annotated(MAX, "${MAX}")]);
    pin_answers();
}

#[test]
fn a_node_pools_limit_bounds_the_replicas() {
    let with = |expected, replicas| {
        let pool = node_pool("a").spec(json!({ "limits": { "cpu": 14 } }));
        pod_is(expected, &[pool, pool_node("n", "a"), web("Deployment", replicas, &pod("2"))]);
    };
    with("fits", 6);
    // A smaller instance type would take one more.
    with("unknown: Only 6 of its 7 pods", 7);
    with("blocked at-max", 8);
    pin_answers();
}

#[test]
fn replicas_keep_apart_from_each_other() {
    let with = |expected, replicas, pod: Value| {
        let groups = [group("a", 1), group("b", 1).annotated(MAX, "1"), node_in("n", "a"), node_in("m", "b")];
        pod_is(expected, &[&groups[..], &[web("Deployment", replicas, &pod)]].concat())
    };
    with("fits", 4, apart(HOSTNAME));
    mentions(&with("blocked affinity", 5, apart(HOSTNAME)), "leaves no Node for more");
    with("fits", 2, apart(ZONE));
    mentions(&with("blocked affinity", 3, apart(ZONE)), "leaves no zone for more");

    // Zone b takes 4, so zone a may have 5.
    let spread = pod("1").spec(spreading(term("web", ZONE)));
    with("fits", 9, spread.clone());
    mentions(&with("blocked spread", 10, spread), "At most 9 of its 10 pods");

    let listening =
        pod("1").spec(json!({ "containers": [container("1").with(json!({ "ports": [{ "hostPort": 80 }] }))] }));
    with("fits", 4, listening.clone());
    with("blocked at-max", 5, listening);
    pin_answers();
}

#[test]
fn a_new_template_is_asked_about_though_old_pods_run() {
    let with = |template: Value| [group("a", 1).annotated(MAX, "1"), node_in("n", "a"), old(pod("3"), "n"), template];
    pod_is("blocked too-small at-max", &with(web("Deployment", 1, &pod("64"))));
    pod_is("unknown at-max: If the manifest changes their template", &with(web("Deployment", 1, &pod("3"))));
    assert_eq!(pod_is("blocked at-max", &with(web("Deployment", 3, &pod("3"))))["count"], 2);

    // With one replica, a rolling update takes the old Pod away only once the new one runs.
    let larger = web("Deployment", 1, &pod("4"));
    pod_is("blocked at-max", &with(larger.clone()));
    pod_is("fits", &with(larger.clone().spec(json!({ "strategy": { "type": "Recreate" } }))));
    pod_is("fits", &with(larger.spec(json!({ "strategy": { "rollingUpdate": { "maxUnavailable": 1 } } }))));
    pin_answers();
}

#[test]
fn old_pods_repel_a_new_one_only_until_they_go() {
    let with = |expected, strategy: &str| {
        let changed = apart(ZONE).spec(json!({ "containers": [container("2")] }));
        let template = web("Deployment", 1, &changed).spec(json!({ "strategy": { "type": strategy } }));
        pod_is(expected, &[group("a", 1), node_in("n", "a"), old(apart(ZONE), "n"), template]);
    };
    with("blocked affinity", "RollingUpdate");
    with("fits", "Recreate");
    pin_answers();
}

#[test]
fn a_group_is_linux_unless_something_says_otherwise() {
    const OS: &str = "kubernetes.io/os";
    let asking = |system| workload("Deployment", "d", &selecting(OS, system)).manifest();
    let in_manifests = |group: Value, system| answer(&[group.manifest(), infrastructure().manifest(), asking(system)]);
    let report = in_manifests(group("a", 0), "linux");
    super::check_pod("fits", &report["pods"][0]);
    mentions(&report["assumptions"], "it is taken to be Linux");

    let windows = group("a", 0).annotated(LABELS, format!("{OS}=windows"));
    super::check_pod("blocked label", &in_manifests(windows.clone(), "linux")["pods"][0]);
    let report = in_manifests(windows, "windows");
    super::check_pod("fits", &report["pods"][0]);
    super::omits(&report["assumptions"], "Linux");
    pin_answers();
}

#[test]
fn a_new_image_or_a_new_claim_is_a_new_template() {
    let with = |expected, patch: Value| {
        let template = web("Deployment", 1, &apart(HOSTNAME).spec(patch));
        pod_is(expected, &[group("a", 1).annotated(MAX, "1"), node_in("n", "a"), old(apart(HOSTNAME), "n"), template]);
    };
    with("blocked affinity at-max", json!({ "containers": [container("1").with(json!({ "image": "web:2" }))] }));
    with("blocked affinity at-max", json!({ "volumes": [{ "persistentVolumeClaim": { "claimName": "new" } }] }));
    pin_answers();
}

#[test]
fn a_new_variable_is_a_new_template() {
    let with_env = |env: Value| pod("3").spec(json!({ "containers": [container("3").with(json!({ "env": env }))] }));
    let variable = |name, value| json!({ "name": name, "value": value });
    let from_field = |field: Value| json!({ "name": "NODE", "valueFrom": { "fieldRef": field } });
    let running = with_env(json!([
        variable("KEY", "hunter1"),
        variable("INJECTED", "yes"),
        variable("JAVA_TOOL_OPTIONS", "-Xmx1g -javaagent:a.jar"),
        { "name": "EMPTY" },
        from_field(json!({ "apiVersion": "v1", "fieldPath": "spec.nodeName" })),
    ]));
    let with = |max: &str, env| {
        [
            group("a", 1).annotated(MAX, max),
            node("n", "a"),
            old(running.clone(), "n"),
            web("Deployment", 1, &with_env(env)),
        ]
    };
    for changed in
        [variable("KEY", "hunter2"), variable("NEW", "hunter2"), from_field(json!({ "fieldPath": "status.podIP" }))]
    {
        omits(&pod_is("blocked at-max", &with("1", json!([changed]))), "hunter");
        pod_is("fits", &with("2", json!([changed])));
    }
    // None of these shows a change, and another field may still have one.
    for same in [
        json!([variable("KEY", "hunter1"), variable("EMPTY", ""), from_field(json!({ "fieldPath": "spec.nodeName" }))]),
        json!([variable("KEY", "overridden"), variable("KEY", "hunter1")]),
        json!([variable("KEY", "${KEY}"), variable("JAVA_TOOL_OPTIONS", "-Xmx1g")]),
        json!([{ "name": "KEY", "value": 2 }]),
    ] {
        pod_is("unknown at-max: If the manifest changes their template", &with("1", same.clone()));
        assert_eq!(answer(&with("2", same))["pods"], json!([]));
    }
}

#[test]
fn a_variable_is_compared_in_an_object_with_nulls() {
    let with_value = |value| {
        let container = container("3").with(json!({ "env": [{ "name": "KEY", "value": value }] }));
        pod("3").spec(json!({ "containers": [container] }))
    };
    let mut manifest = web("Deployment", 1, &with_value("new"));
    manifest["spec"]["template"]["spec"]["tolerations"] = Value::Null;
    pod_is(
        "blocked at-max",
        &[group("a", 1).annotated(MAX, "1"), node("n", "a"), old(with_value("old"), "n"), manifest],
    );
}

#[test]
fn a_rollout_that_needs_no_extra_room_is_left_out() {
    let cluster = [group("a", 1).annotated(MAX, "1"), node("n", "a"), old(pod("3"), "n")];
    let recreated = web("Deployment", 1, &pod("3")).spec(json!({ "strategy": { "type": "Recreate" } }));
    for manifest in [recreated, web("Deployment", 0, &pod("3"))] {
        assert_eq!(answer(&[&cluster[..], &[manifest]].concat())["pods"], json!([]));
    }
}

#[test]
fn a_job_runs_no_more_pods_than_it_has_completions_left() {
    let job = web("Job", 1, &pod("3")).with(json!({ "apiVersion": "batch/v1" }));
    let job = job.spec(json!({ "replicas": null, "parallelism": 10, "completions": 2 }));
    assert_eq!(pod_is("fits", &[group("a", 0), job])["count"], 2);
    pin_answers();
}

#[test]
fn a_label_with_many_values_is_a_domain_like_any_other() {
    let nodes = (0..160).map(|at| node(&format!("n{at:03}"), "a").labelled("rack", &(at / 4).to_string()));
    let cluster = Vec::from_iter(nodes.chain([group("a", 160).annotated(MAX, "160")]));
    let verdict = |replicas| {
        answer(&[&cluster[..], &[web("Deployment", replicas, &apart("rack"))]].concat())["pods"][0]["verdict"].take()
    };
    assert_eq!([verdict(40), verdict(41)], ["fits", "blocked"]);
}
