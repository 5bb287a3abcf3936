//! The corpus's manifest cases must give the linter the decisions that they give the module.

use anyhow::ensure;
use node_autoscaling_lint::{Level, Manifests, Options, User, check_with, read_policy};
use serde_json::Value;

/// One YAML file. Objects get the name that their request gave them.
fn manifests<'a>(objects: impl IntoIterator<Item = (&'a Value, &'a str, &'a str)>) -> Manifests {
    let document = |(object, namespace, name): (&Value, &str, &str)| {
        let mut object = object.clone();
        json_patch::merge(&mut object, &serde_json::json!({ "metadata": { "namespace": namespace, "name": name } }));
        serde_saphyr::to_string(&object).unwrap()
    };
    let mut manifests = Manifests::default();
    manifests.add("case.yaml", &objects.into_iter().map(document).collect::<Vec<_>>().join("---\n"));
    manifests
}

#[test]
fn every_manifest_case_gives_the_same_decision() {
    let mut cases = corpus::cases();
    cases.retain(|case| case.is_manifest && !case.expect.any_warnings);
    let for_manifests_only = node_autoscaling_policy::rules().filter(|rule| rule.is_for_manifests_only);
    let for_manifests_only: Vec<_> = for_manifests_only.map(|rule| rule.id).collect();
    corpus::check_all(&cases, |case| {
        let text = |value: &'_ Value| value.as_str().unwrap_or_default().to_owned();
        let (namespace, name) = (text(&case.request["namespace"]), text(&case.request["name"]));
        let subject = |field| Some((&case.request[field], &*namespace, &*name)).filter(|it| it.0.is_object());
        let related = case.lookups.iter().filter_map(|it| Some((it.returns.as_ref()?, &*it.get[2], &*it.get[3])));
        let policy = read_policy("settings.yaml", &serde_saphyr::to_string(&case.settings)?).ok().unwrap();
        let with_related = |field| manifests(subject(field).into_iter().chain(related.clone()));
        let user = &case.request["userInfo"];
        let groups = user["groups"].as_array().into_iter().flatten().map(text).collect();
        let options = Options { user: User { username: text(&user["username"]), groups }, ..Options::default() };
        let report = check_with(&policy, with_related("object"), with_related("oldObject"), &options);
        ensure!(report.errors.is_empty(), "{}", report.errors[0].message);

        let rules = |level| {
            let found = report.documents[0].findings.iter().map(|at| &report.findings[*at]);
            let found = found.filter(|finding| finding.level == level);
            // What only manifests are told has cases of its own.
            let found = found.filter(|finding| !finding.on_pods && !for_manifests_only.contains(&finding.rule));
            sorted(found.map(|finding| finding.rule))
        };
        let expected = |rules: &[String]| sorted(rules.iter().map(String::as_str));
        ensure!(rules(Level::Deny) == expected(&case.expect.denied), "denied by {:?}", rules(Level::Deny));
        ensure!(rules(Level::Warn) == expected(&case.expect.warned), "warned by {:?}", rules(Level::Warn));
        let mut fixed = rules(Level::Fix);
        fixed.dedup();
        ensure!(fixed == expected(&case.expect.fixed), "fixed by {fixed:?}");
        Ok(())
    });
}

fn sorted<'a>(rules: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut rules: Vec<_> = rules.map(str::to_owned).collect();
    rules.sort();
    rules
}
