//! Pieces of the controllers and kubelets that the tests imitate, for use with [`Api::watch`].

use serde_json::{Value, json};

use super::api::{Api, NODES, PODS, Resource};
use super::objects::{name_of, namespace_of};

pub type Outcome = Result<(), ureq::Error>;

pub fn set_status(api: &Api, resource: Resource, object: &Value, status: &Value) -> Outcome {
    if status.as_object().unwrap().iter().any(|(key, value)| object["status"][key] != *value) {
        let path = resource.named(namespace_of(object), name_of(object));
        api.send("PATCH", &format!("{path}/status"), &json!({ "status": status }))?;
    }
    Ok(())
}

pub fn run_pod(api: &Api, pod: &Value) -> Outcome {
    let Some(node) = pod["spec"]["nodeName"].as_str() else { return Ok(()) };
    let has_lost_its_node = matches!(api.get(&NODES.named("", node)), Err(ureq::Error::StatusCode(404)));
    if has_lost_its_node || pod["metadata"]["deletionTimestamp"].is_string() {
        api.send("DELETE", &PODS.named(namespace_of(pod), name_of(pod)), &json!({ "gracePeriodSeconds": 0 }))?;
    } else if pod["status"]["phase"] == "Pending" {
        let status = json!({ "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] });
        set_status(api, PODS, pod, &status)?;
    }
    Ok(())
}
