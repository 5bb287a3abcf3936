//! The exit status, and each form of the report.

use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;

use super::*;

#[test]
fn the_guide_shows_real_output() {
    let example = read_text("examples/invalid-limits.yaml");
    let run = lint("examples/invalid-limits.yaml", &[("examples/invalid-limits.yaml", &example)]).code(1);
    assert!(read_text("docs/linter.md").contains(stdout(&run)), "{}", stdout(&run));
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
        ("sound --previous missing", 0),
        ("sound --settings sound", 2),
        ("- -", 2),
        ("sound --format xml", 2),
        ("sound --list --format sarif", 2),
        ("sound --exclude [", 2),
        ("", 2),
    ] {
        lint(arguments, &files).append_context("arguments", arguments).code(status);
    }
}

fn denial_written_to(out: impl Into<Stdio>) -> Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_node-autoscaling-lint"));
    command.arg(corpus::project_path("examples/invalid-limits.yaml")).stdout(out).assert()
}

#[test]
fn a_reader_that_stops_early_does_not_change_the_exit_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    denial_written_to(writer).code(1).stderr("");
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_an_error() {
    let run = denial_written_to(fs::File::options().write(true).open("/dev/full").unwrap()).code(2);
    assert!(run.get_output().stderr.starts_with(b"error: cannot write the report"));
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
fn a_place_far_into_a_long_line_keeps_its_column() {
    let text = format!(
        r#"{{"a": "{}", "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineSet", "spec": 3}}"#,
        "\u{e9}".repeat(5_000)
    );
    let run = lint("-", &[("-", &text)]);
    assert!(stdout(&run).contains("<stdin>:1:5075\n") && stdout(&run).len() < 1_000, "{}", stdout(&run));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let is_control = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    let run = on_samples("c1-controls.yaml").code(2);
    assert!(!stdout(&run).contains(is_control), "{:?}", stdout(&run));

    let name = r#"name: "\x9b\x7f\u202e""#;
    let text = group("'3'", "'2'").replace("name: a", name) + "---\napiVersion: karpenter.sh/v1\nkind: \"\\x9b\"\n";
    for format in ["text", "json", "github", "sarif"] {
        let run = lint(&format!("- --format {format} --previous \u{9b}"), &[("-", &text)]).code(1);
        assert!(!stdout(&run).contains(is_control), "{:?}", stdout(&run));
    }
    assert_eq!(report("-", &[("-", &text)])["findings"][0]["name"], "\u{9b}\u{7f}\u{202e}");
}

#[test]
fn sarif_places_each_result_and_describes_its_rule() {
    let files = [("a b.yaml", &*group("'3'", "'2'")), ("broken.yaml", &format!("{HEAD}a: ["))];
    let log = json_of(&lint(". --format sarif", &files).code(2));
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!([&log["version"], &result["ruleId"], &result["level"]], ["2.1.0", "limits-invalid", "error"]);
    let place = json!({ "artifactLocation": { "uri": "a%20b.yaml" }, "region": { "startLine": 6, "startColumn": 5 } });
    assert_eq!(result["locations"], json!([{ "physicalLocation": place }]));
    assert!(run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"][0]["level"], "error");
}

#[test]
fn every_rule_is_explained() {
    for rule in node_autoscaling_lint::rules() {
        let run = lint(&format!("--explain {}", rule.id), &[]).code(0);
        says(&run, rule.summary);
        says(&run, rule.explanation.trim());
    }
    let run = lint("--explain limit-invalid", &[]).code(2);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("'limits-invalid'"));
}

#[test]
fn one_object_has_a_bounded_report() {
    let run = lint_in(&samples(), "many-inherited-findings.json --settings - --format json", "lookups: true").code(1);
    let report = json_of(&run);
    assert!(report["findings"].as_array().unwrap().len() <= 200);
    says(&run, "more findings on this object are left out");
}

#[test]
fn a_finding_names_its_namespace_cluster_and_pool() {
    let made = group("'3'", "'2'")
        + "  labels: {topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: web}\n"
        + "spec: {clusterName: prod}\n";
    says(&lint("- --namespace team", &[("-", &made)]), "in: MachineDeployment team/a (cluster prod, pool web), ");
    let finding = &report("- -n team", &[("-", &made)])["findings"][0];
    assert_eq!([&finding["namespace"], &finding["cluster"], &finding["pool"]], ["team", "prod", "web"]);
}

#[test]
fn braces_in_a_sarif_message_are_doubled() {
    let log = json_of(&lint("- --format sarif", &[("-", &group("'{0}'", "'2'"))]));
    assert!(log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains("\"{{0}}\""), "{log}");
}
