//! The rules' reference. Its examples are cases of the corpus, so every rule needs one that fails and one that passes.

use anyhow::{Context, Result};
use corpus::{Case, CaseFile, Exchange, Replay};
use node_autoscaling_policy::{ObjectRef, Policy, RuleInfo, User, Write, rules};
use serde_json::json;

use crate::file::to_yaml;

pub(super) fn page() -> Result<String> {
    let case_files = corpus::case_files()?;
    let mut rules: Vec<RuleInfo> = rules().collect();
    rules.sort_by_key(|rule| rule.id);

    let (mut rows, mut sections) = (String::new(), String::new());
    for rule in &rules {
        let RuleInfo { id, default_action, summary, kinds, .. } = rule;
        rows += &format!("| [`{id}`](#{id}) | {default_action} | {summary} | {kinds} |\n");
        sections += &section(rule, &case_files).with_context(|| format!("cannot describe the rule {id}"))?;
    }
    Ok(include_str!("../../templates/rules.md").replace("{rows}\n", &rows).replace("{sections}\n", &sections))
}

fn section(rule: &RuleInfo, case_files: &[CaseFile]) -> Result<String> {
    let RuleInfo { id, default_action, summary, explanation, .. } = rule;
    let file = case_files.iter().find(|file| file.topic == *id).context("it has no file in e2e-tests/cases")?;
    let cases = if rule.is_for_manifests_only { &file.manifest_cases } else { &file.cases };
    let failing = cases.iter().find(|case| case.expect.mentions(id)).context("it has no failing case")?;
    let passing = cases.iter().find(|case| !case.expect.mentions(id)).context("it has no passing case")?;
    let outcome = match *default_action {
        "fix" => "Fixed",
        "deny" => "Denied",
        _ => "Warned",
    };
    let blocks = [
        format!("\n## {id}\n"),
        format!("{summary} Default action: `{default_action}`.\n"),
        format!("{explanation}\n"),
        example(outcome, failing),
        format!("```text\n{}\n```\n", message(rule, failing)?),
        example("Passes", passing),
    ];
    Ok(blocks.join("\n"))
}

/// What the rule says of a case.
fn message(rule: &RuleInfo, case: &Case) -> Result<String> {
    let replay = Replay::new(case);
    let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
    let policy = Policy::new(&case.settings)?;
    let decision = if rule.is_for_manifests_only {
        let write = Write {
            object: &case.request["object"],
            old: Some(&case.request["oldObject"]).filter(|old| !old.is_null()),
            namespace: case.request["namespace"].as_str().unwrap_or_default(),
            user: &User::default(),
        };
        policy.evaluate_manifest(write, &lookup, &lookup)?
    } else {
        policy.evaluate(&case.request.to_string(), &lookup)?
    };
    let finding = decision.findings().find(|finding| finding.rule == rule.id);
    let finding = finding.with_context(|| format!("it finds nothing in the case {:?}", case.name))?;
    Ok(match &finding.new_value {
        Some(value) if rule.default_action == "fix" => format!("{}: set {} to {value}", rule.id, finding.path),
        _ => format!("{}: {}: {} {}", rule.id, finding.path, finding.problem, finding.remedy),
    })
}

fn example(outcome: &str, case: &Case) -> String {
    let (object, stored) = (&case.request["object"], &case.request["oldObject"]);
    let is_update = stored.is_object();
    let mut documents = Vec::new();
    if case.settings != json!({}) {
        documents.push(format!("# settings\n{}", to_yaml(&case.settings)));
    }
    for (looked_up, _) in case.lookups.iter().flat_map(Exchange::objects) {
        documents.push(format!("# looked up\n{}", to_yaml(looked_up)));
    }
    if is_update && stored != object {
        documents.push(format!("# the stored object\n{}", to_yaml(stored)));
    }
    documents.push(if is_update { format!("# the update\n{}", to_yaml(object)) } else { to_yaml(object) });

    let (_topic, name) = case.name.split_once(": ").expect("a case's name starts with its file's topic");
    format!("**{outcome}:** {name}.\n\n```yaml\n{}```\n", documents.join("---\n"))
}
