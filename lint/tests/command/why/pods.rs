//! Pods against Cluster API's groups.

use corpus::{MAX, MIN};
use serde_json::{Value, json};

use super::objects::*;
use super::{answer, answer_for_only, check_pod, items, mentions, omits, pin_answers, pod_is, pod_verdict};

#[test]
fn requests_add_up_as_in_the_scheduler() {
    let sidecar = |cpu| container(cpu).with(json!({ "restartPolicy": "Always" }));
    let limited = |cpu| json!({ "resources": { "limits": { "cpu": cpu } } });
    for (spec, total) in [
        (json!({ "containers": [container("3"), container("2")] }), "5"),
        (json!({ "initContainers": [container("6"), container("5")] }), "6"),
        (json!({ "initContainers": [sidecar("2"), sidecar("2")] }), "5"),
        (json!({ "initContainers": [sidecar("2"), container("5")] }), "7"),
        (json!({ "initContainers": [container("5"), sidecar("2")] }), "5"),
        (json!({ "containers": [limited("8")] }), "8"),
        (json!({ "overhead": { "cpu": "3250m" } }), "4250m"),
        (json!({ "resources": { "requests": { "cpu": 9 } }, "overhead": { "cpu": 1 } }), "10"),
        (json!({ "resources": { "limits": { "cpu": 9 } }, "containers": [{}] }), "9"),
    ] {
        mentions(&pod_is("blocked too-small", &[group("a", 0), pod("1").spec(spec)]), &format!("asks for {total} cpu"));
    }
    pod_is("fits", &[group("a", 0), pod("1").spec(limited("9"))]);
    pin_answers();
}

#[test]
fn an_imagined_node_runs_a_kube_proxy_and_the_daemon_sets_that_land_there() {
    pod_is("fits", &[group("a", 0), pod("3900m")]);
    pod_is("blocked too-small", &[group("a", 0), pod("3901m")]);
    let daemons = |pool| workload("DaemonSet", "agent", &selecting(POOL, pool));
    mentions(&pod_is("blocked too-small", &[group("a", 0), daemons("a"), pod("3")]), "default/agent");
    pod_is("fits", &[group("a", 0), daemons("b"), pod("3")]);
    // The autoscaler takes no limit for a request in a template, so it adds a Node that is too small.
    let limited = json!({ "spec": { "containers": [{ "resources": { "limits": { "cpu": "2" } } }] } });
    pod_is("unknown: will add a Node", &[group("a", 0), workload("DaemonSet", "agent", &limited), pod("3")]);
    pin_answers();
}

#[test]
fn every_operator_of_an_affinity_is_read() {
    let verdict = |expected, terms| {
        pod_is(expected, &full(group("a", 1), node("n", "a").labelled("size", "5"), pod("1").spec(affinity(terms))))
    };
    verdict(
        "fits",
        &[&[("size", "In", &["4", "5"]), ("size", "Gt", &["4"]), ("size", "Lt", &["6"]), ("size", "Exists", &[])]],
    );
    verdict("fits", &[&[("size", "NotIn", &["4"]), ("other", "NotIn", &["4"]), ("other", "DoesNotExist", &[])]]);
    verdict("fits", &[&[("other", "Exists", &[])], &[("size", "Exists", &[])]]);
    verdict("blocked label", &[&[("size", "Gt", &["5"])], &[("size", "Lt", &["5"])], &[("size", "NotIn", &["5"])]]);
    verdict("blocked label", &[&[("size", "DoesNotExist", &[])], &[(POOL, "Gt", &["1"])], &[]]);
    verdict("blocked label", &[&[("kubernetes.io/hostname", "In", &["n"])]]);
    pin_answers();
}

