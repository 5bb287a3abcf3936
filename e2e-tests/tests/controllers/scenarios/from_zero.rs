//! A pod that needs a group which has no machines.

use e2e_tests::wait_until;
use serde_json::{Value, json};

use crate::stage::{Management, PREDICTED_TAINTS, Pool, Workload};

/// The autoscaler has looked at the pod, found no group for it, and keeps to that.
fn assert_stays_empty(management: &Management, workload: &Workload, pool: &str) {
    wait_until("the autoscaler gives up on the pod", || workload.has_event("NotTriggerScaleUp"));
    management.wait_for_autoscaler_scans(8);
    assert_eq!(workload.settled_size(pool), Some(0));
}

pub(crate) fn without_the_policy_a_pod_stays_pending(management: &Management) {
    let workload = Workload::create(management, "zero-without");
    workload.apply_group(&Pool::new("gpu").limits(0, 2)).is_accepted_in_silence();
    workload.apply(&workload.pods_for("gpu", 1)).is_accepted();
    assert_stays_empty(management, &workload, "gpu");

    // The label is all that the autoscaler lacks.
    workload.attempt("annotate machinedeployment/gpu capacity.cluster-autoscaler.kubernetes.io/labels=node.cluster.x-k8s.io/pool=zero-without.gpu").is_accepted();
    workload.wait_for_pods("gpu", 1);
}

pub(crate) fn a_synced_label_and_a_taint_are_predicted(management: &Management) {
    let workload = Workload::create(management, "zero-with");
    workload.apply_group(&Pool::new("gpu").limits(0, 2).taint("example.com/gpu", "Always")).is_accepted_in_silence();
    assert_eq!(workload.group("gpu")["metadata"]["annotations"][PREDICTED_TAINTS], "example.com/gpu:NoSchedule");
    let mut pods = workload.pods_for("gpu", 1);
    pods["spec"]["template"]["spec"]["tolerations"] = json!([{ "key": "example.com/gpu", "operator": "Exists" }]);
    workload.apply(&pods).is_accepted();
    workload.wait_for_pods("gpu", 1);
    workload.wait_for_size("gpu", 1);
}

pub(crate) fn a_start_up_taint_is_warned_of_and_never_scales_up(management: &Management) {
    let workload = Workload::create(management, "start-up-taint");
    let applied =
        workload.apply_group(&Pool::new("web").limits(0, 2).taint("example.com/starting", "OnInitialization"));
    applied.is_accepted();
    workload.apply(&workload.pods_for("web", 1)).is_accepted();
    assert_stays_empty(management, &workload, "web");
    applied.warns("scale-from-zero-blocked");

    workload.apply_group(&Pool::new("web").limits(0, 2)).is_accepted_in_silence();
    workload.wait_for_pods("web", 1);
}

pub(crate) fn with_lookups_kubelets_labels_are_predicted_through_a_topology(management: &Management) {
    let workload = Workload::create(management, "zero-lookups");
    workload.apply(&workload.bootstrap_template("ssd", Some("disk=ssd"))).is_accepted();
    workload.apply(&workload.class(&[("ssd", Value::Null)])).is_accepted();
    let pool = |name| Pool::new(name).class("ssd").limits(0, 2);
    workload.apply_group(&pool("group")).is_accepted_in_silence();
    workload.apply_topology(&[pool("entry")]).is_accepted();
    for name in ["group", "entry"] {
        let mut pods = workload.pods_for(name, 1);
        pods["spec"]["template"]["spec"]["nodeSelector"]["disk"] = "ssd".into();
        workload.apply(&pods).is_accepted();
        workload.wait_for_pods(name, 1);
        workload.wait_for_size(name, 1);
    }
    workload.assert_idle();
}
