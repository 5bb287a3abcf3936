//! An owner's ceilings, and limits and budgets that do not do what they seem to.

use e2e_tests::wait_until;
use serde_json::{Value, json};

use crate::stage::{NODE_CLAIMS, Pool, Stage, pod_for};

/// They hold only for the pools of this file, and of `own_writes`.
pub(crate) fn settings() -> Value {
    let limits = json!({ "maxResources": { "cpu": "8" }, "maxDisruption": 1, "maxNodes": 3 });
    json!({ "overrides": [{ "match": { "pools": ["held-*"] }, "limits": limits }] })
}

/// Each fills a Node of 4 CPUs.
fn three_pods(pools: &[Pool]) -> Vec<Value> {
    let pods_for = |pool: &Pool| [1, 2, 3].map(|n| pod_for(pool.name(), &format!("{}-{n}", pool.name()), "3"));
    pools.iter().flat_map(pods_for).collect()
}

fn above_8_cpus() -> [Pool; 5] {
    let pool = |name| Pool::new(name).of_four_cpus();
    [
        pool("no-limit"),
        pool("high-limit").limit("cpu", "12"),
        pool("upper-case").limit("CPU", "8"),
        pool("as-a-quota").limit("requests.cpu", "8"),
        pool("as-a-size").limit("cpu", "8Gi"),
    ]
}

fn all_at_once() -> Pool {
    Pool::new("all-at-once").of_four_cpus().consolidating(&json!([{ "nodes": "100%" }]))
}

/// It is active for one minute of a leap year.
fn with_a_gap() -> Pool {
    Pool::new("gap")
        .of_four_cpus()
        .consolidating(&json!([{ "nodes": "1", "schedule": "0 0 29 2 *", "duration": "1m" }]))
}

fn with_a_bad_schedule() -> Pool {
    let budgets = json!([{ "nodes": "1" }, { "nodes": "1", "schedule": "0 9 * * 1-7", "duration": "8h" }]);
    Pool::new("bad-schedule").of_four_cpus().consolidating(&budgets)
}

pub(crate) fn without_the_policy_pools_outgrow_their_ceilings(stage: &Stage) {
    let pools = above_8_cpus();
    stage.create_pools(&pools);
    stage.create_pods(&three_pods(&pools));
    pools.iter().for_each(|pool| stage.wait_for_nodes(pool.name(), 3));
}

pub(crate) fn without_the_policy_budgets_disrupt_everything_or_nothing(stage: &Stage) {
    let one_by_one = Pool::new("one-by-one").of_four_cpus().consolidating(&json!([{ "nodes": "1" }]));
    let pools = [all_at_once(), with_a_gap(), with_a_bad_schedule(), one_by_one];
    // Consolidation starts only once every Node is empty.
    let waiting = json!({ "disruption": { "consolidateAfter": "Never" } });
    stage.create_pools(&pools.clone().map(|pool| pool.with(&waiting)));
    let pods = three_pods(&pools);
    stage.create_pods(&pods);
    pools.iter().for_each(|pool| stage.wait_for_nodes(pool.name(), 3));
    stage.delete_pods(&pods);
    pools.iter().for_each(|pool| stage.apply(pool).is_accepted());

    // Karpenter waits 15 seconds before each round of deletions, so three rounds cannot pass for one.
    let left = |pool| stage.in_pool(NODE_CLAIMS, pool).len();
    wait_until("the empty Nodes go", || left("all-at-once") + left("gap") == 0 && left("one-by-one") < 3);
    assert!(left("one-by-one") > 0, "a budget of 1 should have held some back");
    assert_eq!(left("bad-schedule"), 3);
    // Further rounds would hold up other scenarios.
    stage.apply(&pools[3].clone().with(&waiting)).is_accepted();
}

pub(crate) fn what_passes_stays_within_the_ceilings(stage: &Stage) {
    let held = |pool: Pool| pool.renamed("held-refused");
    for pool in above_8_cpus() {
        stage.apply(&held(pool)).is_denied("resources-ceiling");
    }
    for pool in [all_at_once(), with_a_gap()] {
        stage.apply(&held(pool).limit("cpu", "8")).is_denied("karpenter-budget-ceiling");
    }
    stage.apply(&with_a_bad_schedule().renamed("refused")).is_denied("karpenter-budget-invalid");

    let pool = Pool::new("held-cpu").of_four_cpus().limit("cpu", "8");
    stage.apply(&pool).is_denied("karpenter-limits-ceiling");
    let pool = pool.limit("nodes", "3");
    stage.apply(&pool).is_accepted_in_silence();
    stage.wait_until_checked(&pool);
    let pods = three_pods(&[pool]);
    stage.offer(&pods);
    assert_eq!(stage.in_pool(NODE_CLAIMS, "held-cpu").len(), 2);

    let pool = Pool::new("held-nodes").limit("cpu", "8").limit("nodes", "1");
    stage.apply(&pool).is_accepted_in_silence();
    stage.wait_until_checked(&pool);
    // One batch may go past a limit on Nodes, so the second pod comes later.
    stage.create_pods(&[pod_for("held-nodes", "first", "800m")]);
    stage.wait_for_nodes("held-nodes", 1);
    stage.offer(&[pod_for("held-nodes", "second", "800m")]);
    assert_eq!(stage.in_pool(NODE_CLAIMS, "held-nodes").len(), 1);
}

pub(crate) fn a_static_pool_is_not_scaled_past_its_ceiling(stage: &Stage) {
    let pool = Pool::new("held-static").of_four_cpus().with(&json!({ "replicas": 1 }));
    stage.apply(&pool).warns("limits.maxResources was not checked");
    let scale = |count| stage.cluster.admin.attempt(&format!("scale nodepool/held-static --replicas={count}"), None);
    scale(4).is_denied("karpenter-limits-ceiling");
    scale(2).is_accepted_in_silence();
    stage.wait_for_nodes("held-static", 2);
}