#[test]
fn every_operator_of_a_toleration_is_read() {
    let tainted = |effect| node("n", "a").spec(json!({ "taints": [{ "key": "k", "value": "5", "effect": effect }] }));
    for (toleration, expected) in [
        (json!({ "key": "k", "value": "5" }), "fits"),
        (json!({ "operator": "Exists" }), "fits"),
        (json!({ "key": "k", "operator": "Gt", "value": "4" }), "fits"),
        (json!({ "key": "k", "operator": "Lt", "value": "5" }), "blocked taint"),
        (json!({ "key": "k", "operator": "Lt", "value": "6" }), "fits"),
        (json!({ "key": "k", "operator": "Gt", "value": "5" }), "blocked taint"),
        (json!({ "key": "k", "operator": "Gt", "value": "04" }), "blocked taint"),
        (json!({ "key": "other", "operator": "Exists" }), "blocked taint"),
        (json!({ "key": "k" }), "blocked taint"),
        (json!({ "key": "k", "operator": "Exists", "effect": "NoSchedule" }), "blocked taint"),
    ] {
        pod_is(
            expected,
            &full(group("a", 1), tainted("NoExecute"), pod("1").spec(json!({ "tolerations": [toleration] }))),
        );
    }
    pod_is("fits", &full(group("a", 1), tainted("PreferNoSchedule"), pod("1")));
    pin_answers();
}

#[test]
fn at_zero_what_the_autoscaler_sees_decides() {
    mentions(
        &pod_is("blocked label-unseen", &[group("a", 0), selecting("boot", "yes")]),
        "Add boot=yes to its annotation",
    );
    pod_is("fits", &[group("a", 0).annotated(LABELS, "boot=yes"), selecting("boot", "yes")]);
    pod_is("blocked label", &[group("a", 0), selecting("boot", "no")]);
    pod_is("blocked label-unseen", &[group("a", 0), selecting("topology.kubernetes.io/zone", "z")]);
    pod_is("unknown: boot=yes", &[group("a", 0).annotated(LABELS, "boot=no"), selecting("boot", "no")]);
    pod_is(
        "blocked no-capacity",
        &[group("a", 0).annotated("capacity.cluster-autoscaler.kubernetes.io/maxPods", "1k"), pod("1")],
    );
    pin_answers();
}

#[test]
fn at_zero_a_label_that_must_be_absent_may_yet_arrive() {
    let avoiding = pod("1").spec(affinity(&[&[("kubernetes.io/arch", "NotIn", &["amd64"])]]));
    pod_is("unknown: will add a Node", &[group("a", 0), avoiding.clone()]);
    pod_is("fits", &[group("a", 0).annotated(LABELS, "kubernetes.io/arch=arm64"), avoiding]);
    pin_answers();
}

#[test]
fn the_infrastructure_template_gives_the_size_and_the_platform() {
    let sizeless = group("a", 0).annotated("capacity.cluster-autoscaler.kubernetes.io/cpu", Value::Null);
    let status = json!({ "status": { "capacity": { "cpu": "2", "example.com/fpga": "1" }, "nodeInfo": { "architecture": "arm64" } } });
    let published = infrastructure().with(status);
    let device = pod("1").spec(json!({ "containers": [{ "resources": { "limits": { "example.com/fpga": 1 } } }] }));
    pod_is("blocked no-capacity", &[sizeless.clone(), pod("1")]);
    pod_is(
        "unknown: depends on the status of its infrastructure template",
        &[sizeless.clone(), infrastructure().manifest(), pod("1")],
    );
    pod_is("fits", &[sizeless.clone(), published.clone(), device.clone()]);
    pod_is("blocked too-small", &[group("a", 0), device]);
    pod_is("fits", &[sizeless, published, selecting("kubernetes.io/arch", "arm64")]);

    let amd64 = selecting("kubernetes.io/arch", "amd64");
    pod_is("blocked label-unseen", &[group("a", 0), amd64.clone()]);
    pod_is("blocked label-unseen", &[group("a", 0), autoscaler_of_version("v1.35.0"), amd64.clone()]);
    let mut older = autoscaler_of_version("v1.34.2");
    pod_is("fits", &[group("a", 0), older.clone(), amd64]);
    pod_is("fits", &[group("a", 0), older.clone(), selecting("kubernetes.io/os", "linux")]);
    pod_is("blocked label-unseen", &[group("a", 0), selecting("kubernetes.io/os", "linux")]);
    older["spec"]["template"]["spec"]["containers"][0]["env"] =
        json!([{ "name": "CAPI_SCALE_ZERO_DEFAULT_ARCH", "value": "arm64" }, { "name": "OTHER", "value": "s390x" }]);
    pod_is("fits", &[group("a", 0), older, selecting("kubernetes.io/arch", "arm64")]);
    pin_answers();
}

