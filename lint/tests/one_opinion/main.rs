//! The rules, `--plan` and `--why` hold one opinion of a random NodePool.

mod pools;

use node_autoscaling_lint::{Options, Pick, Store, check, why};
use node_autoscaling_policy::{Policy, User};
use pools::{Label, Pool, Requirement, node, pod};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn file(objects: &[Value]) -> String {
    json!({ "apiVersion": "v1", "kind": "List", "items": objects }).to_string()
}

fn policy() -> Policy {
    Policy::new(&Value::Null).unwrap()
}

fn has(list: &Value, wanted: impl Fn(&Value) -> bool) -> bool {
    list.as_array().unwrap().iter().any(wanted)
}

fn is_denied_by(rule: &str, pool: &Pool) -> bool {
    let report = json!(check(&policy(), Store::of_text("pool", &file(&[pool.json()])), &Options::default()));
    has(&report["findings"], |finding| finding["rule"] == rule && finding["level"] == "deny")
}

fn has_effect(effect: &str, before: Value, after: Value, live: Value) -> bool {
    let mut store = Store::of_text("after", &file(&[after]));
    store.base.add("before", &file(&[before]));
    store.live.add("live", &file(&[live]));
    store.live.complete_cluster(&|_, _| true);
    let report = json!(check(&policy(), store, &Options { wants_plan: true, ..Options::default() }));
    has(&report["changes"], |change| has(&change["effects"], |it| it == effect))
}

fn answer(objects: &[Value]) -> Value {
    let report = json!(why(&policy(), Store::of_text("all", &file(objects)), &User::default(), Pick::NotNamed));
    assert_eq!(report["errors"], json!([]));
    report
}

/// The codes of the certain reasons for which the pool gives the pod no Node.
fn blocks(pool: &Pool, selector: Value) -> Vec<String> {
    let group = &answer(&[pool.json(), pod(selector)])["pods"][0]["groups"][0];
    let reasons = group["reasons"].as_array().unwrap().iter().filter(|_| group["verdict"] == "blocked");
    reasons.map(|reason| reason["code"].as_str().unwrap().to_owned()).collect()
}

/// `make soak` sets other values through proptest's own variables.
fn config() -> ProptestConfig {
    ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn pool_on_one_label() -> impl Strategy<Value = (Label, Pool)> {
    pools::label().prop_flat_map(|label| (Just(label), pools::with_requirements(Just(label))))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn why_calls_a_pool_broken_exactly_where_the_rule_denies_it(pool in pools::with_requirements(pools::label())) {
        let is_broken = blocks(&pool, json!({})).iter().any(|code| code == "broken");
        prop_assert_eq!(is_broken, is_denied_by("karpenter-requirements-impossible", &pool));
    }

    #[test]
    fn a_node_drifts_exactly_where_a_pod_that_selects_it_is_blocked(
        (label, pool) in pool_on_one_label(),
        value in 0..2_usize,
        spelling in 0..6_usize,
    ) {
        let value = label.values()[value];
        let is_blocked = !blocks(&pool, json!({ label.key(pool.cloud, spelling): value })).is_empty();
        let any_value = Requirement { label, spelling: 0, operator: "NotIn", values: vec!["none"] };
        let unrestricted = Pool { requirements: vec![any_value], ..pool.clone() };
        let running = node(json!({ label.key(pool.cloud, 0): value }));
        prop_assert_eq!(has_effect("replace", unrestricted.json(), pool.json(), running), is_blocked);
    }

    #[test]
    fn the_spelling_of_a_key_changes_no_opinion((label, pool) in pool_on_one_label(), value in 0..3_usize) {
        let (respelled, labels) = (pool.with_current_keys(), json!({ label.key(pool.cloud, 0): label.values()[value] }));
        let rule = "karpenter-requirements-impossible";
        prop_assert_eq!(is_denied_by(rule, &pool), is_denied_by(rule, &respelled));
        prop_assert_eq!(blocks(&pool, labels.clone()), blocks(&respelled, labels.clone()));
        prop_assert!(!has_effect("replace", pool.json(), respelled.json(), node(labels.clone())));
        prop_assert!(!has_effect("replace", respelled.json(), pool.json(), node(labels)));
    }

    #[test]
    fn a_rollout_stalls_exactly_where_a_budget_holds_a_node(pool in pools::with_budgets()) {
        let mut relabelled = pool.json();
        relabelled["spec"]["template"]["metadata"] = json!({ "labels": { "example.com/new": "yes" } });
        let stalls = has_effect("stalls", pool.json(), relabelled, node(json!({})));
        let running = &answer(&[pool.json(), node(json!({}))])["nodes"][0];
        let is_held = running["verdict"] == "stays" && has(&running["reasons"], |reason| reason["code"] == "budget");
        prop_assert_eq!(stalls, is_held);
        prop_assert!(stalls || !is_denied_by("karpenter-budget-invalid", &pool));
    }
}
