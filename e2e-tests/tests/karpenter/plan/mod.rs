//! `--plan` against the real Karpenter. Each round changes every NodePool at once, as one pull request.
//!
//! Most pools are static, so that a drifted Node is replaced without a pod to make room for.

mod changes;

use std::collections::BTreeMap;

use e2e_tests::harness::api::{Api, NODES};
use e2e_tests::harness::imitation::Outcome;
use e2e_tests::harness::objects::{condition, items, name_of};
use e2e_tests::harness::plan::{Progress, Tally, plan, random_rounds};
use e2e_tests::harness::programs::start_kubernetes;
use e2e_tests::wait_until;
use serde_json::{Value, json};

use self::changes::{DYNAMIC, ONCE, REPEATABLE, START_UP_TAINT, ZONE, ZONES, require};
use crate::stage::{NODE_CLAIMS, POOL_LABEL, Pool, Stage, pod_for};

type Pools = BTreeMap<String, Value>;

pub(crate) fn plans_come_true(stage: &Stage) {
    let _collector = start_kubernetes(&stage.cluster, "kube-controller-manager", &["--controllers=garbagecollector"]);
    stage.api.watch(NODES, finish_starting);
    let other_class =
        json!({ "apiVersion": "karpenter.kwok.sh/v1alpha1", "kind": "KWOKNodeClass", "metadata": { "name": "other" } });
    stage.cluster.admin.write("create", &other_class);

    let named = |prefix, rows: &[_]| {
        rows.iter().enumerate().map(|(at, row)| (format!("{prefix}-{at}"), *row)).collect::<Vec<_>>()
    };
    let rows = [named("static", &REPEATABLE), named("once", &ONCE), named("dynamic", &DYNAMIC)].concat();
    let mut pools = start(stage, rows.iter().map(|(name, (what, _))| (name.as_str(), *what)));

    let (mut tally, mut next) = (Tally::default(), pools.clone());
    rows.iter().for_each(|(name, (_, edit))| edit(next.get_mut(name).unwrap(), 0));
    round(
        stage,
        &mut pools,
        &next,
        &rows.iter().map(|(name, (what, _))| (name.clone(), (*what).to_owned())).collect(),
        &mut tally,
    );
    tally.close("Karpenter, the table");

    let (mut random, rounds) = random_rounds(1);
    for number in 1..=rounds as u32 {
        let sound = next.iter_mut().filter(|(name, _)| name.starts_with("static"));
        let done = sound.map(|(name, pool)| (name.clone(), changes::random(pool, number, &mut random))).collect();
        round(stage, &mut pools, &next, &done, &mut tally);
    }
    tally.close("Karpenter, random changes");
    tally.assert_agreement();
}

/// Gives each pool two Nodes. A static pool's are in two zones.
fn start<'n>(stage: &Stage, rows: impl Iterator<Item = (&'n str, &'n str)> + Clone) -> Pools {
    let taints =
        ["a", "b", "c"].map(|key| json!({ "key": format!("example.com/{key}"), "effect": "PreferNoSchedule" }));
    let first = |(name, _): (&str, _)| {
        let pool = Pool::new(name).of_four_cpus().require("kubernetes.io/arch", "In", &["amd64"]).require(
            ZONE,
            "In",
            &ZONES[..1],
        );
        let fixed = json!({ "replicas": 1, "template": { "spec": { "taints": taints } } });
        (name.to_owned(), if name.starts_with("dynamic") { pool } else { pool.with(&fixed) }.manifest)
    };
    let mut pools: Pools = rows.clone().map(first).collect();
    let is_static = |pool: &&mut Value| !pool["spec"]["replicas"].is_null();
    let wait_for = |count| {
        wait_until(&format!("each pool has {count} Nodes"), || {
            let Progress { machines, unfinished } = look(stage);
            unfinished.is_empty()
                && rows.clone().all(|(name, _)| machines.get(name).is_some_and(|it| it.len() >= count))
        });
    };
    apply(stage, pools.values());
    let dynamic = pools.keys().filter(|name| name.starts_with("dynamic"));
    stage.create_pods(
        &dynamic.flat_map(|name| [0, 1].map(|at| pod_for(name, &format!("{name}-{at}"), "3"))).collect::<Vec<_>>(),
    );
    wait_for(1);

    // The budget of 0 keeps the first Node while only the second zone is allowed.
    for pool in pools.values_mut().filter(is_static) {
        pool["spec"]["replicas"] = 2.into();
        require(pool, ZONE, "In", &ZONES[1..2]);
    }
    apply(stage, pools.values());
    wait_for(2);
    pools.values_mut().for_each(|pool| require(pool, ZONE, "In", &ZONES[..2]));
    apply(stage, pools.values());
    let has_drifted = |claim: &Value| condition(claim, "Drifted")["status"] == "True";
    wait_until("no Node has drifted", || !stage.api.list(&NODE_CLAIMS.within("")).iter().any(has_drifted));
    for (name, _) in rows.filter(|(_, what)| *what != "deleted") {
        pools.get_mut(name).unwrap()["spec"]["disruption"]["budgets"] = json!([{ "nodes": "100%" }]);
    }
    apply(stage, pools.values());
    pools
}

