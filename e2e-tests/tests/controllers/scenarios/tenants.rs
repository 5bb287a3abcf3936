//! What a tenant tries under the bounds and the freeze of `fleet_settings`, and what must go on meanwhile.

use e2e_tests::harness::AUTOSCALER;
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::labels::DENIED;
use crate::stage::{Management, NEXT_VERSION, Pool, Workload};

fn machine_set_that_claims_an_owner(workload: &Workload, pool: &Pool) -> Value {
    let mut set = pool.as_group(workload.name);
    set["kind"] = "MachineSet".into();
    set["metadata"]["ownerReferences"] = json!([{ "apiVersion": set["apiVersion"], "kind": "MachineDeployment", "name": "none", "uid": "1", "controller": true }]);
    set
}

pub(crate) fn a_claimed_owner_or_a_scale_gets_past_no_bound(management: &Management) {
    let workload = Workload::create(management, "tenant");
    let claim = |pool: Pool| workload.apply(&machine_set_that_claims_an_owner(&workload, &pool));
    claim(Pool::new("mine").replicas(500)).is_denied("replicas-ceiling");
    claim(Pool::new("mine").replicas(1).label(DENIED, "a")).is_denied("label-domain-denied");

    workload.apply_group(&Pool::new("web").replicas(2)).is_accepted_in_silence();
    workload.wait_for_size("web", 2);
    for kind in ["machinedeployments", "machinesets"] {
        workload.attempt(&format!("scale {kind} --all --replicas=500")).is_denied("replicas-ceiling");
    }
}

pub(crate) fn without_the_server_machines_are_replaced_and_scaled_down(management: &Management) {
    let workload = Workload::existing(management, "tenant");
    let claim = workload.apply(&machine_set_that_claims_an_owner(&workload, &Pool::new("mine").replicas(500)));
    assert!(claim.stderr.contains("failed calling webhook"), "it should wait for the server: {}", claim.stderr);

    let replaced = workload.machine_names("web").remove(0);
    workload.attempt(&format!("delete machine/{replaced} --wait=false")).is_accepted();
    wait_until("the Machine is gone", || !workload.machine_names("web").contains(&replaced));
    workload.wait_for_size("web", 2);

    // As the autoscaler does it, whose account is no exempt controller's.
    let (autoscaler, mut machines) = (management.cluster.client(AUTOSCALER), workload.machine_names("web"));
    let marked = machines.remove(0);
    autoscaler.run(&format!("annotate machine/{marked} cluster.x-k8s.io/delete-machine=yes --namespace=tenant"));
    autoscaler.run("scale machinedeployment/web --replicas=1 --namespace=tenant");
    workload.wait_for_size("web", 1);
    assert_eq!(workload.machine_names("web"), machines);
}

pub(crate) fn a_freeze_keeps_every_machine_and_holds_up_no_autoscaler(management: &Management) {
    let workload = Workload::create(management, "frozen");
    let fixed = Pool::new("fixed").replicas(2);
    workload.apply_group(&fixed).is_accepted_in_silence();
    workload.apply_group(&Pool::new("autoscaled").limits(1, 3).default_replicas(2)).is_accepted_in_silence();
    workload.wait_for_size("fixed", 2);
    workload.wait_for_size("autoscaled", 2);
    let machines = workload.machine_names("fixed");

    let mut upgraded = Pool { version: NEXT_VERSION.to_owned(), ..fixed.clone() }.as_group(workload.name);
    workload.apply(&upgraded).is_denied("machines-replaced");
    upgraded["metadata"]["labels"] = json!({ "topology.cluster.x-k8s.io/owned": "" });
    upgraded["spec"]["rollout"] = json!({ "strategy": { "type": "OnDelete" } });
    workload.apply(&upgraded).is_denied("A freeze refuses a doubt too");
    workload.apply_group(&fixed.replicas(1)).is_denied("replicas-shrunk");
    workload.attempt("scale machinedeployment/fixed --replicas=1").is_denied("replicas-shrunk");
    for object in ["machinedeployment/fixed", "machinesets --all", "cluster/frozen"] {
        workload.attempt(&format!("delete {object} --wait=false")).is_denied("pool-removed");
    }

    let mut log = workload.follow_writes();
    management.cluster.client(AUTOSCALER).run("scale machinedeployment/autoscaled --replicas=1 --namespace=frozen");
    workload.wait_for_size("autoscaled", 1);
    assert_eq!(workload.machine_names("fixed"), machines);
    log.assert_nobody_was_refused();
}
