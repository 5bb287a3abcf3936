//! What Clusters inherit from their class, and what a change to it breaks.

use super::*;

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
        (json!({ MIN: "4" }), limits("2", "3"), 15),
        (json!({}), limits("1", "many"), 15),
        (json!({}), limits("5", "3"), 16),
    ] {
        let report = json_of(&class_change(&in_clusters, [limits("1", "9"), new], "json").code(1));
        assert_eq!(rules_and_lines(&report), [format!("limits-invalid@{line}")]);
        let finding = &report["findings"][0];
        assert_eq!([&finding["file"], &finding["kind"]], ["pr/class.json", "ClusterClass"]);
        assert_eq!([finding.get("cluster"), finding.get("related")], [None; 2]);
        assert_ne!(finding["pool"], "workers");
        assert_eq!(finding["breaks"].as_array().unwrap().len(), 30);
    }
    let run = class_change(&json!({ MAX: "3" }), [limits("1", "9"), limits("5", "9")], "text");
    says(&run, "in: ClusterClass default/base, spec.workers.machineDeployments[web].metadata.annotations[cluster.");
    says(&run, "breaks: 30 Clusters: default/c0, default/c1, ");
    says(&run, "default/c9, and 20 more\n");

    let unrelated = class_change(&json!({ MAX: "3" }), [limits("5", "9"), limits("5", "8")], "text").code(0);
    says(&unrelated, "0 denials, 30 warnings");
}

#[test]
fn another_field_of_the_class_with_the_same_value_is_not_blamed() {
    for (in_clusters, classes) in [
        (json!({ MIN: "4" }), ["9", "3"].map(|max| json!({ "a": "3", MAX: max }))),
        (json!({ MAX: "3" }), ["1", "5"].map(|min| json!({ "a": min, MIN: min }))),
    ] {
        let run = class_change(&in_clusters, classes, "json");
        assert_eq!(rules_and_lines(&json_of(&run)), ["limits-invalid@16"], "{in_clusters}");
    }
}

#[test]
fn a_class_whose_max_drops_below_its_own_min_fails_once() {
    let classes = ["9", "3"].map(|max| json!({ MIN: "5", MAX: max }));
    let run = class_change(&json!({}), classes, "text").code(1);
    says(&run, "breaks: 30 Clusters");
    says(&run, "1 denial, 0 warnings");
}

#[test]
fn a_clusters_own_fault_stays_apart_from_what_its_class_breaks() {
    let own = json!({ MAX: "3", "capacity.cluster-autoscaler.kubernetes.io/cpu": "many" });
    let run = class_change(&own, ["1", "5"].map(|min| json!({ MIN: min, MAX: "9" })), "text").code(1);
    says(&run, "breaks: 30 Clusters");
    says(&run, "1 denial, 30 warnings");
}

#[test]
fn a_cluster_is_named_once_however_many_of_its_entries_break() {
    let entries =
        ["x", "y"].map(|name| json!({ "name": name, "class": "web", "metadata": { "annotations": { MAX: "3" } } }));
    let spec = json!({ "topology": { "classRef": { "name": "base" }, "workers": { "machineDeployments": entries } } });
    let clusters: String = (0..10).map(|n| object("Cluster", &format!("c{n}"), spec.clone())).collect();
    let files = [
        ("base/class.json", &*class(json!({ MIN: "1", MAX: "9" }))),
        ("base/clusters.json", &clusters),
        ("pr/class.json", &class(json!({ MIN: "5", MAX: "9" }))),
        ("pr/clusters.json", &clusters),
        ("s", "lookups: true"),
    ];
    for given in ["pr", "pr/class.json"] {
        let run = lint(&format!("{given} --previous base --settings s"), &files).code(1);
        says(&run, "breaks: 10 Clusters: default/c0, default/c1, ");
        says(&run, "default/c9\n");
    }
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

#[test]
fn a_new_warning_breaks_no_cluster_of_the_base() {
    let files = [
        ("base/class.json", &*class(json!({ MIN: "1", MAX: "9" }))),
        ("base/a.json", &cluster("a", json!({ MAX: "3" }))),
        ("pr/class.json", &class(json!({ MIN: "5", MAX: "9" }))),
        ("s", "{lookups: true, rules: {limits-invalid: warn}}"),
    ];
    says(&lint("pr base/a.json --settings s", &files).code(0), "warning[limits-invalid]");
    never_says(&lint("pr --previous base --settings s", &files).code(0), "breaks:");
}
