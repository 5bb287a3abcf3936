//! The policy's metadata against the crate, the base policy and the code.

use corpus::read_yaml;
use node_autoscaling_policy::{ObjectRef, Policy};
use serde_json::{Value, json};

const METADATA: &str = "policy-metadata/metadata.yml";

/// The metadata can hold no match condition, so it leaves out each kind that controllers stamp out.
#[test]
fn the_metadata_has_the_crates_version_and_the_base_policys_rules_without_copies() {
    let metadata = read_yaml(METADATA);
    assert_eq!(metadata["annotations"]["io.kubewarden.policy.version"], env!("CARGO_PKG_VERSION"));
    let mut rules = read_yaml("deploy/base/policy.yaml")["spec"]["rules"].take();
    for rule in rules.as_array_mut().unwrap() {
        let may_be_copy =
            |resource: &Value| ["machines", "machinesets", "kubeadmconfigs"].iter().any(|it| resource == it);
        rule["resources"].as_array_mut().unwrap().retain(|resource| !may_be_copy(resource));
    }
    assert_eq!(metadata["rules"], rules);
}

#[test]
fn the_metadata_names_each_resource_by_a_kind_that_the_code_judges() {
    let metadata = read_yaml(METADATA);
    let mut kinds = metadata["annotations"]["io.artifacthub.resources"].as_str().unwrap().split(", ");
    for rule in metadata["rules"].as_array().unwrap() {
        for resource in rule["resources"].as_array().unwrap() {
            let kind = kinds.next().unwrap();
            assert!(
                ["s", "es"].iter().any(|ending| *resource == kind.to_lowercase() + ending),
                "{resource} is not {kind}"
            );
            let request =
                json!({ "operation": "CREATE", "kind": { "group": rule["apiGroups"][0], "kind": kind }, "object": {} });
            let decision =
                Policy::new(&Value::Null).unwrap().evaluate(&request.to_string(), &|_: ObjectRef<'_>| Ok(None));
            assert!(decision.unwrap().is_judged(), "{kind}");
        }
    }
    assert_eq!(kinds.next(), None);
}
