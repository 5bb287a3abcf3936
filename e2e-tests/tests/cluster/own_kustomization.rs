//! The kustomizations of `deploy/README.md`, from a folder outside the project.

use e2e_tests::harness::{ApiServer, Kubectl, deploy_folders, guide};
use serde_json::{Value, json};

const MODULE: &str = concat!("registry://host/org/node-autoscaling-policy:v", env!("CARGO_PKG_VERSION"));

fn from_the_guide(heading: &str) -> Value {
    serde_saphyr::from_str(&guide::example_in("deploy/README.md", heading, "yaml")).unwrap()
}

fn policies_of(cluster: &ApiServer, kustomization: &Value) -> Vec<Value> {
    let folder = deploy_folders::write_own(cluster, kustomization);
    let list = cluster.admin.run(&format!("apply --dry-run=server --validate=strict -o json -k {folder}")).object();
    let objects = list["items"].as_array().unwrap();
    objects.iter().filter(|object| object["kind"] == "ClusterAdmissionPolicy").cloned().collect()
}

pub(crate) fn the_registry_is_set_with_no_file_edited(cluster: &ApiServer) {
    let modules = |kustomization: &Value| -> Vec<Value> {
        policies_of(cluster, kustomization).iter().map(|policy| policy["spec"]["module"].clone()).collect()
    };
    let mut kustomization = from_the_guide("Install");
    assert_eq!(modules(&kustomization), [json!(MODULE)]);

    let folders = deploy_folders::with_a_policy();
    kustomization["resources"] = folders.iter().map(|folder| deploy_folders::from_outside(folder)).collect();
    assert_eq!(modules(&kustomization), vec![json!(MODULE); folders.len()]);
}

pub(crate) fn settings_reach_every_policy(cluster: &ApiServer) {
    let policies = policies_of(cluster, &from_the_guide("Settings and options"));
    assert_eq!(policies.len(), 3);
    for policy in &policies {
        assert_eq!([&policy["spec"]["module"], &policy["spec"]["mode"]], [MODULE, "monitor"]);
        let settings = &policy["spec"]["settings"];
        assert_eq!(settings["limits"], json!({ "maxNodes": 100 }));
        let answer = e2e_tests::policy().validate_settings(settings.to_string().as_bytes()).unwrap();
        assert_eq!(answer, json!({ "valid": true }));
    }
    assert!(policies.iter().any(|policy| policy["spec"]["settings"]["lookups"] == true));
}

/// Why the guide applies on the server's side. It needs the base policy to be stored.
pub(crate) fn only_a_server_side_apply_keeps_a_null(kubectl: &Kubectl) {
    let mut policy = corpus::read_yaml("deploy/base/policy.yaml");
    policy["spec"]["settings"]["overrides"] = json!([{ "match": { "pools": ["a"] }, "limits": { "maxNodes": null } }]);
    let limits_after = |verb: &str| {
        let mut stored = kubectl.write(&format!("{verb} --dry-run=server"), &policy).object();
        stored["spec"]["settings"]["overrides"][0]["limits"].take()
    };
    assert_eq!(limits_after("apply --server-side"), json!({ "maxNodes": null }));
    assert_eq!(limits_after("apply"), json!({}));
}
