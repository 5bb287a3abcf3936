//! The files of `deploy/` that follow from the table of kinds.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::covers::{self, CLUSTER_API, COPY_CONDITION, Cover, DELETIONS, GARBAGE_COLLECTOR, Resource, SCALE, covers};
use crate::{NOTICE, agreement, keep_current, unfolded_yaml};

const KIND: &str = "ClusterAdmissionPolicy";
const BASE_POLICY: &str = "node-autoscaling";

/// This folder was released with one version in its rules. The API server converts the other.
const ONLY_THE_NEWEST_VERSION: &str = "k3s";

fn folder(cover: &Cover) -> String {
    match cover.name.as_str() {
        CLUSTER_API => "deploy/base".to_owned(),
        name @ (SCALE | DELETIONS) => format!("deploy/overlays/{name}"),
        name => format!("deploy/{name}"),
    }
}

fn policy_name(cover: &Cover) -> String {
    if cover.name == CLUSTER_API { BASE_POLICY.to_owned() } else { format!("{BASE_POLICY}-{}", cover.name) }
}

fn write(path: &str, comment: &str, documents: &[Value]) {
    let comment: String = comment.lines().chain([NOTICE]).map(|line| format!("# {line}\n")).collect();
    keep_current(path, &(comment + &documents.iter().map(unfolded_yaml).collect::<Vec<_>>().join("---\n")));
}

fn write_component(folder: &str, comment: &str, mut fields: Value) {
    json_patch::merge(&mut fields, &json!({ "apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component" }));
    write(&format!("{folder}/kustomization.yaml"), comment, &[fields]);
}

/// Kustomize takes `name` for a regular expression that must match a whole name.
fn patch_of_policies(name: &str, operations: &Value) -> Value {
    json!([{ "target": { "kind": KIND, "name": name }, "patch": unfolded_yaml(operations) }])
}

fn resource_names(resources: &[Resource]) -> Vec<&str> {
    resources.iter().map(|it| it.resource.as_str()).collect()
}

fn rbac(name: &str, account: &str, verb: &str, resources: &[Resource]) -> [Value; 2] {
    let group = "rbac.authorization.k8s.io";
    let rule =
        |same: &[Resource]| json!({ "apiGroups": [same[0].group], "resources": resource_names(same), "verbs": [verb] });
    let role = json!({
        "apiVersion": format!("{group}/v1"),
        "kind": "ClusterRole",
        "metadata": { "name": name },
        "rules": resources.chunk_by(|a, b| a.group == b.group).map(rule).collect::<Value>(),
    });
    let binding = json!({
        "apiVersion": format!("{group}/v1"),
        "kind": "ClusterRoleBinding",
        "metadata": { "name": name },
        "roleRef": { "apiGroup": group, "kind": "ClusterRole", "name": name },
        "subjects": [{ "kind": "ServiceAccount", "name": account, "namespace": "kubewarden" }],
    });
    [role, binding]
}

fn write_lookup_rbac(folder: &str, name: &str, resources: &[Resource]) {
    let comment = "The policy reads single objects, and never lists or watches.";
    write(&format!("{folder}/rbac.yaml"), comment, &rbac(name, "policy-server", "get", resources));
}

fn context_resources(resources: &[Resource]) -> Vec<Value> {
    let grant = |it: &Resource, version| json!({ "apiVersion": format!("{}/{version}", it.group), "kind": it.kind });
    resources.iter().flat_map(|it| it.versions.iter().map(move |version| grant(it, version.as_str()))).collect()
}

fn admission_rules(cover: &Cover) -> Value {
    let rule = |same: &[Resource]| {
        let Resource { group, versions, operations, .. } = &same[0];
        let count = if cover.name == ONLY_THE_NEWEST_VERSION { 1 } else { versions.len() };
        let versions: BTreeSet<_> = versions[..count].iter().collect();
        json!({ "apiGroups": [group], "apiVersions": versions, "resources": resource_names(same), "operations": operations })
    };
    cover.kinds.chunk_by(|a, b| (&a.group, &a.versions) == (&b.group, &b.versions)).map(rule).collect()
}

/// Kustomize cannot follow the settings, so a copy goes past the policy only when a controller writes it.
fn not_a_controllers_copy(is_copy: &str) -> String {
    let (mut names, mut patterns) = (String::new(), String::new());
    for account in covers::controllers() {
        let start = account.trim_end_matches('*');
        assert!(!start.contains('*'), "the condition has no form for {account}");
        if start == account {
            names += &format!("  '{account}',\n");
        } else {
            patterns += &format!(" || request.userInfo.username.startsWith('{start}')");
        }
    }
    format!("!((request.userInfo.username in [\n{names}  '{GARBAGE_COLLECTOR}'\n]{patterns} ) && {is_copy})")
}

