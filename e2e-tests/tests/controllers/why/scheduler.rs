//! Whether a pod fits a Node, against kube-scheduler alone.

use e2e_tests::harness::api::{Api, PODS};
use e2e_tests::harness::objects::{condition, items, name_of};
use e2e_tests::harness::programs::start_kubernetes;
use e2e_tests::harness::storage::{self, ZONE, ZONES};
use e2e_tests::harness::why::filters::{self, HOSTNAME, Site};
use e2e_tests::harness::why::random::{self, TAINT_KEYS, VALUES, one_in, pick};
use e2e_tests::harness::why::{self, Tally, named};
use e2e_tests::harness::{ApiServer, case_count};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::stage::Pool;

const KEYS: [&str; 2] = ["tier", "example.com/size"];
const KINDS: &[&str] = &["priorityclasses", "runtimeclasses"];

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

    // Each pod has its Nodes to itself.
    storage::start(&api);
    let mut rng = why::seeded();
    let cases: Vec<_> = (0..case_count(400)).map(|number| case(&mut rng, &format!("case-{number}"))).collect();
    let objects = Vec::from_iter(cases.iter().flat_map(|case| items(&case["objects"])).cloned());
    cluster.admin.write("create", &why::list(&objects));
    storage::wait_until_bound(&api);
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
        tried.retain(|pod| name_of(pod).starts_with("case-") && is_decided(pod));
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

/// After an error of its own, such as a write that has failed, the scheduler tries again.
fn is_decided(pod: &Value) -> bool {
    let scheduled = condition(pod, "PodScheduled");
    scheduled["status"] == "True" || scheduled["reason"] == "Unschedulable"
}

fn case(rng: &mut Rng, name: &str) -> Value {
    // Few random pods fit a random Node, and then a filter would decide nothing.
    let is_plain = rng.bool();
    let (mut own, mut objects) = (node(name, pick(rng, &ZONES), Some(name)), Vec::new());
    let mut pod = random::plain("default", name, json!({ "case": name }), "1");
    if !is_plain {
        vary(rng, &mut own);
        pod = random::pod(rng, "default", name, json!({ "case": name }), &KEYS);
        for (field, class) in [("priorityClassName", "high"), ("runtimeClassName", "vm")] {
            if one_in(rng, 8) {
                pod["spec"][field] = class.into();
            }
        }
        if one_in(rng, 3) {
            objects.push(random::resident("default", &format!("on-{name}"), name, pick(rng, &["100m", "1", "3"])));
        }
    }
    if is_plain || one_in(rng, 4) {
        objects.extend(add_filters(rng, &mut pod, &mut own));
    }
    objects.insert(0, own);
    json!({ "objects": objects, "pod": pod })
}

/// A pod selects the Nodes of its `case`.
fn node(name: &str, zone: &str, case: Option<&str>) -> Value {
    let mut labels = json!({ HOSTNAME: name, ZONE: zone });
    json_patch::merge(&mut labels, &json!({ "case": case }));
    let size = json!({ "cpu": "4", "memory": "16Gi", "pods": "110" });
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": { "name": name, "labels": labels },
        "status": { "capacity": size, "allocatable": size },
    })
}

fn vary(rng: &mut Rng, node: &mut Value) {
    for key in KEYS {
        if !one_in(rng, 5) {
            node["metadata"]["labels"][key] = pick(rng, &[VALUES[0], VALUES[1], VALUES[2], "05", "large"]).into();
        }
    }
    let seldom_taint = |key| one_in(rng, 4).then(|| random::taint(rng, key));
    let taints: Vec<_> = TAINT_KEYS.into_iter().filter_map(seldom_taint).collect();
    node["spec"] = json!({ "taints": taints, "unschedulable": one_in(rng, 15) });
    let size =
        json!({ "cpu": pick(rng, &["4", "4", "6"]), "memory": "16Gi", "pods": pick(rng, &["1", "2", "110", "110"]) });
    node["status"] = json!({ "capacity": size, "allocatable": size });
}

/// Often with a second Node, which the pod may not select or not tolerate.
fn add_filters(rng: &mut Rng, pod: &mut Value, own: &mut Value) -> Vec<Value> {
    let (name, zone) = (name_of(pod).to_owned(), own["metadata"]["labels"][ZONE].as_str().unwrap().to_owned());
    let (neighbour, mut objects) = (format!("beside-{name}"), Vec::new());
    let mut nodes = vec![name.as_str()];
    if rng.bool() {
        let mut node = node(&neighbour, pick(rng, &ZONES), rng.bool().then_some(&name));
        if rng.bool() {
            node["spec"]["taints"] = json!([{ "key": "example.com/other", "effect": "NoSchedule" }]);
        }
        objects.push(node);
        nodes.push(&neighbour);
    }
    objects.extend(filters::add(rng, pod, &Site { zone: &zone, nodes: &nodes, may_get_daemon_set: false }));
    if one_in(rng, 12) {
        json_patch::merge(&mut own["metadata"]["labels"], &json!({ ZONE: null }));
    }
    // An old volume has its zone only as a label.
    for volume in objects.iter_mut().filter(|it| it["kind"] == "PersistentVolume" && one_in(rng, 4)) {
        let terms = volume["spec"]["nodeAffinity"].take()["required"]["nodeSelectorTerms"].take();
        volume["metadata"]["labels"] = json!({ ZONE: terms[0]["matchExpressions"][0]["values"][0] });
    }
    objects
}