#[test]
fn a_manifest_gets_what_the_policy_generates_and_a_stored_group_does_not() {
    let untold = group("a", 0).annotated(LABELS, Value::Null);
    pod_is("blocked label-unseen", &[untold.clone(), selecting(POOL, "a")]);
    let report = answer(&[untold.clone().manifest(), selecting(POOL, "a")]);
    assert_eq!(pod_verdict(&report["pods"][0]), "fits");
    mentions(&report["assumptions"], "this policy generates");
    pod_is("blocked label-unseen", &[untold.clone(), untold.manifest(), selecting(POOL, "a")]);
    pin_answers();
}

#[test]
fn a_groups_nodes_are_the_truth_about_it() {
    pod_is("fits", &full(group("a", 1), node("n", "a").labelled("by-hand", "1"), selecting("by-hand", "1")));
    mentions(&pod_is("blocked label", &full(group("a", 1), node("n", "a"), selecting("boot", "yes"))), "predate");
    let differing = [
        group("a", 2),
        node("n", "a").labelled("zone", "1"),
        node("m", "a"),
        running("r", "n", "4"),
        selecting("zone", "1"),
    ];
    pod_is("unknown label: Its Nodes differ", &differing);
    let daemon = running("d", "n", "2").with(owned("DaemonSet", "d"));
    pod_is("blocked too-small", &[group("a", 1), node("n", "a"), daemon, pod("3")]);
    pin_answers();
}

#[test]
fn a_group_that_cannot_grow_blocks_only_if_its_nodes_are_known_to_be_full() {
    let at_max = |count| group("a", count).annotated(MAX, count.to_string());
    pod_is("blocked at-max", &full(at_max(1), node("n", "a"), pod("1")));
    pod_is("blocked at-max", &full(at_max(1).manifest().spec(json!({ "replicas": null })), node("n", "a"), pod("1")));
    assert_eq!(pod_is("fits", &[at_max(1), node("n", "a"), running("r", "n", "3"), pod("1")])["node"], "n");
    pod_is("unknown at-max: on its way", &full(at_max(2), node("n", "a"), pod("1")));
    pod_is("unknown at-max: One of its Nodes may have room", &[at_max(1), pod("1")]);
    pod_is("blocked at-max", &[at_max(1), pod("1").with(unschedulable())]);
    pod_is("unknown at-max: the scheduler found none", &[at_max(1), node("n", "a"), pod("1").with(unschedulable())]);
    pod_is("unknown at-max: lower priority", &full(at_max(1), node("n", "a"), pod("1").spec(json!({ "priority": 1 }))));
    let cordoned = node("n", "a").spec(json!({ "unschedulable": true }));
    mentions(&pod_is("blocked taint at-max", &[at_max(1), cordoned, pod("1")]), "kubectl uncordon n");
    pin_answers();
}

