//! Controllers beside the API server.

use std::process::Command;

use super::api_server::{ApiServer, KUBE_CONTROLLERS};
use crate::{Daemon, free_ports, stdout_of};

pub fn assert_loopback_only() {
    let links = stdout_of(Command::new("ip").args(["-oneline", "link", "show", "up"]));
    assert_eq!(links.lines().count(), 1, "some controllers listen on every address: use scripts/loopback-only");
}

/// Starts kube-scheduler or kube-controller-manager.
pub fn start_kubernetes(cluster: &ApiServer, program: &str, arguments: &[&str]) -> Daemon {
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
