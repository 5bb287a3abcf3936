//! `--plan` on the output of `terraform show -json`.

use super::*;

const UNKNOWN: &str = "unknown";

fn pool(expire_after: &str) -> Value {
    let class = json!({ "group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "general" });
    let template = json!({ "spec": { "nodeClassRef": class, "expireAfter": expire_after, "requirements": [] } });
    let spec = json!({ "template": template, "limits": { "cpu": "100" } });
    json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": { "name": "web" }, "spec": spec })
}

fn node_class(role: &str) -> Value {
    let spec = json!({ "role": role, "amiSelectorTerms": [{ "alias": "al2023@v20250101" }] });
    json!({ "apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": { "name": "general" }, "spec": spec })
}

fn workers(version: &str) -> Value {
    let spec = json!({ "clusterName": "prod", "replicas": 3, "template": { "spec": { "version": version } } });
    serde_json::from_str(&object("MachineDeployment", "workers", spec)).unwrap()
}

/// `actions` are joined by commas.
fn resource(address: &str, actions: &str, before: Value, after: Value) -> Value {
    let mut parts: Vec<_> = address.split('.').collect();
    let of_resource = parts.split_off(parts.len() - 2);
    let actions: Vec<_> = actions.split(',').collect();
    let change = json!({ "actions": actions, "before": before, "after": after, "after_unknown": {} });
    let module = (!parts.is_empty()).then(|| parts.join("."));
    json!({ "address": address, "module_address": module, "mode": "managed", "type": of_resource[0], "change": change })
}

/// A null is a side that has no resource.
fn kubectl(address: &str, actions: &str, before: Value, after: Value) -> Value {
    let attributes = |object: Value| match object {
        Value::Null => Value::Null,
        object => json!({ "yaml_body": serde_saphyr::to_string(&object).unwrap() }),
    };
    let marks = json!({ "yaml_body": true });
    let resource = resource(address, actions, attributes(before), attributes(after));
    with(resource, json!({ "before_sensitive": marks, "after_sensitive": marks }))
}

fn kubernetes(actions: &str, before: Value, after: Value) -> Value {
    let attributes = |object: Value| json!({ "manifest": object, "object": object });
    resource("kubernetes_manifest.a", actions, attributes(before), attributes(after))
}

fn unchanged(address: &str, object: Value) -> Value {
    kubectl(address, "no-op", object.clone(), object)
}

/// Merges a patch into the resource's `change`.
fn with(mut resource: Value, patch: Value) -> Value {
    json_patch::merge(&mut resource["change"], &patch);
    resource
}

/// As in Terraform's own output, the version comes first.
fn plan_of(resources: &[Value]) -> String {
    let head = r#""format_version":"1.2","terraform_version":"1.11.4","planned_values":{}"#;
    format!(r#"{{{head},"resource_changes":{},"complete":true,"errored":false}}"#, json!(resources))
}

fn plan(resources: &[Value], arguments: &str) -> Assert {
    lint(&format!("plan.json --plan {arguments}"), &[("plan.json", &plan_of(resources))])
}

/// The effects of all changes, sorted.
fn effects(resources: &[Value]) -> Vec<String> {
    let report = json_of(&plan(resources, "--format json"));
    assert_eq!(report["errors"], json!([]));
    let effects = report["changes"].as_array().unwrap().iter().flat_map(|it| it["effects"].as_array().unwrap());
    let mut effects: Vec<_> = effects.map(|it| it.as_str().unwrap().to_owned()).collect();
    effects.sort();
    effects
}

#[test]
fn a_changed_class_reaches_a_pool_that_terraform_leaves_alone() {
    let class = kubectl("module.eks.kubectl_manifest.class", "update", node_class("a"), node_class("b"));
    let resources = [class, unchanged("kubectl_manifest.pool", pool("720h"))];
    assert_eq!(effects(&resources), ["replace"]);
    says(&plan(&resources, "--fail-on replace").code(1), "plan.json/module.eks.kubectl_manifest.class:");
    says(&lint("- --plan", &[("-", &plan_of(&resources))]).success(), "<stdin>/module.eks.kubectl_manifest.class:");
}

#[test]
fn each_module_s_pool_has_its_own_class() {
    let resources = [
        kubectl("module.dev.kubectl_manifest.class", "update", node_class("a"), node_class("b")),
        unchanged("module.dev.kubectl_manifest.pool", pool("720h")),
        unchanged("module.prod.kubectl_manifest.class", node_class("a")),
        unchanged("module.prod.kubectl_manifest.pool", pool("720h")),
    ];
    assert_eq!(effects(&resources), ["replace"]);
    never_says(&plan(&resources, ""), "module.prod");
}

#[test]
fn only_what_terraform_destroys_is_deleted() {
    let removed = |actions, object| kubectl("kubectl_manifest.a", actions, object, Value::Null);
    let apply_only = json!({ "before": { "apply_only": true } });
    let mut kept_by_others = workers("v1.34.1");
    kept_by_others["metadata"]["annotations"] = json!({ "argocd.argoproj.io/sync-options": "Prune=false" });
    assert_eq!(effects(&[removed("delete", kept_by_others)]), ["delete"]);
    assert_eq!(effects(&[removed("forget", workers("v1.34.1"))]), [""; 0]);
    assert_eq!(effects(&[with(removed("delete", workers("v1.34.1")), apply_only.clone())]), [""; 0]);
    let replaced = kubectl("kubectl_manifest.a", "delete,create", workers("v1.34.1"), workers("v1.34.2"));
    assert_eq!(effects(&[with(replaced, apply_only)]), ["replace"]);
}

#[test]
fn a_resource_that_is_made_anew_is_deleted_and_created() {
    let same = || workers("v1.34.1");
    for actions in ["delete,create", "create,delete"] {
        assert_eq!(effects(&[kubernetes(actions, same(), same())]), ["create", "delete"]);
    }
    let old = kubectl("kubectl_manifest.old", "delete", same(), Value::Null);
    assert_eq!(effects(&[old, kubectl("kubectl_manifest.new", "create", Value::Null, same())]), ["create", "delete"]);
}

#[test]
fn override_namespace_places_the_object() {
    let created = kubectl("kubectl_manifest.a", "create", Value::Null, workers("v1.34.1"));
    let run = plan(&[with(created, json!({ "after": { "override_namespace": "shop" } }))], "--format json");
    assert_eq!(json_of(&run)["changes"][0]["namespace"], "shop");
}

#[test]
fn what_is_known_only_after_apply_is_unknown() {
    let whole = json!({ "after": { "yaml_body": null }, "after_unknown": { "yaml_body": true } });
    for actions in ["update", "delete,create"] {
        assert_eq!(
            effects(&[with(kubectl("kubectl_manifest.a", actions, pool("1h"), pool("1h")), whole.clone())]),
            [UNKNOWN]
        );
    }
    assert_eq!(
        effects(&[with(kubectl("kubectl_manifest.a", "create", Value::Null, pool("1h")), whole.clone())]),
        [UNKNOWN]
    );
    let settings = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "a" } });
    let unrelated = with(kubectl("kubectl_manifest.a", "update", settings.clone(), settings), whole);
    assert_eq!(effects(&[unrelated, unchanged("kubectl_manifest.pool", pool("1h"))]), [""; 0]);

    for (object, pointer) in [
        (workers("v1.34.1"), "/spec/template/spec/version"),
        (workers("v1.34.1"), "/spec/replicas"),
        (workers("v1.34.1"), "/spec/template"),
        (workers("v1.34.1"), "/metadata/name"),
        (node_class("a"), "/spec/role"),
        (node_class("a"), ""),
    ] {
        let nested =
            |leaf| pointer.rsplit('/').filter(|it| !it.is_empty()).fold(leaf, |inner, key| json!({ key: inner }));
        let unknown = json!({ "after": { "manifest": nested(Value::Null) }, "after_unknown": { "manifest": nested(json!(true)) } });
        let resource = with(kubernetes("update", object.clone(), object), unknown);
        assert_eq!(effects(&[resource, unchanged("kubectl_manifest.pool", pool("1h"))]), [UNKNOWN], "{pointer}");
    }
}

