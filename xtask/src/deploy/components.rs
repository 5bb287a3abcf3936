//! The Kustomize components that turn lookups on, let a policy add up totals, or choose a stage.

use model::objects::keys::DEFAULT_API_GROUP;
use serde_json::{Value, json};

use super::{policy, rbac};
use crate::covers::{CLUSTER_API, Cover, Resource, SCALE};
use crate::file::{File, to_unfolded_yaml};

/// The files that let the base policy look up a cover's kinds.
pub(super) fn lookups(cover: &Cover) -> Vec<File> {
    // The scale policy does its own lookups, and always may.
    if cover.name == SCALE || cover.looked_up.is_empty() {
        return Vec::new();
    }
    let role_name = format!("{}-lookups", policy::name(cover));
    let entries = policy::context_aware_resources(&cover.looked_up);
    if cover.name == CLUSTER_API {
        let folder = "deploy/components/lookups";
        vec![turn_lookups_on(folder, &entries), rbac::for_lookups(folder, &role_name, &cover.looked_up)]
    } else {
        let folder = format!("{}/lookups", super::folder(cover));
        vec![add_to_lookups(&folder, &entries), rbac::for_lookups(&folder, &role_name, &cover.looked_up)]
    }
}

fn turn_lookups_on(folder: &str, entries: &[Value]) -> File {
    let patch = json!({
        "apiVersion": policy::API_VERSION,
        "kind": policy::KIND,
        "metadata": { "name": policy::BASE_NAME },
        "spec": { "settings": { "lookups": true }, "contextAwareResources": entries },
    });
    File::manifests(format!("{folder}/policy-patch.yaml"), &[patch])
}

fn add_to_lookups(folder: &str, entries: &[Value]) -> File {
    let mut component = patching(policy::BASE_NAME, &appending(entries));
    component["resources"] = json!(["rbac.yaml"]);
    File::manifests(format!("{folder}/kustomization.yaml"), &[component])
        .with_comment("Lets the base policy read this provider's objects. List it after components/lookups.")
}

/// The files that let a cover's policy list the groups of a namespace.
pub(super) fn totals(cover: &Cover, covers: &[Cover]) -> Vec<File> {
    if cover.listed.is_empty() {
        return Vec::new();
    }
    let (folder, name) = (format!("{}/totals", super::folder(cover)), policy::name(cover));
    let always = policy::always_looked_up(cover);
    let mut read = cover.listed.clone();
    // Listed groups take their limits from classes and cloud pools. The base policy's lookups bring the rights to those.
    if cover.name != CLUSTER_API && read.iter().any(|it| it.group == DEFAULT_API_GROUP) {
        let gives_limits = |it: &&Resource| it.kind == "ClusterClass" || it.kind.ends_with("MachinePool");
        let of_groups = covers.iter().filter(|it| it.name != SCALE).flat_map(|it| &it.looked_up);
        read.extend(of_groups.filter(gives_limits).cloned());
    }
    read.retain(|resource| !always.iter().any(|it| it.kind == resource.kind));
    let entries = policy::context_aware_resources(&read);
    let operations = if always.is_empty() {
        json!([{ "op": "add", "path": "/spec/contextAwareResources", "value": entries }])
    } else {
        appending(&entries)
    };
    let mut component = patching(&name, &operations);
    component["resources"] = json!(["rbac.yaml"]);
    let comment = format!("Lets the policy {name} hold limits.total. List it after any lookups.");
    vec![
        File::manifests(format!("{folder}/kustomization.yaml"), &[component]).with_comment(&comment),
        rbac::for_totals(&folder, &format!("{name}-totals"), &cover.listed),
    ]
}

fn appending(entries: &[Value]) -> Value {
    entries
        .iter()
        .map(|entry| json!({ "op": "add", "path": "/spec/contextAwareResources/-", "value": entry }))
        .collect()
}

/// A step on the way to enforcing.
struct Stage {
    name: &'static str,
    comment: &'static str,
    /// The JSON patch operation that puts a policy in this stage.
    operation: Value,
}

pub(super) fn stages(covers: &[Cover]) -> Vec<File> {
    let monitor = Stage {
        name: "monitor",
        comment: "This project's policies log what they would do, and neither deny nor change anything.",
        operation: json!({ "op": "add", "path": "/spec/mode", "value": "monitor" }),
    };
    let warn = Stage {
        name: "warn",
        comment: "This project's policies deny nothing, and say what they would deny. Fixes are applied.",
        operation: json!({ "op": "add", "path": "/spec/settings/enforce", "value": false }),
    };
    // Each policy is named, since a user's kustomization may hold other people's too.
    let names: Vec<String> = covers.iter().map(policy::name).collect();
    let any_of_ours = format!("({})", names.join("|"));
    let fail_open = json!({ "op": "replace", "path": "/spec/failurePolicy", "value": "Ignore" });
    let file = |Stage { name, comment, operation }| {
        let component = patching(&any_of_ours, &json!([operation, fail_open]));
        File::manifests(format!("deploy/components/{name}/kustomization.yaml"), &[component]).with_comment(comment)
    };
    vec![file(monitor), file(warn)]
}

/// A component that patches policies. Kustomize takes `names` for a regular expression that must match a whole name.
fn patching(names: &str, operations: &Value) -> Value {
    json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": [{ "target": { "kind": policy::KIND, "name": names }, "patch": to_unfolded_yaml(operations) }],
    })
}
