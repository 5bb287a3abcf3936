//! A real etcd and kube-apiserver on loopback.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use e2e_tests::{Daemon, free_ports, wait_until};
use serde_json::json;
use tempfile::TempDir;

use crate::kubectl::Kubectl;

pub(crate) struct ApiServer {
    // Fields drop in this order: the servers stop before their folder goes.
    _api_server: Daemon,
    _etcd: Daemon,
    pub folder: TempDir,
    pub admin: Kubectl,
    /// Has only the rights that `deploy/` gives to Kubewarden's policy server.
    pub policy_server: Kubectl,
    pub tls: Tls,
}

/// One self-signed certificate for every server of the test.
pub(crate) struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl ApiServer {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            fs::write(&path, text).unwrap();
            path
        };
        let signed = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let tls = Tls {
            certificate: write("tls.crt", &signed.cert.pem()),
            key: write("tls.key", &signed.signing_key.serialize_pem()),
        };

        let [etcd_port, peer_port, port] = free_ports();
        let (etcd_url, peer_url) = (format!("http://127.0.0.1:{etcd_port}"), format!("http://127.0.0.1:{peer_port}"));
        let mut etcd = Command::new("etcd");
        etcd.args([
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            "--name=test",
            &format!("--initial-cluster=test={peer_url}"),
        ])
        .args(["--listen-client-urls", &etcd_url, "--advertise-client-urls", &etcd_url])
        .args(["--listen-peer-urls", &peer_url, "--initial-advertise-peer-urls", &peer_url]);
        let etcd = Daemon::start(etcd.current_dir(&folder), etcd_port, &folder.path().join("etcd.log"));

        let [admin_token, policy_token] = [(); 2].map(|()| format!("{:032x}", fastrand::u128(..)));
        let policy_user = "system:serviceaccount:kubewarden:policy-server";
        write("tokens.csv", &format!("{admin_token},admin,1,system:masters\n{policy_token},{policy_user},2\n"));
        let mut api_server = Command::new("kube-apiserver");
        api_server
            .args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"])
            .args([format!("--secure-port={port}"), format!("--etcd-servers={etcd_url}")])
            .args(["--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key"])
            .args(["--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-account-issuer=test"])
            .args(["--service-account-key-file=tls.crt", "--service-account-signing-key-file=tls.key"])
            // No controller runs to make the service account that a Pod would need.
            .args(["--disable-admission-plugins=ServiceAccount", "--service-cluster-ip-range=10.0.0.0/24"]);
        let api_server = Daemon::start(api_server.current_dir(&folder), port, &folder.path().join("api-server.log"));

        let client = |name: &str, token: &str| {
            let cluster =
                json!({ "server": format!("https://127.0.0.1:{port}"), "certificate-authority": tls.certificate });
            let config = json!({
                "apiVersion": "v1",
                "kind": "Config",
                "current-context": "test",
                "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "test" } }],
                "clusters": [{ "name": "test", "cluster": cluster }],
                "users": [{ "name": "test", "user": { "token": token } }],
            });
            Kubectl { config: write(name, &config.to_string()) }
        };
        let (admin, policy_server) = (client("admin.conf", &admin_token), client("policy-server.conf", &policy_token));
        wait_until("the API server is ready", || admin.attempt("get namespace default kube-system", None).succeeded);
        Self { _api_server: api_server, _etcd: etcd, folder, admin, policy_server, tls }
    }
}
