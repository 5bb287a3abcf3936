//! What holds for any overrides.

use node_autoscaling_policy::{Finding, Outcome, Policy};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::writes::{cluster_of, entry, group_of, look_up, write};

fn changes() -> impl Strategy<Value = Value> {
    select(vec![
        json!({ "limits": { "maxNodes": 3 } }),
        json!({ "limits": { "maxNodes": null, "minNodes": 2 } }),
        json!({ "limits": { "required": true }, "enforce": false }),
        json!({ "replicas": { "default": 4, "lowerToMax": true } }),
        json!({ "scaleFromZero": { "bootstrapTaints": true }, "replicas": { "default": 2 } }),
        json!({ "rules": { "limits-invalid": "warn", "replicas-default": "ignore" } }),
        json!({ "nodeLabels": { "deniedDomains": ["example.com"] } }),
        json!({ "scaleFromZero": { "ignoreTaints": ["a"] } }),
    ])
}

fn override_for(selectors: Vec<Value>) -> impl Strategy<Value = Value> {
    (select(selectors), changes()).prop_map(|(selector, mut changes)| {
        changes["match"] = selector;
        changes
    })
}

fn settings() -> impl Strategy<Value = Value> {
    let selectors = vec![
        json!({ "namespaces": ["*"] }),
        json!({ "namespaces": ["m*"], "clusters": ["prod"] }),
        json!({ "pools": ["a"] }),
        json!({ "pools": ["prod*"] }),
        json!({ "userGroups": ["ops"] }),
        json!({ "userGroups": ["ops"], "pools": ["b", "workers"] }),
    ];
    vec(override_for(selectors), 1..5)
        .prop_map(|overrides| json!({ "lookups": true, "limits": { "maxNodes": 8 }, "overrides": overrides }))
}

fn findings((object, old): &(Value, Option<Value>), settings: &Value, user_group: &str) -> Vec<Finding> {
    let mut request = corpus::request(object, old.as_ref());
    request["userInfo"]["groups"] = json!([user_group]);
    let decision = Policy::new(settings).unwrap().evaluate(&request.to_string(), &look_up).unwrap();
    decision.findings().cloned().collect()
}

proptest! {
    #![proptest_config(crate::config(500))]

    #[test]
    fn an_entry_and_its_group_get_the_same_settings(mut entry in entry(), settings in settings(), user_group in select(&["ops", "dev"])) {
        entry["replicas"] = 5.into();
        let verdicts = |object| {
            let shared = findings(&(object, None), &settings, user_group).into_iter();
            let shared = shared.filter(|it| ["limits-", "label-", "replicas-ceiling"].iter().any(|id| it.rule.starts_with(id)));
            shared.map(|it| (it.rule, it.outcome, it.remedy, it.changed_by, it.subject.pool)).collect::<Vec<_>>()
        };
        prop_assert_eq!(verdicts(cluster_of("found", &[entry.clone()])), verdicts(group_of(&entry)));
    }

    #[test]
    fn fixes_do_not_depend_on_the_user(write in write(), settings in settings()) {
        let fixes = |user_group| {
            let fixes = findings(&write, &settings, user_group).into_iter().filter(|it| it.outcome == Outcome::Fixed);
            fixes.map(|it| (it.pointer, it.new_value)).collect::<Vec<_>>()
        };
        prop_assert_eq!(fixes("ops"), fixes("dev"));
    }

    #[test]
    fn an_override_that_does_not_match_changes_nothing(
        write in write(),
        mut settings in settings(),
        idle in override_for(vec![
            json!({ "namespaces": ["web"] }),
            json!({ "namespaces": ["*"], "pools": ["c"] }),
            json!({ "clusters": ["pro"] }),
            json!({ "namespaces": ["*"], "userGroups": ["platform"] }),
        ]),
        place in any::<Index>(),
    ) {
        // Reasons, since positions shift.
        for (position, it) in settings["overrides"].as_array_mut().unwrap().iter_mut().enumerate() {
            it["reason"] = position.to_string().into();
        }
        let before = format!("{:?}", findings(&write, &settings, "ops"));
        let overrides = settings["overrides"].as_array_mut().unwrap();
        overrides.insert(place.index(overrides.len() + 1), idle);
        prop_assert_eq!(format!("{:?}", findings(&write, &settings, "ops")), before);
    }
}

/// The properties above would pass idly if the overrides changed nothing.
#[test]
fn the_generated_overrides_change_denials_warnings_and_fixes() {
    let changed =
        crate::samples((write(), settings()), 1000).flat_map(|(write, settings)| findings(&write, &settings, "ops"));
    let outcomes: Vec<_> = changed.filter(|it| it.changed_by.is_some()).map(|it| it.outcome).collect();
    assert!([Outcome::Denied, Outcome::Warned, Outcome::Fixed].iter().all(|outcome| outcomes.contains(outcome)));
}
