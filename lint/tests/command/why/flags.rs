//! cluster-autoscaler's own flags.

use corpus::MIN;
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, mentions, node_is, pin_answers, pod_is};

#[track_caller]
fn with_flags(expected: &str, arguments: &[&str]) -> Value {
    pod_is(
        expected,
        &[group("a", 1).labelled("team", "x"), node("n", "a"), running("r", "n", "4"), pod("1"), autoscaler(arguments)],
    )
}

#[test]
fn a_flag_that_it_cannot_parse_is_the_answer() {
    for arguments in [
        &["--scan-interval=10"][..],
        &["--scale-down-utilization-threshold=50%"],
        &["--cores-total=64"],
        &["--max-nodes-total", "ten"],
        &["--max-nodes-total 10"],
        &["--max-node-total=10"],
        &["-max-nodes-total=10"],
        &["--max-nodes-total"],
        &["--skip-nodes-with-local-storage=no"],
        &["--node-group-auto-discovery=clusterName=c"],
        &["--node-group-auto-discovery=clusterapi:namespace=a:b"],
        &["--node-group-auto-discovery=clusterapi:namespace=a=b"],
        &["--node-group-auto-discovery=clusterapi:a b=c"],
        &["--node-group-auto-discovery=clusterapi:a=b c"],
        &["--node-group-auto-discovery=asg:tag=a"],
        &["--cores-total=8:4"],
        &["--cores-total=-1:4"],
        &["--max-nodes-total=08"],
        &["--max-nodes-total=--1"],
    ] {
        let pod = with_flags("blocked broken", arguments);
        assert!(pod["reasons"][0]["line"].is_u64(), "{pod:#}");
    }
    with_flags("fits", &["-v=4", "--v", "4", "--max_nodes_total=0x10", "--a-forks-own-flag=1", "--leader-elect"]);
    with_flags("fits", &["-ab", "word", "--cores-total=8:8", "--scan-interval=${EVERY}", "--", "--scan-interval=10"]);
    with_flags("fits", &["--max-nodes-total=19", "--expendable-pods-priority-cutoff=-1"]);
    with_flags("unknown: does not give that variable's value", &["--max-nodes-total=${MOST}"]);
    let stopped = autoscaler(&[]).spec(json!({ "replicas": 0 }));
    node_is("stays broken", &[group("a", 1), node("n", "a"), stopped]);
    pin_answers();
}

#[test]
fn discovery_picks_the_groups() {
    let discovery = |expected, specs: &[&str]| {
        let flags: Vec<_> = specs.iter().map(|spec| format!("--node-group-auto-discovery=clusterapi:{spec}")).collect();
        with_flags(expected, &Vec::from_iter(flags.iter().map(String::as_str)))
    };
    discovery("fits", &["namespace=default,clusterName=c,team=x"]);
    discovery("fits", &["clusterName=other", "team=x,"]);
    discovery("blocked not-autoscaled", &["namespace=default,team=y", "namespace=other"]);
    mentions(&discovery("blocked not-autoscaled", &["clustername=c"]), "clusterapi:clustername=c matches no group");
    discovery("blocked not-autoscaled", &["namespace=other", "namespace=default"]);

    let only_x = autoscaler(&["--node-group-auto-discovery=clusterapi:team=x"]);
    let unwatched_fault = group("b", 0).annotated(MIN, "9");
    let answer = pod_is("fits", &[group("a", 0).labelled("team", "x"), unwatched_fault, only_x, pod("1")]);
    mentions(&answer["groups"][1], "leaves it out");
    pin_answers();
}

#[test]
fn of_several_autoscalers_the_one_that_watches_the_cluster_counts() {
    let other_group = group("b", 0).spec(json!({ "clusterName": "other" })).annotated(MIN, "9");
    let of = |cluster: &str, flag| {
        autoscaler(&[&format!("--node-group-auto-discovery=clusterapi:clusterName={cluster}"), flag])
            .with(json!({ "metadata": { "name": cluster } }))
    };
    let with = |autoscalers: &[Value]| [&[group("a", 1), node("n", "a"), other_group.clone()], autoscalers].concat();
    node_is("free", &with(&[of("other", "--scale-down-enabled=false"), of("c", "--v=1")]));
    node_is("stays disabled", &with(&[of("other", "--v=1"), of("c", "--scale-down-enabled=false")]));
    node_is(
        "unknown: No autoscaler in the input watches the Cluster c",
        &with(&[of("other", "--scale-down-enabled=false")]),
    );
    // With no discovery flag it reads every Cluster's groups, and one bad limit stops it.
    node_is("stays broken", &with(&[autoscaler(&[])]));
    mentions(&answer(&with(&[]))["assumptions"], "default flags");
    pin_answers();
}