#[test]
fn a_group_that_is_paused_or_unlimited_or_beside_a_bad_limit_does_not_grow() {
    pod_is("blocked not-autoscaled", &[group("a", 0).annotated("cluster.x-k8s.io/paused", ""), pod("1")]);
    let paused = stored("cluster.x-k8s.io/v1beta2", "Cluster", "c").spec(json!({ "paused": true }));
    pod_is("blocked not-autoscaled", &[group("a", 0), paused, pod("1")]);
    pod_is("blocked not-autoscaled", &[group("a", 0).annotated(MAX, "0"), pod("1")]);
    pod_is("fits", &[group("a", 0).annotated(MIN, Value::Null), pod("1")]);
    pod_is("fits", &[group("a", 0).annotated(MAX, "3000000000"), pod("1")]);
    pod_is("unknown: Its limits rest on a placeholder", &[group("a", 0).annotated(MAX, "${MAX}"), pod("1")]);
    for (min, max) in [("5", json!("3")), ("one", json!("3")), ("1", Value::Null)] {
        let objects = [group("a", 0), group("b", 0).annotated(MIN, min).annotated(MAX, max), selecting(POOL, "a")];
        mentions(&pod_is("blocked broken", &objects), "default/b");
    }
    pin_answers();
}

#[test]
fn what_only_a_scheduler_can_judge_is_unknown_unless_something_else_blocks() {
    for (spec, part) in [
        (json!({ "topologySpreadConstraints": [{ "maxSkew": "${SKEW}" }] }), "spread constraint"),
        (json!({ "resourceClaims": [{}] }), "resource claim"),
        (json!({ "containers": [container("1").with(json!({ "ports": [{ "hostPort": "${PORT}" }] }))] }), "host port"),
        (json!({ "schedulerName": "other" }), "scheduler of its own"),
    ] {
        pod_is(&format!("unknown: {part}"), &[group("a", 0), pod("1").spec(spec.clone())]);
        pod_is(
            "blocked too-small",
            &[group("a", 0), pod("1").spec(spec).spec(json!({ "initContainers": [container("9")] }))],
        );
    }
    pod_is(
        "fits",
        &[
            group("a", 0),
            pod("1").spec(json!({ "topologySpreadConstraints": [{ "whenUnsatisfiable": "ScheduleAnyway" }] })),
        ],
    );

    pod_is(
        "fits",
        &[group("a", 0), pod("1").spec(json!({ "initContainers": [{ "ports": [{}, { "hostPort": 0 }] }] }))],
    );
    let at_pod_level = |list: &str| pod("1").spec(json!({ "resources": { list: { "cpu": "${CPU}" } } }));
    for pod in [pod("${CPU}"), selecting(POOL, "${POOL}"), at_pod_level("requests"), at_pod_level("limits")] {
        pod_is("unknown: placeholder", &[group("a", 0), pod]);
    }
    pod_is("unknown: holds no node group", &[pod("1")]);
    pod_is(
        "blocked ignored",
        &[group("a", 1), node("n", "a"), pod("1").spec(json!({ "schedulingGates": [{ "name": "g" }] }))],
    );
    pin_answers();
}

#[test]
fn before_a_deploy_a_label_that_something_else_may_add_is_unknown() {
    let running_group = group("a", 1).annotated(MIN, "1").manifest();
    pod_is(
        "unknown: kubelet, the cloud or an agent",
        &[running_group.clone(), selecting("topology.kubernetes.io/zone", "z")],
    );
    pod_is("fits", &[running_group.clone(), selecting("boot", "yes")]);
    pod_is("blocked label", &[running_group.clone(), selecting("team", "a")]);
    let without_templates = answer_for_only(&[running_group, selecting("team", "a")]);
    check_pod("unknown: it may come from a bootstrap template", &without_templates["pods"][0]);
    mentions(&pod_is("fits label-unseen", &[group("a", 1).manifest(), selecting("boot", "yes")]), "Once it is at 0");
    pin_answers();
}

