//! `--why` against Karpenter: whether it launches for a pod, and which Nodes it removes.

use std::collections::BTreeSet;

use e2e_tests::harness::api::{NODES, PODS};
use e2e_tests::harness::imitation::set_status;
use e2e_tests::harness::objects::{condition, items, name_of};
use e2e_tests::harness::programs::start_kubernetes;
use e2e_tests::harness::storage::{self, ZONE, ZONES};
use e2e_tests::harness::why::filters::{self, Site};
use e2e_tests::harness::why::random::{self, TAINT_KEYS, VALUES, one_in, pick};
use e2e_tests::harness::why::{self, Tally, charts, named, remedy};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::stage::{NAMESPACE, NODE_CLAIMS, POOL_LABEL, Pool, Stage, pod_for};

pub(crate) const KINDS: &[&str] = &["nodepools", "nodeclaims"];
const LAUNCH_CASES: usize = 80;
/// The cases from this one on are about claims, pod affinity, spread and host ports.
const FIRST_WITH_FILTERS: usize = 45;
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const TYPES: [&str; 3] = ["c-4x-amd64-linux", "c-2x-amd64-linux", "c-4x-arm64-linux"];
const PROTECT: &str = "karpenter.sh/do-not-disrupt";

fn ask(stage: &Stage, manifests: &[Value]) -> Value {
    why::ask(&stage.cluster.admin, KINDS, manifests)
}

fn has_node(stage: &Stage, pod: &str) -> bool {
    stage.pod(pod).unwrap()["spec"]["nodeName"].is_string()
}

/// A pool, and one pod that selects it. The first cases have one fault each, so that every seed has each kind.
fn launch_case(rng: &mut Rng, number: usize) -> (Pool, Value) {
    let name = format!("launch-{number}");
    let (mut pool, mut pod) = (Pool::new(&name), pod_for(&name, &name, if number == 0 { "4" } else { "1" }));
    pod["spec"]["tolerations"] = json!([]);
    let is_random = number > 3;
    if is_random {
        pod = random::pod(rng, NAMESPACE, &name, json!({ POOL_LABEL: name }), &["tier", "tier", "kubernetes.io/arch"]);
        match rng.u8(..4) {
            0 => pool = pool.label("tier", pick(rng, &VALUES)),
            1 => {}
            _ => {
                let requirement = random::expression(rng, "tier");
                let values: Vec<_> = items(&requirement["values"]).iter().filter_map(Value::as_str).collect();
                pool = pool.require("tier", requirement["operator"].as_str().unwrap(), &values);
            }
        }
    }
    if !is_random || !one_in(rng, 4) {
        pool = pool.require(INSTANCE_TYPE, "In", &TYPES[..rng.usize(1..=3)]);
    }
    if number == 1 || (is_random && one_in(rng, 5)) {
        let taint =
            if is_random { random::taint(rng, TAINT_KEYS[0]) } else { json!({ "key": "k", "effect": "NoSchedule" }) };
        pool = pool.with(&json!({ "template": { "spec": { "taints": [taint] } } }));
    }
    if number == 2 || (is_random && one_in(rng, 5)) {
        pool = pool.limit("cpu", if is_random { pick(rng, &["0", "2", "3", "4"]) } else { "1" });
    }
    if number == 3 {
        pod["spec"]["nodeSelector"]["tier"] = "5".into();
    }
    (pool, pod)
}

/// A pool that would launch, but for a filter. Returns the objects that the pod's constraints depend on, too.
fn case_for_filters(rng: &mut Rng, number: usize, nodes: &[&str]) -> (Pool, Value, Vec<Value>) {
    let (name, mut zones) = (format!("launch-{number}"), ZONES);
    rng.shuffle(&mut zones);
    let mut pool = Pool::new(&name).of_four_cpus();
    if !one_in(rng, 6) {
        pool = pool.require(ZONE, "In", &zones[..pick(rng, &[1, 1, 1, 2, 3])]);
    }
    let mut pod = pod_for(&name, &name, "1");
    let objects = filters::add(rng, &mut pod, &Site { zone: zones[0], nodes, may_get_daemon_set: true });
    (pool, pod, objects)
}

