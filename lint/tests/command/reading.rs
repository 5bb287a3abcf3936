//! Files as people save them, read as kubectl reads them.

use super::*;

#[test]
fn files_as_people_save_them_give_the_same_finding() {
    let clean = group("\"3\"", "\"2\"");
    let object = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": { "annotations": { MIN: "3", MAX: "2" } } });
    for (text, line) in [
        (clean.clone(), 6),
        (clean.replace('\n', "\r\n"), 6),
        (format!("\u{feff}{clean}"), 6),
        (format!("# \u{e9}\n---\n---\n# none\n---\n{}...\n", clean.replace("\"3\"", "'3' # three")), 11),
        (clean.replace("\"3\"", "!!str 3").replace("\"2\"", ">-\n      2"), 6),
        (
            format!("{HEAD}x: &x\n  {MIN}: '3'\n  {MAX}: '9'\nmetadata:\n  annotations:\n    <<: *x\n    {MAX}: '2'\n"),
            8,
        ),
        (format!("{HEAD}metadata: {{annotations: {{{MIN}: '3', {MAX}: '2'}}}}\nbig: 18446744073709551616"), 3),
        (format!("{object:#}").replace("  ", "\t"), 7),
        (
            json!({ "kind": "List", "items": [{ "kind": "ConfigMap" }, 3, object] })
                .to_string()
                .replace("Map", r"\ud83d\ude00"),
            1,
        ),
    ] {
        assert_eq!(findings("-", &[("-", &text)]), [format!("limits-invalid@{line}")], "{text}");
    }
}

#[test]
fn what_kubectl_would_not_read_as_a_string_needs_quotes() {
    for value in ["3", "007", "yes", "1e3"] {
        let report = report("-", &[("-", &group(value, "'9'"))]);
        assert_eq!(report["findings"][0]["remedy"], "Put the value in quotes.", "{value}");
    }
}

#[test]
fn a_binary_value_is_decoded() {
    lint("-", &[("-", &group("!!binary MQ==", "'9'"))]).code(0);
    says(&lint("-", &[("-", &group("!!binary |\n      MT\n      I=", "'9'"))]).code(1), "min size 12 is above");
    let not_text = group("'1'", "'9'") + "    picture: !!binary /9j/\n";
    lint("-", &[("-", &not_text)]).code(0);
}

#[test]
fn placeholders_are_unknown_and_hide_no_other_fault() {
    let template = group("${MIN:=1}", "\"${MAX}\"")
        + "    capacity.cluster-autoscaler.kubernetes.io/labels: ${LABELS:=a=b, c}\n"
        + "spec:\n  replicas: ${COUNT}\n  other: [${A}, ${B:=[\"x: y\"]}]\n"
        + "  template: {metadata: {labels: {${KEY}.k8s.io/a: b, k8s.io/a: ${VALUE}}}}\n";
    assert_eq!(findings("- --show-fixes", &[("-", &template)]), ["label-not-synced@12"]);

    let from_zero = group("'0'", "'2'")
        + "    capacity.cluster-autoscaler.kubernetes.io/labels: ${LABELS}\n"
        + "spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/a: b}}}}\n";
    assert_eq!(findings("-", &[("-", &from_zero)]), ["capacity-missing@5"]);
}

#[test]
fn an_invisible_cause_is_named() {
    let run = lint("-", &[("-", &HEAD.replacen(' ', "\u{a0}", 1))]).code(2);
    assert!(stdout(&run).contains("no-break space"), "{}", stdout(&run));
}

#[test]
fn input_past_a_limit_is_refused() {
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, format!("*l{n},").repeat(9));
    let laughs = format!("l0: &l0 ha\n{}", (0..12).map(level).collect::<String>());
    let heavy = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(10_000));
    for text in [laughs, heavy, "[".repeat(10_000), "- ".repeat(10_000), " ".repeat((32 << 20) + 1)] {
        let report = report("big", &[("big", &text)]);
        assert_eq!(report["errors"].as_array().unwrap().len(), 1, "{text:.40}");
    }
}

#[test]
fn encodings_streams_merges_and_numbers_are_kubectls() {
    for (file, expected) in [
        ("powershell-utf16.yaml", &["limits-invalid@7"][..]),
        ("json-stream.json", &["limits-invalid@1", "limits-invalid@2"]),
        ("dollar-brace-in-text.json", &["limits-invalid@1"]),
        ("top-level-array.json", &["limits-invalid@1"]),
        ("merge-after-keys.yaml", &["limits-invalid@8"]),
        ("unquoted-08.yaml", &["field-invalid@7"]),
    ] {
        assert_eq!(rules_and_lines(&json_of(&on_samples(&format!("--format json {file}")))), expected, "{file}");
    }
}

#[test]
fn json_may_hold_characters_that_yaml_forbids() {
    let text = object("MachineSet", "a\u{7f}\u{9b}\u{fffe}\u{ffff}", json!(3));
    assert_eq!(report("-", &[("-", &text)])["findings"][0]["name"], "a\u{7f}\u{9b}\u{fffe}\u{ffff}");
}

#[test]
fn the_items_of_a_typed_list_take_its_type() {
    let item = json!({ "metadata": { "annotations": { MIN: "3", MAX: "2" } }, "spec": { "replicas": 3.0 } });
    let list = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeploymentList", "items": [item] });
    assert_eq!(findings("-", &[("-", &list.to_string())]), ["limits-invalid@1"]);
}

#[test]
fn what_kubectl_refuses_is_an_error_that_says_why() {
    says(&on_samples("no-api-version.yaml").code(2), "has no apiVersion");
    for (text, why) in [
        ("--- {kind: Pod}", "only a comment after ---"),
        ("```yaml\na: b\n```", "Markdown fence"),
        ("// note\n{\"a\": 1,\n\"b\": 2}", "// comments"),
        ("a: .inf", "put it in quotes"),
        ("a: {<<: 3}", "<< takes a map"),
        ("~: a", "a key must be a string"),
        ("a: &a [*a]", "inside its own anchor"),
    ] {
        says(&lint("-", &[("-", text)]).code(2), why);
    }
}

#[test]
fn a_file_past_the_size_limit_is_never_cut_short() {
    let sound = group("'1'", "'2'");
    let text = format!("{sound}#{}\n---\n{}", "x".repeat(32 << 20), group("'3'", "'2'"));
    let utf16: Vec<_> = format!("\u{feff}{}", &text[..17 << 20]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.clone().into_bytes(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let folder = folder_with(&[]);
        fs::write(folder.path().join("big.yaml"), bytes).unwrap();
        says(&lint_in(folder.path(), ".", "").code(2), "larger than 32 MiB");
    }
}