fn apply<'p>(stage: &Stage, pools: impl Iterator<Item = &'p Value>) {
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": pools.collect::<Vec<_>>() });
    stage.apply(&Pool { manifest: list }).is_accepted();
}

fn round(stage: &Stage, pools: &mut Pools, next: &Pools, changes: &BTreeMap<String, String>, tally: &mut Tally) {
    let [before, after] = [&*pools, next].map(|it| it.values().filter(|it| !it.is_null()).cloned().collect::<Vec<_>>());
    let (nodes, planned) = (look(stage).machines, plan(&before, &after, &stage.api.list(&NODE_CLAIMS.within(""))));
    apply(stage, after.iter());
    let deleted = before.iter().filter(|pool| next[name_of(pool)].is_null());
    stage.delete_pools(&deleted.map(|it| Pool { manifest: it.clone() }).collect::<Vec<_>>());

    let outcome = planned.wait_for_outcome(&nodes, || look(stage));
    tally.add(changes, &planned, [&nodes, &outcome]);
    // Without the dump the plan knows less, and what it does say must hold too.
    tally.add(&BTreeMap::new(), &plan(&before, &after, &[]), [&nodes, &outcome]);
    pools.clone_from(next);
}

/// A drifted Node is still to go, unless its pool's budget is 0.
fn look(stage: &Stage) -> Progress {
    let mut progress = Progress::default();
    for claim in stage.api.list(&NODE_CLAIMS.within("")) {
        let (name, pool) = (name_of(&claim), claim["metadata"]["labels"][POOL_LABEL].as_str().unwrap());
        progress.machines.entry(pool.to_owned()).or_default().insert(name.to_owned());
        let is_drifted = condition(&claim, "Drifted")["status"] == "True";
        if claim["metadata"]["deletionTimestamp"].is_string() {
            progress.unfinished.push(format!("NodeClaim {name}, which is being deleted"));
        } else if condition(&claim, "Initialized")["status"] != "True" {
            progress.unfinished.push(format!("NodeClaim {name}, which is starting"));
        } else if is_drifted && stage.pool(pool)["spec"]["disruption"]["budgets"][0]["nodes"] != "0" {
            progress.unfinished.push(format!("NodeClaim {name}, which has drifted"));
        }
    }
    progress
}

/// As the DaemonSet that a start-up taint waits for.
fn finish_starting(api: &Api, node: &Value) -> Outcome {
    let (starting, others): (Vec<_>, Vec<_>) =
        items(&node["spec"]["taints"]).iter().partition(|it| it["key"] == START_UP_TAINT);
    if !starting.is_empty() {
        let patch = json!({ "metadata": { "resourceVersion": node["metadata"]["resourceVersion"] }, "spec": { "taints": others } });
        api.send("PATCH", &NODES.named("", name_of(node)), &patch)?;
    }
    Ok(())
}