/// Has each pool launch one Node, since only Nodes show the catalogue. Returns their names.
pub(crate) fn launch_one_each(stage: &Stage, pools: &[Pool]) -> Vec<String> {
    stage.create_pools(pools);
    stage.create_pods(&Vec::from_iter(pools.iter().map(|pool| pod_for(pool.name(), pool.name(), "100m"))));
    let node_of = |pool: &Pool| {
        stage.wait_for_nodes(pool.name(), 1);
        wait_until(&format!("{} gets its Node", pool.name()), || has_node(stage, pool.name()));
        // kwok reports its first pod's requests as a Node's capacity, where kubelet would report the machine's.
        let node = &stage.in_pool(NODES, pool.name())[0];
        let capacity = json!({ "cpu": node["metadata"]["labels"]["karpenter.kwok.sh/instance-cpu"] });
        set_status(&stage.api, NODES, node, &json!({ "capacity": capacity })).unwrap();
        name_of(node).to_owned()
    };
    pools.iter().map(node_of).collect()
}

pub(crate) fn on_charts(stage: &Stage) {
    let controllers = format!("--controllers=deployment,replicaset,{}", charts::CONTROLLERS);
    let _controllers = start_kubernetes(&stage.cluster, "kube-controller-manager", &[&controllers]);
    storage::start(&stage.api);
    // One pool for every zone and size, with a Node in each zone, as most clusters have.
    let pool = Pool::new("general").require(ZONE, "In", &ZONES).require("kubernetes.io/os", "In", &["linux"]);
    stage.create_pools(&[pool.require("kubernetes.io/arch", "In", &["amd64"])]);
    stage.create_pods(&ZONES.map(|zone| {
        let mut pod = pod_for("general", zone, "3");
        pod["spec"]["nodeSelector"][ZONE] = zone.into();
        pod["spec"]["containers"][0]["resources"]["requests"]["memory"] = "12Gi".into();
        pod
    }));
    stage.wait_for_nodes("general", ZONES.len());
    ZONES.iter().for_each(|zone| wait_until(&format!("{zone} has a Node"), || has_node(stage, zone)));
    charts::few_are_unknown_and_the_rest_run(&stage.cluster, &stage.api, "Karpenter");
}

