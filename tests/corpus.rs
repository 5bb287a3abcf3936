//! The case corpus, run natively, and what no case file can express.

use corpus::{Answer, Replay};
use node_autoscaling_policy::{ObjectRef, Outcome, Policy, validate};
use serde_json::{Value, json};

#[test]
fn every_case_gives_its_outcome() {
    corpus::check_all(&corpus::cases(), |case| {
        let replay = Replay::new(case);
        let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
        Answer::parse(&validate(&case.payload(), &lookup))?.check(case)?;
        replay.finish()
    });
}

#[test]
fn every_manifest_case_gives_its_outcome() {
    let cases: Vec<_> = corpus::case_files().unwrap().into_iter().flat_map(|file| file.manifest_cases).collect();
    corpus::check_all(&cases, |case| {
        let nothing = |_: ObjectRef<'_>| Ok(None);
        let decision = Policy::new(&case.settings)?.evaluate_manifest(&case.request.to_string(), &nothing, &nothing)?;
        let rules =
            |outcome| decision.findings().filter(|it| it.outcome == outcome).map(|it| it.rule).collect::<Vec<_>>();
        let expect = &case.expect;
        let found = [Outcome::Denied, Outcome::Warned, Outcome::Fixed].map(rules);
        anyhow::ensure!(found.iter().eq([&expect.denied, &expect.warned, &expect.fixed]), "found {found:?}");
        let said: String = decision.findings().map(|it| format!("{}: {} {}", it.path, it.problem, it.remedy)).collect();
        anyhow::ensure!(expect.says.iter().all(|piece| said.contains(piece)), "said {said}");
        Ok(())
    });
}

#[test]
fn every_recorded_request_has_a_case() {
    let cases = corpus::cases();
    for path in corpus::files_below("e2e-tests/requests") {
        let review = corpus::read_yaml(&path);
        assert!(cases.iter().any(|case| case.request == review["request"]), "{} has no case", path.display());
    }
}

#[test]
fn every_hostile_payload_gets_a_proper_answer() {
    for hostile in corpus::hostile_payloads() {
        hostile.check(&validate(&hostile.payload, &|_: ObjectRef<'_>| Ok(hostile.looked_up.clone()))).unwrap();
    }
}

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
fn node_groups_are_listed_with_their_class_and_their_predictions() {
    let cpu = "capacity.cluster-autoscaler.kubernetes.io/cpu";
    let inherited = json!({
        "class": "gpu",
        "metadata": { "annotations": { corpus::MIN: "0", corpus::MAX: "4", cpu: "8" }, "labels": { "node.cluster.x-k8s.io/a": "b" } },
        "taints": [{ "key": "gpu", "effect": "NoSchedule" }],
        "bootstrap": { "templateRef": { "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": "RKE2ConfigTemplate", "name": "a" } },
    });
    let entries = json!([{ "name": "a", "class": "gpu" }, { "name": "b", "replicas": 2 }, { "name": "c" }]);
    let topology = json!({ "classRef": { "name": "a" }, "workers": { "machineDeployments": entries } });
    let cluster =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": { "topology": topology } });
    let lookup = |it: ObjectRef<'_>| {
        let spec = json!({ "workers": { "machineDeployments": [inherited] }, "template": { "spec": { "agentConfig": { "nodeLabels": ["c=d"] } } } });
        Ok(Some(json!({ "kind": it.kind, "spec": spec })))
    };
    let list = |object: &Value, settings| {
        let groups = Policy::new(&settings).unwrap().node_groups(&corpus::request(object, None).to_string(), &lookup);
        let line = |it: node_autoscaling_policy::NodeGroupInfo| {
            let predicted =
                it.prediction.map(|it| format!(" {:?} {} {}", it.capacity, it.labels.join(","), it.taints.join(",")));
            format!("{} {:?}{}", it.subject.pool.unwrap(), [it.count, it.min, it.max], predicted.unwrap_or_default())
        };
        groups.unwrap().into_iter().map(line).collect::<Vec<_>>()
    };
    let first = r#"a [Some(0), Some(0), Some(4)] [("cpu", "8")] node.cluster.x-k8s.io/a=b gpu:NoSchedule"#;
    assert_eq!(list(&cluster, json!({})), [first, "b [Some(2), None, None]", "c [None, None, None]"]);
    assert_eq!(list(&cluster, json!({ "lookups": true }))[0], first.replace("] node", "] c=d,node"));
    assert_eq!(list(&cluster, json!({ "mutate": false }))[0], first.replace("node.cluster.x-k8s.io/a=b", ""));
    assert_eq!(
        list(&corpus::read_yaml("examples/default-replicas.yaml"), json!({})),
        ["workers [Some(3), Some(1), Some(10)]"]
    );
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
