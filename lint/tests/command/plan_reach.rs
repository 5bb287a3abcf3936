//! `--plan` on changes that reach a group from another file or folder, and on objects that are made again.

use super::*;

const PLAN: &str = "head --previous base --plan";

/// Each change as `name is effects`.
fn effects(files: &[(&str, &str)]) -> Vec<String> {
    let describe = |it: &Value| format!("{} is {}", it["name"], it["effects"]).replace(['"', '[', ']'], "");
    report(PLAN, files)["changes"].as_array().unwrap().iter().map(describe).collect()
}

fn workers(version: &str) -> String {
    let spec = json!({ "clusterName": "prod", "replicas": 3, "template": { "spec": { "version": version } } });
    object("MachineDeployment", "web", spec).replace(r#""web""#, r#""web", "namespace": "shop""#)
}

fn node_pool(annotation: (&str, &str), class_kind: &str, cpus: &str) -> String {
    let class = json!({ "group": "karpenter.k8s.aws", "kind": class_kind, "name": "default" });
    let metadata = json!({ "name": "general", "annotations": { annotation.0: annotation.1 } });
    let spec =
        json!({ "limits": { "cpu": cpus }, "template": { "spec": { "nodeClassRef": class, "requirements": [] } } });
    json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": metadata, "spec": spec }).to_string()
}

#[test]
fn a_namespace_takes_along_the_groups_of_its_own_environment() {
    let (namespace, group) = ("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}", &*workers("v1.34.1"));
    let mut files = vec![("base/prod/namespace.yaml", namespace)];
    files.extend(["base/test/namespace.yaml", "head/test/namespace.yaml"].map(|name| (name, namespace)));
    files
        .extend(["base/prod/a.json", "head/prod/a.json", "base/test/a.json", "head/test/a.json"].map(|it| (it, group)));
    assert_eq!(effects(&files), ["web is delete"]);
    assert_eq!(report(PLAN, &files)["changes"][0]["folder"], "head/prod");

    files.push(("head/prod/moved.yaml", namespace));
    assert_eq!(effects(&files), [""; 0]);
}

#[test]
fn objects_of_one_name_in_renamed_files_follow_their_equals() {
    let [old, new, newer] = ["v1.33.1", "v1.34.1", "v1.34.2"].map(workers);
    let with_second = |second: &str| {
        effects(&[("base/old.json", &old), ("base/new.json", &new), ("head/1.json", &old), ("head/2.json", second)])
    };
    assert_eq!(with_second(&new), [""; 0]);
    assert_eq!(with_second(&newer), ["web is replace"]);

    let swapped = [("base/a.json", &*old), ("base/b.json", &new), ("head/a.json", &new), ("head/b.json", &old)];
    assert_eq!(effects(&swapped), ["web is replace"; 2]);
}

#[test]
fn a_node_pool_that_is_forced_is_deleted_and_made_again() {
    let after_edit = |mark, class_kind, cpus| {
        let (old, new) = (node_pool(mark, "EC2NodeClass", "100"), node_pool(mark, class_kind, cpus));
        effects(&[("base/a.json", &old), ("head/a.json", &new)])
    };
    let flux = ("kustomize.toolkit.fluxcd.io/force", "enabled");
    assert_eq!(after_edit(flux, "NodeClass", "100"), ["general is delete,create"]);
    assert_eq!(after_edit(flux, "EC2NodeClass", "200"), ["general is limits"]);
    let argo = ("argocd.argoproj.io/sync-options", "Force=true,Replace=true");
    assert_eq!(after_edit(argo, "EC2NodeClass", "200"), ["general is delete,create"]);
}

#[test]
fn a_patch_that_would_fill_the_memory_is_unknown() {
    let doubled = "{{ $a = list $a $a }}".repeat(18);
    let template = format!("{{{{ $a := list 0 }}}}{doubled}{{{{ list {} }}}}", "$a ".repeat(100));
    let (api_version, kind) = ("infrastructure.cluster.x-k8s.io/v1beta2", "AWSMachineTemplate");
    let with_patch = |value: &str| {
        let selected = json!({ "machineDeploymentClass": { "names": ["web"] } });
        let definition = json!({
            "selector": { "apiVersion": api_version, "kind": kind, "matchResources": selected },
            "jsonPatches": [{ "op": "add", "path": "/spec/template", "valueFrom": { "template": value } }],
        });
        let reference = json!({ "templateRef": { "apiVersion": api_version, "kind": kind, "name": "t" } });
        let workers = json!({ "machineDeployments": [{ "class": "web", "infrastructure": reference }] });
        let class = json!({ "workers": workers, "patches": [{ "name": "p", "definitions": [definition] }] });
        object("ClusterClass", "base", class) + &cluster("prod", json!({}))
    };
    let run = lint(PLAN, &[("base/a.json", &with_patch("a")), ("head/a.json", &with_patch(&template))]);
    says(&run, "? workers  unknown");
    says(&run, "a template that runs this long");
}
