//! Kustomizations that nothing includes.

use super::*;

const PATCH: &str = "- op: replace\n  path: /spec/amiSelectorTerms/0/alias\n  value: al2023@v20250301\n";

fn overlays() -> Repository {
    Repository::new(&[
        ("base/pool.yaml", &pool()),
        ("base/class.yaml", &class("v20250101")),
        ("base/kustomization.yaml", "resources: [pool.yaml, class.yaml]"),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\npatches: [{path: image.yaml, target: {kind: EC2NodeClass}}]",
        ),
        ("prod/image.yaml", PATCH),
        ("test/kustomization.yaml", "resources: [../base]"),
        ("web/kustomization.yaml", "resources: [web.yaml]"),
        ("web/web.yaml", &object("v1", "Service", "a", "")),
    ])
}

#[test]
fn each_overlay_is_planned_by_itself_and_a_cause_leads_to_the_changed_line() {
    let repository = overlays();
    assert_eq!(repository.edit("base/class.yaml", "0101", "0201").plan(), ["test: apps replace at base/class.yaml:5"]);
    assert_eq!(
        repository.reset().edit("prod/image.yaml", "0301", "0401").plan(),
        ["prod: apps replace at prod/image.yaml:3"]
    );
}

#[test]
fn only_what_the_change_reaches_is_rendered() {
    let (repository, log) = (overlays(), tempfile::NamedTempFile::new().unwrap());
    let logger = program(
        "kustomize",
        &format!("basename \"$3\" >>{}; PATH=${{PATH#*:}} exec kustomize \"$@\"", log.path().display()),
    );
    repository.edit("prod/image.yaml", "0301", "0401");
    let output = run(repository.linter(&[]).env("PATH", path_with(&logger)), repository.path());
    expect(&output, 0, "2 builds that the change does not reach");
    assert_eq!(std::fs::read_to_string(log.path()).unwrap(), "prod\nprod\n");
    expect(
        &repository.reset().edit("web/web.yaml", "name: a", "name: b").run(&[]),
        0,
        "Plan: no change, as the change reaches no",
    );
}

#[test]
fn a_file_that_is_no_longer_listed_is_deleted_and_one_that_is_newly_listed_is_created() {
    let repository = Repository::new(&[
        ("a.yaml", &workers("a", "v1.34.1")),
        ("b.yaml", &workers("b", "v1.34.1")),
        ("kustomization.yaml", "resources:\n- a.yaml\n"),
    ]);
    let plan = repository.edit("kustomization.yaml", "a.yaml", "b.yaml").plan();
    assert_eq!(plan, ["b create at kustomization.yaml:2", "a delete at kustomization.yaml:2"]);
    // Its files may now be applied as they are.
    assert_eq!(repository.reset().remove("kustomization.yaml").plan(), NOTHING);
}

#[test]
fn an_environment_that_goes_is_not_taken_for_one_that_comes() {
    let plan = overlays().remove("test").write("new/kustomization.yaml", "resources: [../base]").plan();
    assert_eq!(plan, ["new: apps unknown at new/kustomization.yaml:1"]);
}

#[test]
fn a_new_overlay_does_not_delete_what_it_builds_on() {
    let plan = overlays().write("new/kustomization.yaml", "resources: [../test]").plan();
    assert_eq!(plan, ["new: apps create at new/kustomization.yaml:1"]);
}

