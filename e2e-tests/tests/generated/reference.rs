//! The rule and settings references. The rules' examples are cases of the corpus.

use corpus::{Case, CaseFile, Replay};
use node_autoscaling_policy::{ObjectRef, Policy, RuleInfo, rules, settings_schema};
use serde_json::{Value, json};

use crate::{NOTICE, Setting, keep_current, yaml};

const RULES_INTRO: &str = "\
Set a rule's action under `rules` in the [settings](settings.md): `deny`, `warn` or `ignore`, and for a fix `fix`, `warn`
or `ignore`. The [glossary](glossary.md) defines the words used here. The examples show only the fields
that matter, and each runs as a test.";

const SETTINGS_INTRO: &str = "\
Every setting is optional. An unknown key or rule id, or a bad value, is refused with its path. `rules` maps the id of a
[rule](rules.md) to its action; the word for \"off\" is `ignore`, because YAML reads `off` as `false`. The same settings
are in [JSON Schema](../policy-metadata/settings.schema.json). [Writing your organisation's rules](fleet.md) shows them at work.";

const OVERRIDES_INTRO: &str = "\
## Overrides

An override may hold `rules`, `enforce`, `replicas`, `limits`, `scaleFromZero` and `nodeLabels`, except
`additionalSyncMachineLabels`. It says what it applies to with these keys, and must give at least one list. See
[how overrides combine](fleet.md#how-overrides-combine).";

/// Also shows that every rule has a failing and a passing case.
#[test]
fn the_rule_reference_is_current() {
    let files = corpus::case_files().unwrap();
    let mut table = "| rule | default | summary | judges |\n| --- | --- | --- | --- |\n".to_owned();
    let mut entries = String::new();
    let mut rules: Vec<_> = rules().collect();
    rules.sort_by_key(|rule| rule.id);
    for rule in &rules {
        let RuleInfo { id, default_action, summary, kinds, .. } = rule;
        let file = files.iter().find(|file| file.topic == *id).unwrap_or_else(|| panic!("{id} has no case file"));
        table += &format!("| [`{id}`](#{id}) | {default_action} | {summary} | {kinds} |\n");
        entries += &entry(rule, file);
    }
    keep_current("docs/rules.md", &format!("<!-- {NOTICE} -->\n# Rules\n\n{RULES_INTRO}\n\n{table}{entries}"));
}

fn entry(rule: &RuleInfo, file: &CaseFile) -> String {
    let RuleInfo { id, default_action: default, summary, explanation, .. } = rule.clone();
    let cases = if rule.is_for_manifests_only { &file.manifest_cases } else { &file.cases };
    let first = |fires: bool| cases.iter().find(|case| case.expect.mentions(id) == fires);
    let failing = first(true).unwrap_or_else(|| panic!("{id} has no failing case"));
    let passing = first(false).unwrap_or_else(|| panic!("{id} has no passing case"));

    let replay = Replay::new(failing);
    let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
    let policy = Policy::new(&failing.settings).unwrap();
    let request = failing.request.to_string();
    let decision = if rule.is_for_manifests_only {
        policy.evaluate_manifest(&request, &lookup, &lookup)
    } else {
        policy.evaluate(&request, &lookup)
    };
    let finding = decision.unwrap().findings().find(|finding| finding.rule == id).unwrap().clone();
    let said = match finding.new_value {
        Some(value) if default == "fix" => format!("{id}: set {} to {value}", finding.path),
        _ => format!("{id}: {}: {} {}", finding.path, finding.problem, finding.remedy),
    };
    let outcome = match default {
        "fix" => "Fixed",
        "deny" => "Denied",
        _ => "Warned",
    };
    let (failing, passing) = (example(outcome, failing), example("Passes", passing));
    format!(
        "\n## {id}\n\n{summary} Default action: `{default}`.\n\n{explanation}\n\n{failing}\n```text\n{said}\n```\n\n{passing}"
    )
}

fn example(outcome: &str, case: &Case) -> String {
    let (_, name) = case.name.split_once(": ").unwrap();
    let (object, old) = (&case.request["object"], &case.request["oldObject"]);
    let mut documents = Vec::new();
    if case.settings != json!({}) {
        documents.push(format!("# settings\n{}", yaml(&case.settings)));
    }
    let looked_up = case.lookups.iter().filter_map(|exchange| exchange.returns.as_ref());
    documents.extend(looked_up.map(|object| format!("# looked up\n{}", yaml(object))));
    if old.is_object() && old != object {
        documents.push(format!("# the stored object\n{}", yaml(old)));
    }
    documents.push(format!("{}{}", if old.is_object() { "# the update\n" } else { "" }, yaml(object)));
    format!("**{outcome}:** {name}.\n\n```yaml\n{}```\n", documents.join("---\n"))
}

#[test]
fn the_settings_reference_is_current() {
    let mut table = "| setting | type | default | meaning |\n| --- | --- | --- | --- |\n".to_owned();
    let mut defaults = json!({});
    for setting in Setting::all().iter().filter(|setting| setting.rule_id().is_none()) {
        let (path, default) = (&setting.path, &setting.schema["default"]);
        let shown =
            if path == "exempt.controllers" { "The providers' managers".to_owned() } else { format!("`{default}`") };
        table +=
            &format!("| `{path}` | {} | {shown} | {} |\n", setting.json_types().join(" or "), setting.description());
        *path.split('.').fold(&mut defaults, |section: &mut Value, name| &mut section[name]) = default.clone();
    }
    Policy::new(&defaults).unwrap();

    let mut overrides = "| key | meaning |\n| --- | --- |\n".to_owned();
    let keys = settings_schema()["properties"]["overrides"]["items"]["properties"].take();
    let lists = keys["match"]["properties"].as_object().unwrap().iter().map(|(name, it)| (format!("match.{name}"), it));
    for (path, schema) in lists.chain([("reason".to_owned(), &keys["reason"])]) {
        overrides += &format!("| `{path}` | {} |\n", schema["description"].as_str().unwrap());
    }
    let page =
        format!("<!-- {NOTICE} -->\n# Settings\n\n{SETTINGS_INTRO}\n\n{table}\n{OVERRIDES_INTRO}\n\n{overrides}");
    keep_current("docs/settings.md", &page);
}

#[test]
fn the_steps_of_the_fleet_guide_add_up_to_its_examples() {
    let guide = corpus::read_text("docs/fleet.md");
    let (first, second) = guide.split_once("## Bound Karpenter's NodePools").unwrap();
    assert_eq!(sum_of_steps(first), corpus::read_yaml("examples/settings/fleet.yaml"));
    assert_eq!(sum_of_steps(second), corpus::read_yaml("examples/settings/resources-ceiling.yaml"));
}

fn sum_of_steps(guide: &str) -> Value {
    let mut settings = json!({ "overrides": [] });
    for block in guide.split("```yaml\n").skip(1) {
        let mut step: Value = serde_saphyr::from_str(block.split("```").next().unwrap()).unwrap();
        let overrides = step.as_object_mut().unwrap().remove("overrides").unwrap_or(json!([]));
        settings["overrides"].as_array_mut().unwrap().extend(overrides.as_array().unwrap().clone());
        json_patch::merge(&mut settings, &step);
    }
    settings
}