#[test]
fn a_template_gets_what_admission_would_give_its_pods() {
    let with = |spec| workload("Deployment", "d", &pod("3").spec(spec));
    let low = stored("scheduling.k8s.io/v1", "PriorityClass", "low").with(json!({ "value": -11 }));
    pod_is("blocked ignored", &[group("a", 0), low.clone(), with(json!({ "priorityClassName": "low" }))]);
    pod_is("blocked ignored", &[group("a", 0), low.with(json!({ "globalDefault": true })), with(json!({}))]);
    pod_is(
        "unknown: The PriorityClass low is not in the input",
        &[group("a", 0), with(json!({ "priorityClassName": "low" }))],
    );
    let sandbox =
        stored("node.k8s.io/v1", "RuntimeClass", "vm").with(json!({ "overhead": { "podFixed": { "cpu": "1" } } }));
    pod_is("blocked too-small", &[group("a", 0), sandbox, with(json!({ "runtimeClassName": "vm" }))]);
    pod_is("unknown: The RuntimeClass vm may add", &[group("a", 0), with(json!({ "runtimeClassName": "vm" }))]);
    pod_is("unknown: A LimitRange may fill in", &[group("a", 0), stored("v1", "LimitRange", "any"), with(json!({}))]);
    pin_answers();
}

#[test]
fn pods_of_one_owner_with_the_same_needs_are_one_row() {
    let replica = |name: &str, cpu| {
        pod(cpu)
            .with(json!({ "metadata": { "name": name } }))
            .with(owned("ReplicaSet", "web-abc"))
            .labelled("pod-template-hash", "abc")
    };
    let job = json!({ "spec": workload("Job", "", &pod("1"))["spec"] });
    let report = answer(&[
        group("a", 0),
        replica("1", "1"),
        replica("2", "1"),
        replica("3", "9"),
        workload("Deployment", "web", &pod("1")),
        workload("StatefulSet", "db", &pod("1")).spec(json!({ "replicas": 4 })),
        workload("ReplicaSet", "old", &pod("1")).spec(json!({ "replicas": 0 })),
        workload("DaemonSet", "agent", &pod("1m")),
        stored("batch/v1", "CronJob", "nightly").spec(json!({ "jobTemplate": job })),
        stored("batch/v1", "Job", "done")
            .with(job)
            .with(json!({ "status": { "conditions": [{ "type": "Complete", "status": "True" }] } })),
    ]);
    let row = |it: &Value| format!("{} {} {} {}", it["kind"], it["name"], it["count"], it["verdict"]).replace('"', "");
    let rows: Vec<_> = items(&report["pods"]).iter().map(row).collect();
    assert_eq!(
        rows,
        ["Deployment web 1 blocked", "StatefulSet db 4 fits", "CronJob nightly 1 fits", "Deployment web 2 fits"]
    );
    pin_answers();
}

#[test]
fn only_cpu_memory_and_huge_pages_count_at_the_pods_own_level() {
    let at_pod_level =
        |list: &str, resource: &str| pod("1").spec(json!({ "resources": { list: { resource: "2Gi" } } }));
    for list in ["requests", "limits"] {
        mentions(&pod_is("blocked too-small", &[group("a", 0), at_pod_level(list, "hugepages-2Mi")]), "2Gi hugepages");
        pod_is("fits", &[group("a", 0), at_pod_level(list, "ephemeral-storage")]);
    }
    pod_is("fits", &[group("a", 0), requesting(json!({ "example.com/fpga": 0 }))]);
    pin_answers();
}

