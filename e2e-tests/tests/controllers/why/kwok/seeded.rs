//! Each case is a group of one full Node, and one random pod that selects it.

use e2e_tests::harness::case_count;
use e2e_tests::harness::storage::{self, ZONES};
use e2e_tests::harness::why::filters::{self, Site};
use e2e_tests::harness::why::random::{self, TAINT_KEYS, VALUES, one_in, pick};
use e2e_tests::harness::why::{self, Plugin, Tally, named};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{NAMESPACE, filler, has_grown, has_node, pod_for};
use crate::stage::kwok::{Cloud, Group};
use crate::stage::{autoscaler, node_in_zone};

struct Case {
    group: Group,
    pod: Value,
    objects: Vec<Value>,
}

fn case(rng: &mut Rng, number: usize) -> Case {
    let mut group = Group { zone: pick(rng, &ZONES), ..Group::new(&format!("up-{number}")) };
    group.max = if one_in(rng, 8) { 1 } else { 3 };
    let (mut pod, mut objects) = (pod_for(&group, "1"), vec![filler(&group)]);
    if one_in(rng, 3) {
        let taints = random::some(rng, &[0, 0, 1], |rng| random::taint(rng, TAINT_KEYS[0]));
        group.patch = json!({ "metadata": { "labels": { "tier": pick(rng, &VALUES) } }, "spec": { "taints": taints } });
        pod = random::pod(rng, NAMESPACE, &group.name, group.selector(), &["tier", "tier", "kubernetes.io/arch"]);
    } else {
        let own_node = group.node_name(0);
        let nodes = Vec::from_iter(ZONES.into_iter().chain([own_node.as_str()]));
        let site = Site { zone: group.zone, nodes: &nodes, may_get_daemon_set: rng.bool() };
        objects.extend(filters::add(rng, &mut pod, &site));
    }
    Case { group, pod, objects }
}

pub(crate) fn agree() {
    let mut rng = why::seeded();
    let cases: Vec<_> = (0..case_count(80)).map(|number| case(&mut rng, number)).collect();
    let cloud = Cloud::start(&Vec::from_iter(cases.iter().map(|case| case.group.clone())));
    let plugin = Plugin::install(&cloud.cluster);
    autoscaler::deploy(&cloud.api, "kwok", &[]);
    // Other pods run on these.
    cloud.create(&ZONES.map(|zone| node_in_zone(zone, zone)));
    cloud.create(&Vec::from_iter(cases.iter().flat_map(|case| case.objects.clone())));
    storage::wait_until_bound(&cloud.api);
    wait_until("each DaemonSet runs", || {
        let daemon_sets = cloud.api.list("apis/apps/v1/daemonsets");
        daemon_sets.iter().all(|it| it["status"]["desiredNumberScheduled"] == 1)
    });
    cloud.write_status();

    let pods = Vec::from_iter(cases.iter().map(|case| case.pod.clone()));
    why::keep_input(&cloud.cluster.admin, &[], &pods);
    let before = plugin.ask_about_manifests(&why::list(&pods).to_string());
    cloud.create(&pods);
    // A Node that is added in vain stays, so that the cluster comes to rest.
    let _autoscaler = cloud.start_autoscaler(&["--scale-down-unneeded-time=1h"]);
    autoscaler::wait_until_settled(|| cloud.nodes());

    let mut tally = Tally::default();
    for Case { group, pod, objects } in &cases {
        let case = json!([format!("{group:?}"), pod, objects]);
        tally.add(&why::with_own_group(&before, &group.name), has_grown(&cloud, group), &case);
    }
    tally.assert_agrees_with("cluster-autoscaler, on which of a cloud's groups grow");

    why::keep_input(&cloud.cluster.admin, &[], &[]);
    let after = plugin.ask("");
    for name in cases.iter().map(|case| &case.group.name) {
        match named(&before["pods"], name)["verdict"].as_str().unwrap() {
            "fits" => wait_until(&format!("{name} gets the Node that was added for it"), || has_node(&cloud, name)),
            "blocked" => assert_eq!(named(&after["pods"], name)["verdict"], "blocked", "{name}, now that it waits"),
            _ => {}
        }
    }
}
