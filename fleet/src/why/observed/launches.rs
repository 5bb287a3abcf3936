//! The machines that have been asked for, and that take no pods yet.

use std::time::Duration;

use crate::cluster::{Machine, Node, NodeClaim, StatusCondition, Timestamp, condition};
use crate::why::reasons::LaunchStage;

/// A Node whose Ready condition last changed this soon after it joined has never been Ready.
const FIRST_REPORT_TIME: Duration = Duration::from_secs(60);
/// Cluster API copies what the providers say into these.
const PROVIDER_CONDITIONS: [&str; 4] = ["InfrastructureReady", "BootstrapConfigReady", "BootstrapReady", "Ready"];

pub(super) struct Launch<'c> {
    pub name: &'c str,
    pub began: Timestamp,
    /// What it has yet to do.
    pub stage: LaunchStage,
    /// Whether its controller says so. If not, only its age can tell.
    pub has_failed: bool,
    /// What its controller or its cloud says of it.
    pub words: &'c str,
}

impl<'c> Launch<'c> {
    pub(super) fn of_machine(machine: &'c Machine) -> Option<Self> {
        let (metadata, status) = (&machine.metadata, &machine.status);
        if !machine.node_name().is_empty() || metadata.is_being_deleted() || !metadata.is_stored() {
            return None;
        }
        let unmet = || {
            PROVIDER_CONDITIONS
                .iter()
                .filter_map(|kind| condition(&status.conditions, kind))
                .filter(|it| it.status == "False")
        };
        let failed = unmet().find(|it| it.reason.contains("Fail") || it.reason.contains("Error"));
        let has_instance = status.phase == "Provisioned" || is_true(&status.conditions, "InfrastructureReady");
        let said = failed.or_else(|| unmet().next()).map_or("", words_of);
        Some(Self {
            name: &metadata.name,
            began: metadata.creation_timestamp,
            stage: if has_instance { LaunchStage::Join } else { LaunchStage::Launch },
            has_failed: failed.is_some() || status.phase == "Failed" || !status.failure_message.is_empty(),
            words: if status.failure_message.is_empty() { said } else { &status.failure_message },
        })
    }

    pub(super) fn of_claim(claim: &'c NodeClaim) -> Option<Self> {
        let (metadata, conditions) = (&claim.metadata, &claim.status.conditions);
        let has_joined = !claim.status.node_name.is_empty();
        let (stage, kind) = match has_joined {
            true => (LaunchStage::BecomeReady, "Initialized"),
            false if is_true(conditions, "Launched") => (LaunchStage::Join, "Registered"),
            false => (LaunchStage::Launch, "Launched"),
        };
        let awaited = condition(conditions, kind);
        if metadata.is_being_deleted() || awaited.map_or(has_joined, |it| it.status == "True") {
            return None;
        }
        // Karpenter starts each condition with this reason, and gives the launch another only when it fails.
        let said = awaited.filter(|it| !matches!(&*it.reason, "" | "AwaitingReconciliation"));
        Some(Self {
            name: &metadata.name,
            began: metadata.creation_timestamp,
            stage,
            has_failed: said.is_some_and(|it| it.status == "False" || stage == LaunchStage::Launch),
            words: said.map_or("", words_of),
        })
    }

    /// For a Node that has never been Ready.
    pub(super) fn of_node(node: &'c Node) -> Option<Self> {
        let (began, ready) = (node.metadata.creation_timestamp, condition(&node.status.conditions, "Ready")?);
        let is_first_report = ready.last_transition_time.since(began).is_some_and(|time| time < FIRST_REPORT_TIME);
        let launch = Self {
            name: node.name(),
            began,
            stage: LaunchStage::BecomeReady,
            has_failed: false,
            words: words_of(ready),
        };
        (ready.status == "False" && is_first_report).then_some(launch)
    }
}

pub(super) fn words_of(condition: &StatusCondition) -> &str {
    if condition.message.is_empty() { &condition.reason } else { &condition.message }
}

fn is_true(conditions: &[StatusCondition], kind: &str) -> bool {
    condition(conditions, kind).is_some_and(|it| it.status == "True")
}
