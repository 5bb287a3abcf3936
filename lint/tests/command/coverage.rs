//! What the report says was not checked.

use super::*;

#[test]
fn when_nothing_was_checked_it_says_why() {
    let deleted = format!("{HEAD}metadata: {{deletionTimestamp: '2026-01-01T00:00:00Z'}}");
    let copy = HEAD.replace("Deployment", "Set") + "metadata: {ownerReferences: [{kind: MachineDeployment}]}";
    for (path, text, why) in [
        (".", "", "every file was passed over"),
        ("a.yaml", "", "holds no documents"),
        ("a.yaml", "a: b", "it has no kind"),
        ("a.yaml", "apiVersion: example.com/v1", "it has no kind"),
        ("a.yaml", "kind: Thing\nmetadata: {name: a}", "it has no apiVersion"),
        ("a.yaml", "- a: b", "it is text or a list"),
        ("a.yaml", "apiVersion: v1\nkind: Secret", "no rule reads this kind"),
        (".", &deleted, "it is being deleted"),
        (".", &copy, "a controller's copy"),
        (".", "kind: {{ .kind }}", "Render them"),
    ] {
        for format in ["text", "json", "github", "sarif"] {
            says(&lint(&format!("{path} --format {format}"), &[("a.yaml", text)]).code(0), why);
        }
    }
}

#[test]
fn up_to_four_reasons_are_given_and_each_once() {
    let deleted = format!("{HEAD}metadata: {{deletionTimestamp: '2026-01-01T00:00:00Z'}}");
    let text = ["a: b", "c: d", "kind: Thing", &deleted, "{apiVersion: v1, kind: Secret}", "text"].join("\n---\n");
    let reasons = "as it has no kind, or it has no apiVersion, or it is being deleted, or no rule reads this kind.\n";
    says(&lint("-", &[("-", &text)]).code(0), reasons);
}

#[test]
fn kinds_that_are_not_read_and_near_misses_are_named() {
    let types = [
        ("karpenter.sh/v1", "NodeClaim"),
        ("karpenter.sh/v1", "NodeClaim"),
        ("cluster.x-k8s.io/v1beta2", "MachineHealthCheck"),
        ("postgresql.cnpg.io/v1", "Cluster"),
        ("cluster.x-k8s.io/v1beta2", "Machinedeployment"),
        ("cluster.k8s.io/v1beta2", "Cluster"),
        ("machine.openshift.io/v1beta1", "MachineSet"),
        ("bootstrap.cluster.x-k8s.io/v1beta1", "GKEConfig"),
        ("infrastructure.cluster.x-k8s.io/v1beta2", "AROMachinePool"),
    ];
    let text = types.map(|(version, kind)| format!("apiVersion: {version}\nkind: {kind}\n---\n")).concat();
    let run = lint(".", &[("a.yaml", &text)]).code(0);
    says(&run, "No rule reads AROMachinePool (1), GKEConfig (1), MachineHealthCheck (1), NodeClaim (2).\n");
    says(&run, "Machinedeployment.cluster.x-k8s.io at ./a.yaml:14:1 (is MachineDeployment.cluster.x-k8s.io meant?)");
    says(&run, "Cluster.cluster.k8s.io at");
    says(&run, "MachineSet.machine.openshift.io at");
    assert!(!stdout(&run).contains("cnpg"));
}

#[test]
fn unread_kinds_are_named_in_every_group_of_cluster_api_and_karpenter() {
    for (group, settings) in [
        ("addons.cluster.x-k8s.io", ""),
        ("karpenter.example.com", ""),
        ("cluster.example.com", "apiGroup: cluster.example.com"),
    ] {
        let files = [("-", &*format!("apiVersion: {group}/v1\nkind: Thing")), ("s", settings)];
        says(&lint("- --settings s", &files).code(0), "No rule reads Thing (1).");
    }
}

