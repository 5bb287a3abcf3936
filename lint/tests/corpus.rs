//! Each case that manifests can express must give the linter the findings that it gives the module, word for word.

use anyhow::{Result, ensure};
use corpus::{Case, Replay};
use node_autoscaling_lint::{Level, Options, Store, check, read_policy};
use node_autoscaling_policy::{ObjectRef, Outcome, Policy, User};
use serde_json::{Value, json};

/// One YAML file. Objects get the name that their request gave them.
fn as_file<'a>(objects: impl IntoIterator<Item = (&'a Value, &'a str, &'a str)>) -> String {
    let document = |(object, namespace, name): (&Value, &str, &str)| {
        let mut object = object.clone();
        json_patch::merge(&mut object, &json!({ "metadata": { "namespace": namespace, "name": name } }));
        serde_saphyr::to_string(&object).unwrap()
    };
    objects.into_iter().map(document).collect::<Vec<_>>().join("---\n")
}

fn by_linter(case: &Case) -> Result<Vec<Value>> {
    let text = |value: &'_ Value| value.as_str().unwrap_or_default().to_owned();
    let (namespace, name) = (text(&case.request["namespace"]), text(&case.request["name"]));
    let subject = |field| Some((&case.request[field], &*namespace, &*name)).filter(|it| it.0.is_object());
    let related =
        case.lookups.iter().flat_map(|it| it.objects().into_iter().map(|(object, name)| (object, &*it.get[2], name)));
    // A list has the stored object too.
    let related =
        related.filter(|(object, _, other)| *other != name || object["kind"] != case.request["object"]["kind"]);
    let policy = read_policy("settings.yaml", &serde_saphyr::to_string(&case.settings)?).ok().unwrap();
    let with_related = |field| as_file(subject(field).into_iter().chain(related.clone()));
    let user = &case.request["userInfo"];
    let groups = user["groups"].as_array().into_iter().flatten().map(text).collect();
    let options = Options { user: User { username: text(&user["username"]), groups }, ..Options::default() };
    let mut store = Store::of_text("case.yaml", &with_related("object"));
    store.base.add("case.yaml", &with_related("oldObject"));
    let report = check(&policy, store, &options);
    ensure!(report.errors.is_empty(), "{}", report.errors[0].message);

    // What only manifests are told has cases of its own.
    let for_manifests_only = node_autoscaling_lint::rules().filter(|rule| rule.is_for_manifests_only);
    let for_manifests_only: Vec<_> = for_manifests_only.map(|rule| rule.id).collect();
    let found = report.documents[0].findings.iter().map(|at| &report.findings[*at]);
    let found = found.filter(|finding| !finding.on_pods && !for_manifests_only.contains(&finding.rule));
    Ok(found
        .map(|it| json!([it.level, it.rule, it.path, it.problem, it.remedy, it.excuse, it.changed_by, it.new_value]))
        .collect())
}

fn by_module(case: &Case) -> Result<Vec<Value>> {
    let replay = Replay::new(case);
    let lookup = |it: ObjectRef<'_>| replay.get([it.api_version, it.kind, it.namespace, it.name]);
    let decision = Policy::new(&case.settings)?.evaluate(&case.request.to_string(), &lookup)?;
    let is_denied = decision.findings().any(|it| it.outcome == Outcome::Denied);
    let level = |outcome| match outcome {
        Outcome::Denied => Level::Deny,
        Outcome::Warned => Level::Warn,
        Outcome::Fixed => Level::Fix,
    };
    let found = decision.findings().filter(|it| !is_denied || it.outcome != Outcome::Fixed);
    Ok(found
        .map(|it| {
            // A fix that is only a warning writes nothing.
            let written = it.new_value.as_ref().filter(|_| it.outcome == Outcome::Fixed);
            json!([level(it.outcome), it.rule, it.path, it.problem, it.remedy, it.excuse, it.changed_by, written])
        })
        .collect())
}

#[test]
fn every_manifest_case_gives_the_same_findings() {
    let mut cases = corpus::cases();
    cases.retain(|case| case.is_manifest);
    corpus::check_all(&cases, |case| {
        let [linter, module] = [by_linter(case)?, by_module(case)?].map(|findings| {
            let mut lines: Vec<_> = findings.iter().map(Value::to_string).collect();
            lines.sort();
            lines.join("\n")
        });
        ensure!(linter == module, "the linter finds\n{linter}\nand the module\n{module}");
        Ok(())
    });
}
