//! `--list`, and what only manifests are told.

use super::*;

/// The named fields of each item.
fn rows(items: &Value, fields: &str) -> Value {
    let row = |item: &Value| fields.split(' ').map(|field| item[field].clone()).collect::<Value>();
    items.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_page_shows_real_output() {
    let run =
        lint_in(&corpus::project_path(""), "--list examples/default-replicas.yaml examples/scale-from-zero.yaml", "");
    let block = format!("examples/scale-from-zero.yaml\n{}```", stdout(&run));
    assert!(read_text("docs/linter.md").contains(&block), "{block}");
}

#[test]
fn entries_are_merged_with_their_class_and_totalled_by_cluster() {
    let fixed_size = object("MachineDeployment", "fixed", json!({ "clusterName": "a", "replicas": 4 }));
    let text = class(json!({ MIN: "2", MAX: "9" }))
        + &cluster("b", json!({}))
        + &cluster("a", json!({ MAX: "5" }))
        + &fixed_size;
    let report = report("--list - -n team", &[("-", &text)]);
    let groups =
        json!([["team", "a", "fixed", null, null], ["team", "a", "workers", 2, 5], ["team", "b", "workers", 2, 9]]);
    assert_eq!(rows(&report["groups"], "namespace cluster name min max"), groups);
    assert_eq!(rows(&report["totals"], "cluster groups count min max"), json!([["a", 2, 6, 6, 9], ["b", 1, 2, 2, 9]]));
}

#[test]
fn a_group_at_zero_shows_what_the_autoscaler_will_predict() {
    let text = group("'0'", "'2'")
        + "    capacity.cluster-autoscaler.kubernetes.io/cpu: '4'\n"
        + "    capacity.cluster-autoscaler.kubernetes.io/taints: gpu=yes:NoSchedule\n"
        + "spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/a: b}}}}\n";
    let prediction = json!({ "capacity": { "cpu": "4" }, "labels": ["node.cluster.x-k8s.io/a=b"], "taints": ["gpu=yes:NoSchedule"] });
    assert_eq!(report("--list -", &[("-", &text)])["groups"][0]["prediction"], prediction);
}

#[test]
fn the_templates_taints_are_listed_as_the_autoscaler_merges_them() {
    let taints = ["a", "b", "node.kubernetes.io/not-ready"]
        .map(|key| json!({ "key": key, "value": "old", "effect": "NoSchedule" }));
    let text = group("'0'", "'2'")
        + "    capacity.cluster-autoscaler.kubernetes.io/taints: a=new:NoSchedule\n"
        + &format!("spec: {}\n", json!({ "template": { "spec": { "taints": taints } } }));
    let listed = &report("--list -", &[("-", &text)])["groups"][0]["prediction"]["taints"];
    assert_eq!(*listed, json!(["a=new:NoSchedule", "b=old:NoSchedule"]));
}

#[test]
fn a_dump_of_a_cluster_counts_each_group_once() {
    let labels =
        json!({ "topology.cluster.x-k8s.io/owned": "", "topology.cluster.x-k8s.io/deployment-name": "workers" });
    let made = |kind: &str, owner: &str| {
        let metadata = json!({
            "name": "a-workers-x1", "uid": "1", "labels": labels, "annotations": { MIN: "2", MAX: "9" },
            "ownerReferences": [{ "kind": owner }],
        });
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": kind, "metadata": metadata, "spec": { "clusterName": "a", "replicas": 7 } })
    };
    let items = [
        cluster("a", json!({ MIN: "2", MAX: "9" })),
        made("MachineDeployment", "Cluster").to_string(),
        made("MachineSet", "MachineDeployment").to_string(),
    ];
    let dump = format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{}]}}"#, items.join(","));
    let named_as_its_entry = report("--list -", &[("-", &dump.replace("a-workers-x1", "workers"))]);
    assert_eq!(rows(&named_as_its_entry["groups"], "kind count"), json!([["MachineDeployment", 7]]));
    let report = report("--list -", &[("-", &dump)]);
    assert_eq!(rows(&report["groups"], "name pool count"), json!([["a-workers-x1", "workers", 7]]));
    assert_eq!(rows(&report["totals"], "groups count max"), json!([[1, 7, 9]]));
    assert!(report["notes"][0]["message"].as_str().unwrap().contains("without ClusterClass default/base"));
}

#[test]
fn environments_that_repeat_names_are_totalled_apart() {
    let files = [("dev/a.yaml", &*group("'1'", "'2'")), ("prod/a.yaml", &group("'1'", "'9'"))];
    assert_eq!(rows(&report("--list .", &files)["totals"], "folder max"), json!([["./dev", 2], ["./prod", 9]]));
    says(&lint("--list .", &[]).code(0), "Found no node group");
}

