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