#[test]
fn the_server_s_defaults_are_no_change_but_drift_is_unknown() {
    let same = || kubernetes("update", workers("v1.34.1"), workers("v1.34.1"));
    let defaults = json!({
        "before": { "object": { "spec": { "paused": false } } },
        "after_unknown": { "object": { "spec": { "paused": true } } },
    });
    assert_eq!(effects(&[with(same(), defaults.clone())]), [""; 0]);
    assert_eq!(effects(&[with(with(same(), defaults), json!({ "before": { "manifest": null } }))]), [""; 0]);
    assert_eq!(effects(&[with(same(), json!({ "before": { "object": workers("v1.33.0") } }))]), [UNKNOWN]);
    let reapplied = kubectl("kubectl_manifest.a", "update", pool("1h"), pool("1h"));
    assert_eq!(effects(&[with(reapplied, json!({ "after_unknown": { "yaml_incluster": true } }))]), [UNKNOWN]);
}

#[test]
fn a_sensitive_value_is_never_printed_but_its_change_is_seen() {
    let (old, new) = (workers("v1.77.1"), workers("v1.77.2"));
    let marked = |marks: Value| json!({ "after_sensitive": { "manifest": marks } });
    let version = json!({ "spec": { "template": { "spec": { "version": true } } } });
    let fields = json!({ "after": { "sensitive_fields": ["spec.template.spec.version"] } });
    for resource in [
        with(kubernetes("update", old.clone(), new.clone()), marked(version.clone())),
        with(kubernetes("update", old.clone(), new.clone()), marked(json!(true))),
        with(kubectl("kubectl_manifest.a", "update", old.clone(), new), fields),
    ] {
        for format in ["text", "json", "markdown", "github"] {
            let run = plan(std::slice::from_ref(&resource), &format!("--format {format} --fail-on replace,unknown"));
            never_says(&run.code(1), "v1.77");
        }
    }
    assert_eq!(effects(&[with(kubernetes("update", old.clone(), old), marked(version))]), [""; 0]);
}

