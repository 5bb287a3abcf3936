//! Does what a remedy's own words say, as a user would.

use serde_json::{Value, json};

use crate::harness::Kubectl;
use crate::harness::api::{Api, Resource};
use crate::harness::imitation::set_status;

const BUDGETS: Resource = Resource("apis/policy/v1", "poddisruptionbudgets");

pub fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Each `key: "value"` in a sentence.
pub fn annotations(remedy: &str) -> Value {
    let words: Vec<_> = remedy.split(' ').collect();
    let pair = |pair: &[&str]| Some((pair[0].strip_suffix(':')?.to_owned(), between(pair[1], "\"", "\"")?.to_owned()));
    words.windows(2).filter_map(pair).collect()
}

/// Changes a waiting pod's manifest. Returns false if the remedy is not about the pod.
pub fn for_pod(reason: &Value, pod: &mut Value) -> bool {
    let (remedy, spec) = (reason["remedy"].as_str().unwrap(), &mut pod["spec"]);
    if let Some(toleration) = between(remedy, "Add ", " to the pod's tolerations") {
        spec["tolerations"].as_array_mut().unwrap().push(serde_saphyr::from_str(toleration).unwrap());
    } else if let Some((amount, resource)) =
        between(remedy, "requests to ", " in all").and_then(|it| it.split_once(' '))
    {
        let resources = json!({ "requests": { resource: amount } });
        let containers = json!([{ "name": "c", "image": "never-pulled", "resources": resources }]);
        json_patch::merge(spec, &json!({ "containers": containers, "initContainers": null, "resources": null }));
    } else if let Some(key) = reason["label"].as_str() {
        let selected =
            remedy.split_once("let the pod select ").and_then(|(_, it)| it.strip_suffix('.')?.split_once('='));
        json_patch::merge(
            spec,
            &json!({ "affinity": null, "nodeSelector": { key: selected.map(|(_, value)| value) } }),
        );
    } else if remedy.starts_with("Give it a class of -10 or more") {
        spec["priorityClassName"] = Value::Null;
    } else {
        return false;
    }
    true
}

/// Runs the command that a remedy gives, if it gives one.
pub fn run(reason: &Value, kubectl: &Kubectl) -> bool {
    reason["remedy"].as_str().unwrap().split_once(": kubectl ").map(|(_, arguments)| kubectl.run(arguments)).is_some()
}

/// A budget for the one Ready pod with this `app` label. No controller runs that would fill in its status.
pub fn set_budget(kubectl: &Kubectl, api: &Api, namespace: &str, app: &str, max_unavailable: u8) {
    let spec = json!({ "selector": { "matchLabels": { "app": app } }, "maxUnavailable": max_unavailable });
    let metadata = json!({ "name": app, "namespace": namespace });
    let budget =
        json!({ "apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec });
    let budget = kubectl.write("apply", &budget).object();
    let status = json!({
        "observedGeneration": budget["metadata"]["generation"],
        "disruptionsAllowed": max_unavailable,
        "currentHealthy": 1,
        "desiredHealthy": 1 - max_unavailable,
        "expectedPods": 1,
    });
    set_status(api, BUDGETS, &budget, &status).unwrap();
}
