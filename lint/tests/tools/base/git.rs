//! The two sides.

use std::fs;

use super::*;

#[test]
fn the_base_is_the_merge_base_and_the_other_side_the_working_tree() {
    let repository = Repository::new(&[("a.yaml", &workers("a", "v1.34.1")), ("b.yaml", &workers("b", "v1.34.1"))]);
    repository
        .git("branch topic")
        .write("later.yaml", &workers("later", "v1.34.1"))
        .commit()
        .git("switch --quiet topic");
    repository.edit("a.yaml", "34.1", "34.2").commit().edit("b.yaml", "34.1", "34.2");
    repository.write("new.yaml", &workers("new", "v1.34.1")).write(".gitignore", "out\n");
    repository.write("out/a.yaml", &workers("ignored", "v1.34.1"));
    let mut linter = Command::new(assert_cmd::cargo::cargo_bin!("node-autoscaling-lint"));
    let output = run(linter.args(["--base", "main", "--plan", "--format", "json"]), repository.path());
    assert_eq!(
        changes(&report_of(&output)),
        ["a replace at a.yaml:9", "b replace at b.yaml:9", "new create at new.yaml:1"]
    );
}

#[test]
fn the_checkout_is_not_touched() {
    let repository =
        Repository::with_chart(&[("k/kustomization.yaml", "resources: [a.yaml]"), ("k/a.yaml", &workers("a", "v1"))]);
    repository.edit("chart/values.yaml", "34.1", "34.2").edit("k/a.yaml", "v1\n", "v2\n");
    let listing = || run(Command::new("find").args([".", "-printf", "%p %T@ %s\n"]), repository.path()).stdout;
    let before = listing();
    let report = repository.report(&["--each", "chart", "--render", "rm -r k; helm template chart"]);
    assert!(changes(&report).contains(&"k: a replace at k/a.yaml:9".to_owned()), "{report:#}");
    assert!(listing() == before);
}

#[test]
fn a_path_limits_the_plan_and_files_are_named_from_the_top() {
    let repository = Repository::new(&[
        ("base/a.yaml", &workers("a", "v1.34.1")),
        ("base/kustomization.yaml", "resources: [a.yaml]"),
        ("prod/kustomization.yaml", "resources: [../base]"),
        ("test/kustomization.yaml", "resources: [../base]"),
    ]);
    repository.edit("base/a.yaml", "34.1", "34.2");
    assert_eq!(changes(&repository.report(&["prod"])), ["prod: a replace at base/a.yaml:9"]);
    let inside = run(&mut repository.linter(&["--format", "json"]), &repository.path().join("test"));
    assert_eq!(changes(&report_of(&inside)), ["test: a replace at base/a.yaml:9"]);
    expect(&repository.run(&["typo"]), 2, "neither side has this path");
}

#[test]
fn a_link_inside_the_repository_is_followed() {
    let repository = Repository::new(&[
        ("workers/a.yaml", &workers("a", "v1.34.1")),
        ("prod/kustomization.yaml", "resources: [in/a.yaml]"),
    ]);
    std::os::unix::fs::symlink("../workers", repository.path().join("prod/in")).unwrap();
    repository.commit().edit("workers/a.yaml", "34.1", "34.2");
    assert_eq!(repository.plan(), ["prod: a replace at prod/in/a.yaml:9", "workers: a replace at workers/a.yaml:9"]);
}

#[test]
fn what_git_cannot_give_is_an_error() {
    let repository = Repository::new(&[("a.yaml", &workers("a", "v1"))]);
    let lint = |revision: &str, folder: &Path| {
        run(Command::new(assert_cmd::cargo::cargo_bin!("node-autoscaling-lint")).args([revision, "--plan"]), folder)
    };
    expect(&lint("--base=origin/main", repository.path()), 2, "git knows no commit \"origin/main\"");
    expect(&lint("--base=--output=a", repository.path()), 2, "git knows no commit");
    repository.git("switch --quiet --orphan other").commit();
    expect(&lint("--base=main", repository.path()), 2, "git fetch --unshallow");
    fs::remove_dir_all(repository.path().join(".git")).unwrap();
    expect(&lint("--base=main", repository.path()), 2, "--base needs a git checkout");
}

#[test]
fn a_submodule_at_another_commit_is_unknown() {
    let repository = Repository::new(&[("a.yaml", &workers("a", "v1"))]);
    let point_at =
        |digit: &str| repository.git(&format!("update-index --add --cacheinfo 160000,{},vendor", digit.repeat(40)));
    fs::create_dir(repository.path().join("vendor")).unwrap();
    point_at("1").git("commit --quiet --message=add");
    point_at("2").is_unread(&[], "vendor", "this submodule is at another commit");
}

#[test]
fn with_no_group_in_sight_a_change_is_unknown() {
    let repository = Repository::new(&[("web.yaml", &object("v1", "Service", "a", "")), ("README.md", "a")]);
    expect(&repository.write("README.md", "b").run(&["--fail-on", "unknown"]), 0, "Nothing was planned");
    expect(
        &repository.edit("web.yaml", "name: a", "name: b").run(&["--fail-on", "unknown"]),
        1,
        "can be seen on either side",
    );
}

#[test]
fn a_dump_in_the_checkout_is_no_manifest() {
    let repository = Repository::new(&[("a.yaml", &workers("a", "v1.34.1"))]);
    repository.write("live.yaml", &workers("a, namespace: default", "v1.34.1")).edit("a.yaml", "34.1", "34.2");
    assert_eq!(changes(&repository.report(&["--live", "live.yaml"])), ["a replace at a.yaml:9"]);
}
