//! A change, judged against its base.

use super::*;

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

/// Thirty Clusters with these annotations, whose class changes. Its annotations start on line 15.
fn class_change(annotations: &Value, [old, new]: [Value; 2], format: &str) -> Assert {
    let clusters: String = (0..30).map(|n| cluster(&format!("c{n}"), annotations.clone())).collect();
    let files = [
        ("base/class.json", &*class(old)),
        ("base/clusters.json", &clusters),
        ("pr/class.json", &class(new)),
        ("pr/clusters.json", &clusters),
        ("s", "lookups: true"),
    ];
    lint(&format!("pr --previous base --settings s --format {format}"), &files)
}

#[test]
fn a_class_change_that_breaks_its_clusters_fails_once_at_the_class() {
    let limits = |min: &str, max: &str| json!({ MIN: min, MAX: max });
    for (in_clusters, new, line) in [
        (json!({ MAX: "3" }), limits("5", "9"), 16),
        (json!({ MIN: "4" }), limits("1", "3"), 15),
        (json!({}), limits("1", "many"), 15),
    ] {
        let report = json_of(&class_change(&in_clusters, [limits("1", "9"), new], "json").code(1));
        assert_eq!(rules_and_lines(&report), [format!("limits-invalid@{line}")]);
        let finding = &report["findings"][0];
        assert_eq!([&finding["file"], &finding["kind"]], ["pr/class.json", "ClusterClass"]);
        assert_eq!(finding["breaks"].as_array().unwrap().len(), 30);
    }
    let run = class_change(&json!({ MAX: "3" }), [limits("1", "9"), limits("5", "9")], "text");
    says(&run, "in: ClusterClass default/base, spec.workers.machineDeployments[web].metadata.annotations[cluster.");
    says(&run, "breaks: 30 Clusters: default/c0, default/c1, ");

    let unrelated = class_change(&json!({ MAX: "3" }), [limits("5", "9"), limits("5", "8")], "text").code(0);
    says(&unrelated, "0 denials, 30 warnings");
}

#[test]
fn an_inherited_fault_shows_the_line_of_the_class_too() {
    let files =
        [("a", &*cluster("a", json!({ MAX: "3" }))), ("b", &class(json!({ MIN: "5" }))), ("s", "lookups: true")];
    let related = &report("a b --settings s", &files)["findings"][0]["related"];
    assert_eq!(json!([related["kind"], related["file"], related["line"]]), json!(["ClusterClass", "b", 15]));
    says(&lint("a b --settings s", &files), "from ClusterClass default/base");
}

#[test]
fn a_base_that_is_broken_or_missing_does_not_fail_its_repair() {
    for (base, note) in [("broken-base/base", "broken-base/base/md.yaml:"), ("nowhere", "note: nowhere: ")] {
        let run = on_samples(&format!("broken-base/pr --previous {base} --show-fixes")).code(0);
        says(&run, note);
        says(&run, "fix[replicas-default]");
    }
    says(&lint("a --previous b", &[("a", &group("'1'", "'2'")), ("b", "")]).code(0), "every object is judged as new");
}

#[test]
fn an_old_object_excuses_only_its_own_successor() {
    let levels = |report: Value| -> Vec<_> {
        let findings = report["findings"].as_array().unwrap().iter();
        findings.map(|it| format!("{} {}", it["level"], it["file"]).replace('"', "")).collect()
    };
    let run = on_samples("copied-env/pr --previous copied-env/base --format json").code(1);
    assert_eq!(levels(json_of(&run)), ["warn copied-env/pr/prod/md.yaml", "deny copied-env/pr/staging/md.yaml"]);

    let faulty = &*group("'3'", "'2'");
    let files = ["base/prod/md.yaml", "eu/prod/md.yaml", "prod/md.yaml"].map(|name| (name, faulty));
    assert_eq!(levels(report(". --previous base", &files)), ["deny ./eu/prod/md.yaml", "warn ./prod/md.yaml"]);
    let files = ["base/prod/a.yaml", "pr/dev/a.yaml", "pr/prod/renamed.yaml"].map(|name| (name, faulty));
    assert_eq!(levels(report("pr --previous base", &files)), ["deny pr/dev/a.yaml", "warn pr/prod/renamed.yaml"]);
    assert_eq!(levels(report("new --previous old", &[("new", faulty), ("old", faulty)])), ["warn new"]);
}

#[test]
fn a_file_counts_once_and_on_one_side() {
    let faulty = &*group("'3'", "'2'");
    says(&lint(". --previous base.yaml", &[("base.yaml", faulty), ("md.yaml", faulty)]).code(0), "Checked 1 object");
    let files = ["base/prod/md.yaml", "pr/prod/md.yaml", "pr/staging/md.yaml"].map(|name| (name, faulty));
    for paths in ["pr pr/prod ./pr/prod/md.yaml --previous base", "pr ./pr/ --previous base --previous base/prod"] {
        says(&lint(paths, &files).code(1), "Checked 2 objects: 1 denial, 1 warning.");
    }
}

#[test]
fn a_changed_class_is_tried_on_the_clusters_that_only_the_base_holds() {
    let files = [
        ("base/prod/class.json", &*class(json!({ MIN: "1", MAX: "9" }))),
        ("base/prod/a.json", &cluster("a", json!({ MAX: "3" }))),
        ("base/prod/b.json", &cluster("b", json!({}))),
        ("base/dev/class.json", &class(json!({ MIN: "1", MAX: "9" }))),
        ("base/dev/c.json", &cluster("c", json!({ MAX: "3" }))),
        ("pr/prod/class.json", &class(json!({ MIN: "5", MAX: "9" }))),
        ("pr/prod/b.json", &cluster("b", json!({}))),
        ("s", "lookups: true"),
    ];
    says(&lint("pr/prod/class.json --previous base --settings s", &files).code(1), "breaks: 1 Cluster: default/a\n");
    says(&lint("pr --previous base --settings s", &files).code(0), "Not denied: these Clusters are only in the base");
    let unjudged = "no Cluster was judged with it";
    says(&lint("pr --previous base", &files).code(0), unjudged);
    assert!(!stdout(&lint("pr --previous base --settings s", &files)).contains(unjudged));
    assert!(!stdout(&lint("base --previous base", &files)).contains(unjudged));
}