#[test]
fn totals_and_the_cutoff_hold_a_pod_back() {
    for flag in ["--max-nodes-total=1", "--cores-total=0:7", "--memory-total=0:31"] {
        with_flags("blocked at-max", &[flag]);
    }
    with_flags("fits", &["--max-nodes-total=2", "--cores-total=0:8", "--memory-total=0:32"]);
    with_flags("blocked ignored", &["--expendable-pods-priority-cutoff=1"]);
    with_flags("fits", &["--expendable-pods-priority-cutoff=0", "--gpu-total=a100:0:8"]);
    let gpus = group("a", 0).annotated(&capacity("gpu-type"), "nvidia.com/gpu").annotated(&capacity("gpu-count"), "1");
    let pod = requesting(json!({ "nvidia.com/gpu": 1 }));
    pod_is("fits", &[gpus.clone(), pod.clone()]);
    pod_is("unknown: --gpu-total", &[gpus, pod, autoscaler(&["--gpu-total=a100:0:8"])]);
    pin_answers();
}

#[test]
fn a_start_up_taint_is_passed_over() {
    let tainted =
        group("a", 0).annotated("capacity.cluster-autoscaler.kubernetes.io/taints", "a.io/starting:NoSchedule");
    pod_is("blocked taint", &[tainted.clone(), pod("1")]);
    for flag in ["--startup-taint=a.io/starting", "--status-taint=a.io/starting", "--startup-taint-prefix=a.io/"] {
        pod_is("fits", &[tainted.clone(), pod("1"), autoscaler(&[flag])]);
    }
    pin_answers();
}

#[test]
fn variables_and_shells_are_followed_as_far_as_the_input_goes() {
    let running_with = |container: Value| {
        let mut autoscaler = autoscaler(&[]);
        json_patch::merge(&mut autoscaler["spec"]["template"]["spec"]["containers"][0], &container);
        [group("a", 1), node("n", "a"), running("r", "n", "4"), pod("1"), autoscaler]
    };
    let from = |source: Value| json!({ "args": ["--max-nodes-total=$(MOST)"], "env": [source.with(json!({ "name": "MOST" }))] });
    pod_is("blocked at-max", &running_with(from(json!({ "value": "1" }))));
    pod_is("unknown: does not give that variable's value", &running_with(from(json!({ "valueFrom": {} }))));
    assert!(
        !pod_is("blocked broken", &running_with(from(json!({ "value": "hunter2" })))).to_string().contains("hunter2")
    );
    let script = |flag| json!({ "command": ["/bin/sh", "-c", format!("exec ./cluster-autoscaler --cloud-provider=clusterapi \\\n {flag}")] });
    pod_is("blocked at-max", &running_with(script("--max-nodes-total=1")));
    pod_is("unknown: does not give that variable's value", &running_with(script("$FLAGS")));
    pod_is("fits", &running_with(script("--v=1 && other --max-nodes-total=1")));
    pin_answers();
}

#[test]
fn a_pod_from_before_a_bad_flag_keeps_scaling() {
    let old =
        pod("0").with(json!({ "metadata": { "name": "old" }, "spec": autoscaler(&[])["spec"]["template"]["spec"] }));
    let old = old.spec(json!({ "nodeName": "elsewhere" }));
    let report = answer(&[group("a", 0), pod("1"), autoscaler(&["--scan-interval=10"]), old]);
    assert_eq!(report["pods"][0]["verdict"], "fits");
    mentions(&report["assumptions"], "--scan-interval=10");
    pin_answers();
}

#[test]
fn a_switch_takes_no_value_after_a_space() {
    let report = answer(&[group("a", 1), node("n", "a"), autoscaler(&["--scale-down-enabled", "false"])]);
    assert_eq!(report["nodes"][0]["verdict"], "free");
    mentions(&report["assumptions"], "Write --scale-down-enabled=false");
    pin_answers();
}
