//! What the library gives as data, which no case file can express.

use node_autoscaling_policy::{ObjectRef, Outcome, Policy};
use serde_json::{Value, json};

#[test]
fn evaluate_gives_the_findings_as_data() {
    let (policy, nothing) = (Policy::new(&Value::Null).unwrap(), |_: ObjectRef<'_>| Ok(None));
    let evaluate = |object: Value| policy.evaluate(&corpus::request(&object, None).to_string(), &nothing).unwrap();
    assert!(!evaluate(json!({ "apiVersion": "v1", "kind": "ConfigMap" })).is_judged());

    let labels: Value = (0..20).map(|n| (format!("k8s.io/~{n}"), "a")).collect();
    let spec = json!({ "workers": { "machinePools": [{}, { "class": "a", "metadata": { "labels": labels } }] } });
    let decision = evaluate(json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "spec": spec }));
    let first = decision.findings().next().unwrap();
    assert!(decision.is_judged() && decision.findings().count() == 20);
    assert_eq!(first.pointer, "/spec/workers/machinePools/1/metadata/labels/k8s.io~1~00");
    assert_eq!((first.outcome, first.values.as_slice()), (Outcome::Denied, ["k8s.io/~0".to_owned()].as_slice()));
}

#[test]
fn a_finding_knows_its_pool_entry_and_the_line_of_the_class() {
    let entry = json!({ "name": "gpu", "class": "b", "metadata": { "annotations": { corpus::MIN: "5" } } });
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machinePools": [entry] } });
    let cluster = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Cluster",
        "metadata": { "namespace": "ml", "name": "prod" },
        "spec": { "topology": topology },
    });
    let inherited =
        json!({ "class": "b", "metadata": { "annotations": { corpus::MAX: "3" }, "labels": { "k8s.io/a": "" } } });
    let class = json!({ "kind": "ClusterClass", "spec": { "workers": { "machinePools": [{}, inherited] } } });
    let (policy, request) =
        (Policy::new(&json!({ "lookups": true })).unwrap(), corpus::request(&cluster, None).to_string());

    let decision = policy.evaluate(&request, &|_: ObjectRef<'_>| Ok(Some(class.clone()))).unwrap();
    let subject = &decision.findings().next().unwrap().subject;
    assert_eq!([&subject.kind, &subject.namespace, &subject.name], ["Cluster", "ml", "prod"]);
    assert_eq!([subject.cluster.as_deref(), subject.pool.as_deref()], [Some("prod"), Some("gpu")]);
    let sources = decision.findings().map(|finding| finding.source.clone().unwrap());
    assert_eq!(
        sources.map(|it| format!("{} {}/{} {}", it.kind, it.namespace, it.name, it.pointer)).collect::<Vec<_>>(),
        [
            format!(
                "ClusterClass ml/base /spec/workers/machinePools/1/metadata/annotations/{}",
                corpus::MAX.replace('/', "~1")
            ),
            "ClusterClass ml/base /spec/workers/machinePools/1/metadata/labels/k8s.io~1a".to_owned(),
        ]
    );

    let decision = policy.evaluate(&request, &|_: ObjectRef<'_>| Err("forbidden".to_owned())).unwrap();
    assert_eq!(
        decision.lookup_failures(),
        [r#"judged without ClusterClass "base", which could not be read: forbidden"#]
    );
}

#[test]
fn a_count_outside_its_pool_points_at_the_limit_that_it_passes() {
    let api_version = "infrastructure.cluster.x-k8s.io/v1beta2";
    let pointer = |count: i32| {
        let machine =
            json!({ "infrastructureRef": { "apiVersion": api_version, "kind": "AWSMachinePool", "name": "a" } });
        let spec = json!({ "replicas": count, "template": { "spec": machine } });
        let group = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachinePool", "spec": spec });
        let pool = |it: ObjectRef<'_>| Ok(Some(json!({ "kind": it.kind, "spec": { "minSize": 2, "maxSize": 4 } })));
        let policy = Policy::new(&json!({ "lookups": true })).unwrap();
        let decision = policy.evaluate(&corpus::request(&group, None).to_string(), &pool).unwrap();
        decision.findings().next().unwrap().source.clone().unwrap().pointer
    };
    assert_eq!([pointer(1), pointer(5)], ["/spec/minSize", "/spec/maxSize"]);
}

#[test]
fn a_verdict_on_a_domain_rests_on_the_key_unless_that_holds_a_placeholder() {
    let values = |label: &str| {
        let spec = json!({ "agentConfig": { "nodeLabels": [label] } });
        let config = json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "RKE2Config", "spec": spec });
        let request = corpus::request(&config, None).to_string();
        let decision = Policy::new(&Value::Null).unwrap().evaluate(&request, &|_: ObjectRef<'_>| Ok(None)).unwrap();
        decision.findings().next().unwrap().values.clone()
    };
    assert_eq!([values("k8s.io/a=b"), values("k8s.io/${NAME}=b")], [["k8s.io/a"], ["k8s.io"]]);
}
