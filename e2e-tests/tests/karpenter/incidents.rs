//! Incidents behind Karpenter, each of which `kubectl why` must name.

use e2e_tests::harness::objects::{condition, items, name_of};
use e2e_tests::harness::programs::start_kubernetes;
use e2e_tests::harness::storage::{self, ZONE, ZONES};
use e2e_tests::harness::why::incident::{self, Deployment, Inquiry};
use e2e_tests::harness::why::{self, random};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use crate::stage::{NAMESPACE, NODE_CLAIMS, Pool, Stage, node_class, pod_for};
use crate::why::{KINDS, launch_one_each};

/// It launches in one zone.
fn pool(name: &str, class: &str) -> Pool {
    let pool = Pool::new(name).of_four_cpus().require(ZONE, "In", &ZONES[..1]);
    pool.with(&json!({ "template": { "spec": { "nodeClassRef": { "name": class } } } }))
}

pub(crate) fn are_named(stage: &Stage) {
    let (admin, api) = (&stage.cluster.admin, &stage.api);
    let _controllers =
        start_kubernetes(&stage.cluster, "kube-controller-manager", &["--controllers=deployment,replicaset"]);
    storage::start(api);
    let mut inquiry = Inquiry::open(&stage.cluster, NAMESPACE);
    let nodes = launch_one_each(stage, &[pool("system", "default")]);
    let container = json!({ "name": "controller", "image": "karpenter/controller:1.14.1" });
    let deployment = Deployment::create(api, "karpenter", &container, &nodes[0]);
    stage.create_pools(&[pool("healthy", "default")]);

    stage.stop_karpenter();
    deployment.crash();
    stage.create_pods(&[pod_for("healthy", "healthy", "1")]);
    incident::wait_for_event(api, NAMESPACE, "healthy", "FailedScheduling");
    why::record(admin, KINDS, "karpenter-down");
    inquiry.expect("healthy", "broken", "");
    deployment.recover();
    stage.restart_karpenter();

    plant(stage);
    wait_until("the pod gets a Node, as Karpenter is back", || incident::has_node(api, NAMESPACE, "healthy"));
    why::record(admin, KINDS, "karpenter-incidents");
    inquiry.expect_on_its_way("slow");
    inquiry.expect("sold-out", "failing", "\\\"sold-out\\\" not found");
    inquiry.expect("unjoined", "failing", "");
    inquiry.expect("stranded", "volume", ZONES[2]);
    inquiry.close();
}

/// Returns once Karpenter has reported each incident.
fn plant(stage: &Stage) {
    let (admin, api) = (&stage.cluster.admin, &stage.api);
    let mut slow_class = node_class("slow");
    slow_class["spec"] = json!({ "nodeRegistrationDelay": "1h" });
    admin.write("create", &why::list(&[slow_class, node_class("sold-out")]));
    let pools = [pool("slow", "slow"), pool("unjoined", "slow"), pool("sold-out", "sold-out")];
    stage.create_pools(&pools);

    // kwok says that it has no capacity only for a NodeClass that is gone. The pool must stay Ready all the same.
    incident::refuse(admin, "nodepools/status", "replace --subresource=status", &pools[2].manifest, "frozen");
    admin.run("delete kwoknodeclass sold-out");

    let mut stranded = random::plain(NAMESPACE, "stranded", json!({}), "1");
    admin.write("create", &why::list(&storage::add_disk(&mut stranded, ZONES[2])));
    storage::wait_until_bound(api);
    stage.create_pods(&[stranded]);
    stage.create_pods(&pools.each_ref().map(|pool| pod_for(pool.name(), pool.name(), "1")));

    wait_until("Karpenter gives up on the Nodes of unjoined", || {
        stage.in_pool(NODE_CLAIMS, "unjoined").iter().for_each(|claim| let_registration_time_out(stage, claim));
        condition(&stage.pool("unjoined"), "NodeRegistrationHealthy")["status"] == "False"
    });
    wait_until("a launch of sold-out has failed", || {
        !api.list("api/v1/events?fieldSelector=reason%3DInsufficientCapacityError").is_empty()
    });
    wait_until("slow has launched", || !stage.in_pool(NODE_CLAIMS, "slow").is_empty());
}

/// Karpenter waits for 15 minutes from the time in a condition, which nothing can shorten. So that time is put back.
fn let_registration_time_out(stage: &Stage, claim: &Value) {
    if condition(claim, "Launched")["status"] != "True" {
        return;
    }
    let mut conditions = items(&claim["status"]["conditions"]).to_vec();
    for registered in conditions.iter_mut().filter(|it| it["type"] == "Registered") {
        registered["lastTransitionTime"] = "2020-01-01T00:00:00Z".into();
    }
    // Karpenter may have deleted it by now.
    let path = format!("{}/status", NODE_CLAIMS.named("", name_of(claim)));
    _ = stage.api.send("PATCH", &path, &json!({ "status": { "conditions": conditions } }));
}
