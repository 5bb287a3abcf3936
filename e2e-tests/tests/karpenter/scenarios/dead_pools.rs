//! NodePools that Karpenter accepts and calls Ready, and that cannot work.

use e2e_tests::harness::objects::condition;
use e2e_tests::wait_until;

use super::{ARCH, CAPACITY_TYPE, INSTANCE_CPU, INSTANCE_TYPE, OS, TEAM, ZONE};
use crate::judge::judge;
use crate::stage::{NODE_CLAIMS, Pool, Stage};

const LIMITS: &str = "karpenter-limits-invalid";
const REQUIREMENTS: &str = "karpenter-requirements-impossible";

/// Each with the rule that refuses it.
fn dead() -> Vec<(Pool, &'static str)> {
    let limits = [
        ("memory", "1000"),
        ("memory", "1000m"),
        ("memory", "100Mi"),
        ("ephemeral-storage", "1000"),
        ("cpu", "100m"),
        ("cpu", "-1"),
        ("pods", "1"),
        ("nodes", "-1"),
        ("nvidia.com/gpu", "-1"),
    ];
    let (pool, types) = (|| Pool::new(""), ["c-1x-amd64-linux", "c-2x-amd64-linux"]);
    let requirements = [
        pool().require(ZONE, "In", &["test-zone-a"]).require(ZONE, "In", &["test-zone-b"]),
        pool().require(ARCH, "In", &["amd64"]).require(ARCH, "NotIn", &["amd64"]),
        pool().require(ARCH, "In", &["amd64"]).require("beta.kubernetes.io/arch", "In", &["arm64"]),
        pool().require(INSTANCE_CPU, "Gt", &["8"]).require(INSTANCE_CPU, "Lt", &["4"]),
        pool().require(ZONE, "DoesNotExist", &[]),
        pool().require(CAPACITY_TYPE, "In", &["on-demand"]).label(CAPACITY_TYPE, "spot"),
        pool().require(ARCH, "In", &["x86_64"]),
        pool().label(OS, "Linux"),
        pool().require(INSTANCE_TYPE, "In", &types).min_values(2).require(INSTANCE_TYPE, "NotIn", &types[..1]),
        pool().require(CAPACITY_TYPE, "In", &["spot", "on-demand"]).min_values(2).label(CAPACITY_TYPE, "spot"),
        pool().require(TEAM, "In", &["web", "data"]).min_values(2),
    ];
    let limited = limits.into_iter().map(|(resource, amount)| (pool().limit(resource, amount), LIMITS));
    let all = limited.chain(requirements.map(|pool| (pool, REQUIREMENTS)));
    all.enumerate().map(|(n, (pool, rule))| (pool.renamed(&format!("dead-{n}")), rule)).collect()
}

pub(crate) fn without_the_policy_they_are_ready_and_launch_nothing(stage: &Stage) {
    let pools: Vec<_> = dead().into_iter().map(|(pool, _)| pool).collect();
    for (pool, node) in pools.iter().zip(stage.launch_from(&pools)) {
        assert_eq!(condition(&stage.pool(pool.name()), "Ready")["status"], "True", "{}", pool.manifest);
        assert!(node.is_none(), "this launched: {}", pool.manifest);
    }
    stage.delete_pools(&pools);
}

pub(crate) fn they_are_refused(stage: &Stage) {
    for (pool, rule) in dead() {
        stage.apply(&pool).is_denied(rule);
    }
    stage.apply(&Pool::new("stopped").limit("cpu", "0")).is_accepted_in_silence();
}

pub(crate) fn those_that_are_only_warned_of_launch(stage: &Stage) {
    let pools = [
        Pool::new("unlabelled").require(TEAM, "In", &["web"]).require(TEAM, "In", &["data"]),
        Pool::new("drifting").require(TEAM, "In", &["web"]).label(TEAM, "data"),
        Pool::new("half-real").require(ARCH, "In", &["x86_64", "arm64"]),
        // Spot is cheaper, so Karpenter would have chosen it.
        Pool::new("narrowed").require(CAPACITY_TYPE, "In", &["spot", "on-demand"]).label(CAPACITY_TYPE, "on-demand"),
    ];
    let outcomes = [
        ("lack the label", TEAM, None),
        ("counts as drifted", TEAM, Some("data")),
        ("has no effect", ARCH, Some("arm64")),
        ("karpenter-requirements-narrowed", CAPACITY_TYPE, Some("on-demand")),
    ];
    for ((pool, node), (warning, key, value)) in pools.iter().zip(stage.launch_from(&pools)).zip(outcomes) {
        let verdict = judge(pool);
        assert!(!verdict.is_denied && verdict.words.contains(warning), "{}: {}", pool.name(), verdict.words);
        let node = node.unwrap_or_else(|| panic!("{} launched nothing", pool.name()));
        assert_eq!(node["metadata"]["labels"][key].as_str(), value, "{}", pool.name());
    }
    wait_until("the new Node counts as drifted", || {
        stage.in_pool(NODE_CLAIMS, "drifting").iter().any(|claim| condition(claim, "Drifted")["status"] == "True")
    });
}
