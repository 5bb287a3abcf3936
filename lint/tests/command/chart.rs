//! One file drives the cluster and the pull request: the chart's values, wherever they are kept.

use super::*;

const VALUES: &str = "stage: warn\ncovers: [cluster-api]\nsettings:\n  limits:\n    maxNodes: 1\n";

fn indented(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{}{line}\n", " ".repeat(by))).collect()
}

/// The spec starts on line 5.
fn release(name: &str, spec: &str) -> String {
    let head = format!("apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec:\n");
    head + &indented(spec, 2) + "---\n"
}

fn our_release(rest: &str) -> String {
    release("ours", &format!("chart: {{spec: {{chart: node-autoscaling-policy}}}}\n{rest}"))
}

/// What `helm` holds starts on line 8.
fn application(helm: &str) -> String {
    let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: ours}\nspec:\n";
    format!("{head}  source:\n    chart: node-autoscaling-policy\n    helm:\n{}", indented(helm, 6))
}

fn under(key: &str, text: &str) -> String {
    format!("{key}\n{}", indented(text, 2))
}

fn policy(stage: &str, covers: &str, settings: &str) -> String {
    let annotations = format!("{{node-autoscaling-policy/stage: {stage}, node-autoscaling-policy/covers: {covers}}}");
    format!(
        "kind: ClusterAdmissionPolicy\nmetadata: {{name: {covers}, annotations: {annotations}}}\n\
         spec: {{module: 'registry://host/node-autoscaling-policy', settings: {{{settings}}}}}\n---\n"
    )
}

/// Judges a group whose max is 2.
fn judged_with(settings: &str) -> Assert {
    lint("- --settings s --format json", &[("-", &group("'1'", "'2'")), ("s", settings)])
}

#[track_caller]
fn assert_ceiling_is_enforced(settings: &str) {
    let report = json_of(&judged_with(settings).append_context("settings", settings.to_owned()).code(1));
    assert_eq!((rules_and_lines(&report), &report["notes"]), (vec!["limits-ceiling@7".to_owned()], &Value::Null));
}

/// The line and the words of the one error or note.
#[track_caller]
fn assert_only(list: &str, settings: &str, line: u32, words: &str) {
    let report = json_of(&judged_with(settings));
    let [only] = report[list].as_array().map_or(&[][..], Vec::as_slice) else { panic!("{settings}\n{report}") };
    assert!(only["line"] == line && only["message"].as_str().unwrap().contains(words), "{settings}\n{only}");
}

#[test]
fn the_values_are_judged_as_enforce_would_wherever_they_are() {
    let karpenter = release("other", "chart: {spec: {chart: karpenter}}\nvalues: {settings: {clusterName: a}}");
    let repository =
        "kind: OCIRepository\nmetadata: {name: a}\nspec: {url: 'oci://host/node-autoscaling-policy'}\n---\n";
    let by_reference = release("b", &under("chartRef: {kind: OCIRepository, name: a}\nvalues:", VALUES));
    let sources = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source: {chart: node-autoscaling-policy}\n  \
        sources:\n  - {repoURL: 'https://host/node-autoscaling', ref: values}\n  \
        - {chart: karpenter, helm: {valuesObject: {settings: {clusterName: a}}}}\n  \
        - {repoURL: 'oci://host/node-autoscaling-policy', path: ., helm: {valuesObject: {settings: {limits: {maxNodes: 1}}}}}";
    for settings in [
        VALUES.to_owned(),
        VALUES.replace("warn", "monitor"),
        under("other: 1\nnode-autoscaling-policy:", VALUES),
        our_release(&under("values:", VALUES)),
        by_reference.clone(),
        format!("{karpenter}{repository}{by_reference}"),
        application(&under("valuesObject:", VALUES)),
        application(&under("values: |", VALUES)),
        application(&under("values: |", &format!("---\n{VALUES}"))),
        application(&format!("values: {}", json!(VALUES))),
        sources.to_owned(),
    ] {
        assert_ceiling_is_enforced(&settings);
        assert_ceiling_is_enforced(&format!("\u{feff}{}", settings.replace('\n', "\r\n")));
    }
    judged_with("stage: enforce\nsettings:").code(0);
}

#[test]
fn rendered_policies_are_judged_as_enforce_would() {
    let ceiling = "limits: {maxNodes: 1}";
    let others =
        "kind: ClusterRole\n---\nkind: ClusterAdmissionPolicy\nspec: {module: pod-privileged, settings: {a: b}}\n---\n";
    for (stage, added) in [("monitor", ""), ("warn", ", enforce: false"), ("enforce", "")] {
        let scale = policy(stage, "scale", &format!("{ceiling}{added}, lookups: true"));
        let covers = ["cluster-api", "aws"].map(|covers| policy(stage, covers, &format!("{ceiling}{added}")));
        assert_ceiling_is_enforced(&format!("{others}{scale}{}", covers.concat()));
    }
    // Without the chart's annotation, it is the user's own setting.
    says(&judged_with(&policy("none", "aws", "limits: {maxNodes: 1}, enforce: false")).code(0), "limits-ceiling");
}

