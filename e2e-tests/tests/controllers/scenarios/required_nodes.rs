//! Seeded groups and pool entries under seeded `nodes.require` and `nodes.taints`. `SEED` and `CASES` choose others.

use corpus::remedy::follow;
use e2e_tests::harness::node_settings::{self, Label, TAINT_KEYS, pick, unmet};
use e2e_tests::harness::{number_from, seed};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::stage::{Install, Management, Pool, VERSION, Workload, items};

const NAMESPACE: &str = "required";
const COST: &str = "example.com/cost";
/// Both ways take the first to a Node, only a Machine the second, and only kubelet the others.
const LABELS: [Label; 4] = [
    ("node.cluster.x-k8s.io/team", &["web", "ml"]),
    ("node-restriction.kubernetes.io/tier", &["gold", "silver"]),
    (COST, &["a", "b"]),
    ("rack", &["1", "2", "3"]),
];

struct Case {
    nodes: Value,
    /// Its worker class and its bootstrap template have its name.
    pool: Pool,
    config: Value,
    is_entry: bool,
}

impl Case {
    fn random(rng: &mut Rng, workload: &Workload<'_>, name: &str) -> Self {
        let nodes = node_settings::nodes(rng, &LABELS);
        let (mut pool, mut kubelet_labels, mut kubelet_taints) =
            (Pool::new(name).class(name).replicas(1), vec![], vec![]);
        for (key, values) in LABELS {
            if rng.bool() {
                pool = pool.label(key, pick(rng, values));
            }
            if rng.bool() && !key.starts_with("node-restriction") {
                kubelet_labels.push(format!("{key}={}", pick(rng, values)));
            }
        }
        for key in TAINT_KEYS {
            let mut taint = node_settings::taint(rng, key);
            match rng.u8(..4) {
                0 => kubelet_taints.push(taint),
                1 => {
                    taint["propagation"] = pick(rng, &["Always", "OnInitialization"]).into();
                    pool.taints.push(taint);
                }
                _ => {}
            }
        }
        let mut config =
            workload.bootstrap_template(name, Some(&*kubelet_labels.join(",")).filter(|it| !it.is_empty()));
        config["spec"]["template"]["spec"]["joinConfiguration"]["nodeRegistration"]["taints"] = kubelet_taints.into();
        Self { nodes, pool, config, is_entry: rng.u8(..3) == 0 }
    }

    /// Its class's patch gives kubelet the label, from a variable.
    fn patched(workload: &Workload<'_>) -> Self {
        let nodes = json!({ "require": [{ "key": COST, "operator": "In", "values": ["a"] }] });
        let pool = Pool::new("patched").class("patched").replicas(1);
        Self { nodes, pool, config: workload.bootstrap_template("patched", Some("rack=1")), is_entry: true }
    }
}

pub(crate) fn every_node_of_an_admitted_group_meets_the_settings(management: &Management) {
    let (seed, count) = (seed(), number_from("CASES").unwrap_or(12) as usize);
    let (mut rng, workload) = (Rng::with_seed(seed), Workload::create(management, NAMESPACE));
    let mut cases: Vec<_> =
        (0..count).map(|number| Case::random(&mut rng, &workload, &format!("case-{number}"))).collect();
    cases.push(Case::patched(&workload));
    cases.iter().for_each(|case| workload.apply(&case.config).is_accepted());
    workload.apply(&class(&workload, &cases)).is_accepted();
    let for_pool = |case: &Case| json!({ "match": { "pools": [case.pool.name] }, "nodes": case.nodes });
    let settings = json!({ "overrides": cases.iter().map(for_pool).collect::<Value>() });
    let _server = management.install(&Install::base().with_component("lookups").with_settings(settings));

    let mut cluster = workload.cluster(&[], VERSION);
    cluster["spec"]["topology"]["variables"] = json!([{ "name": "cost", "value": "a" }]);
    cluster["spec"]["topology"]["workers"] = json!({ "machineDeployments": [] });
    let mut mended = 0;
    for case in &cases {
        let mut objects = [case.pool.as_group(NAMESPACE), case.config.clone()];
        if case.is_entry {
            objects[0] = cluster.clone();
            objects[0]["spec"]["topology"]["workers"]["machineDeployments"]
                .as_array_mut()
                .unwrap()
                .push(case.pool.as_entry(NAMESPACE));
        }
        mended += usize::from(apply_until_admitted(&workload, &mut objects));
        if case.is_entry {
            cluster = objects[0].take();
        }
    }
    cluster["spec"]["topology"]["variables"][0]["value"] = "b".into();
    workload.apply(&cluster).is_denied(r#"these get "b""#);

    for Case { pool, nodes, .. } in &cases {
        workload.wait_for_size(&pool.name, 1);
        let (group, mut node) = (workload.group(&pool.name), workload.nodes(&pool.name).remove(0));
        // As it would be once something has removed those.
        let of_template = items(&group["spec"]["template"]["spec"]["taints"]);
        let is_start_up = |taint: &Value| {
            of_template.iter().any(|it| {
                it["propagation"] == "OnInitialization" && it["key"] == taint["key"] && it["effect"] == taint["effect"]
            })
        };
        node["spec"]["taints"].as_array_mut().into_iter().for_each(|taints| taints.retain(|it| !is_start_up(it)));
        let unmet = unmet(nodes, &node);
        assert!(unmet.is_empty(), "{} made {node}, which does not meet {unmet:?}", group["spec"]);
    }
    println!("seed {seed}: of {} groups, {mended} were denied and mended", cases.len());
    assert!(mended > count / 10 && cases.len() - mended > count / 10, "the groups should try both verdicts");
}

/// `objects` are a group or a Cluster, and a bootstrap template. Says whether there was a denial to follow.
fn apply_until_admitted(workload: &Workload<'_>, objects: &mut [Value; 2]) -> bool {
    let first = workload.apply(&objects[0]);
    if first.succeeded {
        return false;
    }
    let denials = first.denials();
    assert!(!denials.is_empty(), "{}", first.stderr);
    follow(&denials, objects).unwrap();
    workload.apply(&objects[1]).is_accepted();
    // policy-server remembers the template for some seconds.
    wait_until(&format!("{} is admitted after {denials:#?}", objects[0]), || workload.apply(&objects[0]).succeeded);
    true
}

fn class(workload: &Workload<'_>, cases: &[Case]) -> Value {
    let workers: Vec<_> = cases.iter().map(|case| (case.pool.name.as_str(), Value::Null)).collect();
    let mut class = workload.class(&workers);
    let selector = json!({
        "apiVersion": cases[0].config["apiVersion"],
        "kind": "KubeadmConfigTemplate",
        "matchResources": { "machineDeploymentClass": { "names": ["patched"] } },
    });
    let operation = json!({
        "op": "replace",
        "path": "/spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs",
        "valueFrom": { "template": format!("[{{name: node-labels, value: \"{COST}={{{{ .cost }}}}\"}}]") },
    });
    class["spec"]["variables"] =
        json!([{ "name": "cost", "required": false, "schema": { "openAPIV3Schema": { "type": "string" } } }]);
    class["spec"]["patches"] =
        json!([{ "name": "cost", "definitions": [{ "selector": selector, "jsonPatches": [operation] }] }]);
    class
}
