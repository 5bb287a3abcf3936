//! One group's bad limits, and the autoscaler.

use crate::stage::{Management, Pool, Workload};

fn bad_group() -> Pool {
    Pool::new("bad").replicas(0).limits(5, 3)
}

/// It stops every scenario's groups too, so it runs alone.
pub(crate) fn without_the_policy_one_bad_limit_stops_another_group(management: &Management) {
    let workload = Workload::create(management, "limits-without");
    workload.apply_group(&Pool::new("web").limits(1, 500)).is_accepted_in_silence();
    workload.apply_group(&bad_group()).is_accepted_in_silence();
    workload.apply(&workload.pods_for("web", 2)).is_accepted();
    workload.wait_for_pods("web", 1);
    management.wait_for_autoscaler_scans(8);
    assert_eq!(workload.settled_size("web"), Some(1));

    workload.attempt("delete machinedeployment/bad").is_accepted();
    workload.wait_for_pods("web", 2);
}

pub(crate) fn a_bad_limit_is_refused(management: &Management) {
    let workload = Workload::create(management, "limits-with");
    workload.apply_group(&Pool::new("web").limits(1, 3)).is_accepted();
    workload.apply_group(&bad_group()).is_denied("limits-invalid");
    workload.apply(&workload.pods_for("web", 2)).is_accepted();
    workload.wait_for_pods("web", 2);
}
