//! `deploy/` renders what it rendered in 0.1.0, and changes nothing that is not ours.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::deploy_folders::{self, everything, from_outside, render, render_beside};

/// Each entry is a user's kustomization, and what kubectl made of it with the `deploy/` of 0.1.0.
const RELEASED: &str = "e2e-tests/tests/cluster/released.json";

fn by_name(objects: Vec<Value>) -> BTreeMap<String, Value> {
    objects.into_iter().map(|it| (format!("{} {}", it["kind"], it["metadata"]["name"]), it)).collect()
}

/// The copies' condition follows the default of `exempt.controllers`, which may grow.
fn without_new_accounts(object: &Value, released: &str) -> Value {
    let is_new = |line: &&str| line.starts_with("  'system:serviceaccount:") && !released.contains(line);
    let mut object = object.clone();
    if let Some(Value::String(expression)) = object.pointer_mut("/spec/matchConditions/1/expression") {
        *expression = expression.lines().filter(|line| !is_new(line)).collect::<Vec<_>>().join("\n");
    }
    object
}

#[test]
fn every_released_path_renders_the_same_objects() {
    let text = corpus::read_text(RELEASED).replace(":v0.1.0", concat!(":v", env!("CARGO_PKG_VERSION")));
    let address =
        corpus::read_yaml("policy-metadata/metadata.yml")["annotations"]["io.kubewarden.policy.ociUrl"].take();
    let text = text.replace("registry.example/kubewarden/node-autoscaling-policy", address.as_str().unwrap());
    let released: Vec<(Value, Vec<Value>)> = serde_json::from_str(&text).unwrap();
    assert!(!released.is_empty());
    for (kustomization, objects) in released {
        let (now, then) = (by_name(render(&kustomization)), by_name(objects));
        assert!(now.keys().eq(then.keys()), "{kustomization} gives {:?}", now.keys());
        for (name, object) in then {
            assert_eq!(without_new_accounts(&now[&name], &text), object, "{name} of {kustomization}");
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