pub(crate) fn on_launching(stage: &Stage) {
    storage::start(&stage.api);
    let known_pool = |instance_type, zone| {
        let pool = Pool::new(&format!("{instance_type}-{zone}"));
        pool.require(INSTANCE_TYPE, "In", &[instance_type]).require(ZONE, "In", &[zone])
    };
    let mut known = Vec::from(ZONES.map(|zone| known_pool(TYPES[0], zone)));
    known.extend(TYPES[1..].iter().map(|instance_type| known_pool(instance_type, ZONES[0])));
    let known_nodes = launch_one_each(stage, &known);
    let one_in_each_zone = Vec::from_iter(known_nodes[..ZONES.len()].iter().map(String::as_str));

    let mut rng = why::seeded();
    let (mut pools, mut pods): (Vec<_>, Vec<_>) =
        (0..FIRST_WITH_FILTERS).map(|number| launch_case(&mut rng, number)).unzip();
    let daemon_set = |(number, pool): (usize, &Pool)| {
        let selector = json!({ POOL_LABEL: pool.name() });
        Vec::from_iter(
            (number > 3 && one_in(&mut rng, 6)).then(|| random::daemon_set(NAMESPACE, pool.name(), selector)),
        )
    };
    let mut objects: Vec<_> = pools.iter().enumerate().map(daemon_set).collect();
    for number in FIRST_WITH_FILTERS..LAUNCH_CASES {
        let (pool, pod, its_objects) = case_for_filters(&mut rng, number, &one_in_each_zone);
        pools.push(pool);
        pods.push(pod);
        objects.push(its_objects);
    }
    stage.create_pools(&pools);
    stage.cluster.admin.write("create", &why::list(&objects.concat()));
    storage::wait_until_bound(&stage.api);

    let answer = ask(stage, &pods);
    stage.offer(&pods);
    let mut tally = Tally::default();
    for ((pool, pod), objects) in pools.iter().zip(&pods).zip(&objects) {
        let (name, answer) = (pool.name(), why::with_own_group(&answer, pool.name()));
        let has_launched = !stage.in_pool(NODE_CLAIMS, name).is_empty();
        // For a pod that no Node can match, Karpenter may launch all the same.
        let is_in_vain = || !matches!(has_launched.then(|| is_matched(stage, name)), Some(true));
        tally.add(
            &answer,
            has_launched && (answer["verdict"] != "blocked" || !is_in_vain()),
            &json!([pool.manifest, pod, objects]),
        );
    }
    tally.assert_agrees_with("Karpenter, on whether it launches");
    for name in pools.iter().map(Pool::name).filter(|name| named(&answer["pods"], name)["verdict"] == "fits") {
        wait_until(&format!("{name} gets the Node that was launched for it"), || has_node(stage, name));
    }

    stage.delete_pods(&pods);
    let mut followed = BTreeSet::new();
    for (pool, pod) in pools.iter_mut().zip(&mut pods).take(4) {
        let answer = why::with_own_group(&answer, pool.name());
        let [reason] = why::reasons(&answer)[..] else { panic!("expected one reason in {answer}") };
        let words = reason["remedy"].as_str().unwrap();
        if let Some(amount) = remedy::between(words, "spec.limits.cpu by a whole Node, to ", " at") {
            *pool = pool.clone().limit("cpu", amount);
        } else if let Some((key, value)) =
            remedy::between(words, "Add ", " to its spec.template").and_then(|it| it.split_once('='))
        {
            *pool = pool.clone().label(key, value);
        } else {
            assert!(remedy::for_pod(reason, pod), "cannot follow {reason}");
        }
        stage.apply(pool).is_accepted();
        pod["metadata"]["name"] = format!("{}-mended", pool.name()).into();
        stage.create_pods(std::slice::from_ref(pod));
        followed.insert(reason["code"].as_str().unwrap().to_owned());
    }
    pods.iter()
        .take(4)
        .for_each(|pod| wait_until(&format!("{} gets a Node", name_of(pod)), || has_node(stage, name_of(pod))));
    assert_eq!(Vec::from_iter(followed), ["at-max", "label", "taint", "too-small"]);
}

/// Gives the scheduler its chance once the pool's Node is there.
fn is_matched(stage: &Stage, name: &str) -> bool {
    wait_until(&format!("{name} has a Node"), || !stage.in_pool(NODES, name).is_empty());
    std::thread::sleep(std::time::Duration::from_secs(3));
    has_node(stage, name)
}

