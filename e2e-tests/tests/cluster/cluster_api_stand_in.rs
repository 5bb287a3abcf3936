//! Cluster API's defaulting of replicas, so that these tests need no Go.

use corpus::{Answer, MAX, MIN};
use e2e_tests::harness::ApiServer;
use e2e_tests::harness::webhook::{Webhook, register};
use serde_json::{Value, json};

/// The name is the real one, since the API server calls webhooks in the order of their names.
pub(crate) fn start(cluster: &ApiServer) -> Webhook {
    let webhook = Webhook::serve(&cluster.tls, |_, request| {
        let mut object = request["object"].clone();
        if object["spec"]["replicas"].is_null() {
            object["spec"]["replicas"] = default_replicas(&object, &request["oldObject"]).into();
        }
        Answer { accepted: true, mutated_object: Some(object), ..Answer::default() }
    });
    let rule = json!({
        "apiGroups": ["cluster.x-k8s.io"],
        "apiVersions": ["v1beta2"],
        "resources": ["machinedeployments"],
        "operations": ["CREATE", "UPDATE"],
    });
    let entry = json!({ "name": "default.machinedeployment.cluster.x-k8s.io", "rules": [rule] });
    register(
        cluster,
        "Mutating",
        "capi-mutating-webhook-configuration",
        &format!("https://127.0.0.1:{}/", webhook.port),
        entry,
    );
    webhook
}

fn default_replicas(object: &Value, old: &Value) -> i64 {
    let limit = |key| object["metadata"]["annotations"][key].as_str()?.parse::<i64>().ok();
    match (limit(MIN), limit(MAX), old["spec"]["replicas"].as_i64()) {
        (Some(min), Some(max), Some(old)) if old >= min => old.min(max),
        (Some(min), Some(_), _) => min,
        _ => 1,
    }
}
