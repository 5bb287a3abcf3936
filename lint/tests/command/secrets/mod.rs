//! No report shows a value, unless its field is known to be harmless.

mod fleet;
mod planted;

use super::*;

fn plan_of_sample(name: &str, arguments: &str) -> Assert {
    let plan = "after --previous before --plan --fail-on delete,shrink,replace,unknown";
    lint_in(&samples().join("secrets").join(name), &format!("{plan} {arguments}"), "").code(1)
}

#[test]
fn passwords_are_named_and_not_shown() {
    let run = plan_of_sample("passwords", "--format markdown");
    for field in ["files[0].content", "preKubeadmCommands[0]", "users[0].passwd"] {
        says(&run, &format!("kubeadmConfigSpec.{field} changes  after/a.yaml"));
    }
    let json = plan_of_sample("passwords", "--format json");
    says(&json, "bootstrapTokens[0].token changes");
    for password in ["oldpw1", "NEWPW2"] {
        never_says(&run, password);
        never_says(&json, password);
    }
}

#[test]
fn a_variable_that_only_the_cluster_has_is_not_shown() {
    let run = plan_of_sample("variable-in-the-cluster", "--live live.json --format json");
    says(&run, "so in the KubeadmConfigTemplate preKubeadmCommands[0] changes\"");
    never_says(&run, "s3cr3t");
}

#[test]
fn a_string_in_the_place_of_the_annotations_is_not_shown_as_a_limit() {
    let (base, head) = (cluster("a", json!({ MIN: "1", MAX: "2" })), cluster("a", "hunter2".into()));
    let run = lint("head --previous base --plan", &[("base", &base), ("head", &head)]);
    says(&run, "min changes  head");
    never_says(&run, "hunter2");
}

#[test]
fn an_excerpt_keeps_its_keys_and_its_harmless_values() {
    let config = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\n";
    let flags = format!("{config}spec:\n  joinConfiguration:\n    nodeRegistration:\n      kubeletExtraArgs:");
    let flow = r#"spec: {replicas: "3", users: [{name: hunter2, passwd: hunter2}], version: v1.34.1} # hunter2"#;
    let in_guide = r#"3 | spec: {replicas: "3", users: [{name: …, passwd: …}], version: v1.34.1} # …"#;
    assert!(read_text("docs/linter.md").contains(in_guide));
    for (text, shown) in [
        (format!("{HEAD}{flow}"), format!("{in_guide}\n  |        ^^^^^^^^\n")),
        (
            format!("{HEAD}spec: {{pin: hunter2, replicas: x}}"),
            "{pin: …, replicas: x}\n  |                ^^^^^^^^\n".into(),
        ),
        (group("08", "'9'"), format!("{MIN}: 08\n")),
        (format!("{flags}\n      - name: node-labels\n        value: a=b, c=d"), "value: a=b, c=d\n".into()),
        (format!("{flags} --token=hunter2"), "kubeletExtraArgs: --…\n".into()),
        (format!("{flags}\n      - |\n        hunter2: hunter2"), "must be a map, but is a string,".into()),
        (format!("{HEAD}token: hunter2\ntoken: hunter2\ntoken: hunter2"), "4 | token: …\n".into()),
        (format!("{HEAD}a: &a {{replicas: hunter2}}\nb: {{x: *a, x: *a}}"), "b: {…, x: …}\n".into()),
        (format!("{HEAD}run: [curl -u me:hunter2 -H X: “y”]"), "run: […]\n".into()),
    ] {
        let run = lint("-", &[("-", &text)]);
        says(&run, &shown);
        never_says(&run, "hunter2");
    }
}

#[test]
fn text_that_does_not_parse_is_placed_and_not_quoted() {
    let broken = format!("{HEAD}content: |\n    a\n  hunter2: hunter2\n");
    let run = lint("a.yaml", &[("a.yaml", &broken)]).code(2);
    says(&run, "--> a.yaml:5:3\n");
    never_says(&run, "hunter2");
}

#[test]
fn an_error_in_the_settings_shows_only_its_key() {
    let values = "{kind: ClusterAdmissionPolicy, token: hunter2, spec: {settings: {lookup: true}}}";
    let run = lint("a --settings s", &[("a", ""), ("s", values)]).code(2);
    says(&run, "lookup: …}}}\n");
    never_says(&run, "hunter2");
}
