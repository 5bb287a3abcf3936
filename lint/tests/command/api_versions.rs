//! A change of API version moves some fields, and their old faults with them.

use super::*;

const ROLE: &str = "node-role.kubernetes.io/worker=";

fn in_version(group: &str, version: &str, kind: &str, spec: Value) -> String {
    let api_version = format!("{group}cluster.x-k8s.io/{version}");
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "a" }, "spec": spec }).to_string()
}

/// `versions` gives an object in `v1beta1` and in `v1beta2`, with a fault that rests on the value.
#[track_caller]
fn only_the_same_fault_is_excused(settings: &str, values: [&str; 2], versions: impl Fn(&str) -> [String; 2]) {
    let [same, other] = values.map(versions);
    let judged = |old: &str, new: &str| {
        lint("new --previous old --settings settings", &[("old", old), ("new", new), ("settings", settings)])
    };
    for (from, to) in [(0, 1), (1, 0)] {
        says(&judged(&same[from], &same[to]).code(0), "already stored");
        judged(&same[from], &other[to]).code(1);
    }
}

#[test]
fn kubelets_arguments_may_be_a_map_or_a_list() {
    for (group, kind, above) in [
        ("bootstrap.", "KubeadmConfig", &[][..]),
        ("bootstrap.", "KubeadmConfigTemplate", &["template", "spec"]),
        ("controlplane.", "KubeadmControlPlane", &["kubeadmConfigSpec"]),
        ("controlplane.", "KubeadmControlPlaneTemplate", &["template", "spec", "kubeadmConfigSpec"]),
    ] {
        let config = |version, args: Value| {
            let config = json!({ "joinConfiguration": { "nodeRegistration": { "kubeletExtraArgs": args } } });
            in_version(group, version, kind, above.iter().rfold(config, |inner, name| json!({ *name: inner })))
        };
        only_the_same_fault_is_excused("{}", [ROLE, "node-role.kubernetes.io/other="], |labels| {
            let list = json!([{ "name": "node-labels", "value": labels }]);
            [config("v1beta1", json!({ "node-labels": labels })), config("v1beta2", list)]
        });
    }
}

#[test]
fn a_worker_class_may_have_its_metadata_in_a_template() {
    for list in ["machineDeployments", "machinePools"] {
        let class = |version, entry| in_version("", version, "ClusterClass", json!({ "workers": { list: [entry] } }));
        only_the_same_fault_is_excused("{}", ["5", "6"], |min| {
            let metadata = json!({ "annotations": { MIN: min, MAX: "3" } });
            [
                class("v1beta1", json!({ "class": "a", "template": { "metadata": metadata } })),
                class("v1beta2", json!({ "class": "a", "metadata": metadata })),
            ]
        });
    }
}

#[test]
fn a_cluster_may_name_its_class_in_either_field() {
    let workers = json!({ "machineDeployments": [{ "name": "a", "class": "a", "replicas": 1 }] });
    let cluster = |version, topology: Value| in_version("", version, "Cluster", json!({ "topology": topology }));
    let settings = "{lookups: true, limits: {maxNodes: 9}, rules: {class-missing: deny}}";
    only_the_same_fault_is_excused(settings, ["missing", "other"], |class| {
        [
            cluster("v1beta1", json!({ "class": class, "workers": workers })),
            cluster("v1beta2", json!({ "classRef": { "name": class }, "workers": workers })),
        ]
    });
}
