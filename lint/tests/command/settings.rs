//! The settings, and who applies the manifests.

use super::*;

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
fn one_of_several_policies_is_picked_by_name() {
    let base = read_text("deploy/base/policy.yaml").replace("settings: {}", "settings: {limits: {maxNodes: 1}}");
    let rendered = [read_text("deploy/base/rbac.yaml"), base, read_text("deploy/workloads/policy.yaml")].join("---\n");
    let files = [("-", &*group("'1'", "'2'")), ("s", &rendered)];
    assert_eq!(findings("- --settings s --policy node-autoscaling", &files), ["limits-ceiling@7"]);
    assert_eq!(findings("- --settings s --policy node-autoscaling-workloads", &files), [""; 0]);
    for arguments in ["- --settings s", "- --settings s --policy other"] {
        says(&lint(arguments, &files).code(2), "node-autoscaling, node-autoscaling-workloads");
    }
}

#[test]
fn the_user_and_the_groups_are_those_that_kubectl_would_impersonate() {
    let settings = "exempt: {users: [ada], groups: [platform, 'system:serviceaccounts:ops']}";
    let files = [("-", &*group("'3'", "'2'")), ("s", settings)];
    for (who, status) in [
        ("", 1),
        ("--as bob", 1),
        ("--as ada", 0),
        ("--as bob --as-group web --as-group platform", 0),
        ("--as system:serviceaccount:ops:flux", 0),
        ("--as system:serviceaccount:ops:flux --as-group web", 1),
    ] {
        lint(&format!("- --settings s {who}"), &files).append_context("who", who).code(status);
    }
}

#[test]
fn an_override_matches_the_namespace_and_the_groups_and_is_named() {
    let settings = "limits: {maxNodes: 1}\noverrides:\n\
        - {match: {namespaces: [ml]}, reason: Training needs room, rules: {limits-ceiling: warn}}\n\
        - {match: {userGroups: [platform]}, limits: {maxNodes: 9}}";
    let files = [("-", &*group("'1'", "'2'")), ("s", settings)];
    lint("- --settings s", &files).code(1);
    assert_eq!(findings("- --settings s --as-group platform", &files), [""; 0]);
    says(&lint("- --settings s --namespace ml", &files).code(0), "Training needs room");
    assert!(report("- --settings s -n ml", &files)["findings"][0]["changedBy"].is_string());
}

fn with_own_settings(sample: &str, flags: &str) -> Assert {
    on_samples(&format!("{sample}/groups.yaml --settings {sample}/settings.yaml {flags}"))
}

#[test]
fn a_repeated_setting_is_an_error_with_both_lines() {
    says(&with_own_settings("repeated-setting", "").code(2), "\"overrides\" is repeated, on lines 1 and 4");
    let policy = "kind: ClusterAdmissionPolicy\nspec:\n  settings:\n    lookups: true\n";
    for (settings, words) in [
        ("limits:\n  maxNodes: 1\n  'maxNodes': 9", "on lines 2 and 3"),
        (r#"{"lookups": true, "lookups": false}"#, "repeated on line 1"),
        (&format!("{policy}  settings: {{}}"), "on lines 3 and 5"),
        (&format!("{policy}kind: ClusterRole\n---\n{policy}"), "--- is probably missing"),
    ] {
        says(&lint("- --settings s", &[("-", HEAD), ("s", settings)]).code(2), words);
    }
    let beside = format!("{policy}---\nkind: ClusterRole\nmetadata: {{name: a, name: a}}");
    lint("- --settings s", &[("-", HEAD), ("s", &beside)]).code(0);
}

#[test]
fn an_empty_settings_file_gets_a_note() {
    for (settings, has_note) in [("", true), ("---\n# Source: a\n", true), ("{}", false)] {
        let run = lint("- --settings s", &[("-", HEAD), ("s", settings)]).code(0);
        assert_eq!(stdout(&run).contains("note: s: this file is empty"), has_note, "{settings}");
    }
    never_says(&lint("-", &[("-", HEAD)]), "note");
}

#[test]
fn a_bad_setting_is_an_error_at_its_line() {
    for (settings, line, words) in [
        ("lookups: true\nlimits:\n  maxNode: 1", 3, "maxNodes"),
        ("lookups: true\nrules:\n  limits-zero: warn\n  limits-ceiling: off", 4, "ignore"),
        ("overrides:\n- match: {pools: [a]}\n- match: {pools: [b]}\n  limits:\n    maxNodes: -1", 5, "overrides[1]"),
        ("kind: ClusterAdmissionPolicy\nspec:\n  settings:\n    mutate: true\n    lookups: maybe", 5, "lookups"),
        ("limits:\n  maxNodes: “3”", 2, "curly quotes"),
        ("limits:\n\u{a0}\u{a0}maxNodes: 3", 2, "no-break space"),
        ("overrides:\n- match: {pools: [a]}\n  rules:\n    $serde_json::private::RawValue: '{}'", 4, "RawValue"),
    ] {
        let error =
            &json_of(&lint("- --settings s --format json", &[("-", HEAD), ("s", settings)]).code(2))["errors"][0];
        assert!(error["line"] == line && error["message"].as_str().unwrap().contains(words), "{settings}\n{error}");
    }
}

#[test]
fn settings_that_cannot_mean_what_was_intended_get_a_note_at_their_line() {
    let notes = |sample| json_of(&with_own_settings(sample, "--format json"))["notes"].as_array().unwrap().clone();
    let [conflict] = &notes("floor-above-ceiling")[..] else { panic!("not one note") };
    let message = conflict["message"].as_str().unwrap();
    assert!(message.contains("overrides[0]") && message.contains("overrides[1]"), "{message}");
    assert_eq!(conflict["line"], 11);
    let lines: Vec<_> = notes("impossible-namespace").iter().map(|note| note["line"].clone()).collect();
    assert_eq!(lines, [4, 5, 6]);
    for flags in ["", "--list", "--format github", "--format sarif"] {
        says(&with_own_settings("impossible-namespace", flags).code(0), "settings.overrides[0].match.namespaces[2]");
    }
}

#[test]
fn a_placeholder_for_a_namespace_leaves_its_overrides_unknown() {
    let run = with_own_settings("unknown-namespace", "").code(0);
    says(&run, "groups.yaml:1:1: which override applies is not known");
    says(&run, "0 denials, 0 warnings");
}
