//! Whether a pod fits a Node, against kube-scheduler alone.

use e2e_tests::harness::api::{Api, NODES, PODS};
use e2e_tests::harness::objects::{condition, name_of};
use e2e_tests::harness::programs::start_kubernetes;
use e2e_tests::harness::why::random::{self, TAINT_KEYS, VALUES, one_in, pick};
use e2e_tests::harness::why::{self, Tally, named};
use e2e_tests::harness::{ApiServer, case_count};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::stage::Pool;

const KEYS: [&str; 2] = ["tier", "example.com/size"];
const KINDS: &str = "nodes,pods,priorityclasses,runtimeclasses";

pub(crate) fn agrees() {
    let cluster = ApiServer::start(|_, _| {});
    let (api, _proxy) = Api::start(&cluster);
    let classes = [
        json!({ "apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": { "name": "high" }, "value": 5 }),
        json!({ "apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": { "name": "vm" }, "handler": "vm",
                "overhead": { "podFixed": { "cpu": "100m" } } }),
    ];
    cluster.admin.write("create", &why::list(&classes));
    let create = |path: String, object: &Value| {
        api.send("POST", &path, object).unwrap_or_else(|error| panic!("{object}: {error}"))
    };

    // Each pod has a Node to itself.
    let mut rng = why::seeded();
    let cases: Vec<_> = (0..case_count(300)).map(|number| case(&mut rng, &format!("case-{number}"))).collect();
    for case in &cases {
        create(NODES.within(""), &case["node"]);
        if case["resident"].is_object() {
            create(PODS.within("default"), &case["resident"]);
        }
    }
    // With no group at all, a pod that fits no Node would be unknown.
    let group = Pool::new("fixed").replicas(0).as_group("default");
    let pods: Vec<_> = cases.iter().map(|case| case["pod"].clone()).collect();
    let as_manifests = why::ask(&cluster.admin, KINDS, &[&pods[..], std::slice::from_ref(&group)].concat());
    pods.iter().for_each(|pod| _ = create(PODS.within("default"), pod));
    let as_stored = why::ask(&cluster.admin, KINDS, &[group]);

    let _scheduler = start_kubernetes(&cluster, "kube-scheduler", &["--kube-api-qps=500", "--kube-api-burst=500"]);
    let mut tried = Vec::new();
    wait_until("the scheduler has tried every pod", || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        tried = api.list(&PODS.within("default"));
        tried.retain(|pod| name_of(pod).starts_with("case-") && condition(pod, "PodScheduled").is_object());
        tried.len() == cases.len()
    });
    for (answer, form) in [(as_manifests, "manifests"), (as_stored, "a dump")] {
        let mut tally = Tally::default();
        for pod in &tried {
            let has_node = pod["spec"]["nodeName"].is_string() || pod["status"]["nominatedNodeName"].is_string();
            let case = cases.iter().find(|case| name_of(&case["pod"]) == name_of(pod)).unwrap();
            tally.add(named(&answer["pods"], name_of(pod)), has_node, case);
        }
        tally.assert_agrees_with(&format!("kube-scheduler, on {form}"));
    }
}

fn case(rng: &mut Rng, name: &str) -> Value {
    let mut labels = json!({ "case": name });
    for key in KEYS {
        labels[key] = pick(rng, &[VALUES[0], VALUES[1], VALUES[2], "05", "large"]).into();
        if one_in(rng, 5) {
            labels.as_object_mut().unwrap().remove(key);
        }
    }
    let seldom_taint = |key| one_in(rng, 4).then(|| random::taint(rng, key));
    let taints: Vec<_> = TAINT_KEYS.into_iter().filter_map(seldom_taint).collect();
    let size =
        json!({ "cpu": pick(rng, &["4", "4", "6"]), "memory": "16Gi", "pods": pick(rng, &["1", "2", "110", "110"]) });
    let node = json!({
        "metadata": { "name": name, "labels": labels },
        "spec": { "taints": taints, "unschedulable": one_in(rng, 15) },
        "status": { "capacity": size, "allocatable": size },
    });
    let resident = one_in(rng, 3)
        .then(|| random::resident("default", &format!("on-{name}"), name, pick(rng, &["100m", "1", "3"])));
    let mut pod = random::pod(rng, "default", name, json!({ "case": name }), &KEYS);
    for (field, class) in [("priorityClassName", "high"), ("runtimeClassName", "vm")] {
        if one_in(rng, 8) {
            pod["spec"][field] = class.into();
        }
    }
    json!({ "node": node, "resident": resident, "pod": pod })
}
