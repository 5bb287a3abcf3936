//! The command, as users run it.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use corpus::{MAX, MIN, read_text};
use serde_json::{Value, json};

const HEAD: &str = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\n";

/// Its min is on line 6.
fn group(min: &str, max: &str) -> String {
    format!("{HEAD}metadata:\n  name: a\n  annotations:\n    {MIN}: {min}\n    {MAX}: {max}\n")
}

/// Runs in a new folder that holds the files. The one named `-` is standard input.
fn lint(arguments: &str, files: &[(&str, &str)]) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    let mut command = cargo_bin_cmd!("node-autoscaling-lint");
    for (name, text) in files {
        if *name == "-" {
            command.write_stdin(*text);
        } else {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
    }
    command.args(arguments.split_whitespace()).env_remove("CLICOLOR_FORCE").current_dir(&folder).assert()
}

fn stdout(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

fn report(arguments: &str, files: &[(&str, &str)]) -> Value {
    serde_json::from_str(stdout(&lint(&format!("--format json {arguments}"), files))).unwrap()
}

/// Each finding as `rule@line`.
fn findings(arguments: &str, files: &[(&str, &str)]) -> Vec<String> {
    let report = report(arguments, files);
    assert_eq!(report["errors"], json!([]));
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{}@{}", it["rule"].as_str().unwrap(), it["line"]))
        .collect()
}

#[test]
fn the_readme_shows_real_output() {
    let example = read_text("examples/invalid-limits.yaml");
    let run = lint("examples/invalid-limits.yaml", &[("examples/invalid-limits.yaml", &example)]).code(1);
    assert!(read_text("README.md").contains(stdout(&run)), "{}", stdout(&run));
}

#[test]
fn every_example_shows_the_rule_that_it_names() {
    for example in corpus::examples() {
        let (manifest, settings) = (read_text(example.manifest), example.settings.map(read_text).unwrap_or_default());
        let found = findings("- --settings s --show-fixes", &[("-", &manifest), ("s", &settings)]);
        let (rule, _) = manifest["# ".len()..].split_once(':').unwrap();
        assert!(found.iter().any(|finding| finding.starts_with(rule)), "{rule}: {found:?}");
    }
}

#[test]
fn the_exit_status_tells_denials_from_warnings_from_unreadable_input() {
    let files = [
        ("sound", &*group("'1'", "'2'")),
        ("denied", &group("'3'", "'2'")),
        ("warned", &group("'0'", "'2'")),
        ("broken", "a: ["),
    ];
    for (arguments, status) in [
        ("sound", 0),
        ("sound --deny-warnings --show-fixes", 0),
        ("warned", 0),
        ("warned --deny-warnings", 1),
        ("denied sound", 1),
        ("denied broken", 2),
        ("missing", 2),
        ("sound --previous missing", 2),
        ("sound --settings sound", 2),
        ("- -", 2),
        ("sound --format xml", 2),
        ("", 2),
    ] {
        lint(arguments, &files).append_context("arguments", arguments).code(status);
    }
}

#[test]
fn json_has_its_published_shape() {
    let files = [("a.yaml", &*group("'1'", "'2'")), ("b.yaml", "a: b\n c: d")];
    let mut report = report("a.yaml b.yaml --show-fixes", &files);
    assert!(report["errors"][0]["message"].take().is_string());
    let fix = json!({
        "file": "a.yaml", "line": 1, "column": 1, "kind": "MachineDeployment", "namespace": "default", "name": "a",
        "rule": "replicas-default", "level": "fix", "path": "spec.replicas", "newValue": 1, "remedy": "Set it to 1.",
        "problem": "no count is declared, and this group's default is 1, its autoscaler min size.",
    });
    let error = json!({ "file": "b.yaml", "line": 2, "column": 3, "message": null });
    assert_eq!(report, json!({ "checked": 1, "findings": [fix], "errors": [error] }));
}

#[test]
fn users_text_stays_text() {
    let manifest = group("'100%'", "'2'").replace("name: a", r#"name: "a\n::error::\e[31m""#) + "# \u{202e}\n";
    let files = [("a,b:c.yaml", &*manifest)];
    let run = lint(". --format github", &files);
    let lines: Vec<_> = stdout(&run).lines().collect();
    let start = r"::error file=a%2Cb%3Ac.yaml,line=6,col=5,title=limits-invalid::MachineDeployment default/a\n::error::\u{1b}[31m, ";
    assert!(lines[0].starts_with(start) && lines[0].contains("100%25"), "{lines:?}");
    assert_eq!(lines[1..], ["Checked 1 object: 1 denial, 0 warnings."]);
    let run = lint(".", &files);
    assert!(!stdout(&run).contains('\u{1b}') && !stdout(&run).contains("\n::"));
}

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
        (clean.replace("  annotations:\n", &format!("  annotations:\n    {MIN}: '1'\n")), 7),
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
fn a_place_far_into_a_long_line_keeps_its_column() {
    let text = format!(
        r#"{{"a": "{}", "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineSet", "spec": 3}}"#,
        "\u{e9}".repeat(5_000)
    );
    let run = lint("-", &[("-", &text)]);
    assert!(stdout(&run).contains("<stdin>:1:5075\n") && stdout(&run).len() < 1_000, "{}", stdout(&run));
}

#[test]
fn what_kubectl_would_not_read_as_a_string_needs_quotes() {
    for value in ["3", "007", "yes", "1e3"] {
        let report = report("-", &[("-", &group(value, "'9'"))]);
        assert_eq!(report["findings"][0]["remedy"], "Put the value in quotes.", "{value}");
    }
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
fn a_folder_is_searched_and_a_broken_file_does_not_stop_the_rest() {
    let faulty = group("'3'", "'2'");
    let files = [
        ("a/broken.yaml", "a: b\n{{- if .Values.x }}\n"),
        ("a/b/one.yml", &faulty),
        ("a/two.YAML", &format!("kind: ConfigMap\n---\n- a list\n---\n{faulty}")),
        ("a/.git/hidden.yaml", &faulty),
        ("a/notes.txt", &faulty),
    ];
    let run = lint("a", &files).code(2);
    assert!(stdout(&run).contains("a/broken.yaml:2:") && stdout(&run).contains("helm template"), "{}", stdout(&run));
    assert!(stdout(&run).ends_with("Checked 2 objects: 2 denials, 0 warnings, 1 unreadable input.\n"));
}

#[test]
fn an_invisible_cause_is_named() {
    let run = lint("-", &[("-", &HEAD.replacen(' ', "\u{a0}", 1))]).code(2);
    assert!(stdout(&run).contains("no-break space"), "{}", stdout(&run));
}

#[test]
fn settings_come_bare_or_from_a_policy() {
    let policy = |settings: &str| {
        format!("kind: ClusterAdmissionPolicy\nspec:\n  settings: {settings}\n---\nkind: ClusterRole\n---\n")
    };
    let (ceiling, manifest) = ("{limits: {maxNodes: 1}}", group("'1'", "'2'"));
    for settings in [format!("\u{feff}{ceiling}\r\n"), policy(ceiling), policy(ceiling).repeat(2)] {
        assert_eq!(findings("- --settings s", &[("-", &manifest), ("s", &settings)]), ["limits-ceiling@7"]);
    }
    for (settings, says) in
        [(policy(ceiling) + &policy("{}"), "settings differ"), (policy("{limit: 1}"), "did you mean \"limits\"")]
    {
        let run = lint("- --settings s", &[("-", &manifest), ("s", &settings)]).code(2);
        assert!(stdout(&run).contains(says), "{}", stdout(&run));
    }
}

#[test]
fn previous_manifests_make_updates_but_tell_no_live_count() {
    let bare = format!("{HEAD}metadata: {{name: a}}\n");
    let five = format!("{bare}spec: {{replicas: 5}}\n");
    let run = lint("new --previous old", &[("new", &bare), ("old", &five)]).code(0);
    assert!(stdout(&run).contains("this shrinks the group from 5 to 1"));

    let changes = |old: &str, new: &str| findings("new --previous old --show-fixes", &[("new", new), ("old", old)]);
    assert_eq!(changes(&five.replace("name: a", "name: a, namespace: other"), &bare), ["replicas-default@1"]);
    assert_eq!(changes(&group("'1'", "'9'"), &group("'5'", "'9'")), [""; 0]);
    let owned_by_nobody = five.replace("name: a", "name: a, managedFields: [{manager: x}]");
    assert_eq!(changes(&five, &owned_by_nobody.replace(": 5", ": 1")), [""; 0]);
}

#[test]
fn a_repeated_name_is_matched_within_its_own_environment() {
    let class = |max: u8| {
        let entry = json!({ "class": "a", "metadata": { "annotations": { MAX: max.to_string() } } });
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass", "metadata": { "name": "a" }, "spec": { "workers": { "machinePools": [entry] } } }).to_string()
    };
    let entry = json!({ "name": "a", "class": "a", "metadata": { "annotations": { MIN: "5" } } });
    let topology = json!({ "classRef": { "name": "a" }, "workers": { "machinePools": [entry] } });
    let cluster = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": { "name": "a" }, "spec": { "topology": topology } }).to_string();
    let bare = format!("{HEAD}metadata: {{name: a}}\n");
    let five = format!("{bare}spec: {{replicas: 5}}\n");
    let files = [
        ("settings", "lookups: true"),
        ("t/dev/class.json", &class(9)),
        ("t/dev/cluster.json", &cluster),
        ("t/dev/group.yaml", &bare),
        ("t/prod/class.json", &class(2)),
        ("t/prod/group.yaml", &five),
    ];
    assert_eq!(findings("t --settings settings", &files), [""; 0]);
    assert_eq!(findings("t --settings settings --previous t", &files), [""; 0]);
    let only_in_previous = "t/dev/cluster.json --settings settings --previous t/dev/cluster.json --previous t/prod";
    assert_eq!(findings(only_in_previous, &files), ["limits-invalid@1"]);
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