#[test]
fn a_declared_count_beside_limits_is_a_warning_except_in_a_dump() {
    let text = group("'1'", "'9'") + "spec: {replicas: 3}\n";
    assert_eq!(findings("-", &[("-", &text)]), ["replicas-declared@8"]);
    assert_eq!(findings("-", &[("-", &text.replace("name: a", "name: a\n  resourceVersion: '7'"))]), [""; 0]);
}

#[test]
fn a_workload_is_told_what_its_pods_will_gain() {
    let workload = |key: &str| {
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nspec: {{template: {{metadata: {{annotations: {{{key}: 'true'}}}}}}}}"
        )
    };
    let run = lint("- --show-fixes", &[("-", &workload("karpenter.sh/do-not-disrupt"))]).code(0);
    says(&run, "annotations[cluster-autoscaler.kubernetes.io/safe-to-evict]");
    says(&run, "The policy will set it to \"false\" on each Pod.");
    lint("- --deny-warnings", &[("-", &workload("karpenter.sh/do-not-evict"))]).code(1);
}

#[test]
fn unknown_invalid_and_unset_limits_are_told_apart() {
    let named = |name: &str, text: String| text.replace("name: a", &format!("name: {name}")) + "---\n";
    let text =
        named("b", group("${MIN}", "'2'")) + &named("c", group("'1'", "many")) + &cluster("d", json!({ MAX: "5" }));
    let text = text + "\n---\n" + &object("MachineDeployment", "a", json!({ "replicas": "${COUNT}" }));
    let groups = json!([
        ["a", null, null, ["count"], null],
        ["b", null, 2, ["count", "min"], null],
        ["c", 1, null, ["count"], ["max"]],
        ["workers", null, 5, ["count", "min"], null],
    ]);
    assert_eq!(rows(&report("--list -", &[("-", &text)])["groups"], "name min max unknown invalid"), groups);
    let table = stdout(&lint("--list -", &[("-", &text)])).split_whitespace().collect::<Vec<_>>().join(" ");
    for row in ["a MachineDeployment ? - -", "b MachineDeployment ? ? 2", "c MachineDeployment ? 1 invalid"] {
        assert!(table.contains(row), "{table}");
    }
}

#[test]
fn an_entry_is_hidden_only_by_its_own_group() {
    let made = |owner: &str| {
        let labels = json!({ "topology.cluster.x-k8s.io/deployment-name": "workers" });
        let metadata = json!({ "name": "a-workers-x1", "labels": labels, "ownerReferences": [{ "uid": owner }] });
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": metadata, "spec": { "clusterName": "a" } })
    };
    let mut stored: Value =
        serde_json::Deserializer::from_str(&cluster("a", json!({}))).into_iter().next().unwrap().unwrap();
    stored["metadata"]["uid"] = "1".into();
    let names = |owner| {
        let files = [("dev/a.json", &*made(owner).to_string()), ("live/a.json", &stored.to_string())];
        rows(&report("--list .", &files)["groups"], "name")
    };
    assert_eq!(names("2"), json!([["a-workers-x1"], ["workers"]]));
    assert_eq!(names("1"), json!([["a-workers-x1"]]));
}

#[test]
fn node_pools_and_managed_pools_show_their_own_limits() {
    let text = "
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: spot}
spec: {limits: {cpu: 100, nodes: '8'}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: managed}
spec:
  replicas: 2
  template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSManagedMachinePool, name: eks}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata: {name: eks}
spec: {scaling: {minSize: 1, maxSize: 4}}
";
    let groups = json!([
        ["NodePool", null, 8, { "cpu": "100", "nodes": "8" }, null],
        ["MachinePool", 2, null, null, { "min": 1, "max": 4 }],
    ]);
    assert_eq!(rows(&report("--list -", &[("-", text)])["groups"], "kind count max limits poolLimits"), groups);
    let run = lint("--list -", &[("-", text)]);
    says(&run, "cpu=100");
    says(&run, "its pool: 1 to 4");
}

#[test]
fn a_dump_shows_what_is_stored_and_marks_what_the_policy_would_add() {
    let text = group("'0'", "'2'").replace("name: a", "name: a\n  uid: '1'")
        + "spec: {replicas: 0, template: {metadata: {labels: {node.cluster.x-k8s.io/a: b}}}}\n";
    let prediction = &report("--list -", &[("-", &text)])["groups"][0]["prediction"];
    assert_eq!(prediction["labels"], json!([]));
    assert_eq!(prediction["policyWouldAdd"], json!({ "labels": ["node.cluster.x-k8s.io/a=b"], "taints": [] }));
    says(&lint("--list -", &[("-", &text)]), "labels that the policy would add: node.cluster.x-k8s.io/a=b");
}
