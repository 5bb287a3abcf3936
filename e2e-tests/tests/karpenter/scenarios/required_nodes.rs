//! Seeded NodePools under seeded `nodes.require` and `nodes.taints`. `SEED` and `POOLS` choose others.

use corpus::remedy::follow;
use e2e_tests::harness::api::NODES;
use e2e_tests::harness::node_settings::{self, Label, TAINT_KEYS, pick, unmet};
use e2e_tests::harness::objects::items;
use e2e_tests::harness::{number_from, seed};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{ARCH, CAPACITY_TYPE, INSTANCE_CPU, TEAM, ZONE};
use crate::stage::{NODE_CLAIMS, Pool, Stage, node_class, pod_for};

const CLASS_LABEL: &str = "karpenter.kwok.sh/kwoknodeclass";
/// The last is Karpenter's own, which no NodePool writes.
const LABELS: [Label; 7] = [
    (ARCH, &["amd64", "arm64"]),
    (CAPACITY_TYPE, &["spot", "on-demand"]),
    (ZONE, &["test-zone-a", "test-zone-b", "test-zone-c"]),
    (INSTANCE_CPU, &["2", "4", "8"]),
    (TEAM, &["web", "data", "ml"]),
    ("example.com/rack", &["1", "2", "3"]),
    (CLASS_LABEL, &["default", "hardened"]),
];
const BATCH: usize = 15;

struct Case {
    nodes: Value,
    pool: Pool,
}

impl Case {
    fn random(rng: &mut Rng, name: &str) -> Self {
        // Every Node of kwok has these labels, so no pool could do without them.
        let can_be_met = |nodes: &Value| {
            let is_on_every_node = |key: &Value| !key.as_str().unwrap().starts_with("example.com/");
            let classes = items(&nodes["require"]).iter().filter(|it| it["key"] == CLASS_LABEL);
            let is_for_a_class = classes.into_iter().all(|it| it["operator"] != "NotIn");
            is_for_a_class
                && !items(&nodes["require"])
                    .iter()
                    .any(|it| it["operator"] == "DoesNotExist" && is_on_every_node(&it["key"]))
        };
        let nodes = std::iter::repeat_with(|| node_settings::nodes(rng, &LABELS)).find(can_be_met).unwrap();
        let is_required = |(key, _): &&Label| items(&nodes["require"]).iter().any(|it| it["key"] == *key);
        let mut node = json!({ "requirements": [], "taints": [], "startupTaints": [] });
        let mut pool = Pool::new(name);
        let mut add = |list: &str, item| node[list].as_array_mut().unwrap().push(item);
        for &(key, values) in LABELS[..6].iter().filter(is_required) {
            match rng.u8(..5) {
                0 => {}
                1 => pool = pool.label(key, pick(rng, values)),
                _ => {
                    let mut random = std::iter::repeat_with(|| node_settings::requirement(rng, (key, values)));
                    add("requirements", random.find(|it| it["operator"] != "DoesNotExist").unwrap());
                }
            }
        }
        for key in TAINT_KEYS {
            match rng.u8(..4) {
                0 => add("startupTaints", node_settings::taint(rng, key)),
                1 => add("taints", node_settings::taint(rng, key)),
                _ => {}
            }
        }
        Self { nodes, pool: pool.with(&json!({ "template": { "spec": node } })) }
    }

    /// One that takes any Node, and one for each value of each required label, which tries to get a Node with that.
    fn pods(&self) -> Vec<Value> {
        let required =
            LABELS.iter().filter(|(key, _)| items(&self.nodes["require"]).iter().any(|it| it["key"] == *key));
        let selectors = required.flat_map(|(key, values)| values.iter().map(move |value| json!({ *key: value })));
        let pod = |(number, selector)| {
            let mut pod = pod_for(self.pool.name(), &format!("{}-{number}", self.pool.name()), "100m");
            json_patch::merge(
                &mut pod["spec"],
                &json!({ "nodeSelector": selector, "tolerations": [{ "operator": "Exists" }] }),
            );
            pod
        };
        selectors.chain([json!({})]).enumerate().map(pod).collect()
    }
}

pub(crate) fn every_node_of_an_admitted_pool_meets_the_settings(stage: &Stage) {
    let (seed, count) = (seed(), number_from("POOLS").unwrap_or(30) as usize);
    let mut rng = Rng::with_seed(seed);
    let mut cases: Vec<_> = (0..count).map(|number| Case::random(&mut rng, &format!("required-{number}"))).collect();
    let for_pool = |case: &Case| json!({ "match": { "pools": [case.pool.name()] }, "nodes": case.nodes });
    let _server = stage.install(json!({ "overrides": cases.iter().map(for_pool).collect::<Value>() }));
    stage.cluster.admin.write("create", &node_class("hardened"));

    let (mut mended, mut launching, mut node_count) = (0, 0, 0);
    for batch in cases.chunks_mut(BATCH) {
        for Case { pool, nodes } in batch.iter_mut() {
            let denials = stage.apply(pool).denials();
            if !denials.is_empty() {
                follow(&denials, std::slice::from_mut(&mut pool.manifest)).unwrap();
                let again = stage.apply(pool);
                assert!(again.succeeded, "under {nodes}, after {denials:#?}: {}", again.stderr);
                mended += 1;
            }
            stage.wait_until_checked(pool);
        }
        let pods: Vec<_> = batch.iter().flat_map(Case::pods).collect();
        stage.offer(&pods);
        stage.delete_pods(&pods);
        for Case { pool, nodes } in batch.iter() {
            let launched = registered_nodes(stage, pool.name());
            for node in &launched {
                let unmet = unmet(nodes, node);
                assert!(unmet.is_empty(), "{} made {}, which does not meet {unmet:?}", pool.manifest, node["metadata"]);
            }
            launching += usize::from(!launched.is_empty());
            node_count += launched.len();
        }
    }
    println!(
        "seed {seed}: of {count} NodePools, {mended} were denied and mended; {launching} launched {node_count} Nodes"
    );
    assert!(mended > count / 10 && count - mended > count / 10, "the pools should try both verdicts");
    assert!(launching > count / 2, "too few pools launched to show anything");
}

/// Without their start-up taints, as they would be once something has removed those.
fn registered_nodes(stage: &Stage, pool: &str) -> Vec<Value> {
    let mut nodes = Vec::new();
    wait_until(&format!("the Nodes of {pool} have registered"), || {
        nodes = stage.in_pool(NODES, pool);
        nodes.retain(|node| node["metadata"]["labels"]["karpenter.sh/registered"] == "true");
        nodes.len() == stage.in_pool(NODE_CLAIMS, pool).len()
    });
    let start_up = stage.pool(pool)["spec"]["template"]["spec"]["startupTaints"].take();
    for taints in nodes.iter_mut().filter_map(|node| node["spec"]["taints"].as_array_mut()) {
        taints.retain(|taint| !items(&start_up).contains(taint));
    }
    nodes
}
