//! One API server that is the management cluster, and every workload cluster too.

use std::path::PathBuf;

use e2e_tests::harness::kubewarden_stand_in::{self, Server};
use e2e_tests::harness::programs::{assert_loopback_only, start_kubernetes};
use e2e_tests::harness::scenarios::{Scenario, Scenarios};
use e2e_tests::harness::{ApiServer, deploy_folders, minimal_crd};
use e2e_tests::{Daemon, wait_until};
use serde_json::Value;

use super::api::Api;
use super::{Install, Pool, audit_log, autoscaler, cluster_api, infrastructure, kubewarden};

/// Where policy-server's Pod goes, so that it keeps no scenario's Node busy.
pub(crate) const MANAGEMENT_NODE: &str = "management";

pub(crate) struct Management {
    // Fields drop in this order: the API server stops last.
    _programs: Vec<Daemon>,
    pub cluster: ApiServer,
    pub api: Api,
    scenarios: Scenarios,
}

/// Without it, a stand-in registers the policies and serves them from wasmtime.
fn kubewarden_source() -> Option<PathBuf> {
    std::env::var_os("KUBEWARDEN_SOURCE").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

impl Management {
    /// Starts the programs, runs the test, and fails if any of its scenarios did.
    pub(crate) fn run(test: impl FnOnce(&Self)) {
        assert_loopback_only();
        let management = Self::start();
        test(&management);
        management.scenarios.assert_all_passed();
    }

    fn start() -> Self {
        let cluster = ApiServer::start(audit_log::enable);
        let (api, proxy) = Api::start(&cluster);
        infrastructure::install_crds(&cluster.admin);
        cluster.admin.write("create", &infrastructure::node(MANAGEMENT_NODE, ""));
        let mut programs = vec![proxy, cluster_api::start(&cluster)];
        if let Some(source) = kubewarden_source() {
            programs.push(kubewarden::start_controller(&cluster, &source));
        } else {
            let crd = minimal_crd("policies.kubewarden.io/v1", "ClusterAdmissionPolicy", "clusteradmissionpolicies");
            cluster.admin.write("create", &crd);
        }
        let controllers = "--controllers=garbagecollector,deployment,replicaset";
        programs.push(start_kubernetes(&cluster, "kube-controller-manager", &[controllers]));
        programs.push(start_kubernetes(&cluster, "kube-scheduler", &[]));
        infrastructure::start(&api);
        Self { _programs: programs, cluster, api, scenarios: Scenarios::default() }
    }

    pub(crate) fn start_autoscaler(&self) -> Daemon {
        self.start_autoscaler_with(|_| {})
    }

    pub(crate) fn start_autoscaler_with(&self, configure: impl FnOnce(&mut std::process::Command)) -> Daemon {
        autoscaler::start(&self.cluster, configure)
    }

    pub(crate) fn wait_for_autoscaler_scans(&self, count: u64) {
        autoscaler::wait_for_scans(count);
    }

    /// Puts the policies in force. Their server runs until the result is dropped, and only one can run at a time.
    pub(crate) fn install(&self, install: &Install) -> Server {
        let folder = deploy_folders::write_own(&self.cluster, &install.kustomization());
        let server: Server = match kubewarden_source() {
            Some(_) => Box::new(kubewarden::deploy(&self.cluster, &folder)),
            None => kubewarden_stand_in::deploy(&self.cluster, &[&folder]),
        };
        // A warning arrives in every stage.
        let probe = Pool::new("probe").limits(1, 3).replicas(9).as_group("default");
        wait_until("the policy answers", || {
            self.cluster
                .admin
                .attempt("create --dry-run=server", Some(&probe))
                .stderr
                .contains("replicas-outside-limits")
        });
        server
    }

    /// The webhook that Kubewarden's controller wrote for a policy.
    pub(crate) fn webhook_of(&self, policy: &Value) -> Option<Value> {
        kubewarden::webhook_of(&self.cluster, policy)
    }

    pub(crate) fn policy_server_url(&self) -> String {
        let (address, port) = kubewarden::server_address(&self.cluster);
        format!("https://{address}:{port}")
    }

    pub(crate) fn run_together(&self, scenarios: &[Scenario<Self>]) {
        self.scenarios.run_together(self, scenarios);
    }
}
