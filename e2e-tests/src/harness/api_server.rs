//! A real etcd and kube-apiserver on loopback.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::json;
use tempfile::TempDir;

use super::kubectl::Kubectl;
use crate::{Daemon, free_ports, wait_until};

pub const ADMIN: &str = "admin";
pub const CLUSTER_API: &str = "system:serviceaccount:capi-system:capi-manager";
pub const AUTOSCALER: &str = "system:serviceaccount:kube-system:cluster-autoscaler";
pub const KARPENTER: &str = "system:serviceaccount:kube-system:karpenter";
pub const KUBE_CONTROLLERS: &str = "system:kube-controller-manager";
pub const POLICY_SERVER: &str = "system:serviceaccount:kubewarden:policy-server";
pub const AUDIT_SCANNER: &str = "system:serviceaccount:kubewarden:audit-scanner";
pub const ON_CALL: &str = "on-call";

/// Each user with its group. The last three start with no rights, so that those which are installed are tested.
const ACCOUNTS: [(&str, &str); 8] = [
    (ADMIN, "system:masters"),
    (CLUSTER_API, "system:masters"),
    (AUTOSCALER, "system:masters"),
    (KARPENTER, "system:masters"),
    (KUBE_CONTROLLERS, "system:masters"),
    (POLICY_SERVER, "system:serviceaccounts"),
    (AUDIT_SCANNER, "system:serviceaccounts"),
    (ON_CALL, "people"),
];

pub struct ApiServer {
    // Fields drop in this order: the servers stop before their folder goes.
    _api_server: Daemon,
    _etcd: Daemon,
    pub folder: TempDir,
    pub admin: Kubectl,
    pub tls: Tls,
}

/// One self-signed certificate for every server of the test.
pub struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl ApiServer {
    /// `configure` may add flags to kube-apiserver, and files to the folder that it runs in.
    pub fn start(configure: impl FnOnce(&mut Command, &Path)) -> Self {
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

        let mut tokens = String::new();
        for (user, group) in ACCOUNTS {
            let token = format!("{:032x}", fastrand::u128(..));
            tokens += &format!("{token},{user},{user},{group}\n");
            fs::write(config_path(folder.path(), user), kubeconfig(port, &signed.cert.pem(), &token)).unwrap();
        }
        write("tokens.csv", &tokens);
        let mut api_server = Command::new("kube-apiserver");
        api_server
            .args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"])
            .args([format!("--secure-port={port}"), format!("--etcd-servers={etcd_url}")])
            .args(["--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key"])
            .args(["--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-account-issuer=test"])
            .args(["--service-account-key-file=tls.crt", "--service-account-signing-key-file=tls.key"])
            // No controller runs to make the service account that a Pod would need, or to untaint a new Node.
            .arg("--disable-admission-plugins=ServiceAccount,TaintNodesByCondition")
            // A program can listen at a Service's address, as all of this range is loopback.
            .arg("--service-cluster-ip-range=127.1.0.0/24");
        configure(&mut api_server, folder.path());
        let api_server = Daemon::start(api_server.current_dir(&folder), port, &folder.path().join("api-server.log"));

        let admin = Kubectl { config: config_path(folder.path(), ADMIN) };
        wait_until("the API server is ready", || admin.attempt("get namespace default kube-system", None).succeeded);
        Self { _api_server: api_server, _etcd: etcd, folder, admin, tls }
    }

    /// kubectl as one of the users above.
    pub fn client(&self, user: &str) -> Kubectl {
        Kubectl { config: config_path(self.folder.path(), user) }
    }
}

impl Drop for ApiServer {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("the whole logs are kept in {}", self.folder.path().display());
        }
    }
}

/// A colon would split `KUBECONFIG`.
fn config_path(folder: &Path, user: &str) -> PathBuf {
    folder.join(format!("{}.conf", user.replace(':', "-")))
}

fn kubeconfig(port: u16, certificate: &str, token: &str) -> String {
    let cluster = json!({ "server": format!("https://127.0.0.1:{port}"), "certificate-authority-data": BASE64.encode(certificate) });
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "test" } }],
        "clusters": [{ "name": "test", "cluster": cluster }],
        "users": [{ "name": "test", "user": { "token": token } }],
    });
    config.to_string()
}
