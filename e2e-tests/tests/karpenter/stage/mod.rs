//! The real Karpenter with its kwok provider, and the real scheduler. Only kubelets are imitated.

mod launch;
mod manifests;

use std::process::Command;
use std::sync::Mutex;

use e2e_tests::harness::api::{Api, NODES, PODS, Resource};
use e2e_tests::harness::audit_log::{self, AuditLog};
use e2e_tests::harness::imitation::{Outcome, run_pod, set_status};
use e2e_tests::harness::install::Install;
use e2e_tests::harness::kubewarden_stand_in::{self, Server};
use e2e_tests::harness::objects::condition;
use e2e_tests::harness::programs::{assert_loopback_only, start_kubernetes};
use e2e_tests::harness::scenarios::{Scenario, Scenarios};
use e2e_tests::harness::{ApiServer, KARPENTER, Kubectl, Run, deploy_folders, minimal_crd};
use e2e_tests::{Daemon, free_ports, wait_until};
pub(crate) use manifests::{Pool, node_class, pod_for};
use serde_json::{Value, json};

pub(crate) const NODE_POOLS: Resource = Resource("apis/karpenter.sh/v1", "nodepools");
pub(crate) const NODE_CLAIMS: Resource = Resource("apis/karpenter.sh/v1", "nodeclaims");
pub(crate) const POOL_LABEL: &str = "karpenter.sh/nodepool";
/// Where the pods go.
pub(crate) const NAMESPACE: &str = "default";

pub(crate) struct Stage {
    // Fields drop in this order: the API server stops last.
    karpenter: Mutex<Option<Daemon>>,
    _programs: [Daemon; 2],
    pub cluster: ApiServer,
    pub api: Api,
    scenarios: Scenarios,
}

impl Stage {
    /// Starts the programs, runs the test, and fails if any of its scenarios did.
    pub(crate) fn run(test: impl FnOnce(&Self)) {
        assert_loopback_only();
        let cluster = ApiServer::start(audit_log::enable);
        let (api, proxy) = Api::start(&cluster);
        install_crds(&cluster.admin);
        let programs = [proxy, start_kubernetes(&cluster, "kube-scheduler", &[])];
        let karpenter = Mutex::new(Some(start_karpenter(&cluster)));
        api.watch(NODES, become_ready);
        api.watch(PODS, run_pod);

        let stage = Self { karpenter, _programs: programs, cluster, api, scenarios: Scenarios::default() };
        test(&stage);
        stage.scenarios.assert_all_passed();
    }

    pub(crate) fn stop_karpenter(&self) {
        *self.karpenter.lock().unwrap() = None;
    }

    pub(crate) fn restart_karpenter(&self) {
        *self.karpenter.lock().unwrap() = Some(start_karpenter(&self.cluster));
    }

    pub(crate) fn run_together(&self, scenarios: &[Scenario<Self>]) {
        self.scenarios.run_together(self, scenarios);
    }

    /// Puts the policies for NodePools, their scale and pods in force, until the result is dropped.
    pub(crate) fn install(&self, settings: Value) -> Server {
        let install = Install::default().and("deploy/karpenter").and("deploy/workloads").and("deploy/overlays/scale");
        let install = install.with_settings(settings);
        let folder = deploy_folders::write_own(&self.cluster, &install.kustomization());
        let server = kubewarden_stand_in::deploy(&self.cluster, &[&folder]);
        let mut pod = pod_for("probe", "probe", "1");
        pod["metadata"]["annotations"] = json!({ "karpenter.sh/do-not-disrupt": "yes" });
        let pool = Pool::new("probe").limit("CPU", "1").manifest;
        for (probe, rule) in [(pod, "disruption-ineffective"), (pool, "karpenter-limits-doubtful")] {
            let attempt = || self.cluster.admin.attempt("create --dry-run=server", Some(&probe));
            wait_until(&format!("{rule} answers"), || attempt().stderr.contains(rule));
        }
        server
    }

    /// As a GitOps tool does.
    pub(crate) fn apply(&self, pool: &Pool) -> Run {
        self.cluster.admin.attempt("apply --server-side --force-conflicts --field-manager=gitops", Some(&pool.manifest))
    }

    pub(crate) fn pool(&self, name: &str) -> Value {
        self.api.get(&NODE_POOLS.named("", name)).unwrap_or_else(|error| panic!("cannot get NodePool {name}: {error}"))
    }

    /// A pool's Nodes or NodeClaims, without those that are being deleted.
    pub(crate) fn in_pool(&self, resource: Resource, pool: &str) -> Vec<Value> {
        let mut all = self.api.list(&format!("{}?labelSelector={POOL_LABEL}%3D{pool}", resource.within("")));
        all.retain(|it| it["metadata"]["deletionTimestamp"].is_null());
        all
    }

    /// Waits until the pool has this many Nodes, and Karpenter counts each as started.
    pub(crate) fn wait_for_nodes(&self, pool: &str, count: usize) {
        wait_until(&format!("{pool} has {count} Nodes"), || {
            let claims = self.in_pool(NODE_CLAIMS, pool);
            claims.len() == count && claims.iter().all(|claim| condition(claim, "Initialized")["status"] == "True")
        });
    }

    /// The writes to NodePools, NodeClaims and Nodes from now on.
    pub(crate) fn follow_writes(&self) -> AuditLog {
        AuditLog::follow(self.cluster.folder.path(), "")
    }
}

fn install_crds(admin: &Kubectl) {
    let source = std::env::var("KARPENTER_SOURCE").expect("`make test-karpenter` sets KARPENTER_SOURCE");
    admin.run_script(&format!("kubectl create -f '{source}/pkg/apis/crds' -f '{source}/kwok/apis/crds'"));
    admin.write(
        "create",
        &minimal_crd("policies.kubewarden.io/v1", "ClusterAdmissionPolicy", "clusteradmissionpolicies"),
    );
    wait_until("NodeClasses are served", || admin.attempt("create", Some(&node_class("default"))).succeeded);
}

fn start_karpenter(cluster: &ApiServer) -> Daemon {
    let [health_port, metrics_port] = free_ports();
    let mut command = Command::new("karpenter-kwok");
    command
        .args(["--disable-leader-election", "--batch-max-duration=2s", "--feature-gates=StaticCapacity=true"])
        .args([format!("--health-probe-port={health_port}"), format!("--metrics-port={metrics_port}")])
        .env("KUBECONFIG", cluster.client(KARPENTER).config)
        .env("SYSTEM_NAMESPACE", "kube-system");
    Daemon::start(&mut command, health_port, &cluster.folder.path().join("karpenter.log"))
}

fn become_ready(api: &Api, node: &Value) -> Outcome {
    if condition(node, "Ready").is_null() {
        set_status(api, NODES, node, &json!({ "conditions": [{ "type": "Ready", "status": "True" }] }))?;
    }
    Ok(())
}