/// What the base policy reads once a bound is set.
fn classes(cover: &Cover) -> Vec<Resource> {
    cover.looked_up.iter().filter(|it| it.kind == "ClusterClass").cloned().collect()
}

fn policy(cover: &Cover) -> Value {
    let (mut metadata, mut spec) = (json!({ "name": policy_name(cover) }), cover.spec.clone());
    spec["module"] = format!("registry://{}", agreement::module_reference()).into();
    spec["rules"] = admission_rules(cover);
    let looked_up = if cover.name == SCALE { cover.looked_up.clone() } else { classes(cover) };
    if !looked_up.is_empty() {
        spec["contextAwareResources"] = context_resources(&looked_up).into();
    }
    if let Some(is_copy) = &cover.is_copy {
        let mut conditions = spec["matchConditions"].as_array_mut().unwrap().iter_mut();
        conditions.find(|it| it["name"] == COPY_CONDITION).unwrap()["expression"] =
            not_a_controllers_copy(is_copy).into();
        metadata["labels"] = json!({ "node-autoscaling-policy/has-copies": "" });
    }
    json!({ "apiVersion": "policies.kubewarden.io/v1", "kind": KIND, "metadata": metadata, "spec": spec })
}

#[test]
fn each_policys_folder_is_current() {
    let mut policies = BTreeSet::new();
    for cover in covers() {
        let (folder, name) = (folder(&cover), policy_name(&cover));
        let path = format!("{folder}/policy.yaml");
        write(&path, "", &[policy(&cover)]);
        policies.insert(PathBuf::from(path));

        let mut resources = vec!["policy.yaml", "rbac.yaml"];
        if cover.name == SCALE {
            write_lookup_rbac(&folder, &name, &cover.looked_up);
        } else if cover.spec["backgroundAudit"] == false {
            resources.pop();
        } else {
            let mut comment = "Lets Kubewarden's audit scanner report on stored objects.".to_owned();
            let mut documents = rbac(&format!("{name}-audit"), "audit-scanner", "list", &cover.kinds).to_vec();
            if cover.name == CLUSTER_API {
                comment += "\nLets the policy read a Cluster's class, which it does once a bound is set.";
                documents.extend(rbac(&format!("{name}-classes"), "policy-server", "get", &classes(&cover)));
            }
            write(&format!("{folder}/rbac.yaml"), &comment, &documents);
        }
        let kustomization =
            json!({ "apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": resources });
        write(&format!("{folder}/kustomization.yaml"), "", &[kustomization]);
    }
    let stored = corpus::files_below("deploy").into_iter().filter(|file| file.ends_with("policy.yaml"));
    assert_eq!(policies, stored.collect(), "deploy/ holds a policy that the table does not");
}

#[test]
fn the_lookup_components_are_current() {
    for cover in covers().iter().filter(|cover| cover.name != SCALE && !cover.looked_up.is_empty()) {
        let (role, grants) = (format!("{}-lookups", policy_name(cover)), context_resources(&cover.looked_up));
        if cover.name == CLUSTER_API {
            let mut patch = policy(cover);
            patch["metadata"] = json!({ "name": BASE_POLICY });
            patch["spec"] = json!({ "settings": { "lookups": true }, "contextAwareResources": grants });
            write("deploy/components/lookups/policy-patch.yaml", "", &[patch]);
            write_lookup_rbac("deploy/components/lookups", &role, &cover.looked_up);
        } else {
            let folder = format!("{}/lookups", folder(cover));
            let add = |grant| json!({ "op": "add", "path": "/spec/contextAwareResources/-", "value": grant });
            let patches = patch_of_policies(BASE_POLICY, &grants.iter().map(add).collect());
            let comment = "Lets the base policy read this provider's objects. List it after components/lookups.";
            write_component(&folder, comment, json!({ "resources": ["rbac.yaml"], "patches": patches }));
            write_lookup_rbac(&folder, &role, &cover.looked_up);
        }
    }
}

/// They name each policy, since a user's kustomization may hold other people's too.
#[test]
fn the_stage_components_are_current() {
    let ours = covers().iter().map(policy_name).collect::<Vec<_>>().join("|");
    let write_stage = |stage: &str, comment: &str, path: &str, value: Value| {
        let operations = json!([
            { "op": "add", "path": path, "value": value },
            { "op": "replace", "path": "/spec/failurePolicy", "value": "Ignore" },
        ]);
        let patches = patch_of_policies(&format!("({ours})"), &operations);
        write_component(&format!("deploy/components/{stage}"), comment, json!({ "patches": patches }));
    };
    let comment = "This project's policies log what they would do, and neither deny nor change anything.";
    write_stage("monitor", comment, "/spec/mode", "monitor".into());
    let comment = "This project's policies deny nothing, and say what they would deny. Fixes are applied.";
    write_stage("warn", comment, "/spec/settings/enforce", false.into());
}
