//! For each provider and API version, the YAML in a remedy gives the Nodes what the settings ask for.

use corpus::remedy::follow;
use model::objects::providers::{self, ProvidedKind, Role};
use node_autoscaling_policy::{ObjectRef, Outcome, Policy};
use serde_json::{Value, json};

fn policy() -> Policy {
    let require = json!([
        { "key": "example.com/cost", "operator": "Exists" },
        { "key": "tier", "operator": "In", "values": ["1"] },
    ]);
    let taints = json!([
        { "key": "nvidia.com/gpu", "effect": "NoSchedule" },
        { "key": "team", "value": "ml", "effect": "NoExecute" },
    ]);
    Policy::new(&json!({ "lookups": true, "nodes": { "require": require, "taints": taints } })).unwrap()
}

/// Each finding on one of the objects, as the writer reads it.
fn findings(policy: &Policy, objects: &[Value], judged: usize) -> Vec<(Outcome, String)> {
    let lookup = |wanted: ObjectRef<'_>| {
        Ok(objects.iter().find(|it| it["apiVersion"] == wanted.api_version && it["kind"] == wanted.kind).cloned())
    };
    let decision = policy.evaluate(&corpus::request(&objects[judged], None).to_string(), &lookup).unwrap();
    decision
        .findings()
        .map(|it| (it.outcome, format!("{}: {}: {} {}", it.rule, it.path, it.problem, it.remedy)))
        .collect()
}

#[track_caller]
fn assert_remedies_work(policy: &Policy, objects: &mut [Value], denials: usize) {
    let found = findings(policy, objects, 0);
    let denied: Vec<_> = found.iter().filter(|it| it.0 == Outcome::Denied).map(|it| it.1.as_str()).collect();
    assert_eq!(denied.len(), denials, "{found:#?}");
    follow(&denied, objects).unwrap();
    for judged in 0..objects.len() {
        assert_eq!(findings(policy, objects, judged), [], "after {denied:#?}, in {objects:#?}");
    }
}

/// A MachinePool, as its template takes no taints, with an empty object of this kind behind it.
fn pool_on(kind: &ProvidedKind, name: &str, version: &str) -> [Value; 2] {
    let reference = json!({ "apiGroup": kind.group(), "kind": name, "name": "a" });
    let machine = match kind.role {
        Role::Bootstrap => json!({ "bootstrap": { "configRef": reference } }),
        _ => json!({ "infrastructureRef": reference }),
    };
    let spec = json!({ "replicas": 1, "template": { "spec": machine } });
    [
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachinePool", "spec": spec }),
        json!({ "apiVersion": format!("{}/{version}", kind.group()), "kind": name, "metadata": { "name": "a" } }),
    ]
}

#[test]
fn every_provider_takes_the_yaml_that_is_advised_for_it() {
    let gives_labels = |kind: &&ProvidedKind| {
        let is_for_workers = kind.role == Role::Bootstrap && kind.has_template;
        is_for_workers || (kind.role == Role::InfrastructurePool && kind.name != "AWSMachinePool")
    };
    for kind in providers::kinds().filter(gives_labels) {
        for (name, version) in kind.names().flat_map(|name| kind.versions.iter().map(move |it| (name.clone(), it))) {
            let mut objects = pool_on(kind, &name, version);
            assert_remedies_work(&policy(), &mut objects, 4);
        }
    }
}

#[test]
fn kubeadms_arguments_are_a_map_in_v1beta1_and_a_list_in_v1beta2() {
    let kubeadm = providers::kinds().find(|kind| kind.name == "KubeadmConfig").unwrap();
    let labels = "example.com/cost=CHANGE-ME,tier=1";
    for (version, expected) in [
        ("v1beta1", json!({ "node-labels": labels })),
        ("v1beta2", json!([{ "name": "node-labels", "value": labels }])),
    ] {
        let mut objects = pool_on(kubeadm, kubeadm.name, version);
        assert_remedies_work(&policy(), &mut objects, 4);
        assert_eq!(objects[1]["spec"]["joinConfiguration"]["nodeRegistration"]["kubeletExtraArgs"], expected);
    }
}

#[test]
fn a_pool_of_ranchers_takes_them_itself() {
    let spec = json!({ "rkeConfig": { "machinePools": [{ "name": "a", "quantity": 1 }] } });
    let cluster = json!({ "apiVersion": "provisioning.cattle.io/v1", "kind": "Cluster", "spec": spec });
    assert_remedies_work(&policy(), &mut [cluster], 4);
}

#[test]
fn the_advised_times_are_within_any_age() {
    let times = [None, Some("0s"), Some("30m"), Some("700h"), Some("9000h")];
    for age in ["1s", "9s", "1h", "168h", "720h"] {
        let policy = Policy::new(&json!({ "limits": { "maxNodeAge": age } })).unwrap();
        for (expiry, grace) in times.into_iter().chain([Some("Never")]).flat_map(|it| times.map(|grace| (it, grace))) {
            let node = json!({ "expireAfter": expiry, "terminationGracePeriod": grace });
            let mut pool = [
                json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "spec": { "template": { "spec": node } } }),
            ];
            let denials = findings(&policy, &pool, 0).len();
            assert!(denials == 1 || (grace.is_some() && expiry != Some("Never")), "{node} passes {age}");
            assert_remedies_work(&policy, &mut pool, denials);
        }
    }
}
