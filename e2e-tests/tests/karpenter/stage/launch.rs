//! Asks Karpenter what it launches, without waiting out a fixed time for what it does not.

use std::sync::atomic::{AtomicUsize, Ordering};

use e2e_tests::harness::api::{NODES, PODS};
use e2e_tests::harness::objects::{condition, name_of};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::{NAMESPACE, NODE_CLAIMS, NODE_POOLS, Pool, Stage, pod_for};

impl Stage {
    /// Creates the pools, and waits until Karpenter has said of each whether it is Ready.
    pub(crate) fn create_pools(&self, pools: &[Pool]) {
        for pool in pools {
            let created = self.api.send("POST", &NODE_POOLS.within(""), &pool.manifest);
            created.unwrap_or_else(|error| panic!("cannot create {}: {error}", pool.manifest));
        }
        pools.iter().for_each(|pool| self.wait_until_checked(pool));
    }

    pub(crate) fn wait_until_checked(&self, pool: &Pool) {
        wait_until(&format!("Karpenter has checked {}", pool.name()), || {
            matches!(condition(&self.pool(pool.name()), "Ready")["status"].as_str(), Some("True" | "False"))
        });
    }

    /// No garbage collector runs, so their Nodes stay.
    pub(crate) fn delete_pools(&self, pools: &[Pool]) {
        for name in pools.iter().map(Pool::name) {
            let deleted = self.api.send("DELETE", &NODE_POOLS.named("", name), &json!({}));
            deleted.unwrap_or_else(|error| panic!("cannot delete {name}: {error}"));
        }
    }

    pub(crate) fn create_pods(&self, pods: &[Value]) {
        for pod in pods {
            let created = self.api.send("POST", &PODS.within(NAMESPACE), pod);
            created.unwrap_or_else(|error| panic!("cannot create {pod}: {error}"));
        }
    }

    pub(crate) fn delete_pods(&self, pods: &[Value]) {
        for pod in pods {
            let deleted = self.api.send("DELETE", &PODS.named(NAMESPACE, name_of(pod)), &json!({}));
            deleted.unwrap_or_else(|error| panic!("cannot delete {}: {error}", name_of(pod)));
        }
    }

    pub(crate) fn pod(&self, name: &str) -> Option<Value> {
        match self.api.get(&PODS.named(NAMESPACE, name)) {
            Err(ureq::Error::StatusCode(404)) => None,
            pod => Some(pod.unwrap()),
        }
    }

    /// Creates the pods, and returns once Karpenter has made every NodeClaim that it is going to make for them.
    pub(crate) fn offer(&self, pods: &[Value]) {
        self.create_pods(pods);
        for name in pods.iter().map(name_of) {
            let is_tried = || !condition(&self.pod(name).unwrap(), "PodScheduled").is_null();
            wait_until(&format!("the scheduler has tried {name}"), is_tried);
        }
        // Each round takes all pending pods, and ends before the next begins.
        self.wait_for_a_round();
        self.wait_for_a_round();
    }

    /// A pool that is known to work shows by its launch that a round of provisioning has begun since now.
    fn wait_for_a_round(&self) {
        static ROUNDS: AtomicUsize = AtomicUsize::new(0);
        let name = format!("round-{}", ROUNDS.fetch_add(1, Ordering::Relaxed));
        self.create_pools(&[Pool::new(&name).of_four_cpus()]);
        self.create_pods(&[pod_for(&name, &name, "1")]);
        wait_until(&format!("{name} launches"), || !self.in_pool(NODE_CLAIMS, &name).is_empty());
    }

    /// Creates the pools, and offers each the least demanding pod. Gives the Node that each launched, if it did.
    pub(crate) fn launch_from(&self, pools: &[Pool]) -> Vec<Option<Value>> {
        self.create_pools(pools);
        let pods: Vec<_> = pools.iter().map(|pool| pod_for(pool.name(), pool.name(), "100m")).collect();
        self.offer(&pods);
        let node_of = |pool: &Pool| {
            self.in_pool(NODE_CLAIMS, pool.name()).first()?;
            wait_until(&format!("{} has its Node", pool.name()), || !self.in_pool(NODES, pool.name()).is_empty());
            self.in_pool(NODES, pool.name()).pop()
        };
        let nodes = pools.iter().map(node_of).collect();
        // Pending pods would slow every later round.
        self.delete_pods(&pods);
        nodes
    }
}