#[test]
fn at_zero_each_capacity_annotation_is_read() {
    let with = |name, value: &str| group("a", 0).annotated(&capacity(name), value);
    let disk = requesting(json!({ "ephemeral-storage": "20Gi" }));
    mentions(&pod_is("blocked too-small", &[group("a", 0), disk.clone()]), r#"ephemeral-disk: \"20Gi\""#);
    pod_is("fits", &[with("ephemeral-disk", "20Gi"), disk]);
    mentions(&pod_is("blocked too-small", &[with("maxPods", "1"), pod("1")]), "Raise kubelet's maxPods");
    pod_is("fits", &[with("maxPods", "0"), pod("1")]);
    mentions(&pod_is("blocked no-capacity", &[with("cpu", "0"), pod("1")]), r#"cpu: \"4\""#);
    pod_is("unknown: a placeholder", &[with("cpu", "${CPU}"), pod("1")]);
    pod_is("unknown label: sees team=x depends on a placeholder", &[with("cpu", "${CPU}"), selecting("team", "x")]);
    let templated = group("a", 0).annotated(LABELS, "team=${TEAM}");
    pod_is("unknown label: depends on a placeholder", &[templated, selecting("team", "x")]);
    mentions(&pod_is("blocked too-small", &[with("cpu", "100m"), pod("1")]), "machines that have 1 cpu to spare");
    pin_answers();
}

#[test]
fn at_zero_a_wrong_label_or_taint_is_put_down_to_its_source() {
    let zone = "topology.kubernetes.io/zone";
    let zoned = group("a", 0).annotated(LABELS, format!("{zone}=a"));
    pod_is("fits", &[zoned.clone(), selecting("failure-domain.beta.kubernetes.io/zone", "a")]);
    pod_is("blocked label-unseen", &[zoned.clone(), selecting("topology.kubernetes.io/region", "a")]);
    mentions(&pod_is("blocked label", &[zoned, selecting(zone, "b")]), "the autoscaler expects");
    mentions(&pod_is("blocked label", &[group("a", 0), selecting("boot", "no")]), "Its Nodes have boot=yes");
    let unseen = answer_for_only(&[group("a", 0), infrastructure(), selecting("team", "x")]);
    mentions(&unseen["pods"], "nothing in the input gives it the label team");

    let declared = group("a", 0).spec(json!({ "template": { "spec": taint("k") } }));
    omits(&pod_is("blocked taint", &[declared, pod("1")]), "--startup-taint");
    let told = group("a", 0).annotated(&capacity("taints"), "k=v:NoSchedule");
    let answer = pod_is("blocked taint", &[told, pod("1")]);
    mentions(&answer, "--startup-taint=k");
    mentions(&answer, r#"{key: k, value: \"v\", effect: NoSchedule}"#);
    pin_answers();
}

#[test]
fn a_label_that_no_new_node_can_have_is_explained() {
    let with = |pod| pod_is("blocked label", &full(group("a", 1), node("n", "a"), pod));
    mentions(&with(selecting("kubernetes.io/hostname", "n")), "a new Node has another name");
    mentions(&with(pod("1").spec(affinity(&[]))), "an empty term");
    mentions(&with(asking("size", "Lt", &["1"])), "Add size=0 to");
    mentions(&with(selecting("node.cluster.x-k8s.io/poool", "a")), "Is node.cluster.x-k8s.io/pool=a meant?");
    omits(&with(asking(POOL, "NotIn", &["a"])), "which no group offers");
    pod_is("fits", &full(group("a", 1), node("n", "a"), asking("kubernetes.io/hostname", "Exists", &[])));
    pin_answers();
}

#[test]
fn before_a_deploy_a_group_is_what_it_declares() {
    let declared = group("a", 1).annotated(MIN, "1").manifest();
    for key in ["agentpool", "nvidia.com/gpu.product", "topology.ebs.csi.example/zone"] {
        pod_is("unknown: kubelet, the cloud or an agent", &[declared.clone(), selecting(key, "x")]);
    }
    for key in ["example.com/team", "node-restriction.kubernetes.io/team"] {
        pod_is("blocked label", &[declared.clone(), selecting(key, "x")]);
    }
    let added = [declared.clone(), group("b", 1), node("n", "b").labelled("rack", "1"), selecting("rack", "2")];
    pod_is("unknown: kubelet, the cloud or an agent", &added);
    let templated = declared.clone().spec(json!({ "template": { "metadata": { "labels": { POOL: "${POOL}" } } } }));
    pod_is("unknown: kubelet, the cloud or an agent", &[templated, selecting(POOL, "a")]);
    let unsynced = declared.clone().spec(json!({ "template": { "metadata": { "labels": { "team": "x" } } } }));
    pod_is("blocked label", &[unsynced, selecting("team", "x")]);

    let tainted = |taint| declared.clone().spec(json!({ "template": { "spec": { "taints": [taint] } } }));
    let lasting = json!({ "key": "k", "effect": "NoSchedule", "propagation": "Always" });
    pod_is("blocked taint", &[tainted(lasting.clone()), pod("1")]);
    pod_is("fits", &[tainted(lasting.clone()), pod("1"), autoscaler(&["--startup-taint=k"])]);
    pod_is("fits", &[tainted(lasting.with(json!({ "propagation": "OnInitialization" }))), pod("1")]);

    pod_is("unknown: how much example.com/fpga", &[declared.clone(), requesting(json!({ "example.com/fpga": 1 }))]);
    let sizeless = declared.annotated(&capacity("cpu"), Value::Null);
    pod_is("unknown: how much cpu", &[sizeless.clone(), pod("1")]);
    pod_is("fits", &[sizeless, pod("0")]);
    pin_answers();
}

#[test]
fn nodes_that_differ_block_a_pod_only_if_each_refuses_it() {
    let with = |expected, other: Value| {
        let nodes = [node("m", "a").spec(taint("k")), other, running("r", "m", "4"), running("s", "n", "4")];
        pod_is(
            expected,
            &[&nodes[..], &[group("a", 2), pod("3").spec(affinity(&[&[("old", "DoesNotExist", &[])]]))]].concat(),
        );
    };
    let small = json!({ "status": { "allocatable": { "cpu": "2" } } });
    with("unknown taint: Its Nodes differ", node("n", "a"));
    with("blocked taint", node("n", "a").spec(taint("other")));
    with("blocked taint", node("n", "a").with(small));
    with("blocked taint", node("n", "a").labelled("old", "1"));
    with("blocked taint", node("n", "a").with(condition("Ready", "False")));
    with("blocked taint", node("n", "a").spec(json!({ "unschedulable": true })));
    let unready = full(group("a", 1), node("n", "a").with(condition("Ready", "False")), pod("1"));
    pod_is("unknown: has none to copy", &unready);
    pin_answers();
}

#[test]
fn a_gpu_annotation_counts_only_with_the_other_one() {
    const GPU: &str = "nvidia.com/gpu";
    let one_gpu = infrastructure().with(json!({ "status": { "capacity": { GPU: "1" } } }));
    let with = |expected, group: Value, requests| pod_is(expected, &[group, one_gpu.clone(), requesting(requests)]);
    let counted = group("a", 0).annotated(&capacity("gpu-count"), "4");
    with("blocked too-small", counted.clone(), json!({ GPU: 2 }));
    with("fits", counted.annotated(&capacity("gpu-type"), GPU), json!({ GPU: 2 }));
    with(
        "blocked too-small",
        group("a", 0).annotated(&capacity("gpu-type"), "amd.com/gpu"),
        json!({ "amd.com/gpu": 1 }),
    );
    pin_answers();
}

#[test]
fn a_group_that_starts_with_nodes_is_not_said_to_be_at_zero() {
    const ZONE: &str = "topology.kubernetes.io/zone";
    let beside_another_node = |expected, pod| {
        let declared = group("a", 1).annotated(LABELS, format!("{ZONE}=east")).manifest();
        let answer = pod_is(expected, &[declared, bare_node("n"), running("r", "n", "4"), pod]);
        omits(&answer, "is at 0, and");
        answer
    };
    let zoned = beside_another_node("unknown label: kubelet, the cloud or an agent", selecting(ZONE, "west"));
    mentions(&zoned, "Once it is at 0, the autoscaler expects topology.kubernetes.io/zone=east");
    let device = beside_another_node("unknown too-small: how much a.io/fpga", requesting(json!({ "a.io/fpga": 1 })));
    mentions(&device, "Once the group is at 0, the autoscaler sees none");
    pin_answers();
}
