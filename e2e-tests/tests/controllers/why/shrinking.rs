//! Each case is a group of one Node, with at most one pod.

use std::collections::BTreeSet;

use e2e_tests::harness::api::NODES;
use e2e_tests::harness::why::random::{self, one_in, pick};
use e2e_tests::harness::why::{self, Tally, named, remedy};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{CLUSTER, PLANTED, Play};
use crate::stage::{POOL_LABEL, Pool, items, name_of};

const CASES: usize = 20;
const SAFE: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";

pub(super) struct Case {
    pub pool: Pool,
    node: String,
    pod: Value,
}

pub(super) fn prepare(play: &Play<'_>, rng: &mut Rng) -> Vec<Case> {
    let has = |rng: &mut Rng, number: usize, fault: usize| number == fault || (number >= PLANTED && one_in(rng, 9));
    let pool = |number| {
        let pool = Pool::new(&format!("down-{number}")).replicas(1).limits(i32::from(has(rng, number, 0)), 3);
        match number >= PLANTED && one_in(rng, 4) {
            true => pool.annotation("cluster.x-k8s.io/autoscaling-options-scaledownutilizationthreshold", "0.5"),
            false => pool,
        }
    };
    let pools: Vec<_> = (0..CASES).map(pool).collect();
    let (admin, api) = (&play.management.cluster.admin, &play.management.api);
    let size = json!({ "cpu": "200", "memory": "200Gi", "pods": "110" });
    let status =
        json!({ "capacity": size, "allocatable": size, "conditions": [{ "type": "Ready", "status": "True" }] });
    api.send("POST", &NODES.within(""), &json!({ "metadata": { "name": "roomy" }, "status": status })).unwrap();
    let owners = [CLUSTER, "kube-system"].map(|namespace| owner(play, namespace));

    let mut cases = Vec::new();
    for (number, (pool, node)) in pools.iter().zip(play.create_groups(&pools)).enumerate() {
        let (node, is_system) = (name_of(&node.unwrap()).to_owned(), has(rng, number, 1));
        let namespace = if is_system { "kube-system" } else { CLUSTER };
        let cpu = if has(rng, number, 2) {
            "2100m"
        } else {
            pick(rng, &["100m", "100m", "1600m", "2"][..if number >= PLANTED { 4 } else { 3 }])
        };
        let mut pod = random::resident(namespace, &pool.name, &node, cpu);
        if !has(rng, number, 3) {
            pod["metadata"]["ownerReferences"] = json!([owners[usize::from(is_system)]]);
        }
        if has(rng, number, 4) {
            pod["metadata"]["annotations"] = json!({ SAFE: "false" });
        } else if number >= PLANTED && one_in(rng, 5) {
            pod["metadata"]["annotations"] = json!({ SAFE: "true" });
        }
        if has(rng, number, 5) {
            pod["spec"]["volumes"] =
                json!([{ "name": "a", "emptyDir": { "medium": "Memory" } }, { "name": "b", "emptyDir": {} }]);
        }
        if has(rng, number, 6) {
            pod["spec"]["nodeSelector"] = json!({ POOL_LABEL: format!("{CLUSTER}.{}", pool.name) });
        }
        if has(rng, number, 7) {
            remedy::set_budget(admin, api, namespace, &pool.name, u8::from(number >= PLANTED && rng.bool()));
        }
        if has(rng, number, 8) {
            admin.run(&format!("annotate node {node} cluster-autoscaler.kubernetes.io/scale-down-disabled=true"));
        }
        if number >= PLANTED && one_in(rng, 8) {
            pod["spec"]["priorityClassName"] = "low".into();
        }
        cases.push(Case { pool: pool.clone(), node, pod });
    }
    play.create(&Vec::from_iter(cases.iter().map(|case| case.pod.clone())));
    cases
}

/// A Job, since no controller runs for those, and so none makes its pods again.
fn owner(play: &Play<'_>, namespace: &str) -> Value {
    let mut spec = random::resident(namespace, "owner", "", "1")["spec"].take();
    spec["restartPolicy"] = "Never".into();
    let metadata = json!({ "name": "owner", "namespace": namespace });
    let job = json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": { "template": { "spec": spec } } });
    let uid = play.management.cluster.admin.write("create", &job).object()["metadata"]["uid"].take();
    json!({ "apiVersion": "batch/v1", "kind": "Job", "name": "owner", "uid": uid, "controller": true })
}

fn has_gone(play: &Play<'_>, case: &Case) -> bool {
    play.workload.group(&case.pool.name)["spec"]["replicas"] == 0
}

pub(super) fn compare(play: &Play<'_>, cases: &[Case], answer: &Value) {
    let mut tally = Tally::default();
    for case in cases {
        tally.add(
            named(&answer["nodes"], &case.node),
            has_gone(play, case),
            &json!([case.pool.as_group(CLUSTER), case.pod]),
        );
    }
    tally.assert_agrees_with("cluster-autoscaler, on which Nodes go");
}

pub(super) fn follow_remedies(play: &Play<'_>, cases: &mut [Case], followed: &mut BTreeSet<String>) {
    let (admin, api) = (&play.management.cluster.admin, &play.management.api);
    let mut codes = vec![BTreeSet::new(); cases.len()];
    // One remedy may uncover the next reason.
    for _ in 0..2 {
        let answer = play.ask();
        for (Case { pool, node, pod }, codes) in cases.iter_mut().zip(&mut codes) {
            let Some(answer) =
                items(&answer["nodes"]).iter().find(|it| it["name"] == *node && it["verdict"] == "stays")
            else {
                continue;
            };
            let (before, mut rest) = (pod.clone(), Vec::new());
            for reason in why::reasons(answer) {
                let remedy = reason["remedy"].as_str().unwrap();
                codes.insert(reason["code"].as_str().unwrap().to_owned());
                match remedy {
                    _ if remedy.contains("nnotate the pod with") => {
                        json_patch::merge(&mut pod["metadata"]["annotations"], &remedy::annotations(remedy));
                    }
                    _ if remedy.ends_with("remove that annotation.") => {
                        json_patch::merge(&mut pod["metadata"]["annotations"], &json!({ SAFE: null }))
                    }
                    _ if remedy.contains("widen them") => pod["spec"]["nodeSelector"] = Value::Null,
                    _ if remedy.starts_with("Give it maxUnavailable: 1") => {
                        remedy::set_budget(admin, api, pod["metadata"]["namespace"].as_str().unwrap(), &pool.name, 1);
                    }
                    _ => rest.push(reason),
                }
            }
            if pod["spec"] != before["spec"] {
                play.replace_pod(pod);
            } else if *pod != before {
                let mut annotations = json!({ SAFE: null });
                annotations
                    .as_object_mut()
                    .unwrap()
                    .extend(pod["metadata"]["annotations"].as_object().unwrap().clone());
                let path =
                    e2e_tests::harness::api::PODS.named(pod["metadata"]["namespace"].as_str().unwrap(), &pool.name);
                api.send("PATCH", &path, &json!({ "metadata": { "annotations": annotations } })).unwrap();
            }
            for reason in rest {
                assert!(
                    remedy::run(reason, admin) || play.follow_for_group(reason, &pool.name),
                    "cannot follow {reason}"
                );
            }
        }
    }
    for (case, codes) in cases.iter().zip(codes).filter(|(_, codes)| !codes.is_empty()) {
        wait_until(&format!("{} goes after {codes:?}", case.node), || has_gone(play, case));
        followed.extend(codes);
    }
}
