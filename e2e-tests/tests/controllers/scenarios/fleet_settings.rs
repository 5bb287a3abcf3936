//! A fleet's default, its overrides, and the copies that its bounds make the policy judge.

use e2e_tests::harness::AUTOSCALER;
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::labels::{self, DENIED};
use super::replicas;
use crate::stage::{Install, Management, NEXT_VERSION, Pool, VERSION, Workload, name_of};

pub(crate) fn install() -> Install {
    let settings = json!({
        "replicas": { "default": 2 },
        "limits": { "maxNodes": 5 },
        "overrides": [
            { "match": { "namespaces": ["fleet"], "pools": ["large*"] }, "replicas": { "default": 3 }, "limits": { "maxNodes": 8 } },
            { "match": { "namespaces": ["shrink-refused"] }, "rules": { "replicas-shrunk": "deny" } },
            { "match": { "namespaces": ["frozen"] }, "rules": corpus::read_yaml("examples/settings/freeze.yaml")["overrides"][0]["rules"] },
            { "match": { "namespaces": ["copies-*"], "userGroups": ["platform"] }, "nodeLabels": { "deniedDomains": [] } },
        ],
    });
    let install =
        Install::base().and("deploy/overlays/scale").and("deploy/overlays/deletions").with_component("lookups");
    install.with_settings(settings).with_settings(labels::denied_domain())
}

pub(crate) fn a_default_and_an_override_hold_through_a_topology(management: &Management) {
    let workload = Workload::create(management, "fleet");
    workload.apply_topology(&[Pool::new("small").limits(1, 8)]).is_denied("limits-ceiling");

    let mut log = workload.follow_writes();
    let pools = [Pool::new("small"), Pool::new("large"), Pool::new("large-autoscaled").limits(1, 8)];
    workload.apply_topology(&pools).is_accepted_in_silence();
    for (pool, size) in [("small", 2), ("large", 3), ("large-autoscaled", 1)] {
        workload.wait_for_size(pool, size);
    }
    workload.assert_idle();
    log.assert_nobody_was_refused();

    // The topology controller is excused anyway. A user's write shows that the group has its entry's ceiling.
    let group = workload.group("large-autoscaled");
    let set_max = |max| {
        let name = name_of(&group);
        workload
            .attempt(&format!("annotate machinedeployment/{name} --overwrite --dry-run=server {}={max}", corpus::MAX))
    };
    set_max(7).is_accepted_in_silence();
    set_max(9).is_denied("limits-ceiling");
}

pub(crate) fn a_shrinking_entry_can_be_refused(management: &Management) {
    let workload = Workload::create(management, "shrink-refused");
    replicas::shrink_an_entry(&workload).is_denied("replicas-shrunk");
    workload.assert_idle();
    workload.wait_for_size("web", 4);
}

/// Only the platform group may write the denied label, so every copy of this group holds a fault.
fn apply_as_platform(management: &Management, manifest: &Value) {
    let verb = "apply --server-side --field-manager=gitops --as=operator --as-group=platform --as-group=system:masters";
    management.cluster.admin.write(verb, manifest);
}

pub(crate) fn copies_are_judged_and_a_rollout_goes_on(management: &Management) {
    let workload = Workload::create(management, "copies-rollout");
    workload.apply_group(&Pool::new("plain").replicas(1)).is_accepted();
    workload.wait_for_size("plain", 1);
    labels::label_a_machine(&workload, "plain").is_denied("label-domain-denied");

    let mut log = workload.follow_writes();
    let trusted = |count| [Pool::new("trusted").replicas(count).label(DENIED, "a")];
    apply_as_platform(management, &workload.cluster(&trusted(2), VERSION));
    workload.wait_for_size("trusted", 2);
    let before = workload.machine_names("trusted");
    apply_as_platform(management, &workload.cluster(&trusted(2), NEXT_VERSION));
    wait_until("the old machines are gone", || !workload.machine_names("trusted").iter().any(|it| before.contains(it)));
    workload.wait_for_size("trusted", 2);
    apply_as_platform(management, &workload.cluster(&trusted(1), NEXT_VERSION));
    workload.wait_for_size("trusted", 1);
    assert_eq!(workload.nodes("trusted")[0]["metadata"]["labels"][DENIED], "a");
    log.assert_nobody_was_refused();
}

/// The autoscaler is no exempt controller, and marks each Machine that it removes.
pub(crate) fn copies_are_judged_and_a_scale_down_goes_on(management: &Management) {
    let workload = Workload::create(management, "copies-scale-down");
    let mut log = workload.follow_writes();
    apply_as_platform(management, &Pool::new("web").limits(0, 3).label(DENIED, "a").as_group(workload.name));
    for count in [2, 0] {
        workload.apply(&workload.pods_for("web", count)).is_accepted();
        workload.wait_for_pods("web", count);
        workload.wait_for_size("web", count);
    }
    let writes = log.read();
    assert!(writes.iter().any(|write| write.user == AUTOSCALER && write.resource == "machines"));
    assert_eq!(writes.iter().find_map(|write| write.denial()), None);
}

pub(crate) fn without_the_server_the_autoscaler_still_scales_down(management: &Management) {
    let workload = Workload::existing(management, "copies-scale-down");
    let edit = workload.apply_group(&Pool::new("other").replicas(1));
    assert!(edit.stderr.contains("failed calling webhook"), "the server should be down: {}", edit.stderr);
    for count in [1, 0] {
        workload.apply(&workload.pods_for("web", count)).is_accepted();
        workload.wait_for_pods("web", count);
        workload.wait_for_size("web", count);
    }
}