#[test]
fn a_lookup_that_fails_or_finds_nothing_is_shown_once() {
    let clusters = cluster("a", json!({})) + &cluster("b", json!({}));
    let run = lint("- --settings s", &[("-", &clusters), ("s", "lookups: true")]).code(0);
    says(&run, "judged without ClusterClass default/base, which is not among the manifests (here, and in 1 more)");
    let files = [("-", &*(clusters + &class(json!({ MIN: 3 })))), ("s", "lookups: true")];
    says(&lint("- --settings s", &files), "which could not be read");
}

#[test]
fn notes_past_the_tenth_are_counted_and_left_to_json() {
    let of_own_class = |n| cluster(&format!("c{n}"), json!({})).replace("base", &format!("class{n}"));
    let files = [("-", &*(0..12).map(of_own_class).collect::<String>()), ("s", "lookups: true")];
    let last = "default/class9, which is not among the manifests\n--format json shows 2 more notes.\n";
    says(&lint("- --settings s", &files).code(0), last);
    assert_eq!(report("- --settings s", &files)["notes"].as_array().unwrap().len(), 12);
}

#[test]
fn findings_past_the_first_hundred_are_counted() {
    let labels: Value = (0..130).map(|n| (format!("k8s.io/a{n}"), "b")).collect();
    let text =
        object("MachineDeployment", "a", json!({ "replicas": 1, "template": { "metadata": { "labels": labels } } }));
    let report = report("-", &[("-", &text)]);
    assert_eq!(rules_and_lines(&report).len(), 100);
    assert_eq!(report["notes"][0]["message"], "30 more findings on this object are left out");
}

#[test]
fn whatever_is_not_judged_is_counted() {
    says(&on_samples("uncounted").code(0), "Passed over 1 template.\nChecked 1 object");

    let deleted = format!("{HEAD}metadata: {{deletionTimestamp: '2026-01-01T00:00:00Z'}}");
    let copy = HEAD.replace("Deployment", "Set") + "metadata: {ownerReferences: [{kind: MachineDeployment}]}";
    let text = [&group("'1'", "'2'"), &deleted, &copy, &copy, "apiVersion: v1\nkind: Secret", "text"].join("\n---\n");
    let names = ["a.yaml", "b.yaml.tmpl", "c.TPL", "d.jsonnet", "a.yaml.orig", ".hidden/a.yaml"];
    let files = names.map(|name| (name, &*text));
    let in_file = "2 documents that no rule reads, 2 controllers' copies, 1 object that is being deleted.\n";
    says(&lint("a.yaml", &files).code(0), &format!("Passed over {in_file}"));
    let in_folder = "3 templates, 1 file that is not YAML or JSON, 1 hidden path";
    says(&lint(".", &files).code(0), &format!("Passed over {in_folder}, {in_file}"));
    says(&lint(".", &[("a.txt", "")]), "only .yaml, .yml and .json files are read");
}

#[test]
fn cluster_apis_kinds_in_another_group_point_to_the_setting() {
    let advice = "add the setting `apiGroup: cluster.k8s.io`";
    for format in ["text", "github", "sarif"] {
        says(&on_samples(&format!("other-api-group.yaml --format {format}")).code(0), advice);
    }
    assert_eq!(json_of(&on_samples("other-api-group.yaml --format json"))["unreadKinds"][0]["needsApiGroup"], true);
    lint_in(&samples(), "other-api-group.yaml --settings -", "apiGroup: cluster.k8s.io").code(1);
    for head in [&HEAD.replace("Deployment", "deployment"), "apiVersion: karpenter.io/v1\nkind: NodePool"] {
        never_says(&lint("-", &[("-", head)]), "apiGroup");
    }
}

#[test]
fn an_empty_file_is_not_lost_among_the_others_that_are_named() {
    let files = [("a", &*group("'1'", "'2'")), ("rendered", "# nothing\n")];
    says(&lint("a rendered", &files).code(0), "note: rendered: this file holds no objects");
}
