//! Text that is YAML, but does not say what its author meant.

use super::*;

const POOLS: &str = "apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  topology:
    workers:
      machineDeployments:
      - name: web
        class: small
        replicas: 3
";

/// The line of each error.
fn errors(path: &str, text: &str) -> Vec<u64> {
    let report = report(path, &[("a.yaml", text)]);
    report["errors"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_missing_separator_between_groups_is_one_error_with_both_lines() {
    for flag in ["", "--list"] {
        let run = on_samples(&format!("missing-separator.yaml {flag}")).code(2);
        says(&run, "\"apiVersion\" is repeated, on lines 1 and 14, so --- is probably missing");
    }
    let three = group("'1'", "'2'").repeat(3);
    for text in [three.replace('\n', "\r\n"), format!("\u{feff}{three}"), three] {
        assert_eq!(errors(".", &text), [8]);
    }
}

#[test]
fn a_group_is_missed_whatever_swallowed_it() {
    let ours = group("'3'", "'2'");
    let list = |items: &str| format!("apiVersion: v1\nitems: [{items}]\nkind: List\n");
    let listed = list("{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet}");
    let secret = "apiVersion: v1\nkind: Secret\n";
    let items = "kind: List\nitems:\n- apiVersion: cluster.x-k8s.io/v1beta2\n  kind: MachineSet\n";
    for (text, expected) in [
        (format!("{ours}{secret}"), &[8][..]),
        (listed.clone() + &list("{apiVersion: v1, kind: Secret}"), &[4]),
        (listed + &list(""), &[4]),
        (format!("{items}  apiVersion: v1\n  kind: Secret\n"), &[5]),
        (items.replace("- ", "  "), &[3]),
        (secret.repeat(2), &[]),
        (format!("{secret}data: {{a: b, a: c}}"), &[]),
    ] {
        for path in [".", "a.yaml"] {
            assert_eq!(errors(path, &text), expected, "{text}");
        }
    }
}

#[test]
fn what_a_workload_loses_is_a_warning() {
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    image: a\n";
    assert_eq!(findings("-", &[("-", &pod.repeat(3))]), ["key-repeated@7", "key-repeated@13"]);
    let run = lint("-", &[("-", &format!("{pod}    name: b\n    image: b\n"))]).success();
    says(&run, "on lines 5 and 7, so a list's dash is probably missing");
    says(&run, "1 warning.");
}

#[test]
fn a_lost_dash_is_told_from_a_key_that_is_repeated_in_one_entry() {
    for (more, expected) in
        [("name: db", &[11][..]), ("class: large\n        name: db", &[11]), ("replicas: 4", &[]), ("name: web", &[])]
    {
        assert_eq!(errors(".", &format!("{POOLS}        {more}\n")), expected, "{more}");
    }
    assert_eq!(errors(".", &POOLS.replace("- name", "  name")), [8]);
}

#[test]
fn lost_text_is_neither_a_deletion_nor_a_creation() {
    let workers = |name: &str| format!("{HEAD}metadata: {{name: {name}}}\nspec: {{clusterName: shop, replicas: 4}}\n");
    let two_groups = format!("{}---\n{}", workers("web"), workers("db"));
    let two_pools = format!("{POOLS}      - name: db\n        class: small\n");
    for (whole, broken) in [
        (&*two_groups, two_groups.replace("---\n", "")),
        (&two_pools, two_pools.replace("- name: db", "  name: db")),
        (POOLS, POOLS.replace("- name", "  name")),
    ] {
        for (sides, status) in [("broken --previous whole", 2), ("whole --previous broken", 1)] {
            let arguments = format!("{sides} --plan --fail-on unknown --format json");
            let report =
                json_of(&lint(&arguments, &[("whole/a.yaml", whole), ("broken/a.yaml", &broken)]).code(status));
            let changes = report["changes"].as_array().unwrap();
            assert!(!changes.is_empty() && changes.iter().all(|it| it["effects"] == json!(["unknown"])), "{report:#}");
        }
    }
}

#[test]
fn the_last_of_a_repeated_key_wins_and_is_reported_on_its_own_item() {
    let twice = group("'3'", "'2'") + &format!("    {MIN}: '1'\n");
    let finding = &report("-", &[("-", &twice)])["findings"][0];
    assert_eq!(findings("-", &[("-", &twice)]), ["key-repeated@8"]);
    assert_eq!([&finding["level"], &finding["path"]], ["warn", &format!("metadata.annotations[{MIN}]")]);

    let pod =
        |name, spec| format!(r#"{{"apiVersion":"v1","kind":"Pod","metadata":{{"name":"{name}"}},"spec":{spec}}}"#);
    let items = [pod("a", "{}"), pod("b", r#"{"c":[{"x":1,"x":2}]}"#), pod("c", "{}")].join(",");
    let report = report("-", &[("-", &format!(r#"{{"kind":"List","items":[{items}]}}"#))]);
    assert_eq!(rules_and_lines(&report), ["key-repeated@1"]);
    assert_eq!([&report["findings"][0]["name"], &report["findings"][0]["path"]], ["b", "spec.c[0].x"]);
}

#[test]
fn a_key_that_replaces_a_merged_one_is_no_repeat() {
    let pod = |spec: &str| format!("apiVersion: v1\nkind: Pod\nx: &x {{a: 1}}\nspec: {spec}");
    for (spec, count) in [("{<<: *x, a: 2}", 0), ("{<<: [*x, {a: 3}], <<: *x}", 0), ("{a: 2, <<: *x, a: 3}", 1)] {
        assert_eq!(findings("-", &[("-", &pod(spec))]).len(), count, "{spec}");
    }
}

#[test]
fn warnings_past_the_first_hundred_are_counted() {
    let report = report("-", &[("-", &format!("apiVersion: v1\nkind: Pod\n{}", "a: b\n".repeat(131)))]);
    assert_eq!(rules_and_lines(&report).len(), 100);
    assert_eq!(report["notes"][0]["message"], "30 more warnings on this text are left out");
}

#[test]
fn indentation_made_of_other_spaces_is_an_error_that_names_them() {
    let faulty = group("'3'", "'2'");
    for (indent, name) in [
        ("\u{a0}\u{a0}", "a no-break space (U+00A0)"),
        ("\u{a0} ", "a no-break space (U+00A0)"),
        ("\u{202f}\u{202f}", "a no-break space (U+202F)"),
        ("\u{3000}", "a Unicode space (U+3000)"),
    ] {
        for path in [".", "a.yaml"] {
            let run = lint(path, &[("a.yaml", &faulty.replace("  ", indent))]).code(2);
            says(&run, name);
            says(&run, "a.yaml:4:1");
        }
    }
}

#[test]
fn curly_quotes_are_named_and_shown_as_themselves() {
    let run = lint("-", &[("-", &group("“1”", "'2'"))]).code(1);
    says(&run, "\"“1”\"");
    says(&run, "warning[character-lookalike]: this value has curly quotes");
    never_says(&run, "u{201c}");
    says(&lint("-", &[("-", &group(r"'\u{201c}'", "'2'"))]), r#""\\u{201c}""#);

    let sound = group("'1'", "'2'");
    for (text, status) in [
        (sound.replace("MachineDeployment", "“MachineDeployment”"), 0),
        (sound.replace("name: a", "name: ‘a’"), 0),
        (sound.replace(MIN, &format!("“{MIN}”")), 2),
        (sound.replace("name: a", "name: “a: b”"), 2),
        ("{“apiVersion”: “v1”, “kind”: “Pod”}".to_owned(), 2),
    ] {
        says(&lint(".", &[("a.yaml", &text)]).code(status), "curly quotes");
    }
}

#[test]
fn such_characters_are_only_text_in_quotes_or_inside_a_sentence() {
    for value in ["'“a”'", "\"\u{a0}a\"", "it’s 5\u{a0}GiB", "|\n      \u{a0}“a”"] {
        let text = group("'1'", "'2'") + &format!("    example.com/note: {value}\n");
        assert_eq!(findings("-", &[("-", &text)]), [""; 0], "{value}");
    }
    assert_eq!(findings("-", &[("-", &group("'1'", "'2'").replace(": a", ": a\u{a0}"))]), ["character-lookalike@4"]);
}

#[test]
fn a_misspelled_or_unindented_key_does_not_hide_what_is_under_it() {
    let faulty = group("'3'", "'2'");
    let entry = "spec:\n  topology: {workers: {machinePools: [{name: a, Metadata: {}}]}}";
    for (text, line, advice) in [
        (faulty.replace("metadata", "Metadata"), 3, "Write \"metadata\""),
        (faulty.replace("metadata", "metdata"), 3, "Write \"metadata\""),
        (faulty.replace("annotations", "annotation"), 5, "Write \"annotations\""),
        (faulty.replace("  annotations", "annotations"), 5, "Indent it under \"metadata\""),
        (faulty.replace("apiVersion", "apiversion"), 1, "Write \"apiVersion\" for \"apiversion\""),
        (format!("{faulty}Spec: {{replicas: 1}}"), 8, "Write \"spec\""),
        (format!("{faulty}spec:\nreplicas: 1"), 9, "Indent it under \"spec\""),
        (format!("{faulty}spec:\n  template: {{metadata: {{Labels: {{}}}}}}"), 9, "Write \"labels\""),
        (HEAD.replace("MachineDeployment", "Cluster") + entry, 4, "Write \"metadata\""),
    ] {
        let report = json_of(&lint(". --format json", &[("a.yaml", &text)]).code(2));
        let error = &report["errors"][0];
        assert!(error["line"] == line && error["message"].as_str().unwrap().contains(advice), "{text}\n{error}");
    }
    let free_form = "  labels: {Name: a}\nspec: {template: {spec: {metaData: {}}}}\nstatus: {}";
    assert_eq!(findings("-", &[("-", &(group("'1'", "'2'") + free_form))]), [""; 0]);
}

#[test]
fn the_key_that_serde_json_keeps_for_itself_is_only_text() {
    let odd = json!({ "$serde_json::private::RawValue": "{" });
    let annotations = json!({ "$serde_json::private::RawValue": "{", MIN: "3", MAX: "2" });
    let text = class(annotations) + &cluster("a", odd);
    let report = report("- --settings s", &[("-", &text), ("s", "lookups: true")]);
    let denied: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| [&it["kind"], &it["rule"]]).collect();
    assert_eq!(denied, [["ClusterClass", "limits-invalid"], ["Cluster", "limits-invalid"]], "{report}");
}
