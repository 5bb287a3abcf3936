//! What holds for any object: fixes do no harm, and nothing stored is ever locked.

mod label_advice;
mod overrides;
mod tenant;
mod writes;

use corpus::Answer;
use node_autoscaling_policy::validate;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use writes::{cluster_of, entry, group, group_of, look_up, settings, write};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn samples<S: Strategy>(strategy: S, count: usize) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

fn decide(object: &Value, old: Option<&Value>, settings: &Value) -> Answer {
    let payload = json!({ "request": corpus::request(object, old), "settings": settings });
    let answer = Answer::parse(&validate(payload.to_string().as_bytes(), &look_up)).unwrap();
    answer.check_form().unwrap();
    answer
}

/// Lets every write through, so that the fixes on faulty objects are seen too.
fn exempt(mut settings: Value) -> Value {
    settings["exempt"] = json!({ "users": ["developer"] });
    settings
}

/// Makes a denial of every check.
fn strictest() -> Value {
    node_autoscaling_policy::rules().filter(|rule| rule.default_action != "fix").map(|rule| (rule.id, "deny")).collect()
}

static STRICTEST: std::sync::LazyLock<Value> = std::sync::LazyLock::new(strictest);

proptest! {
    #![proptest_config(config(1000))]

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
    fn no_fix_exceeds_a_bound(object in group(), old in weighted(0.7, group()), settings in settings().prop_map(exempt)) {
        let fixed = decide(&object, old.as_ref(), &settings).mutated_object.unwrap_or(object.clone());
        if fixed["spec"]["replicas"] != object["spec"]["replicas"] {
            let max = object["metadata"]["annotations"][corpus::MAX].as_str().and_then(|max| max.parse().ok());
            for bound in [max.filter(|max| *max >= 0), settings["limits"]["maxNodes"].as_i64()].into_iter().flatten() {
                prop_assert!(fixed["spec"]["replicas"].as_i64().unwrap() <= bound);
            }
        }
    }

    #[test]
    fn an_entry_that_drops_replicas_is_warned_as_its_group_is(mut entry in entry(), count in 0..10, mut settings in settings().prop_map(exempt)) {
        settings["lookups"] = true.into();
        let [before, after] = [json!(count), Value::Null].map(|replicas| {
            entry["replicas"] = replicas;
            entry.clone()
        });
        let shrinks = |make: &dyn Fn(&Value) -> Value| {
            let warnings = decide(&make(&after), Some(&make(&before)), &settings).warnings;
            warnings.iter().find_map(|warning| Some(warning.split_once("shrinks the group ")?.1.to_owned()))
        };
        prop_assert_eq!(shrinks(&|entry| cluster_of("found", std::slice::from_ref(entry))), shrinks(&group_of));
    }

    #[test]
    fn a_fixed_object_passes_the_checks((object, old) in write(), settings in settings()) {
        let answer = decide(&object, old.as_ref(), &settings);
        if let Some(fixed) = &answer.mutated_object {
            let again = decide(fixed, old.as_ref(), &settings);
            prop_assert_eq!(again.message, None);
            // A ceiling may lie below the limits, and outranks them.
            if fixed["spec"]["replicas"] != object["spec"]["replicas"] && settings["limits"]["maxNodes"].is_null() {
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

/// The properties above would pass idly on writes that reach none of this.
#[test]
fn the_generated_writes_reach_every_fix_and_every_kind_of_lookup() {
    let mut said = String::new();
    for (object, old) in samples(write(), 1000) {
        said += &format!("{:?}", decide(&object, old.as_ref(), &exempt(json!({ "lookups": true }))));
    }
    let fixes = node_autoscaling_policy::rules().filter(|rule| rule.default_action == "fix");
    let others = ["(from its class)", "disk=ssd", "lookup-failed", "replicas-shrunk: spec.topology"];
    for expected in fixes.map(|rule| format!("{:?}: ", rule.id)).chain(others.map(str::to_owned)) {
        assert!(said.contains(&expected), "no write gave {expected}");
    }
}
