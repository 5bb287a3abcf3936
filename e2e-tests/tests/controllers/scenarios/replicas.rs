//! The count that a group starts with, and the edits that shrink it.

use e2e_tests::harness::Run;

use crate::stage::{Management, Pool, Workload};

/// Asks for 3 machines in each way that a group can be written, and expects `size`.
fn start_with_a_default(workload: &Workload, size: usize) {
    let pool = |name| Pool::new(name).default_replicas(3);
    workload.apply_group(&pool("new")).is_accepted_in_silence();
    workload.apply(&pool("old").as_v1beta1_group(workload.name)).is_accepted();
    workload.apply_topology(&[pool("entry")]).is_accepted_in_silence();
    for name in ["new", "old", "entry"] {
        workload.wait_for_size(name, size);
    }
}

pub(crate) fn without_the_policy_the_default_is_ignored(management: &Management) {
    let workload = Workload::create(management, "default-without");
    start_with_a_default(&workload, 1);
    workload.apply_group(&Pool::new("autoscaled").limits(2, 5).default_replicas(3)).is_accepted();
    workload.wait_for_size("autoscaled", 2);
}

pub(crate) fn the_default_holds_in_every_version_and_through_a_topology(management: &Management) {
    let workload = Workload::create(management, "default-with");
    start_with_a_default(&workload, 3);
    workload.apply_group(&Pool::new("autoscaled").limits(2, 5).default_replicas(3)).is_accepted();
    workload.wait_for_size("autoscaled", 3);
}

/// Replaces `replicas: 4` with a default of 1, and returns the answer to that edit.
pub(crate) fn shrink_an_entry(workload: &Workload) -> Run {
    workload.apply_topology(&[Pool::new("web").replicas(4)]).is_accepted();
    workload.wait_for_size("web", 4);
    workload.apply_topology(&[Pool::new("web").default_replicas(1)])
}

/// The same for a plain group, whose manifest just loses `replicas`.
fn shrink_a_group(workload: &Workload) -> Run {
    workload.apply_group(&Pool::new("plain").replicas(3)).is_accepted();
    workload.wait_for_size("plain", 3);
    workload.apply_group(&Pool::new("plain"))
}

pub(crate) fn without_the_policy_machines_go_in_silence(management: &Management) {
    let workload = Workload::create(management, "shrink-without");
    shrink_an_entry(&workload).is_accepted_in_silence();
    shrink_a_group(&workload).is_accepted_in_silence();
    ["web", "plain"].into_iter().for_each(|name| workload.wait_for_size(name, 1));
}

pub(crate) fn shrinking_is_warned_of(management: &Management) {
    let workload = Workload::create(management, "shrink-with");
    shrink_an_entry(&workload).warns("replicas-shrunk");
    shrink_a_group(&workload).warns("replicas-shrunk");
    ["web", "plain"].into_iter().for_each(|name| workload.wait_for_size(name, 1));
}

pub(crate) fn a_hand_over_keeps_the_machines(management: &Management) {
    let workload = Workload::create(management, "hand-over");
    let machines_after = |pool: fn(&str) -> Pool| {
        workload.apply_group(&pool("group")).is_accepted_in_silence();
        workload.apply_topology(&[pool("entry")]).is_accepted_in_silence();
        e2e_tests::wait_until("the topology is reconciled", || workload.is_topology_reconciled());
        ["group", "entry"].map(|name| {
            workload.wait_for_size(name, 3);
            workload.machine_names(name)
        })
    };
    let before = machines_after(|name| Pool::new(name).replicas(3));
    assert_eq!(machines_after(|name| Pool::new(name).limits(1, 5).default_replicas(1)), before);
}

/// Cluster API fills in the 1 that was removed, so the policy sees no change. The linter and `replicas-shrunk` rely on it.
pub(crate) fn removing_a_count_of_one_brings_no_default(management: &Management) {
    let workload = Workload::create(management, "count-of-one");
    let apply = |pool: fn(&str) -> Pool| {
        workload.apply_group(&pool("group")).is_accepted_in_silence();
        workload.apply_topology(&[pool("entry")]).is_accepted_in_silence();
        e2e_tests::wait_until("the topology is reconciled", || workload.is_topology_reconciled());
        ["group", "entry"].into_iter().for_each(|name| workload.wait_for_size(name, 1));
    };
    apply(|name| Pool::new(name).replicas(1));
    apply(|name| Pool::new(name).default_replicas(0));
}
