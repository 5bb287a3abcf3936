//! One API server that is the management cluster, and every workload cluster too.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

use e2e_tests::{Daemon, free_ports, stdout_of, wait_until};
use serde_json::Value;

use super::api::Api;
use super::{Install, Pool, audit_log, autoscaler, cluster_api, infrastructure, kubewarden};
use crate::harness::kubewarden_stand_in::{self, Server};
use crate::harness::{ApiServer, KUBE_CONTROLLERS, deploy_folders, minimal_crd};

/// Where policy-server's Pod goes, so that it keeps no scenario's Node busy.
pub(crate) const MANAGEMENT_NODE: &str = "management";

type Scenario = (&'static str, fn(&Management));

pub(crate) struct Management {
    // Fields drop in this order: the API server stops last.
    _programs: Vec<Daemon>,
    pub cluster: ApiServer,
    pub api: Api,
    failed: Mutex<Vec<&'static str>>,
}

/// Without it, a stand-in registers the policies and serves them from wasmtime.
fn kubewarden_source() -> Option<PathBuf> {
    std::env::var_os("KUBEWARDEN_SOURCE").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

impl Management {
    /// Starts the programs, runs the test, and fails if any of its scenarios did.
    pub(crate) fn run(test: impl FnOnce(&Self)) {
        let links = stdout_of(Command::new("ip").args(["-oneline", "link", "show", "up"]));
        assert_eq!(links.lines().count(), 1, "some controllers listen on every address: use scripts/loopback-only");
        let management = Self::start();
        test(&management);
        let failed = management.failed.lock().unwrap().clone();
        assert!(failed.is_empty(), "these scenarios failed: {failed:#?}");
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
        Self { _programs: programs, cluster, api, failed: Mutex::default() }
    }

    pub(crate) fn start_autoscaler(&self) -> Daemon {
        autoscaler::start(&self.cluster)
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

    /// A scenario that fails stops no other, since a start takes long.
    pub(crate) fn run_together(&self, scenarios: &[Scenario]) {
        std::thread::scope(|scope| {
            let start = |&(name, scenario): &Scenario| {
                let run = move || {
                    let start = Instant::now();
                    scenario(self);
                    println!("ok: {name} ({} s)", start.elapsed().as_secs());
                };
                (name, std::thread::Builder::new().name(name.to_owned()).spawn_scoped(scope, run).unwrap())
            };
            for (name, thread) in scenarios.iter().map(start).collect::<Vec<_>>() {
                if thread.join().is_err() {
                    self.failed.lock().unwrap().push(name);
                }
            }
        });
    }
}

fn start_kubernetes(cluster: &ApiServer, program: &str, arguments: &[&str]) -> Daemon {
    let [port] = free_ports();
    let mut command = Command::new(program);
    command
        .args(arguments)
        .arg(format!("--kubeconfig={}", cluster.client(KUBE_CONTROLLERS).config.display()))
        .args(["--leader-elect=false", "--bind-address=127.0.0.1", &format!("--secure-port={port}")])
        .args(["--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key"])
        .current_dir(&cluster.folder);
    Daemon::start(&mut command, port, &cluster.folder.path().join(format!("{program}.log")))
}
