//! Which groups `limits.total` adds up.

use super::*;

const SIXTY: (&str, &str) = ("settings.yaml", "limits: {total: {nodes: 60}}");

fn named(name: &str, max: u32) -> String {
    group("'1'", &format!("'{max}'")).replace("name: a", &format!("name: {name}"))
}

#[test]
fn the_groups_of_one_namespace_add_up_across_files_and_folders() {
    let (web, batch) = (named("web", 40), named("batch", 30));
    let run = lint("m --settings settings.yaml", &[SIXTY, ("m/web/a.yaml", &web), ("m/batch/a.yaml", &batch)]).code(1);
    says(&run, "could reach 70 nodes (web 40, batch 30)");

    let elsewhere = batch.replace("metadata:\n", "metadata:\n  namespace: other\n");
    lint("m --settings settings.yaml", &[SIXTY, ("m/a.yaml", &web), ("m/b.yaml", &elsewhere)]).success();
}

#[test]
fn folders_that_repeat_a_name_are_other_clusters() {
    let (web, batch) = (named("web", 40), named("batch", 30));
    let files = [SIXTY, ("m/prod/a.yaml", &web), ("m/prod/b.yaml", &batch), ("m/test/a.yaml", &web)];
    let report = report("m --settings settings.yaml", &files);
    let denied: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| &it["file"]).collect();
    assert_eq!(denied, ["m/prod/a.yaml", "m/prod/b.yaml"]);
}

#[test]
fn each_group_with_a_generated_name_counts_once() {
    let generated = |max| named("web-", max).replace("name: web-", "generateName: web-");
    let run = |max| {
        lint("m --settings settings.yaml", &[SIXTY, ("m/a/a.yaml", &generated(40)), ("m/b/a.yaml", &generated(max))])
    };
    says(&run(21).code(1), "61 nodes (this one 40, web-* 21)");
    run(20).success();
}

#[test]
fn with_a_base_only_the_group_that_is_raised_is_denied() {
    let with_batch_at = |max| {
        let (web, old, new) = (named("web", 40), named("batch", 30), named("batch", max));
        let files =
            [SIXTY, ("base/a.yaml", &*web), ("base/b.yaml", &old), ("head/a.yaml", &web), ("head/b.yaml", &new)];
        findings("head --previous base --settings settings.yaml", &files)
    };
    assert_eq!(with_batch_at(31), ["total-ceiling@7"]);
    assert_eq!(with_batch_at(29), [""; 0]);
}

#[test]
fn each_cluster_counts_with_its_own_part_of_a_class() {
    let class = class(json!({ MIN: "1", MAX: "31" }));
    let files =
        [SIXTY, ("m/class.yaml", &class), ("m/a.yaml", &cluster("a", json!({}))), ("m/b.yaml", &named("web", 30))];
    says(&lint("m --settings settings.yaml", &files).code(1), "61 nodes (a/workers 31, web 30)");
}
