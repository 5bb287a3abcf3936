//! Each rule's remedy, followed to the letter, gives an object in which no rule finds anything.

use anyhow::{Context, Result, ensure};
use corpus::{Case, Exchange, Replay};
use node_autoscaling_policy::{Finding, ObjectRef, Outcome, Policy, User, Write};
use serde::Deserialize;
use serde_json::Value;

/// An item of `e2e-tests/remedies.yaml`, which describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Followed {
    case: String,
    #[serde(default)]
    under: Option<Value>,
    #[serde(default)]
    edit: Option<Value>,
    #[serde(default)]
    chosen: Vec<String>,
    lookups: Option<Vec<Exchange>>,
}

fn findings(case: &Case, is_for_linter: bool) -> Result<Vec<Finding>> {
    let (policy, request, replay) = (Policy::new(&case.settings)?, case.request.to_string(), Replay::new(case));
    let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
    let decision = if is_for_linter {
        let write = Write {
            object: &case.request["object"],
            old: Some(&case.request["oldObject"]).filter(|old| !old.is_null()),
            namespace: case.request["namespace"].as_str().unwrap_or_default(),
            user: &User::default(),
        };
        policy.evaluate_manifest(write, &lookup, &lookup)
    } else {
        policy.evaluate(&request, &lookup)
    };
    Ok(decision?.findings().filter(|it| it.outcome != Outcome::Fixed).cloned().collect())
}

/// The values that an edit writes, and its keys that have a domain.
fn written(edit: &Value) -> Vec<String> {
    match edit {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(written).collect(),
        Value::Object(members) => {
            let keys = members.iter().filter(|(key, value)| key.contains('/') && !value.is_null());
            keys.map(|(key, _)| key.clone()).chain(members.values().flat_map(written)).collect()
        }
        other => vec![other.to_string()],
    }
}

fn follow(followed: &Followed, mut case: Case, rule: &str, is_for_linter: bool) -> Result<()> {
    followed.under.iter().for_each(|settings| json_patch::merge(&mut case.settings, settings));
    let found = findings(&case, is_for_linter)?;
    ensure!(found.iter().any(|it| it.rule == rule), "{rule} has no finding");
    let remedies: String = found.iter().map(|it| format!("{}: {} ", it.path, it.remedy)).collect();
    let at_hand = [&case.request["object"], &case.request["oldObject"]].map(written).concat();
    for text in followed.edit.iter().flat_map(written) {
        let is_given = remedies.contains(&text) || at_hand.contains(&text) || followed.chosen.contains(&text);
        ensure!(is_given, "{text:?} is neither in the object nor in the remedy: {remedies}");
    }

    followed.edit.iter().for_each(|edit| json_patch::merge(&mut case.request["object"], edit));
    case.lookups = followed.lookups.clone().unwrap_or(case.lookups);
    let left: Vec<_> =
        findings(&case, is_for_linter)?.iter().map(|it| format!("{}: {}", it.rule, it.problem)).collect();
    ensure!(left.is_empty(), "after following {remedies}there is still {left:?}");
    Ok(())
}

#[test]
fn following_any_rules_remedy_leaves_nothing_to_find() {
    #[derive(Deserialize)]
    struct File {
        remedies: Vec<Followed>,
    }
    let File { remedies } = corpus::read_with_anchors("e2e-tests/remedies.yaml").unwrap();
    let files = corpus::case_files().unwrap();
    let mut failures = Vec::new();
    for rule in node_autoscaling_policy::rules() {
        let file = files.iter().find(|file| file.topic == rule.id).expect("every rule has a file of cases");
        let of_rule: Vec<_> = remedies.iter().filter(|it| it.case.starts_with(&format!("{}: ", rule.id))).collect();
        failures.extend(of_rule.is_empty().then(|| format!("{} has no remedy to follow", rule.id)));
        for followed in of_rule {
            let case = file.cases.iter().chain(&file.manifest_cases).find(|case| case.name == followed.case);
            let outcome = case
                .context("no such case")
                .and_then(|it| follow(followed, it.clone(), rule.id, rule.is_for_manifests_only));
            failures.extend(outcome.err().map(|error| format!("{}: {error:#}", followed.case)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
