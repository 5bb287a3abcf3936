//! `make e2e-tests`: the corpus through the `kwctl` on PATH.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use corpus::{Case, Exchange, not_found};
use e2e_tests::{answer_of, policy_path};
use model::objects::kind::COUNTED_FIELDS;
use serde_json::{Value, json};

#[test]
fn every_case_gives_its_outcome() {
    let version = Command::new("kwctl").arg("--version").output().expect(
        "kwctl is not on PATH. Get it from the releases of kubewarden/adm-controller, or with `brew install kwctl`",
    );
    println!("{}", String::from_utf8_lossy(&version.stdout).trim());

    let folder = tempfile::tempdir().unwrap();
    // With this file kwctl does not call Sigstore's servers as it starts.
    fs::write(folder.path().join("trust.json"), "{}").unwrap();
    corpus::check_all(&corpus::cases(), |case| answer_of(&case.request, &run(case, folder.path())?)?.check(case));
}

fn run(case: &Case, folder: &Path) -> Result<Value> {
    fs::write(folder.join("request.json"), case.request.to_string())?;
    fs::write(folder.join("policy.yaml"), manifest(case).to_string())?;
    fs::write(folder.join("lookups.json"), Value::from_iter(case.lookups.iter().map(recording)).to_string())?;
    let output = Command::new("kwctl")
        .args(["run", "--sigstore-trust-config", "trust.json", "--request-path", "request.json"])
        .args(["--replay-host-capabilities-interactions", "lookups.json", "--allow-context-aware", "policy.yaml"])
        .env("KUBECONFIG", folder.join("no-cluster"))
        // The host's errors then end in a backtrace, which must stay out of warnings.
        .env("RUST_BACKTRACE", "1")
        .current_dir(folder)
        .output()?;
    ensure!(output.status.success(), "kwctl failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The module's own metadata asks for no lookups, so a policy has to grant them.
fn manifest(case: &Case) -> Value {
    let granted = case.lookups.iter().map(|Exchange { get, .. }| json!({ "apiVersion": get[0], "kind": get[1] }));
    json!({
        "apiVersion": "policies.kubewarden.io/v1",
        "kind": "ClusterAdmissionPolicy",
        "metadata": { "name": "under-test" },
        "spec": {
            "module": format!("file://{}", policy_path().display()),
            "mutating": true,
            "rules": [],
            "settings": case.settings,
            "contextAwareResources": Value::from_iter(granted),
        },
    })
}

/// An exchange as `kwctl run --record-host-capabilities-interactions` would have saved it.
fn recording(exchange: &Exchange) -> Value {
    let [api_version, kind, namespace, name] = &exchange.get;
    let within = Some(namespace).filter(|it| !it.is_empty());
    let mut request = json!({ "api_version": api_version, "kind": kind });
    let (call, arguments) = match (within, name.as_str()) {
        (None, "") => ("KubernetesListResourceAll", json!({ "field_masks": COUNTED_FIELDS })),
        (_, "") => ("KubernetesListResourceNamespace", json!({ "namespace": within, "field_masks": COUNTED_FIELDS })),
        _ => ("KubernetesGetResource", json!({ "namespace": within, "name": name, "disable_cache": false })),
    };
    json_patch::merge(&mut request, &arguments);
    let response = match exchange.answer() {
        Ok(Some(object)) => json!({ "type": "Success", "payload": object.to_string() }),
        Ok(None) => json!({ "type": "Error", "message": not_found([api_version, kind, namespace, name]) }),
        Err(message) => json!({ "type": "Error", "message": message }),
    };
    json!({ "type": "Exchange", "request": format!("!{call} {request}"), "response": response })
}
