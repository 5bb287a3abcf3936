//! What holds for any object: fixes do no harm, and nothing stored is ever locked.

use corpus::{Answer, MAX, MIN};
use node_autoscaling_policy::{ObjectRef, validate};
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const LABELS: &str = "capacity.cluster-autoscaler.kubernetes.io/labels";
const MARKER: &str = "node-autoscaling-policy/scale-from-zero";

fn decide(object: &Value, old: Option<&Value>, settings: &Value) -> Answer {
    let payload = json!({ "request": corpus::request(object, old), "settings": settings });
    let answer = Answer::parse(&validate(payload.to_string().as_bytes(), &|_: ObjectRef<'_>| Ok(None))).unwrap();
    answer.check_form().unwrap();
    answer
}

/// Each key is present with the given chance, and then has one of its values.
fn map_of(choices: &[(&'static str, f64, &[&'static str])]) -> impl Strategy<Value = Value> + use<> {
    let entry = |(key, chance, values): &(&'static str, f64, &[&'static str])| {
        weighted(*chance, (Just(*key), select(values.to_vec())))
    };
    choices.iter().map(entry).collect::<Vec<_>>().prop_map(|entries| entries.into_iter().flatten().collect())
}

fn group() -> impl Strategy<Value = Value> {
    let annotations = map_of(&[
        (MIN, 0.85, &["0", "0", "0", "1", "2", "5", "x"]),
        (MAX, 0.85, &["0", "2", "6", "6", "9", "9", "-1"]),
        ("machinedeployment.cluster.x-k8s.io/default-replicas", 0.4, &["0", "1", "2", "3", "7", ""]),
        ("cluster.x-k8s.io/paused", 0.1, &[""]),
        (LABELS, 0.3, &["", "a=b", "bare"]),
        (MARKER, 0.3, &[r#"{"version":1,"labels":{"value":"a=b","lookedUp":"a=b"}}"#, "junk"]),
        ("capacity.cluster-autoscaler.kubernetes.io/label", 0.05, &["a=b"]),
    ]);
    let labels = map_of(&[("node.cluster.x-k8s.io/a", 0.6, &["", "b", "b,c"]), ("k8s.io/a", 0.1, &["b"])]);
    let replicas = prop_oneof![2 => Just(Value::Null), 8 => (0..8).prop_map(Value::from), 1 => Just(json!("3"))];
    let owns = json!({ "f:spec": { "f:replicas": {} } });
    let owners = select(vec![
        Value::Null,
        json!([{ "fieldsV1": {} }]),
        json!([{ "fieldsV1": {} }, { "fieldsV1": {} }]),
        json!([{ "subresource": "scale", "fieldsV1": owns }]),
        json!([{ "manager": "declares", "fieldsV1": owns }]),
    ]);
    (annotations, labels, replicas, owners).prop_map(|(annotations, labels, replicas, owners)| {
        let config = json!({ "apiGroup": "bootstrap.cluster.x-k8s.io", "kind": "KubeadmConfigTemplate", "name": "a" });
        let machine =
            json!({ "taints": [{ "key": "a", "effect": "NoSchedule" }], "bootstrap": { "configRef": config } });
        json!({
            "apiVersion": "cluster.x-k8s.io/v1beta2",
            "kind": "MachineDeployment",
            "metadata": { "annotations": annotations, "managedFields": owners },
            "spec": { "replicas": replicas, "template": { "metadata": { "labels": labels }, "spec": machine } },
            "unknown": [u64::MAX, 0.1, { "replicas": null }],
        })
    })
}

fn pod() -> impl Strategy<Value = Value> {
    const VALUES: &[&str] = &["true", "false", "True", "5m"];
    let annotations = map_of(&[
        ("cluster-autoscaler.kubernetes.io/safe-to-evict", 0.3, VALUES),
        ("karpenter.sh/do-not-disrupt", 0.3, VALUES),
        ("karpenter.sh/do-not-evict", 0.3, VALUES),
        ("node-autoscaling.kubernetes.io/safe-to-evict", 0.3, VALUES),
    ]);
    annotations.prop_map(
        |annotations| json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "annotations": annotations } }),
    )
}

/// An object, and perhaps the stored one that it updates.
fn write() -> impl Strategy<Value = (Value, Option<Value>)> {
    prop_oneof![4 => (group(), weighted(0.7, group())), 1 => (pod(), Just(None))]
}

fn settings() -> impl Strategy<Value = Value> {
    (any::<bool>(), any::<bool>())
        .prop_map(|(lookups, lower)| json!({ "lookups": lookups, "replicas": { "lowerToMax": lower } }))
}

/// Lets every write through, so that the fixes on faulty objects are seen too.
fn exempt(mut settings: Value) -> Value {
    settings["exempt"] = json!({ "users": ["developer"] });
    settings
}

