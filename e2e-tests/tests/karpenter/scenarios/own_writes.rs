//! Karpenter writes a hash into each NodePool, and its status.

use e2e_tests::harness::KARPENTER;
use e2e_tests::harness::audit_log::AuditLog;
use e2e_tests::wait_until;
use serde_json::json;

use super::ARCH;
use crate::stage::{Pool, Stage};

const NAME: &str = "held-faulty";
const HASH: &str = "karpenter.sh/nodepool-hash";

/// It would be refused on four counts.
fn faulty() -> Pool {
    let pool = Pool::new(NAME).limit("memory", "1000").require(ARCH, "In", &["x86_64"]);
    pool.consolidating(&json!([{ "nodes": "50%" }]))
}

pub(crate) fn store_a_faulty_pool(stage: &Stage) {
    stage.create_pools(&[faulty()]);
}

pub(crate) fn karpenter_rewrites_a_faulty_pool(stage: &Stage) {
    let as_new = stage.apply(&faulty().renamed("held-new"));
    for rule in [
        "karpenter-limits-invalid",
        "karpenter-requirements-impossible",
        "resources-ceiling",
        "karpenter-budget-ceiling",
    ] {
        as_new.is_denied(rule);
    }

    let hash = || stage.pool(NAME)["metadata"]["annotations"][HASH].clone();
    wait_until("the pool has its hash", || hash().is_string());
    let before = hash();
    stage.apply(&faulty().label("changed", "true")).warns("already stored");
    wait_until("Karpenter has written the new hash", || hash() != before);
}

/// `log` has followed every scenario that ran under the policy.
pub(crate) fn assert_karpenter_was_never_refused(log: &mut AuditLog) {
    let mut writes = log.read();
    writes.retain(|write| write.user == KARPENTER && write.resource.starts_with("nodepools"));
    println!("Karpenter wrote to its NodePools {} times", writes.len());
    assert!(
        writes.iter().any(|write| write.resource == "nodepools" && write.name == NAME),
        "the audit log misses writes"
    );
    writes.retain(|write| write.denial().is_some());
    assert!(writes.is_empty(), "these were refused: {writes:#?}");
}
