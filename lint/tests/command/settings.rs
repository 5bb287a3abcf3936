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

/// The line and the message of the error in these settings.
#[track_caller]
fn error_in(settings: &str) -> (u64, String) {
    let run = lint("- --settings s --format json", &[("-", HEAD), ("s", settings)]);
    let error = &json_of(&run.append_context("settings", settings.to_owned()).code(2))["errors"][0];
    (error["line"].as_u64().unwrap_or_default(), error["message"].as_str().unwrap().to_owned())
}

#[track_caller]
fn is_refused(settings: &str, line: u64, words: &str) {
    let error = error_in(settings);
    assert!(error.0 == line && error.1.contains(words), "{settings:?}\n{error:?}");
}

#[test]
fn an_invisible_character_is_named_at_its_own_line() {
    for (character, name) in [
        ("\u{a0}", "a no-break space (U+00A0)"),
        ("\u{2003}", "a Unicode space (U+2003)"),
        ("\u{1680}", "a Unicode space (U+1680)"),
        ("\u{200b}", "an invisible character (U+200B)"),
        ("\u{200e}", "an invisible character (U+200E)"),
        ("\u{ad}", "an invisible character (U+00AD)"),
    ] {
        // The character stands for each _. The one in a comment does no harm.
        for (settings, line) in [
            ("# a_b\nlimits:\n__maxNodes: 3", 3),
            ("# a_b\nlimits:\n  maxNodes:_3", 3),
            ("limits:\n  minNodes: 1\n  maxNodes:_3\n# a_b", 3),
            ("limits:\n  max_Nodes: 3", 2),
            ("limits:\n  'maxNodes_': 3", 2),
            ("limits:\n  maxNodes: 3_# a", 2),
            ("limits:_\n  maxNodes: 3", 1),
            ("mutate: true\n_\nlookups: true", 2),
            ("overrides:\n-_match: {pools: [a]}", 2),
            ("rules:\n  limits-zero: warn_", 2),
            ("stage: warn\nsettings:\n  limits:\n    maxNodes:_3", 4),
            ("kind: ClusterAdmissionPolicy_\nspec: {settings: {}}", 1),
            ("{\n\"lookups\":_true}", 2),
        ] {
            is_refused(&settings.replace('_', character), line, &format!("this line has {name}"));
        }
    }
    is_refused("limits:\n  \u{feff}maxNodes: 3", 2, "an invisible character (U+FEFF)");
}

#[test]
fn a_harmless_invisible_character_is_not_blamed() {
    let harmless = "\u{feff}# 5\u{a0}GiB\noverrides:\n- {match: {pools: [a]}, reason: 5\u{a0}GiB, enforce: false}\n";
    never_says(&lint("- --settings s", &[("-", HEAD), ("s", harmless)]).code(0), "note");
    let misspelled = "settings.lookup: no such setting; did you mean \"lookups\"?";
    assert_eq!(error_in(&format!("{harmless}lookup: true")), (4, misspelled.to_owned()));
}

#[test]
fn an_invisible_character_in_a_name_gets_one_note() {
    for (name, words) in [("ada\u{200e}", "U+200E"), ("'ada\u{a0}'", "U+00A0"), ("ada\u{a0}", "U+00A0")] {
        let settings = format!("exempt:\n  users:\n  - {name}");
        let report = report("- --settings s", &[("-", HEAD), ("s", &settings)]);
        let [note] = &report["notes"].as_array().unwrap()[..] else { panic!("not one note: {report}") };
        assert!(note["line"] == 3 && note["message"].as_str().unwrap().contains(words), "{note}");
    }
}

#[test]
fn a_dotted_key_is_shown_nested_and_is_accepted_that_way() {
    // The key and its value stand for the @.
    let in_override = "overrides:\n- match: {pools: [a]}\n  @";
    for (around, key, value, nested) in [
        ("@", "limits.maxNodes", "5", "limits: {maxNodes: ...}"),
        ("@", "rules.limits-zero", "warn", "rules: {limits-zero: ...}"),
        ("@", "limits.maxResources", "{cpu: '8'}", "limits: {maxResources: ...}"),
        ("@", "limits.maxResources.nvidia.com/gpu", "'8'", "limits: {maxResources: {nvidia.com/gpu: ...}}"),
        ("limits:\n  @", "maxResources.cpu", "'8'", "maxResources: {cpu: ...}"),
        (in_override, "limits.maxNodes", "5", "limits: {maxNodes: ...}"),
        ("overrides:\n- enforce: false\n  @", "match.pools", "[a]", "match: {pools: ...}"),
        ("@", "settings.limits.maxNodes", "5", "settings: {limits: {maxNodes: ...}}"),
        ("settings:\n  @", "exempt.users", "[ada]", "exempt: {users: ...}"),
    ] {
        let (line, message) = error_in(&around.replace('@', &format!("{key}: {value}")));
        assert_eq!(line, around.lines().count() as u64, "{key}");
        assert!(message.contains("a dot does not nest keys") && message.ends_with(nested), "{message}");
        let followed = around.replace('@', &nested.replace("...", value));
        lint("- --settings s", &[("-", HEAD), ("s", &followed)]).code(0);
    }
    is_refused("overrides[0].limits.maxNodes: 5", 1, "write overrides: [{match:");
    is_refused("maxResources.cpu: '8'", 1, "it belongs under \"limits\"");
    is_refused(&in_override.replace('@', "exempt.users: [ada]"), 3, "cannot be overridden");
    is_refused("node.labels: {}", 1, "did you mean \"nodeLabels\"");
}

#[test]
fn a_manifest_in_the_place_of_settings_is_named() {
    let manifest = group("'1'", "'2'");
    is_refused(&manifest, 2, "this is a manifest of the kind \"MachineDeployment\", and holds no settings");
    is_refused("kind: List\nitems:\n- {kind: NodePool}", 3, "of the kind \"NodePool\"");
    is_refused(&format!("lookups: true\n{manifest}"), 3, "\"lookups\" is read as one of its fields");
    is_refused("spec:\n  replicas: 3", 1, "\"spec\" is a field of a manifest");

    let beside = format!("limits: {{maxNodes: 1}}\n---\n{manifest}");
    let run = lint("- --settings s", &[("-", &manifest), ("s", &beside)]).code(1);
    says(&run, "s:4:1: this is a manifest of the kind \"MachineDeployment\", and is not checked here");
}

#[test]
fn a_second_document_of_settings_is_named_with_both_lines() {
    let policy = "kind: ClusterAdmissionPolicy\nmetadata: {name: a}\nspec: {settings: {mutate: false}}\n";
    for (settings, line, first_line, remedy) in [
        ("mutate: false\n---\nlookups: true", 3, 1, "Remove the ---"),
        ("---\nsettings: {mutate: false}\n---\nstage: warn", 4, 2, "Remove the ---"),
        (&format!("{policy}---\nlookups: true"), 5, 3, "Move all the settings into one"),
        (&format!("{policy}---\n{}", policy.replace("false", "true")), 7, 3, "Move all the settings into one"),
    ] {
        let cause = format!("a second document, whose settings differ from those on line {first_line}");
        is_refused(settings, line, &format!("{cause}, and documents are not merged. {remedy}"));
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
