//! What the controllers have made of a workload cluster.

use std::time::Duration;

use e2e_tests::harness::CLUSTER_API;
use e2e_tests::wait_until;
use serde_json::{Value, json};

use super::Workload;
use crate::stage::api::{CLUSTERS, CONFIG_TEMPLATES, EVENTS, GROUPS, MACHINES, NODES, PODS};
use crate::stage::audit_log::AuditLog;
use crate::stage::infrastructure::{KUBELET_ERROR, SERVERS, kubelet_labels};
use crate::stage::{POOL_LABEL, condition, name_of};

const IDLE_TIME: Duration = Duration::from_secs(3);

impl Workload<'_> {
    /// `Null` once it is deleted.
    pub(crate) fn stored(&self) -> Value {
        self.management.api.list(&CLUSTERS.within(self.name)).pop().unwrap_or_default()
    }

    pub(crate) fn condition(&self, kind: &str) -> Value {
        condition(&self.stored(), kind).clone()
    }

    /// A pool's MachineDeployment, or `Null` if it has none yet.
    pub(crate) fn group(&self, pool: &str) -> Value {
        let is_wanted = |group: &Value| {
            name_of(group) == pool || group["metadata"]["labels"]["topology.cluster.x-k8s.io/deployment-name"] == pool
        };
        self.management.api.list(&GROUPS.within(self.name)).into_iter().find(is_wanted).unwrap_or_default()
    }

    fn of_pool(&self, path: &str, pool: &str) -> Vec<Value> {
        self.management.api.list(&format!("{path}?labelSelector={POOL_LABEL}%3D{}.{pool}", self.name))
    }

    pub(crate) fn machines(&self, pool: &str) -> Vec<Value> {
        self.of_pool(&MACHINES.within(self.name), pool)
    }

    pub(crate) fn machine_names(&self, pool: &str) -> Vec<String> {
        self.machines(pool).iter().map(|machine| name_of(machine).to_owned()).collect()
    }

    pub(crate) fn nodes(&self, pool: &str) -> Vec<Value> {
        self.of_pool(&NODES.within(""), pool)
    }

    pub(crate) fn running_pods(&self, pool: &str) -> Vec<Value> {
        let selectors = format!("labelSelector=pool%3D{pool}&fieldSelector=status.phase%3DRunning");
        self.management.api.list(&format!("{}?{selectors}", PODS.within(self.name)))
    }

    pub(crate) fn has_event(&self, reason: &str) -> bool {
        !self.management.api.list(&format!("{}?fieldSelector=reason%3D{reason}", EVENTS.within(self.name))).is_empty()
    }

    /// The `node-labels` of a group's bootstrap template.
    pub(crate) fn kubelet_labels(&self, group: &Value) -> Option<String> {
        let name = group["spec"]["template"]["spec"]["bootstrap"]["configRef"]["name"].as_str()?;
        let template = self.management.api.get(&CONFIG_TEMPLATES.named(self.name, name)).ok()?;
        kubelet_labels(&template["spec"]["template"]).map(str::to_owned)
    }

    pub(crate) fn kubelet_error(&self) -> Option<String> {
        let servers = self.management.api.list(&SERVERS.within(self.name));
        servers.iter().find_map(|server| server["status"][KUBELET_ERROR].as_str().map(str::to_owned))
    }

    /// The pool's size, if no machine of it is still coming, going or out of date.
    pub(crate) fn settled_size(&self, pool: &str) -> Option<usize> {
        let group = self.group(pool);
        let size = usize::try_from(group["spec"]["replicas"].as_u64()?).unwrap();
        let is_current = |machine: &Value| {
            let version = &group["spec"]["template"]["spec"]["version"];
            machine["status"]["phase"] == "Running" && machine["spec"]["version"] == *version
        };
        let counts = ["replicas", "upToDateReplicas", "availableReplicas"];
        let is_settled = group["status"]["observedGeneration"] == group["metadata"]["generation"]
            && counts.iter().all(|count| group["status"][count] == size)
            && self.machines(pool).iter().map(is_current).eq(vec![true; size])
            && self.nodes(pool).len() == size;
        is_settled.then_some(size)
    }

    pub(crate) fn wait_for_size(&self, pool: &str, size: usize) {
        wait_until(&format!("{}/{pool} has {size} machines", self.name), || self.settled_size(pool) == Some(size));
    }

    pub(crate) fn wait_for_pods(&self, pool: &str, count: usize) {
        wait_until(&format!("{}/{pool} runs {count} pods", self.name), || self.running_pods(pool).len() == count);
    }

    /// The status of `TopologyReconciled`, unless it speaks of an earlier spec.
    fn topology_status(&self) -> Option<Value> {
        let cluster = self.stored();
        let reconciled = condition(&cluster, "TopologyReconciled");
        (reconciled["observedGeneration"] == cluster["metadata"]["generation"]).then(|| reconciled["status"].clone())
    }

    pub(crate) fn is_seen_by_topology_controller(&self) -> bool {
        self.topology_status().is_some()
    }

    pub(crate) fn is_topology_reconciled(&self) -> bool {
        self.topology_status().is_some_and(|status| status == "True")
    }

    pub(crate) fn follow_writes(&self) -> AuditLog {
        AuditLog::follow(self.management.cluster.folder.path(), self.name)
    }

    /// Wakes the topology controller, which must then find no group to rewrite.
    #[track_caller]
    pub(crate) fn assert_idle(&self) {
        let mut log = self.follow_writes();
        // A change of the spec, so that the Cluster's status shows when the controller has run.
        let generation = self.stored()["metadata"]["generation"].to_string();
        let control_plane = json!({ "metadata": { "annotations": { "woken": generation } } });
        let patch = json!({ "spec": { "topology": { "controlPlane": control_plane } } });
        self.attempt(&format!("patch cluster/{} --type=merge -p {patch}", self.name)).is_accepted();
        wait_until("the topology controller has run", || self.is_topology_reconciled());
        std::thread::sleep(IDLE_TIME);
        let mut writes = log.read();
        assert!(writes.iter().any(|write| write.resource == "clusters"), "the audit log misses writes");
        writes.retain(|write| write.user == CLUSTER_API && write.resource == "machinedeployments" && !write.is_dry_run);
        // Two of Cluster API's controllers race to add theirs to a new group, and may still be at it.
        writes.retain(|write| !write.sets_only_finalizers);
        assert!(writes.is_empty(), "an idle cluster was rewritten: {writes:#?}");
    }
}
