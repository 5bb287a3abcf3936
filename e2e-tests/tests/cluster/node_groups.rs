//! The base policy, through kubectl.

use e2e_tests::harness::Kubectl;
use serde_json::json;

use crate::{DEFAULT, SERVER_SIDE, example, group, limits, scale};

pub(crate) fn omitted_replicas_get_the_default(kubectl: &Kubectl) {
    for (way, verb) in [("created", "create"), ("client-side", "apply"), ("server-side", SERVER_SIDE)] {
        kubectl.write(verb, &group(way, json!({ DEFAULT: "3" }), None));
        assert_eq!(kubectl.get(&format!("machinedeployment/{way}"))["spec"]["replicas"], 3, "{way}");
        assert_eq!(
            kubectl.write(verb, &group(&format!("{way}-one"), json!({ DEFAULT: "3" }), Some(1))).replicas(),
            1,
            "{way}"
        );
    }
    assert_eq!(kubectl.write("create", &example("default-replicas")).replicas(), 3);
}

pub(crate) fn a_hand_over_keeps_the_count_and_later_edits_respect_it(kubectl: &Kubectl) {
    for (name, verb) in [("handed-over", SERVER_SIDE), ("handed-over-client-side", "apply")] {
        let apply = |min, max| {
            let mut annotations = limits(min, max);
            annotations[DEFAULT] = min.to_string().into();
            kubectl.write(verb, &group(name, annotations, None)).replicas()
        };
        kubectl.write(verb, &group(name, json!({}), Some(5)));
        assert_eq!(apply(2, 9), 5, "{name}: the hand-over");
        assert_eq!(apply(6, 9), 6, "{name}: min is raised");
        assert!(scale(kubectl, name, 8).succeeded);
        assert_eq!(apply(6, 9), 8, "{name}: the same manifest after a scale");
        assert_eq!(apply(1, 9), 8, "{name}: min is lowered");
    }
}

pub(crate) fn dropping_replicas_warns(kubectl: &Kubectl) {
    kubectl.write(SERVER_SIDE, &group("shrinking", json!({}), Some(5)));
    let dropped = kubectl.write(SERVER_SIDE, &group("shrinking", json!({}), None));
    dropped.warns("replicas-shrunk: spec.replicas: with replicas omitted, this shrinks the group from 5 to 1");
}

pub(crate) fn faults_are_refused_readably(kubectl: &Kubectl) {
    let apply = |name| kubectl.attempt("apply", Some(&example(name)));
    apply("invalid-limits").is_denied("min size 5 is above max size 3, which stops autoscaling for every node group");
    apply("label-not-synced").is_denied("Rename it to node.cluster.x-k8s.io/pool");
    apply("kubelet-label").is_denied("Move it to the labels of the machine template");
}

pub(crate) fn store_a_faulty_group(kubectl: &Kubectl) {
    let mut faulty = example("label-not-synced");
    faulty["metadata"] =
        json!({ "name": "faulty", "annotations": limits(5, 3), "finalizers": ["example.com/a", "example.com/b"] });
    kubectl.write("create", &faulty);
}

pub(crate) fn a_stored_fault_never_blocks(kubectl: &Kubectl) {
    let remove_finalizer =
        r#"patch machinedeployment/faulty --type=json -p [{"op":"remove","path":"/metadata/finalizers/0"}]"#;
    kubectl.run("label machinedeployment/faulty team=a").warns("limits-invalid");
    kubectl.run(remove_finalizer).warns("label-not-synced");
    kubectl.run("delete machinedeployment/faulty --wait=false");
    kubectl.run(remove_finalizer);
    assert_eq!(kubectl.run("get machinedeployment/faulty --ignore-not-found").stdout, "");
}

/// What the controller creates from a class with a bad label.
pub(crate) fn the_topology_controller_is_not_blocked(kubectl: &Kubectl) {
    let account = "--as=system:serviceaccount:capi-system:capi-manager --as-group=system:masters";
    let verb = format!("apply --server-side --field-manager=capi-topology {account}");
    kubectl.write(&verb, &example("label-not-synced")).warns("label-not-synced");
    kubectl.run("delete machinedeployment/gpu");
    kubectl.attempt(&verb, Some(&group("from-class", limits(5, 3), None))).is_denied("limits-invalid");
}

pub(crate) fn applying_again_changes_nothing(kubectl: &Kubectl) {
    for (name, verb) in [("steady", SERVER_SIDE), ("steady-client-side", "apply")] {
        let mut manifest = example("scale-from-zero");
        manifest["metadata"]["name"] = name.into();
        let stored = kubectl.write(verb, &manifest).object();
        let annotations = &stored["metadata"]["annotations"];
        assert_eq!(annotations["capacity.cluster-autoscaler.kubernetes.io/labels"], "node.cluster.x-k8s.io/pool=gpu");
        assert_eq!(annotations["capacity.cluster-autoscaler.kubernetes.io/taints"], "nvidia.com/gpu:NoSchedule");
        for _ in 0..20 {
            assert_eq!(kubectl.write(&format!("{verb} --dry-run=server"), &manifest).object(), stored, "{name}");
            kubectl.write(verb, &manifest);
        }
        let version = &kubectl.get(&format!("machinedeployment/{name}"))["metadata"]["resourceVersion"];
        assert_eq!(*version, stored["metadata"]["resourceVersion"], "{name}");
    }
}
