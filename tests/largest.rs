//! Input and output at their stated limits, and just past them.

use corpus::Answer;
use node_autoscaling_policy::{ObjectRef, Policy, User, Write, validate};
use serde_json::{Value, json};

#[test]
fn a_class_is_merged_only_up_to_its_limit() {
    let entries = vec![json!({ "class": "a", "replicas": 1 }); 2];
    let topology = json!({ "classRef": { "name": "a" }, "workers": { "machinePools": entries } });
    let cluster =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": { "topology": topology } });
    let payload = json!({ "request": corpus::request(&cluster, None), "settings": { "lookups": true } }).to_string();
    let warnings = |bytes_per_entry: usize| {
        let entry = json!({ "class": "a", "metadata": { "labels": { "a": "" }, "annotations": { "ab": "x".repeat(bytes_per_entry - 3) } } });
        let class = json!({ "kind": "ClusterClass", "spec": { "workers": { "machinePools": [entry] } } });
        Answer::parse(&validate(payload.as_bytes(), &|_: ObjectRef<'_>| Ok(Some(class.clone())))).unwrap().warnings
    };
    assert_eq!(warnings(1 << 20), [""; 0]);
    assert!(warnings((1 << 20) + 1)[0].ends_with("would inherit over 2 MiB from it"));
}

#[test]
fn a_prediction_is_generated_up_to_16_kib_and_rests_on_the_limits() {
    let findings = |last_value: &str| {
        let mut group = corpus::read_yaml("examples/scale-from-zero.yaml");
        // With its comma each item has 32 bytes, and the last has no comma.
        let mut labels: Value = (100..612).map(|n| (format!("node.cluster.x-k8s.io/{n}"), "12345")).collect();
        labels["node.cluster.x-k8s.io/611"] = last_value.into();
        group["spec"] = json!({ "replicas": 0, "template": { "metadata": { "labels": labels } } });
        let request = corpus::request(&group, None).to_string();
        let decision = Policy::new(&Value::Null).unwrap().evaluate(&request, &|_: ObjectRef<'_>| Ok(None)).unwrap();
        decision.findings().map(|finding| format!("{} {:?}", finding.rule, finding.values)).collect::<Vec<_>>()
    };
    assert_eq!(findings("123456"), [r#"scale-from-zero-sync ["0", "4"]"#; 2]);
    assert_eq!(findings("1234567"), ["scale-from-zero-stale []"]);
}

#[test]
fn a_classs_taints_count_toward_what_entries_inherit() {
    let warnings = |entries: usize, taints: Vec<Value>| {
        let workers = json!({ "machineDeployments": vec![json!({ "class": "a" }); entries] });
        let spec = json!({ "topology": { "classRef": { "name": "a" }, "workers": workers } });
        let cluster = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": spec });
        let workers = json!({ "machineDeployments": [{ "class": "a", "taints": taints }] });
        let class = |_: ObjectRef<'_>| Ok(Some(json!({ "kind": "ClusterClass", "spec": { "workers": workers } })));
        let payload = json!({ "request": corpus::request(&cluster, None), "settings": { "lookups": true } });
        Answer::parse(&validate(payload.to_string().as_bytes(), &class)).unwrap().warnings.concat()
    };
    assert!(warnings(101, vec![json!({ "key": "a" }); 1_000]).ends_with("over 100,000 keys from it"));
    assert!(warnings(3, vec![json!({ "key": "a".repeat(1 << 20) })]).ends_with("over 2 MiB from it"));
}

#[test]
fn yaml_inside_strings_is_read_up_to_its_limits() {
    let is_read = |texts: &[String]| {
        let spec = json!({ "strategicPatches": texts });
        let config = json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "TalosConfig", "spec": spec });
        let request = corpus::request(&config, None).to_string();
        let decision = Policy::new(&Value::Null).unwrap().evaluate(&request, &|_: ObjectRef<'_>| Ok(None)).unwrap();
        !decision.findings().any(|finding| finding.problem.contains("too large or too deep"))
    };
    let bytes = |count: usize| vec!["#".repeat(count - 1), "#".to_owned()];
    let nodes = |count: usize| vec![format!("[{}]", "a,".repeat(count - 1))];
    let lists = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    let maps = |depth: usize| "{a: ".repeat(depth) + "b" + &"}".repeat(depth);
    let repeated = |value: String, times: usize| vec![format!("[&x {value}, {}]", "*x,".repeat(times))];
    let nested_by_alias = |value: String| vec![format!("[&x {value}, [*x]]")];
    let at_and_past = [
        (bytes(1 << 20), bytes((1 << 20) + 1)),
        (nodes(20_000), nodes(20_001)),
        (vec![lists(64)], vec![lists(65)]),
        (vec![maps(64)], vec![maps(65)]),
        (nested_by_alias(maps(62)), nested_by_alias(maps(63))),
        (nested_by_alias(lists(60)), vec![format!("[&x {}, [[[*x]]]]", lists(63))]),
        (repeated(nodes(1_000).concat(), 15), repeated(nodes(1_000).concat(), 20)),
        (
            repeated(format!("{{a: {}}}", "b".repeat(100_000)), 8),
            repeated(format!("{{a: {}}}", "b".repeat(100_000)), 9),
        ),
    ];
    for (row, (at, past)) in at_and_past.iter().enumerate() {
        assert_eq!((is_read(at), is_read(past)), (true, false), "row {row}");
    }
}

fn pool_with_labels(count: usize, domain: &str) -> Value {
    let labels: Value = (0..count).map(|n| (format!("{domain}/a{n}"), "")).collect();
    let config = json!({ "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": "KubeadmConfig", "name": "a" });
    let pool =
        json!({ "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "AWSMachinePool", "name": "a" });
    let machine = json!({ "bootstrap": { "configRef": config }, "infrastructureRef": pool });
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "MachinePool",
        "metadata": { "annotations": { corpus::MIN: "0", corpus::MAX: "1" } },
        "spec": { "replicas": 0, "template": { "metadata": { "labels": labels }, "spec": machine } },
    })
}

#[test]
fn failed_lookups_keep_their_room_among_many_warnings() {
    let settings = json!({ "lookups": true, "enforce": false, "rules": { "capacity-missing": "ignore" } });
    let payload = json!({ "request": corpus::request(&pool_with_labels(20, "k8s.io"), None), "settings": settings });
    let answer = validate(payload.to_string().as_bytes(), &|_: ObjectRef<'_>| Err("forbidden".to_owned()));
    let warnings = Answer::parse(&answer).unwrap().warnings;
    assert_eq!((warnings.len(), warnings[13].as_str()), (16, "And 7 more warnings."));
    assert!(warnings[14..].iter().all(|warning| warning.starts_with("lookup-failed")));
}

#[test]
fn a_manifests_findings_past_a_thousand_are_counted() {
    let mut pool = pool_with_labels(1_003, "k8s.io");
    pool["metadata"] =
        json!({ "labels": pool_with_labels(1_004, "node.cluster.x-k8s.io")["spec"]["template"]["metadata"]["labels"] });
    let write = Write { object: &pool, old: None, namespace: "default", user: &User::default() };
    let nothing = |_: ObjectRef<'_>| Ok(None);
    let decision = Policy::new(&Value::Null).unwrap().evaluate_manifest(write, &nothing, &nothing).unwrap();
    assert_eq!((decision.findings().count(), decision.left_out()), (2_000, 7));
}

#[test]
fn any_number_of_lists_may_stand_side_by_side() {
    let entries: Value =
        (0..300).map(|n| json!({ "class": n.to_string(), "taints": [] })).chain([json!({ "class": 1 })]).collect();
    let spec = json!({ "workers": { "machineDeployments": entries } });
    let class = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "spec": spec });
    let request = corpus::request(&class, None).to_string();
    let decision = Policy::new(&Value::Null).unwrap().evaluate(&request, &|_: ObjectRef<'_>| Ok(None)).unwrap();
    assert_eq!(decision.findings().next().unwrap().pointer, "/spec/workers/machineDeployments/300/class");
}