#[test]
fn a_resource_that_is_not_read_does_not_pass_for_no_change() {
    let beside_a_pool = |address, actions| {
        [resource(address, actions, json!({}), json!({})), unchanged("kubectl_manifest.pool", pool("1h"))]
    };
    for address in ["helm_release.pools", "module.eks.aws_eks_node_group.a", "google_container_node_pool.a"] {
        assert_eq!(effects(&beside_a_pool(address, "update")), [UNKNOWN]);
        assert_eq!(effects(&beside_a_pool(address, "no-op")), [""; 0]);
        says(&plan(&beside_a_pool(address, "update"), ""), address);
        plan(&beside_a_pool(address, "update"), &format!("--fail-on unknown --exclude {address}")).success();
    }
    assert_eq!(effects(&beside_a_pool("kubernetes_namespace.a", "delete")), [UNKNOWN]);
    assert_eq!(effects(&beside_a_pool("aws_s3_bucket.a", "update")), [""; 0]);
    let release =
        |version| json!({ "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "spec": version });
    assert_eq!(effects(&[kubectl("kubectl_manifest.a", "update", release(1), release(2))]), [UNKNOWN]);
}

#[test]
fn a_change_with_no_group_in_sight_is_unknown() {
    let class = kubectl("kubectl_manifest.class", "update", node_class("a"), node_class("b"));
    assert_eq!(effects(std::slice::from_ref(&class)), [UNKNOWN]);
    assert_eq!(effects(&[class, unchanged("kubectl_manifest.other", workers("v1.34.1"))]), [UNKNOWN]);
    assert_eq!(effects(&[resource("null_resource.a", "create", Value::Null, json!({}))]), [UNKNOWN]);
    never_says(&plan(&[], "").success(), "In a folder");
}

#[test]
fn a_plan_that_leaves_resources_out_says_so() {
    let targeted =
        plan_of(&[unchanged("kubectl_manifest.pool", pool("1h"))]).replace(r#"e":true,"e"#, r#"e":false,"e"#);
    says(&lint("- --plan --fail-on unknown", &[("-", &targeted)]).code(1), "leaves resources out");
}

#[test]
fn terraform_s_other_outputs_are_named() {
    let sound = plan_of(&[kubectl("kubectl_manifest.a", "create", Value::Null, pool("hunter2"))]);
    for (text, expected) in [
        (r#"{"format_version":"1.0","terraform_version":"1.11.4","values":{}}"#, "state, not a plan"),
        (r#"{"format_version":"1.0"}"#, "state, not a plan"),
        (r#"{"version": 4, "terraform_version": "1.11.4", "serial": 3, "lineage": "a"}"#, "state, not a plan"),
        (r#"{"@level":"info","@message":"Terraform 1.11.4","@module":"terraform.ui"}"#, "Terraform's log"),
        ("PK\u{3}\u{4}\u{14}tfplan", "a saved plan"),
        (&sound.replace(r#""errored":false"#, r#""errored":true"#), "Terraform failed"),
        (&sound.replace("1.2", "2.0"), "format_version"),
        (&sound[..sound.len() - 40], "is cut off"),
        (&sound.replace("[\"create\"]", "\"hunter2\""), "cannot be read at line 1"),
        (HEAD, "--base"),
    ] {
        let run = lint("a --plan", &[("a", text)]).code(2);
        says(&run, expected);
        never_says(&run, "hunter2");
    }
}
