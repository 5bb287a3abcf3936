//! Kubewarden's real controller. policy-server runs on what that writes, at the address of the Service that it makes.

use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use e2e_tests::harness::{ApiServer, POLICY_SERVER};
use e2e_tests::{Daemon, free_ports, stdout_of, wait_until};
use serde_json::{Value, json};

use super::management::MANAGEMENT_NODE;
use super::{condition, items, name_of, webhook_manifests};

/// `source` is a checkout of Kubewarden, for its CRDs and webhook manifests.
pub(crate) fn start_controller(cluster: &ApiServer, source: &Path) -> Daemon {
    let (kubectl, folder) = (&cluster.admin, cluster.folder.path());
    stdout_of(
        kubectl.command().args(["create", "--filename"]).arg(source.join("charts/kubewarden-crds/templates/crds")),
    );
    kubectl.run("wait --for=condition=Established --timeout=2m crd --all");
    kubectl.run("create namespace kubewarden");
    create_authority(cluster);

    let certificates = folder.join("k8s-webhook-server/serving-certs");
    fs::create_dir_all(&certificates).unwrap();
    fs::copy(&cluster.tls.certificate, certificates.join("tls.crt")).unwrap();
    fs::copy(&cluster.tls.key, certificates.join("tls.key")).unwrap();
    let [port] = free_ports();
    webhook_manifests::install(cluster, &source.join("charts/generated-webhooks-manifests.yaml"), "kubewarden-", port);
    let mut command = Command::new("kubewarden-controller");
    command
        .args(["--deployments-namespace=kubewarden", &format!("--webhook-server-port={port}")])
        .args(["--metrics-bind-address=0", "--health-probe-bind-address=0"])
        .env("KUBECONFIG", &kubectl.config)
        .env("TMPDIR", folder);
    let controller = Daemon::start(&mut command, port, &folder.join("kubewarden-controller.log"));

    let node = json!({ "key": "kubernetes.io/hostname", "operator": "In", "values": [MANAGEMENT_NODE] });
    let required = json!({ "nodeSelectorTerms": [{ "matchExpressions": [node] }] });
    let affinity = json!({ "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": required } });
    let server = json!({
        "apiVersion": "policies.kubewarden.io/v1",
        "kind": "PolicyServer",
        "metadata": { "name": "default" },
        "spec": { "image": "never-pulled", "replicas": 1, "serviceAccountName": "policy-server", "affinity": affinity },
    });
    kubectl.write("create", &server);
    controller
}

/// Kubewarden's chart does this. The controller reads only SEC 1 keys, which rcgen does not write.
fn create_authority(cluster: &ApiServer) {
    for arguments in [
        "ecparam -name prime256v1 -genkey -noout -out ca.key",
        "req -x509 -key ca.key -subj /CN=test -days 3650 -addext keyUsage=keyCertSign -out ca.crt",
    ] {
        stdout_of(Command::new("openssl").args(arguments.split(' ')).current_dir(&cluster.folder));
    }
    let create = "create secret generic kubewarden-ca --namespace=kubewarden --from-file=ca.crt --from-file=ca.key";
    stdout_of(cluster.admin.command().args(create.split(' ')).current_dir(&cluster.folder));
}

/// Applies a kustomization, and waits until the controller has put all the cluster's policies in force.
pub(crate) fn deploy(cluster: &ApiServer, kustomization: &str) -> Daemon {
    cluster.admin.run(&format!("apply --server-side --kustomize {kustomization}"));
    serve(cluster)
}

/// Lets policy-server pull from a registry on loopback.
pub(crate) fn allow_plain_http(cluster: &ApiServer, host: &str) {
    let patch = json!({ "spec": { "insecureSources": [host] } });
    cluster.admin.run(&format!("patch policyserver/default --type=merge --patch={patch}"));
    wait_until("the controller has passed that on", || config_file(cluster, "sources").contains(host));
}

fn config_file(cluster: &ApiServer, name: &str) -> String {
    let get = format!("get configmap/policy-server-default -n kubewarden -o jsonpath={{.data.{name}\\.yml}}");
    cluster.admin.attempt(&get, None).stdout
}

