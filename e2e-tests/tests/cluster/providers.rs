//! Each provider family's folder in `deploy/`, with one object that it refuses and one that it accepts.

use std::collections::BTreeSet;

use e2e_tests::harness::deploy_folders::{self, from_outside, write_own};
use e2e_tests::harness::{ApiServer, Kubectl, POLICY_SERVER};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use crate::example;

pub(crate) struct Family {
    pub name: &'static str,
    pub api_version: &'static str,
    pub kind: &'static str,
    rule: &'static str,
    /// A sound value, and one that breaks the rule.
    values: [&'static str; 2],
    spec: fn(&str) -> Value,
}

const LABEL_KEYS: [&str; 2] = ["example.com/worker", "node-role.kubernetes.io/worker"];

const fn with_a_label(
    name: &'static str,
    api_version: &'static str,
    kind: &'static str,
    spec: fn(&str) -> Value,
) -> Family {
    Family { name, api_version, kind, rule: "kubelet-label-refused", values: LABEL_KEYS, spec }
}

fn template(spec: Value) -> Value {
    json!({ "template": { "spec": spec } })
}

fn agent(key: &str) -> Value {
    template(json!({ "agentConfig": { "nodeLabels": [format!("{key}=a")] } }))
}

const BOOTSTRAP: &str = "bootstrap.cluster.x-k8s.io/v1beta2";

pub(crate) const FAMILIES: [Family; 10] = [
    with_a_label("rke2", BOOTSTRAP, "RKE2ConfigTemplate", agent),
    with_a_label("k3s", BOOTSTRAP, "KThreesConfigTemplate", agent),
    with_a_label("k0s", BOOTSTRAP, "K0sWorkerConfigTemplate", |key| {
        template(json!({ "args": [format!("--labels={key}=a")] }))
    }),
    with_a_label("talos", "bootstrap.cluster.x-k8s.io/v1beta1", "TalosConfigTemplate", |key| {
        let patch = format!("machine:\n  kubelet:\n    extraArgs:\n      node-labels: {key}=a\n");
        template(json!({ "generateType": "worker", "strategicPatches": [patch] }))
    }),
    with_a_label("eks", BOOTSTRAP, "EKSConfigTemplate", |key| {
        template(json!({ "kubeletExtraArgs": { "node-labels": format!("{key}=a") } }))
    }),
    with_a_label(
        "aws",
        "infrastructure.cluster.x-k8s.io/v1beta2",
        "AWSManagedMachinePool",
        |key| json!({ "labels": { key: "a" } }),
    ),
    Family {
        name: "azure",
        api_version: "infrastructure.cluster.x-k8s.io/v1beta1",
        kind: "AzureManagedMachinePool",
        rule: "limits-invalid",
        values: ["1", "5"],
        spec: |min| json!({ "mode": "User", "sku": "any", "scaling": { "minSize": number(min), "maxSize": 3 } }),
    },
    Family {
        name: "gcp",
        api_version: "infrastructure.cluster.x-k8s.io/v1beta1",
        kind: "GCPManagedMachinePool",
        rule: "limits-invalid",
        values: ["1", "5"],
        spec: |min| json!({ "scaling": { "minCount": number(min), "maxCount": 3 } }),
    },
    with_a_label(
        "rancher",
        "provisioning.cattle.io/v1",
        "Cluster",
        |key| json!({ "rkeConfig": { "machinePools": [{ "name": "web", "workerRole": true, "quantity": 2, "labels": { key: "a" } }] } }),
    ),
    // Karpenter's own CRD refuses restricted labels, but takes any five words as a schedule.
    Family {
        name: "karpenter",
        api_version: "karpenter.sh/v1",
        kind: "NodePool",
        rule: "karpenter-budget-invalid",
        values: ["0 9 * * 1-5", "0 9 * * 1-7"],
        spec: |schedule| {
            let class = json!({ "group": "example.com", "kind": "AnyNodeClass", "name": "any" });
            let budgets = json!([{ "nodes": "10%" }, { "nodes": "0", "schedule": schedule, "duration": "8h" }]);
            json!({
                "template": { "spec": { "nodeClassRef": class, "requirements": [] } },
                "disruption": { "consolidateAfter": "1m", "budgets": budgets },
            })
        },
    },
];

fn number(text: &str) -> i32 {
    text.parse().unwrap()
}

pub(crate) fn folders() -> Vec<String> {
    FAMILIES.iter().map(|family| format!("deploy/{}", family.name)).collect()
}

pub(crate) fn each_family_refuses_and_accepts(kubectl: &Kubectl) {
    let others =
        ["deploy/base", "deploy/workloads", "deploy/overlays/scale", "deploy/overlays/deletions"].map(str::to_owned);
    let tested: BTreeSet<_> = folders().into_iter().chain(others).collect();
    assert_eq!(tested, deploy_folders::with_a_policy().into_iter().collect(), "each family needs an object here");

    for Family { name, api_version, kind, rule, values: [sound, faulty], spec } in FAMILIES {
        let create = |verb, value| {
            let object =
                json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "any" }, "spec": spec(value) });
            kubectl.attempt(verb, Some(&object))
        };
        wait_until(&format!("{name} refuses {faulty}"), || !create("create --dry-run=server", faulty).succeeded);
        create("create", faulty).is_denied(&format!("-{name}.kubewarden.admission\" denied the request: {rule}"));
        let created = create("create", sound);
        // That warning comes from the CRD.
        let is_silent = created.stderr.lines().all(|line| line.contains("are deprecated"));
        assert!(created.succeeded && is_silent, "{name}: {}", created.stderr);
    }
}

fn with_lookups() -> impl Iterator<Item = &'static Family> {
    FAMILIES.iter().filter(|family| family.api_version.contains("cluster.x-k8s.io"))
}

/// The base policy, with the right to read every provider's objects.
pub(crate) fn lookups_kustomization(cluster: &ApiServer) -> String {
    let owners = ["components"].into_iter().chain(with_lookups().map(|family| family.name));
    let components: Vec<_> = owners.map(|owner| from_outside(&format!("deploy/{owner}/lookups"))).collect();
    write_own(cluster, &json!({ "resources": [from_outside("deploy/base")], "components": components }))
}

/// It reads the objects that were accepted above.
pub(crate) fn each_familys_objects_can_be_looked_up(cluster: &ApiServer) {
    for Family { name, api_version, kind, .. } in with_lookups() {
        cluster.client(POLICY_SERVER).run(&format!("get {kind}/any"));
        if api_version.starts_with("bootstrap.") {
            let mut group = example("scale-from-zero");
            let config = &mut group["spec"]["template"]["spec"]["bootstrap"]["configRef"];
            (config["kind"], config["name"]) = (json!(kind), json!("any"));
            let created = cluster.admin.write("create --dry-run=server", &group);
            created.is_accepted_in_silence();
            let predicted =
                &created.object()["metadata"]["annotations"]["capacity.cluster-autoscaler.kubernetes.io/labels"];
            assert_eq!(predicted, "example.com/worker=a,node.cluster.x-k8s.io/pool=gpu", "{name}");
        }
    }
}
