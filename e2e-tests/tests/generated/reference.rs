//! The rule and settings references. The rules' examples are cases of the corpus.

use corpus::{Answer, Case, CaseFile, Replay};
use node_autoscaling_policy::{ObjectRef, Policy, RuleInfo, rules, validate};
use serde_json::{Value, json};

use crate::{NOTICE, Setting, keep_current, yaml};

const RULES_INTRO: &str = "\
Set a rule's action under `rules` in the [settings](settings.md): `deny`, `warn` or `ignore`, and for a fix `fix`, `warn`
or `ignore`. [How a request is decided](decisions.md) defines the words used here. The examples show only the fields
that matter, and each runs as a test.";

const SETTINGS_INTRO: &str = "\
Every setting is optional. An unknown key or rule id, or a bad value, is refused with its path. `rules` maps the id of a
[rule](rules.md) to its action; the word for \"off\" is `ignore`, because YAML reads `off` as `false`. The same settings
are in [JSON Schema](../policy-metadata/settings.schema.json).";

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
    let first = |fires: bool| file.cases.iter().find(|case| case.expect.mentions(id) == fires);
    let failing = first(true).unwrap_or_else(|| panic!("{id} has no failing case"));
    let passing = first(false).unwrap_or_else(|| panic!("{id} has no passing case"));

    let replay = Replay::new(failing);
    let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
    let answer = Answer::parse(&validate(&failing.payload(), &lookup)).unwrap();
    let fix = answer.audit_annotations.get(id).map(|changes| format!("{id}: {changes}"));
    let said = answer.message.into_iter().chain(answer.warnings).chain(fix).find(|line| line.starts_with(id)).unwrap();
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
        table += &format!("| `{path}` | {} | `{default}` | {} |\n", setting.json_type(), setting.description());
        *path.split('.').fold(&mut defaults, |section: &mut Value, name| &mut section[name]) = default.clone();
    }
    let example = "\
rules:
  capacity-missing: ignore
  replicas-shrunk: deny
karpenterVersion: \"1.8\"
limits:
  maxNodes: 200
nodeLabels:
  deniedDomains: [node-restriction.kubernetes.io]
  additionalSyncMachineLabels: ['^example\\.com/']
exempt:
  groups: [platform-admins]
";
    for settings in [defaults, serde_saphyr::from_str(example).unwrap()] {
        Policy::new(&settings).unwrap();
    }
    let page =
        format!("<!-- {NOTICE} -->\n# Settings\n\n{SETTINGS_INTRO}\n\n{table}\n## Example\n\n```yaml\n{example}```\n");
    keep_current("docs/settings.md", &page);
}