#[test]
fn a_class_reaches_the_groups_of_other_builds_but_another_environments_class_does_not() {
    let repository = Repository::new(&[
        ("classes/class.yaml", &class("v20250101")),
        ("classes/kustomization.yaml", "resources: [class.yaml]"),
        ("pools/pool.yaml", &pool()),
        ("pools/kustomization.yaml", "resources: [pool.yaml]"),
    ]);
    assert_eq!(
        repository.edit("classes/class.yaml", "0101", "0201").plan(),
        ["pools: apps replace at classes/class.yaml:5"]
    );

    let repository = overlays();
    repository.write("test/kustomization.yaml", "resources: [../base]\npatches: [{path: drop.yaml}]");
    repository.write("test/drop.yaml", &object("karpenter.k8s.aws/v1", "EC2NodeClass", "apps", "$patch: delete"));
    repository.edit("prod/image.yaml", "0301", "0101");
    let effects: Vec<_> = repository.plan().iter().map(|it| it.split(" at ").next().unwrap().to_owned()).collect();
    assert_eq!(effects, ["prod: apps replace", "test: apps stalls"]);
}

#[test]
fn a_finding_names_its_file_and_its_environment() {
    let repository = overlays();
    repository.edit("base/pool.yaml", "[]", "[{key: kubernetes.io/arch, operator: In, values: [x86]}]");
    let output = repository.run(&["--format", "github"]);
    expect(&output, 1, "::error file=base/pool.yaml,line=8,");
    expect(&output, 1, "NodePool apps of test,");
}

#[test]
fn files_as_windows_saves_them_give_the_same_plan() {
    let repository = overlays();
    let listing = "\u{feff}# prod\r\nresources:\r\n- \"../base\"\r\npatches:\r\n- path: image.yaml\r\n  target: {kind: EC2NodeClass}\r\n";
    assert_eq!(repository.write("prod/kustomization.yaml", listing).plan(), NOTHING);
    repository.write("prod/image.yaml", &PATCH.replace("0301", "0401").replace('\n', "\r\n"));
    assert_eq!(repository.plan(), ["prod: apps replace at prod/image.yaml:3"]);
}

#[test]
fn a_renderer_that_fails_hangs_or_is_missing_is_never_a_deletion() {
    let repository = overlays();
    repository.edit("prod/image.yaml", "amiSelectorTerms/0", "absent/0");
    repository.is_unread(&[], "prod/image.yaml", "the kustomization prod was not rendered: kustomize fails: ");

    repository.reset().edit("prod/image.yaml", "0301", "0401");
    let stuck = program("kustomize", "sleep 1000");
    let arguments = ["--render-timeout", "1", "--fail-on", "unknown"];
    expect(
        &run(repository.linter(&arguments).env("PATH", path_with(&stuck)), repository.path()),
        1,
        "did not end within 1 s",
    );

    let only_git = program("git", &format!("PATH='{}' exec git \"$@\"", std::env::var("PATH").unwrap()));
    let without_tools =
        || run(repository.linter(&["--fail-on", "unknown"]).env("PATH", only_git.path()), repository.path());
    expect(&without_tools(), 1, "kustomize is not on PATH");
    // Nothing in it could have led to machines.
    repository.reset().edit("web/web.yaml", "name: a", "name: b");
    expect(&without_tools(), 0, "Plan: no change");
}

#[test]
fn kubectl_stands_in_for_kustomize() {
    let (repository, path) = (overlays(), std::env::var("PATH").unwrap());
    let tools = program("git", &format!("PATH='{path}' exec git \"$@\""));
    let kubectl = program("kubectl", &format!("PATH='{path}' exec kubectl \"$@\""));
    let path = format!("{}:{}", tools.path().display(), kubectl.path().display());
    repository.edit("prod/image.yaml", "0301", "0401");
    expect(
        &run(repository.linter(&["--fail-on", "replace"]).env("PATH", path), repository.path()),
        1,
        "Nodes replaced",
    );
}

#[test]
fn without_a_plan_what_cannot_be_rendered_is_an_error() {
    let repository = overlays();
    repository.edit("prod/image.yaml", "amiSelectorTerms/0", "absent/0");
    let mut linter = Command::new(assert_cmd::cargo::cargo_bin!("node-autoscaling-lint"));
    expect(&run(linter.args(["--base", "HEAD"]), repository.path()), 2, "the kustomization prod was not rendered");
}