#[test]
fn a_config_map_in_the_file_is_merged_below_the_releases_own_values() {
    let config_map = |key: &str, values: &str| {
        format!("kind: ConfigMap\nmetadata: {{name: a}}\n{}---\n", under("data:", &under(&format!("{key}: |"), values)))
    };
    let from = "valuesFrom: [{kind: ConfigMap, name: a}]";
    assert_ceiling_is_enforced(&(config_map("values.yaml", VALUES) + &our_release(from)));
    assert_ceiling_is_enforced(&(config_map("b", VALUES) + &our_release(&from.replace("a}", "a, valuesKey: b}"))));
    let with_inline = |limits: &str| {
        config_map("values.yaml", VALUES) + &our_release(&format!("{from}\nvalues: {{settings: {{limits: {limits}}}}}"))
    };
    assert_ceiling_is_enforced(&with_inline("{minNodes: 1}"));
    judged_with(&with_inline("{maxNodes: 2}")).code(0);
    let misspelled = config_map("values.yaml", &VALUES.replace("1", "many")) + &our_release(from);
    assert_only("errors", &misspelled, 9, "settings.limits.maxNodes");
}

#[test]
fn values_that_cannot_be_seen_get_a_note() {
    for (settings, line, words) in [
        (our_release("valuesFrom: [{kind: Secret, name: a}]"), 6, "valuesFrom Secret a was not read"),
        (our_release("valuesFrom:\n- {kind: ConfigMap, name: a, targetPath: settings.lookups}"), 7, "was not read"),
        (our_release("postRenderers: [{kustomize: {patches: [{patch: /spec/settings}]}}]"), 6, "postRenderers"),
        (application("valueFiles: [$values/a.yaml]"), 8, "valueFiles were not read"),
        (application("parameters: [{name: settings.lookups, value: 'true'}]"), 8, "settings.lookups"),
        (application("fileParameters: [{name: settings.apiGroup, path: a}]"), 8, "settings.apiGroup"),
        (application("valuesObject: {}\nvalues: 'settings: {limits: {maxNodes: 1}}'"), 9, "Argo CD ignores values"),
    ] {
        assert_only("notes", &settings, line, words);
        judged_with(&settings).code(0);
    }
    let values = under("values:", VALUES);
    assert_ceiling_is_enforced(&our_release(&format!("valuesFrom: [{{kind: Secret, targetPath: digest}}]\n{values}")));
    assert_ceiling_is_enforced(&application(&under("parameters: [{name: stage}]\nvaluesObject:", VALUES)));
}

#[test]
fn a_fault_in_the_values_is_an_error_at_its_own_line() {
    let repeated = format!("{VALUES}  limits: {{}}\n");
    for (settings, line, words) in [
        ("stage: warn\nlimits: {maxNodes: 1}".to_owned(), 2, "settings go under \"settings\""),
        ("stage: warn\nsetings: {}".to_owned(), 2, "did you mean \"settings\""),
        ("settings:\n  enforce: false".to_owned(), 2, "stage: warn"),
        (our_release("values:\n  limits: {maxNodes: 1}"), 7, "settings go under \"settings\""),
        (our_release("values: text"), 6, "must be a map"),
        (application("values: {stage: warn}"), 8, "valuesObject"),
        (application(&under("values: |", &VALUES.replace("1", "many"))), 13, "settings.limits.maxNodes"),
        (application(&under("values: |", &repeated)), 14, "on lines 12 and 14"),
        (application(&under("values: |", "a: b\n c: d")), 10, "mapping"),
        (application(&format!("values: {}", json!(repeated))), 8, "\"limits\" is repeated"),
    ] {
        assert_only("errors", &settings, line, words);
    }
}

#[test]
fn another_charts_release_is_never_taken_for_the_defaults() {
    says(&judged_with(&release("a", "chart: {spec: {chart: cilium}}\nvalues: {a: b}")).code(2), "holds no settings");
    let two = our_release(&under("values:", VALUES)) + &our_release("").replace("ours", "loose");
    says(&judged_with(&two).code(2), "pick with --policy from ours, loose");
    lint("- --settings s --policy loose", &[("-", &group("'1'", "'2'")), ("s", &two)]).code(0);
}

#[test]
fn each_of_the_charts_own_values_is_known() {
    let schema = corpus::read_yaml("charts/node-autoscaling-policy/values.schema.json");
    for key in schema["properties"].as_object().unwrap().keys() {
        judged_with(&format!("{key}:")).append_context("key", key.clone()).code(0);
    }
    judged_with(&read_text("charts/node-autoscaling-policy/values.yaml")).code(0);
}

#[test]
fn the_guides_release_and_application_are_read_in_full() {
    let guide = read_text("docs/deployment.md");
    for kind in ["kind: HelmRelease", "kind: Application"] {
        let example =
            guide.split("```").filter_map(|it| it.strip_prefix("yaml\n")).find(|it| it.contains(kind)).unwrap();
        assert_ne!(node_autoscaling_lint::read_settings("guide", example).ok().unwrap(), Value::Null, "{kind}");
        assert_eq!(json_of(&judged_with(example))["notes"], Value::Null, "{kind}");
    }
}