/// Makes a denial of every check that some case fires.
fn strictest() -> Value {
    let cases = corpus::cases();
    let fixes: Vec<_> = cases.iter().flat_map(|case| &case.expect.fixed).collect();
    let checks =
        cases.iter().flat_map(|case| &case.expect.warned).filter(|id| *id != "lookup-failed" && !fixes.contains(id));
    checks.map(|id| (id.as_str(), "deny")).collect()
}

static STRICTEST: std::sync::LazyLock<Value> = std::sync::LazyLock::new(strictest);

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_fix_is_idempotent((object, old) in write(), settings in settings().prop_map(exempt)) {
        if let Some(fixed) = decide(&object, old.as_ref(), &settings).mutated_object {
            prop_assert_eq!(decide(&fixed, old.as_ref(), &settings).mutated_object, None);
        }
    }

    #[test]
    fn a_fix_changes_exactly_what_it_names((object, old) in write(), settings in settings().prop_map(exempt)) {
        let answer = decide(&object, old.as_ref(), &settings);
        let audit = answer.audit_annotations.into_values().collect::<Vec<_>>().join("; ");
        let patch = json_patch::diff(&object, answer.mutated_object.as_ref().unwrap_or(&object));
        for operation in patch.iter() {
            let named = match operation.path().as_str().strip_prefix("/metadata/annotations/") {
                Some(key) => format!("metadata.annotations[{}]", key.replace("~1", "/")),
                None => operation.path().as_str()[1..].replace('/', "."),
            };
            prop_assert!(audit.contains(&format!("set {named} to")) || audit.contains(&format!("removed {named}")), "{named}");
        }
        prop_assert_eq!(patch.len(), audit.split_terminator("; ").count());
    }

    #[test]
    fn a_declared_or_paused_count_never_moves(object in group(), old in weighted(0.7, group()), settings in settings().prop_map(exempt)) {
        let (metadata, count) = (&object["metadata"], &object["spec"]["replicas"]);
        let is_declared = !count.is_null() && (metadata["managedFields"].is_null() || metadata["managedFields"][0]["manager"] == "declares");
        let fixed = decide(&object, old.as_ref(), &settings).mutated_object.unwrap_or(object.clone());
        if is_declared || metadata["annotations"].get("cluster.x-k8s.io/paused").is_some() {
            prop_assert_eq!(&fixed["spec"]["replicas"], count);
        }
    }

    #[test]
    fn a_fix_never_shrinks_a_group_in_silence(object in group(), old in group()) {
        let answer = decide(&object, Some(&old), &exempt(json!({})));
        let count = |object: &Value| object["spec"]["replicas"].as_i64();
        let fixed = answer.mutated_object.as_ref().and_then(count).filter(|fixed| Some(*fixed) != count(&object));
        let follows_limits = answer.audit_annotations.contains_key("replicas-follow-limits");
        if fixed.is_some() && follows_limits {
            prop_assert!(fixed > count(&object));
        } else if fixed.is_some() && fixed < count(&old) {
            prop_assert!(answer.warnings.iter().any(|warning| warning.starts_with("replicas-shrunk")));
        }
    }

    #[test]
    fn a_fixed_object_passes_the_checks((object, old) in write(), settings in settings()) {
        let answer = decide(&object, old.as_ref(), &settings);
        if let Some(fixed) = &answer.mutated_object {
            let again = decide(fixed, old.as_ref(), &settings);
            prop_assert_eq!(again.message, None);
            if fixed["spec"]["replicas"] != object["spec"]["replicas"] {
                prop_assert!(!again.warnings.iter().any(|warning| warning.starts_with("replicas-outside-limits")));
            }
        }
    }

    #[test]
    fn updating_an_object_to_itself_is_never_denied((object, _) in write(), mut settings in settings()) {
        settings["rules"] = STRICTEST.clone();
        prop_assert_eq!(decide(&object, Some(&object), &settings).message, None);
    }
}

#[test]
fn updating_any_object_of_the_corpus_to_itself_is_never_denied() {
    for mut case in corpus::cases().into_iter().filter(|case| case.is_manifest) {
        let object = &case.request["object"];
        case.settings["rules"] = STRICTEST.clone();
        assert_eq!(decide(object, Some(object), &case.settings).message, None, "{}", case.name);
    }
}

/// The properties above pass idly on writes that are not fixed.
#[test]
fn the_generated_writes_reach_every_fix() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let mut fixes = std::collections::BTreeSet::new();
    for _ in 0..300 {
        let (object, old) = write().new_tree(&mut runner).unwrap().current();
        fixes.extend(decide(&object, old.as_ref(), &json!({})).audit_annotations.into_keys());
    }
    assert_eq!(
        Vec::from_iter(fixes),
        ["disruption-align", "replicas-default", "replicas-follow-limits", "scale-from-zero-sync"]
    );
}
