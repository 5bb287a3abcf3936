//! What has happened outranks what should.

use corpus::MAX;
use serde_json::{Value, json};

use super::objects::*;
use super::{mentions, node_is, omits, pin_answers, pod_is};

const GROUP: &str = "MachineDeployment/default/a";
const STATUS: &str = "ConfigMap/kube-system/cluster-autoscaler-status";

fn refused(minutes: u32) -> Value {
    let scheduled = json!({ "type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "0/1 nodes are available" });
    pod("1").with(created_after(minutes)).with(json!({ "status": { "conditions": [scheduled] } }))
}

/// A group with one full Node, so many minutes after that joined. A pod has just come.
#[track_caller]
fn at(minutes: u32, expected: &str, group: Value, more: &[Value]) -> Value {
    pod_is(expected, &[&full(group, node("n", "a"), refused(minutes))[..], more].concat())
}

fn machine(minutes: u32, status: Value) -> Value {
    let machine =
        stored("cluster.x-k8s.io/v1beta2", "Machine", "a-1").labelled("cluster.x-k8s.io/deployment-name", "a");
    machine.with(created_after(minutes)).with(json!({ "status": status }))
}

fn saying(kind: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({ "conditions": [{ "type": kind, "status": status, "reason": reason, "message": message }] })
}

#[test]
fn machines_are_on_their_way_until_they_fail_or_are_late() {
    let coming = at(30, "fits", group("a", 2), &[machine(25, json!({ "phase": "Provisioning" }))]);
    assert_eq!(coming["groups"][0]["coming"], 1);
    at(30, "unknown at-max: 1 machine on the way", group("a", 2).annotated(MAX, "2"), &[machine(25, json!({}))]);

    let sold_out = saying("InfrastructureReady", "False", "InstanceProvisionFailed", "no capacity\nin this zone");
    let failing = at(30, "blocked failing", group("a", 2).annotated(MAX, "2"), &[machine(25, sold_out)]);
    mentions(&failing, r#"has failed to launch for 5 minutes: \"no capacity in this zone\""#);
    omits(&failing, "Raise");

    let late = [machine(10, json!({ "phase": "Provisioned" }))];
    mentions(&at(30, "blocked failing", group("a", 2), &late), "has failed to join the cluster for 20 minutes");
    let patient = autoscaler(&["--cloud-provider=clusterapi", "--max-node-provision-time=1h"]);
    at(30, "fits", group("a", 2), &[late[0].clone(), patient]);
    pin_answers();
}

#[test]
fn a_failure_is_over_once_a_later_node_has_joined() {
    let newer = [node("m", "a").with(created_after(50)), running("x", "m", "4")];
    let timed_out = event_about(
        STATUS,
        "ScaleUpTimedOut",
        &format!("Nodes added to group {GROUP} failed to register within 15m"),
        40,
    );
    for failure in [machine(10, json!({ "phase": "Failed" })), timed_out.clone()] {
        at(60, "blocked failing", group("a", 1), std::slice::from_ref(&failure));
        at(60, "fits", group("a", 2), &[&newer[..], &[failure]].concat());
    }
    let beside_it =
        [node("m", "a").with(created_after(12)), running("x", "m", "4"), machine(10, json!({ "phase": "Failed" }))];
    at(60, "unknown failing: has failed to launch", group("a", 2), &beside_it);
    at(80, "fits", group("a", 1), &[timed_out]);
    pin_answers();
}

#[test]
fn a_node_that_has_never_been_ready_has_failed() {
    let ready =
        json!({ "type": "Ready", "status": "False", "message": "no network plugin", "lastTransitionTime": after(5) });
    let stillborn = node("m", "a")
        .with(created_after(5))
        .with(json!({ "status": { "conditions": [ready] } }))
        .spec(taint("node.kubernetes.io/not-ready"));
    mentions(&at(30, "blocked failing", group("a", 2), &[stillborn]), "no network plugin");
    pin_answers();
}

#[test]
fn a_group_in_backoff_is_failing_in_either_form_of_the_status() {
    let info = json!({ "errorCode": "OutOfResource", "errorMessage": "quota is used up" });
    let backoff = reported(GROUP, 1)
        .with(json!({ "scaleUp": { "status": "Backoff", "lastTransitionTime": after(18), "backoffInfo": info } }));
    let pod = at(30, "blocked failing", group("a", 1), &[status(30, &[backoff])]);
    mentions(&pod, r#"in backoff for 12 minutes, as a scale-up failed: \"OutOfResource: quota is used up\""#);
    at(30, "fits", group("a", 1), &[status(30, &[reported(GROUP, 1)])]);

    let text = format!(
        "Cluster-autoscaler status at 2026-01-01 11:30:00.5 +0100 CET:\nCluster-wide:\n  Health:      Healthy (ready=1)\n\n\
         NodeGroups:\n  Name:        {GROUP}\n  Health:      Healthy (ready=1 cloudProviderTarget=1 (minSize=0, maxSize=3))\n  \
         ScaleUp:     Backoff (ready=1)\n               LastTransitionTime: 2026-01-01 10:20:00 +0000 UTC m=+7.1\n"
    );
    let older = status(0, &[]).with(json!({ "data": { "status": text } }));
    mentions(&at(30, "blocked failing", group("a", 1), &[older]), "in backoff for 10 minutes");

    let garbled = status(0, &[]).with(json!({ "data": { "status": "[" } }));
    at(30, "unknown: could not be read", group("a", 1), &[garbled]);
    pin_answers();
}

#[test]
fn an_autoscaler_that_does_not_run_is_broken() {
    let deployed = |ready| {
        autoscaler(&["--cloud-provider=clusterapi"])
            .with(json!({ "status": { "replicas": 1, "readyReplicas": ready } }))
    };
    at(30, "fits", group("a", 1), &[deployed(1)]);
    mentions(&at(30, "blocked broken", group("a", 1), &[deployed(0)]), "default/scaler has had no ready Pod");
    mentions(&at(30, "blocked broken", group("a", 1), &[status(5, &[])]), "its status 25 minutes ago");
    at(30, "unknown: it may be stuck", group("a", 1), &[status(5, &[]), deployed(1)]);
    node_is("stays broken", &[group("a", 1), node("n", "a"), deployed(0)]);

    let image = json!({ "spec": { "containers": [{ "image": "registry.example/karpenter/controller:1.8.0" }] } });
    let karpenter = workload("Deployment", "karpenter", &image).with(json!({ "status": { "replicas": 1 } }));
    let crash = json!({ "state": { "waiting": { "reason": "CrashLoopBackOff" } }, "lastState": { "terminated": { "reason": "OOMKilled", "message": "token=hunter2" } } });
    let crashing = running("karpenter-abc-1", "n", "0")
        .with(image)
        .with(condition("Ready", "False"))
        .with(json!({ "status": { "containerStatuses": [crash] } }));
    let crashing = crashing.with(owned("ReplicaSet", "karpenter-abc")).labelled("pod-template-hash", "abc");
    let pod = pod_is(
        "blocked broken",
        &[&full(node_pool("a"), pool_node("n", "a"), refused(0))[..], &[karpenter, crashing]].concat(),
    );
    mentions(&pod, "(CrashLoopBackOff, after OOMKilled)");
    omits(&pod, "hunter2");
    pin_answers();
}

#[test]
fn karpenters_claims_and_events_say_why_it_fails() {
    let with = |expected, pod: Value, more: &[Value]| {
        pod_is(expected, &[&full(node_pool("a"), pool_node("n", "a"), pod)[..], more].concat())
    };
    let claim = |minutes, status: Value| {
        let claim = stored("karpenter.sh/v1", "NodeClaim", "a-x7k2p").labelled("karpenter.sh/nodepool", "a");
        claim.with(created_after(minutes)).with(json!({ "status": status }))
    };
    let launched = saying("Launched", "True", "Launched", "");
    assert_eq!(with("fits", refused(30), &[claim(29, launched.clone())])["groups"][0]["coming"], 1);
    with("fits", refused(30), &[claim(29, saying("Launched", "Unknown", "AwaitingReconciliation", "waiting"))]);
    mentions(&with("blocked failing", refused(30), &[claim(10, launched.clone())]), "failed to join");
    let denied = claim(29, saying("Launched", "Unknown", "Unauthorized", "no permission to launch"));
    mentions(&with("blocked failing", refused(30), &[denied]), "no permission to launch");

    let sold_out = event_about("NodeClaim//a-gone2", "InsufficientCapacityError", "none left", 30);
    mentions(&with("blocked failing", refused(30), std::slice::from_ref(&sold_out)), "none left");
    with("fits", refused(30), &[sold_out.clone(), claim(30, launched)]);
    let nominated = event_about("Pod/default/p", "Nominated", "Pod should schedule on: nodeclaim/a-x7k2p", 30);
    let large = refused(30).spec(json!({ "containers": [container("9")] }));
    with("unknown: Karpenter's catalogue", large.clone(), &[claim(29, json!({}))]);
    with("fits", large, &[claim(29, json!({})), nominated]);
    // Each of these may get another instance type.
    with("unknown failing: none left", refused(45), std::slice::from_ref(&sold_out));
    with("unknown failing: none left", pod("1").manifest(), &[sold_out]);
    pin_answers();
}

#[test]
fn a_launch_does_not_mend_a_failure_to_join() {
    let message = format!("Nodes added to group {GROUP} failed to register within 15m");
    let again = [event_about(STATUS, "ScaleUpTimedOut", &message, 24), machine(30, json!({ "phase": "Provisioned" }))];
    mentions(&at(30, "blocked failing", group("a", 2), &again), "failed to register");

    // Karpenter launches again at once, so the new claim is often the latest thing in a dump.
    let unhealthy = saying("NodeRegistrationHealthy", "False", "RegistrationFailed", "Failed to register node");
    let pool = node_pool("a").with(json!({ "status": unhealthy }));
    let claim = stored("karpenter.sh/v1", "NodeClaim", "a-x7k2p").labelled("karpenter.sh/nodepool", "a");
    let claim = claim.with(created_after(30)).with(json!({ "status": saying("Launched", "True", "Launched", "") }));
    let pod = pod_is("blocked failing", &[&full(pool, pool_node("n", "a"), refused(10))[..], &[claim]].concat());
    mentions(&pod, "Failed to register node");
    pin_answers();
}

#[test]
fn a_pod_that_has_waited_long_with_nothing_coming_is_unknown() {
    let with = |expected, more: &[Value]| {
        let cluster = full(group("a", 1), node("n", "a"), refused(0));
        pod_is(expected, &[&cluster[..], &[status(40, &[reported(GROUP, 1)])], more].concat())
    };
    let declined = event_about("Pod/default/p", "NotTriggerScaleUp", "1 not ready for scale-up", 39);
    let pod = with("unknown: it has waited 40 minutes", &[declined]);
    mentions(&pod, r#"The scheduler last said: \"0/1 nodes are available\""#);
    mentions(&pod, r#"The autoscaler last said: \"1 not ready for scale-up\""#);
    omits(&pod, "describe");
    omits(&pod, "fits");
    with("fits", &[machine(38, json!({}))]);
    with("fits", &[event_about("Pod/default/p", "TriggeredScaleUp", "pod triggered scale-up", 39)]);
    pin_answers();
}

#[test]
fn the_autoscalers_last_word_outranks_the_specs() {
    let said = |reason, minutes| event_about("Pod/default/p", reason, "so it is", minutes);
    at(30, "unknown: last word is that none will", group("a", 1), &[said("NotTriggerScaleUp", 31)]);
    // That was said of an earlier Pod of this name.
    at(30, "fits", group("a", 1), &[said("NotTriggerScaleUp", 20)]);
    at(30, "unknown at-max: has just acted", group("a", 1).annotated(MAX, "1"), &[said("TriggeredScaleUp", 31)]);
    pin_answers();
}

#[test]
fn a_workload_whose_pods_are_refused_needs_no_node() {
    let failure = saying("ReplicaFailure", "True", "FailedCreate", "pod is forbidden: exceeded quota: compute");
    let deployment = workload("Deployment", "d", &pod("1")).with(json!({ "status": failure }));
    mentions(&pod_is("blocked broken", &[group("a", 0), deployment]), "exceeded quota: compute");
    let refusal = event_about(
        "StatefulSet/default/s",
        "FailedCreate",
        "admission webhook w denied the request: TOKEN=hunter2",
        1,
    );
    let set = [
        group("a", 1),
        node("n", "a"),
        workload("StatefulSet", "s", &pod("1")).spec(json!({ "replicas": 2 })),
        refusal,
    ];
    let refused = pod_is("blocked broken", &set);
    mentions(&refused, "admission webhook w denied");
    omits(&refused, "hunter2");
    let later = running("s-0", "n", "1").with(owned("StatefulSet", "s")).with(created_after(2));
    assert_eq!(super::answer(&[&set[..], &[later]].concat())["pods"], json!([]));
    pin_answers();
}

#[test]
fn a_node_is_not_free_against_the_autoscalers_word() {
    let with = |expected, more: &[Value]| node_is(expected, &[&[group("a", 1), node("n", "a")], more].concat());
    let scale_down = |word| status(90, &[reported(GROUP, 1).with(json!({ "scaleDown": { "status": word } }))]);
    with("free", &[scale_down("CandidatesPresent")]);
    with("unknown: lists no Node of its group for removal", &[scale_down("NoCandidates")]);
    let failure = event_about("Node//n", "ScaleDownFailed", "instance is protected", 80);
    mentions(&with("stays failing", &[scale_down("CandidatesPresent"), failure]), "instance is protected");
    pin_answers();
}

#[test]
fn a_budget_holds_a_node_whose_drain_has_begun() {
    let budget = stored("policy/v1", "PodDisruptionBudget", "b").spec(json!({ "selector": {} }));
    let with = |expected, allowed| {
        let budget = budget.clone().with(json!({ "status": { "disruptionsAllowed": allowed } }));
        node_is(expected, &[group("a", 1), node("n", "a").with(being_deleted()), running("x", "n", "1"), budget]);
    };
    with("free", 1);
    with("stays pdb", 0);
    pin_answers();
}

#[test]
fn a_promise_does_not_lift_a_bound() {
    let promised = |name: &str| {
        let message = format!("pod triggered scale-up: [{{{GROUP} 1->2 (max: 2)}}]");
        let pod = refused(30)
            .with(named(name))
            .with(owned("ReplicaSet", "r"))
            .spec(json!({ "containers": [container("3")] }));
        [pod, event_about(&format!("Pod/default/{name}"), "TriggeredScaleUp", &message, 30)]
    };
    let cluster = [
        group("a", 2).annotated(MAX, "2"),
        node("n", "a"),
        running("x", "n", "4"),
        machine(30, json!({})),
        status(30, &[reported(GROUP, 2)]),
    ];
    pod_is("fits", &[&cluster[..], &promised("p")].concat());
    pod_is("blocked at-max", &[&cluster[..], &promised("p"), &promised("q")].concat());
    pin_answers();
}

#[test]
fn a_pools_word_that_nodes_do_not_register_holds_until_one_does() {
    let with = |expected, joined| {
        let unhealthy = json!({ "type": "NodeRegistrationHealthy", "status": "False", "message": "Failed to register node", "lastTransitionTime": after(20) });
        let pool = node_pool("a").with(json!({ "status": { "conditions": [unhealthy] } }));
        pod_is(expected, &full(pool, pool_node("n", "a").with(created_after(joined)), refused(90)));
    };
    with("blocked failing", 10);
    with("fits", 60);
    pin_answers();
}

#[test]
fn a_renamed_status_is_read_or_missed() {
    let renaming = autoscaler(&["--status-config-map-name=ca-status"]);
    let in_backoff = reported(GROUP, 1).with(json!({ "scaleUp": { "status": "Backoff" } }));
    let failing = status(30, &[in_backoff]).with(named("ca-status"));
    let healthy = status(30, &[reported(GROUP, 1)]).with(named("ca-status"));
    let with = |expected, more: &[Value]| at(30, expected, group("a", 1), more);
    with("blocked failing", std::slice::from_ref(&failing));
    with("blocked failing", &[failing.clone(), status(31, &[reported(GROUP, 1)]), renaming.clone()]);
    with("fits", &[renaming.clone(), healthy, status(0, &[])]);

    let unseen = "unknown: the ConfigMap ca-status, which was not seen";
    with(unseen, std::slice::from_ref(&renaming));
    // The one from before the flag does not show that the autoscaler has stopped.
    with(unseen, &[renaming.clone(), status(0, &[])]);
    // One that is not deployed yet, or that writes none, has no status to miss.
    with("fits", &[renaming.clone().manifest()]);
    with("fits", &[autoscaler(&["--status-config-map-name=ca-status", "--write-status-configmap=false"])]);

    let event = event_about(
        "ConfigMap/kube-system/ca-status",
        "FailedToScaleUpGroup",
        &format!("Scale-up failed for group {GROUP}: quota"),
        29,
    );
    with("blocked failing", &[renaming, event]);
    pin_answers();
}
