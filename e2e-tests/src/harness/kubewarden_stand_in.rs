//! What Kubewarden does with the ClusterAdmissionPolicies in a cluster: serve each, and register it. Needs no Go.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::rc::Rc;

use corpus::Answer;
use serde_json::{Value, json};

use super::api_server::{ApiServer, POLICY_SERVER};
use super::kubectl::Kubectl;
use super::webhook::{self, Webhook};
use crate::{Daemon, free_ports, policy, policy_path};

/// Each policy's `spec`, by the name that Kubewarden gives it.
type Policies = BTreeMap<String, Value>;

/// The server runs for as long as this lives.
pub type Server = Box<dyn std::any::Any>;

/// Applies the kustomizations, and puts all the cluster's policies in force.
pub fn deploy(cluster: &ApiServer, kustomizations: &[&str]) -> Server {
    for folder in kustomizations {
        cluster.admin.run(&format!("apply --server-side --kustomize {folder}"));
    }
    serve(cluster)
}

/// Puts all the cluster's policies in force, and no others.
pub fn serve(cluster: &ApiServer) -> Server {
    let listed = cluster.admin.get("clusteradmissionpolicies");
    let named =
        |item: &Value| (format!("clusterwide-{}", item["metadata"]["name"].as_str().unwrap()), item["spec"].clone());
    let policies: Policies = listed["items"].as_array().unwrap().iter().map(named).collect();

    let webhooks =
        cluster.admin.run("get mutatingwebhookconfigurations,validatingwebhookconfigurations -o name").stdout;
    for (kind, name) in webhooks.lines().filter_map(|line| line.split_once('/')) {
        if name.starts_with("clusterwide-") && !policies.contains_key(name) {
            cluster.admin.run(&format!("delete {kind}/{name}"));
        }
    }

    let (server, port) = match std::env::var_os("POLICY_SERVER").filter(|program| !program.is_empty()) {
        Some(program) => real_server(Command::new(program), cluster, &policies),
        None => wasmtime_server(cluster, policies.clone()),
    };
    for (name, spec) in &policies {
        let mut entry = json!({ "name": format!("{name}.kubewarden.admission") });
        for field in ["rules", "failurePolicy", "matchPolicy", "matchConditions", "namespaceSelector"] {
            entry[field] = spec[field].clone();
        }
        let kind = if spec["mutating"] == true { "Mutating" } else { "Validating" };
        webhook::register(cluster, kind, name, &format!("https://127.0.0.1:{port}/validate/{name}"), entry);
    }
    server
}

/// What Kubewarden's own webhook does to such an edit.
pub fn refuse_going_back_to_monitor(kubectl: &Kubectl) {
    let create = |kind: &str, spec: Value| {
        let (api_version, metadata) = ("admissionregistration.k8s.io/v1", json!({ "name": "mode" }));
        kubectl
            .write("create", &json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec }));
    };
    let rule = json!({ "apiGroups": ["policies.kubewarden.io"], "apiVersions": ["v1"], "resources": ["*"], "operations": ["UPDATE"] });
    let check = json!({
        "expression": "object.spec.?mode.orValue('') != 'monitor' || oldObject.spec.?mode.orValue('') == 'monitor'",
        "message": "a policy cannot go back to monitor",
    });
    let spec = json!({ "matchConstraints": { "resourceRules": [rule] }, "validations": [check] });
    create("ValidatingAdmissionPolicy", spec);
    create("ValidatingAdmissionPolicyBinding", json!({ "policyName": "mode", "validationActions": ["Deny"] }));
}

fn real_server(mut command: Command, cluster: &ApiServer, policies: &Policies) -> (Server, u16) {
    let entry = |spec: &Value| {
        json!({
            "module": format!("file://{}", policy_path().display()),
            "policyMode": spec["mode"].as_str().unwrap_or("protect"),
            "allowedToMutate": spec["mutating"],
            "settings": spec["settings"],
            "contextAwareResources": spec.get("contextAwareResources").unwrap_or(&json!([])),
            "hostCapabilities": corpus::read_yaml("policy-metadata/metadata.yml")["hostCapabilities"],
        })
    };
    let folder = cluster.folder.path();
    let config: Value = policies.iter().map(|(name, spec)| (name.as_str(), entry(spec))).collect();
    fs::write(folder.join("policies.yml"), config.to_string()).unwrap();
    // With this file policy-server does not call Sigstore's servers as it starts.
    fs::write(folder.join("trust.json"), "{}").unwrap();
    let [port, readiness_port] = free_ports();
    command
        .args(["--addr=127.0.0.1", &format!("--port={port}"), &format!("--readiness-probe-port={readiness_port}")])
        .args([
            "--cert-file=tls.crt",
            "--key-file=tls.key",
            "--policies=policies.yml",
            "--sigstore-trust-config=trust.json",
        ])
        .env("KUBECONFIG", cluster.client(POLICY_SERVER).config)
        .current_dir(folder);
    (Box::new(Daemon::start(&mut command, port, &folder.join("policy-server.log"))), port)
}

fn wasmtime_server(cluster: &ApiServer, policies: Policies) -> (Server, u16) {
    let (guest, kubectl) = (policy(), cluster.client(POLICY_SERVER));
    let webhook = Webhook::serve(&cluster.tls, move |path, request| {
        let spec = &policies[path.trim_start_matches("/validate/")];
        let payload = json!({ "request": request, "settings": spec["settings"] }).to_string();
        let (kubectl, granted) = (kubectl.clone(), spec["contextAwareResources"].clone());
        let answer =
            guest.validate(payload.as_bytes(), Rc::new(move |object| look_up(&kubectl, &granted, object))).unwrap();
        assert!(spec["mutating"] == true || answer.mutated_object.is_none(), "a non-mutating policy made a patch");
        if spec["mode"] == "monitor" {
            Answer { accepted: true, warnings: answer.warnings, ..Answer::default() }
        } else {
            answer
        }
    });
    let port = webhook.port;
    (Box::new(webhook), port)
}

fn look_up(
    kubectl: &Kubectl,
    granted: &Value,
    [api_version, kind, namespace, name]: [&str; 4],
) -> Result<Option<Value>, String> {
    if !granted.as_array().is_some_and(|kinds| kinds.contains(&json!({ "apiVersion": api_version, "kind": kind }))) {
        return Err("not in contextAwareResources".to_owned());
    }
    let (group, version) = api_version.split_once('/').unwrap();
    let wanted = if name.is_empty() { String::new() } else { format!(" {name} --ignore-not-found") };
    let run = kubectl.attempt(&format!("get {kind}.{version}.{group}{wanted} -n {namespace} -o json"), None);
    if run.succeeded { Ok((!run.stdout.is_empty()).then(|| run.object())) } else { Err(run.stderr) }
}