/// A pool's name, its `disruption`, and the annotations of the pod on its Node. A null pod leaves the Node empty.
fn removal_cases() -> [(&'static str, Value, Value); 11] {
    let closed_to = |reason| json!({ "budgets": [{ "nodes": "0", "reasons": [reason] }, { "nodes": "100%" }] });
    [
        ("empty", json!({}), Value::Null),
        ("light", json!({}), json!({})),
        (
            "unprotected",
            json!({}),
            json!({ PROTECT: "yes", "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" }),
        ),
        ("other-budget", closed_to("Underutilized"), Value::Null),
        ("only-empty", json!({ "consolidationPolicy": "WhenEmpty" }), Value::Null),
        ("never", json!({ "consolidateAfter": "Never" }), Value::Null),
        ("not-empty", json!({ "consolidationPolicy": "WhenEmpty" }), json!({})),
        ("closed", closed_to("Empty"), Value::Null),
        ("protected", json!({}), json!({ PROTECT: "true" })),
        ("budgeted", json!({}), json!({})),
        ("marked", json!({}), Value::Null),
    ]
}

pub(crate) fn on_removing(stage: &Stage) {
    let (admin, cases) = (&stage.cluster.admin, removal_cases());
    // Pods can move to the last one's Node.
    let names = || cases.iter().map(|(name, ..)| *name).chain(["roomy"]);
    let first_pods: Vec<_> = names().map(|name| pod_for(name, &format!("first-{name}"), "1")).collect();
    stage.create_pools(&Vec::from_iter(names().map(|name| Pool::new(name).of_four_cpus())));
    stage.create_pods(&first_pods);
    names().for_each(|name| stage.wait_for_nodes(name, 1));
    stage.delete_pods(&first_pods);

    let node_of = |pool| name_of(&stage.in_pool(NODES, pool)[0]).to_owned();
    let nodes: Vec<_> = cases.iter().map(|(name, ..)| node_of(name)).collect();
    for ((name, _, annotations), node) in
        cases.iter().zip(&nodes).filter(|((.., annotations), _)| annotations.is_object())
    {
        let mut pod = random::resident(NAMESPACE, name, node, "100m");
        pod["metadata"]["annotations"] = annotations.clone();
        stage.create_pods(&[pod]);
    }
    remedy::set_budget(admin, &stage.api, NAMESPACE, "budgeted", 0);
    admin.run(&format!("annotate node {} {PROTECT}=true", node_of("marked")));
    let open = |name| Pool::new(name).of_four_cpus().consolidating(&json!([{ "nodes": "100%" }]));
    let mut pools: Vec<_> =
        cases.iter().map(|(name, disruption, _)| open(name).with(&json!({ "disruption": disruption }))).collect();
    let apply = |pools: &[Pool]| {
        let manifests: Vec<_> = pools.iter().map(|pool| pool.manifest.clone()).collect();
        admin.write("apply --server-side --force-conflicts", &why::list(&manifests));
    };
    // If it saw only some of the pools opened, it would report the others' old budgets in Events.
    stage.stop_karpenter();
    apply(&pools);
    stage.restart_karpenter();
    for (name, ..) in cases.iter().filter(|(name, ..)| *name != "never") {
        let is_marked = || condition(&stage.in_pool(NODE_CLAIMS, name)[0], "Consolidatable")["status"] == "True";
        wait_until(&format!("the Node of {name} is Consolidatable"), is_marked);
    }

    // Karpenter takes 15 seconds to confirm a removal. So it stops before any, however long the question takes.
    stage.stop_karpenter();
    let answer = ask(stage, &[]);
    stage.restart_karpenter();
    let has_gone = |node: &str| {
        stage.api.get(&NODES.named("", node)).ok().is_none_or(|it| it["metadata"]["deletionTimestamp"].is_string())
    };
    let answers: Vec<_> = nodes.iter().map(|node| named(&answer["nodes"], node)).collect();
    for (node, _) in nodes.iter().zip(&answers).filter(|(_, answer)| answer["verdict"] == "free") {
        wait_until(&format!("{node} goes"), || has_gone(node));
    }
    let mut tally = Tally::default();
    nodes.iter().zip(&answers).for_each(|(node, answer)| tally.add(answer, has_gone(node), &answer["group"]));
    tally.assert_agrees_with("Karpenter, on which Nodes go");

    for (pool, reason) in
        pools.iter_mut().zip(&answers).filter_map(|(pool, answer)| Some((pool, *why::reasons(answer).first()?)))
    {
        let disruption = match reason["remedy"].as_str().unwrap() {
            "Write a duration, such as 5m." => json!({ "consolidateAfter": "0s" }),
            "Write consolidationPolicy: WhenEmptyOrUnderutilized." => {
                json!({ "consolidationPolicy": "WhenEmptyOrUnderutilized" })
            }
            "Write nodes: \"1\", or more." => json!({ "budgets": [{ "nodes": "1", "reasons": ["Empty"] }] }),
            other => {
                if other.ends_with("remove that annotation.") {
                    let patch = json!({ "metadata": { "annotations": { PROTECT: null } } });
                    stage.api.send("PATCH", &PODS.named(NAMESPACE, pool.name()), &patch).unwrap();
                } else if other.starts_with("Give it maxUnavailable: 1") {
                    remedy::set_budget(admin, &stage.api, NAMESPACE, pool.name(), 1);
                } else {
                    assert!(remedy::run(reason, admin), "cannot follow {reason}");
                }
                json!({})
            }
        };
        *pool = pool.clone().with(&json!({ "disruption": disruption }));
    }
    apply(&pools);
    nodes.iter().for_each(|node| wait_until(&format!("{node} goes after its remedy"), || has_gone(node)));
}