pub(crate) fn server_log(cluster: &ApiServer) -> String {
    fs::read_to_string(cluster.folder.path().join("policy-server/log")).unwrap()
}

/// Runs policy-server on the cluster's policies, and waits until the controller has put them in force.
pub(crate) fn serve(cluster: &ApiServer) -> Daemon {
    let kubectl = &cluster.admin;
    wait_until("deleted policies are gone", || {
        let policies = kubectl.get("clusteradmissionpolicies");
        items(&policies["items"]).iter().all(|policy| policy["metadata"]["deletionTimestamp"].is_null())
    });
    let policies = kubectl.get("clusteradmissionpolicies")["items"].take();

    let mut config = String::new();
    wait_until("the controller has configured policy-server", || {
        config = config_file(cluster, "policies");
        let entries: Value = serde_json::from_str(&config).unwrap_or_default();
        items(&policies).iter().all(|policy| {
            let (entry, spec) = (&entries[unique_name(policy)], &policy["spec"]);
            entry["settings"] == spec["settings"] && entry["policyMode"] == spec["mode"]
        })
    });
    let server = start_policy_server(cluster, &config);

    wait_until("the controller has written each policy's webhook", || {
        let policies = kubectl.get("clusteradmissionpolicies");
        items(&policies["items"]).iter().all(|policy| {
            let is_current = |webhook: Value| {
                ["matchConditions", "failurePolicy"].iter().all(|field| webhook[field] == policy["spec"][field])
            };
            condition(policy, "PolicyActive")["status"] == "True" && webhook_of(cluster, policy).is_some_and(is_current)
        })
    });
    server
}

fn unique_name(policy: &Value) -> String {
    format!("clusterwide-{}", name_of(policy))
}

pub(crate) fn webhook_of(cluster: &ApiServer, policy: &Value) -> Option<Value> {
    let kind = if policy["spec"]["mutating"] == true { "mutating" } else { "validating" };
    let run = cluster.admin.attempt(&format!("get {kind}webhookconfiguration/{} -o json", unique_name(policy)), None);
    run.succeeded.then(|| run.object()["webhooks"][0].take())
}

pub(crate) fn server_address(cluster: &ApiServer) -> (Ipv4Addr, u16) {
    let spec = cluster.admin.get("service/policy-server-default -n kubewarden")["spec"].take();
    (
        spec["clusterIP"].as_str().unwrap().parse().unwrap(),
        spec["ports"][0]["port"].as_u64().unwrap().try_into().unwrap(),
    )
}

/// Does what kubelet would do with the controller's Deployment.
fn start_policy_server(cluster: &ApiServer, config: &str) -> Daemon {
    let folder = cluster.folder.path().join("policy-server");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("policies.yml"), config).unwrap();
    fs::write(folder.join("sources.yml"), config_file(cluster, "sources")).unwrap();
    // With this file policy-server does not call Sigstore's servers as it starts.
    fs::write(folder.join("trust.json"), "{}").unwrap();
    let secret = cluster.admin.get("secret/policy-server-default -n kubewarden");
    for file in ["tls.crt", "tls.key"] {
        fs::write(folder.join(file), BASE64.decode(secret["data"][file].as_str().unwrap()).unwrap()).unwrap();
    }
    let ((address, port), [readiness_port]) = (server_address(cluster), free_ports());
    let mut command = Command::new("policy-server");
    command
        .args([
            format!("--addr={address}"),
            format!("--port={port}"),
            format!("--readiness-probe-port={readiness_port}"),
        ])
        .args(["--cert-file=tls.crt", "--key-file=tls.key", "--policies=policies.yml"])
        .args(["--sigstore-trust-config=trust.json", "--sources-path=sources.yml"])
        .env("KUBECONFIG", cluster.client(POLICY_SERVER).config)
        .current_dir(&folder);
    Daemon::start_at(&mut command, (address, port), &folder.join("log"))
}
