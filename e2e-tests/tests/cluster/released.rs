//! `deploy/` still renders all that it rendered in 0.1.0, and changes nothing that is not ours.

use std::collections::BTreeMap;

use e2e_tests::harness::deploy_folders::{self, everything, from_outside, render, render_beside};
use serde_json::{Value, json};

/// Each entry is a user's kustomization, and what kubectl made of it with the `deploy/` of 0.1.0.
const RELEASED: &str = "e2e-tests/tests/cluster/released.json";

fn by_name(objects: Vec<Value>) -> BTreeMap<String, Value> {
    objects.into_iter().map(|it| (format!("{} {}", it["kind"], it["metadata"]["name"]), it)).collect()
}

/// Lists and maps may have grown, and conditions may be worded anew.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(then)) => then.iter().all(|(key, value)| key == "expression" || keeps(&now[key], value)),
        (Value::Array(now), Value::Array(then)) => then.iter().all(|item| now.iter().any(|it| keeps(it, item))),
        _ => now == then,
    }
}

#[test]
fn every_released_path_keeps_its_objects() {
    let text = corpus::read_text(RELEASED).replace(":v0.1.0", concat!(":v", env!("CARGO_PKG_VERSION")));
    let address =
        corpus::read_yaml("policy-metadata/metadata.yml")["annotations"]["io.kubewarden.policy.ociUrl"].take();
    let text = text.replace("registry.example/kubewarden/node-autoscaling-policy", address.as_str().unwrap());
    let released: Vec<(Value, Vec<Value>)> = serde_json::from_str(&text).unwrap();
    assert!(!released.is_empty());
    for (kustomization, objects) in released {
        let (now, then) = (by_name(render(&kustomization)), by_name(objects));
        for (name, object) in then {
            assert!(
                now.get(&name).is_some_and(|it| keeps(it, &object)),
                "{name} of {kustomization} has lost something"
            );
        }
    }
}

#[test]
fn no_component_touches_another_policy() {
    let foreign = |name: &str| {
        let spec = json!({ "module": "registry://host/other:v1", "failurePolicy": "Fail", "settings": {}, "contextAwareResources": [] });
        json!({ "apiVersion": "policies.kubewarden.io/v1", "kind": "ClusterAdmissionPolicy", "metadata": { "name": name }, "spec": spec })
    };
    let others = ["no-privileged-pods", "node-autoscaling-security", "our-node-autoscaling", "node-autoscaling-aws-2"];

    for component in deploy_folders::components() {
        let mut kustomization = everything(&[]);
        let lookups = "deploy/components/lookups";
        let needed = (component.ends_with("/lookups") && component != lookups).then_some(lookups);
        kustomization["components"] = needed.into_iter().chain([&*component]).map(from_outside).collect();
        let alone = by_name(render(&kustomization));

        let mut together = by_name(render_beside(&kustomization, &others.map(foreign)));
        for (name, other) in by_name(others.map(foreign).to_vec()) {
            assert_eq!(together.remove(&name), Some(other), "{component}");
        }
        assert_eq!(together, alone, "{component}");
    }
}

#[test]
fn a_stage_reaches_each_of_our_policies() {
    for (stage, pointer, value) in [("monitor", "/mode", json!("monitor")), ("warn", "/settings/enforce", json!(false))]
    {
        let objects = render(&everything(&[stage]));
        let specs: Vec<_> = objects.iter().map(|object| &object["spec"]).filter(|spec| spec.is_object()).collect();
        assert_eq!(specs.len(), deploy_folders::policy_names().len());
        assert!(specs.iter().all(|spec| spec.pointer(pointer) == Some(&value) && spec["failurePolicy"] == "Ignore"));
    }
}
