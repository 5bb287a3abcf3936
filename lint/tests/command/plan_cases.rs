//! The cases in `files/plan`: a base, a change to it, and what the plan must say of each group.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;

/// Each key is an object's nickname and a JSON pointer into it. A null removes the field, or the object.
type Edits = BTreeMap<String, Value>;

#[derive(Deserialize)]
struct PlanCaseFile {
    base: Value,
    cases: Vec<PlanCase>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlanCase {
    name: String,
    /// Made on both sides.
    given: Edits,
    change: Edits,
    live: Vec<Value>,
    settings: BTreeMap<String, Value>,
    /// For every group in the plan, its effects and then the machines added, replaced and deleted.
    plan: BTreeMap<String, String>,
    /// For a plan with `unknown`: a piece of the message of each unknown cause. Such a case is refused without it.
    why: Vec<String>,
    /// Pieces of the JSON report, with its quotes unescaped.
    says: Vec<String>,
    never_says: Vec<String>,
}

fn edited(mut objects: Value, edits: &Edits) -> Value {
    for (path, value) in edits {
        let steps: Vec<_> = path.split('/').map(|step| step.replace("~1", "/")).collect();
        let (last, parents) = steps.split_last().unwrap();
        let parent = parents.iter().fold(&mut objects, |it, step| match step.parse::<usize>() {
            Ok(at) => &mut it[at],
            Err(_) => &mut it[step],
        });
        match (parent, last.parse::<usize>()) {
            (Value::Array(items), Ok(at)) if value.is_null() => _ = items.remove(at),
            (Value::Array(items), Ok(at)) => items[at] = value.clone(),
            (Value::Array(items), _) => items.push(value.clone()),
            (Value::Object(members), _) if value.is_null() => assert!(members.remove(last).is_some(), "{path}"),
            (parent, _) => parent[last] = value.clone(),
        }
    }
    objects
}

fn run(base: &Value, case: &PlanCase) -> Value {
    let before = edited(base.clone(), &case.given);
    let after = edited(before.clone(), &case.change);
    let as_file =
        |objects: &Value| objects.as_object().unwrap().values().map(|it| format!("{it:#}\n")).collect::<String>();
    let (live, settings) =
        (json!({ "kind": "List", "items": case.live }).to_string(), json!(case.settings).to_string());
    let files = [
        ("base/all.json", &*as_file(&before)),
        ("head/all.json", &as_file(&after)),
        ("live", &live),
        ("settings", &settings),
    ];
    let dump = if case.live.is_empty() { "" } else { "--live live" };
    report(&format!("head --previous base --plan --settings settings {dump}"), &files)
}

/// The name of a group, and its line in [`PlanCase::plan`].
fn outcome(change: &Value) -> (String, String) {
    let effects: Vec<_> = change["effects"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let machines = ["added", "replaced", "deleted"].map(|it| change["machines"][it].to_string().replace("null", "?"));
    (change["name"].as_str().unwrap().to_owned(), format!("{} {}", effects.join(","), machines.join(" ")))
}

/// The messages of the causes for which some group is `unknown`.
fn unknown_causes(report: &Value) -> Vec<&str> {
    let changes = report["changes"].as_array().unwrap().iter();
    let unknown = changes.filter(|change| change["effects"].as_array().unwrap().contains(&json!("unknown")));
    let causes = unknown.flat_map(|change| change["causes"].as_array().unwrap());
    causes.filter(|cause| cause["effect"] == "unknown").map(|cause| cause["message"].as_str().unwrap()).collect()
}

/// Each way in which the report is not what the case expects.
fn faults(case: &PlanCase, report: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    let plan: BTreeMap<_, _> = report["changes"].as_array().unwrap().iter().map(outcome).collect();
    if plan != case.plan {
        faults.push(format!("the plan is {plan:?}"));
    }
    if case.plan.values().any(|line| line.contains("unknown")) && case.why.is_empty() {
        faults.push("it expects `unknown`, and has no `why`".to_owned());
    }
    let causes = unknown_causes(report);
    for cause in causes.iter().filter(|cause| !case.why.iter().any(|words| cause.contains(words))) {
        faults.push(format!("`why` does not cover {cause:?}"));
    }
    for words in case.why.iter().filter(|words| !causes.iter().any(|cause| cause.contains(*words))) {
        faults.push(format!("no unknown cause says {words:?}"));
    }
    let said = report["changes"].to_string().replace("\\\"", "\"");
    for words in case.says.iter().filter(|words| !said.contains(*words)) {
        faults.push(format!("it does not say {words:?}"));
    }
    for words in case.never_says.iter().filter(|words| said.contains(*words)) {
        faults.push(format!("it says {words:?}"));
    }
    faults
}

fn check(file: &str) {
    let text = fs::read_to_string(samples().join("plan").join(file)).unwrap();
    let options = serde_saphyr::options! { strict_booleans: true };
    let PlanCaseFile { base, cases } = serde_saphyr::from_str_with_options(&text, options).unwrap();
    let (mut failures, mut transcript) = (Vec::new(), String::new());
    for case in &cases {
        let report = run(&base, case);
        assert_eq!(report["errors"], json!([]), "{}", case.name);
        transcript += &format!("{}\n{}", case.name, transcript::of_plan(&report));
        let faults = faults(case, &report);
        if !faults.is_empty() {
            failures.push(format!("{}: {}, in {}", case.name, faults.join("; "), report["changes"]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    insta::assert_snapshot!(file.trim_end_matches(".yaml"), transcript);
}

#[test]
fn node_groups_and_control_planes() {
    check("groups.yaml");
}

#[test]
fn topologies() {
    check("topologies.yaml");
}

#[test]
fn node_pools() {
    check("node-pools.yaml");
}

#[test]
fn a_case_that_expects_unknown_must_say_why() {
    let report = json!({ "changes": [{
        "name": "web",
        "effects": ["unknown"],
        "machines": { "added": 0, "replaced": null, "deleted": 0 },
        "causes": [{ "effect": "unknown", "message": "a pause ends" }],
    }] });
    let faults_with = |why: &[&str]| {
        let case = json!({ "plan": { "web": "unknown 0 ? 0" }, "why": why });
        faults(&serde_json::from_value(case).unwrap(), &report)
    };
    assert_eq!(faults_with(&["pause"]), [""; 0]);
    assert_eq!(faults_with(&[])[0], "it expects `unknown`, and has no `why`");
    assert_eq!(faults_with(&["budget"]), ["`why` does not cover \"a pause ends\"", "no unknown cause says \"budget\""]);
}
