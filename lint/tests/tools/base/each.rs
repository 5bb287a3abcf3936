//! `--each` and `--render`.

use super::*;

const HELM: [&str; 4] = ["--each", "envs/*.yaml", "--render", "helm template a chart --values \"$SOURCE\""];

fn environments() -> Repository {
    Repository::with_chart(&[("envs/east.yaml", "version: v1.33.1"), ("envs/west.yaml", "other: 1")])
}

#[test]
fn the_command_runs_for_each_match_on_each_side() {
    let repository = environments();
    let plan = || changes(&repository.report(&HELM));
    repository.edit("envs/east.yaml", "33.1", "33.2");
    assert_eq!(plan(), ["envs/east.yaml: a replace at envs/east.yaml:1"]);
    repository.reset().edit("chart/values.yaml", "34.1", "34.2");
    assert_eq!(plan(), ["envs/west.yaml: a replace at chart/values.yaml:1"]);
}

#[test]
fn a_match_on_one_side_is_an_environment_that_comes_or_goes() {
    let repository = environments();
    repository.git("mv envs/east.yaml envs/north.yaml");
    let expected = ["envs/east.yaml: a delete at envs/east.yaml:1", "envs/north.yaml: a create at envs/north.yaml:1"];
    assert_eq!(changes(&repository.report(&HELM)), expected);
}

#[test]
fn a_command_that_fails_or_prints_no_object_is_never_a_deletion() {
    let repository = environments();
    repository.edit("envs/east.yaml", "33.1", "33.2");
    for (on_the_head, why) in [
        ("echo no such environment >&2; false | cat", "the command fails: no such environment"),
        ("true", "prints no Kubernetes object"),
        ("echo 'kind: ['", "does not parse"),
        ("yes", "prints more than 32 MiB"),
    ] {
        let command = format!("if grep -q 33.2 \"$SOURCE\"; then {on_the_head}; else {}; fi", HELM[3]);
        repository.is_unread(&[HELM[0], HELM[1], HELM[2], &command], "envs/east.yaml", why);
    }
}

#[test]
fn a_matchs_name_stays_text() {
    let repository = environments();
    repository.write("envs/$(exit 3) a.yaml", "version: v1.33.1");
    assert_eq!(changes(&repository.report(&HELM)), ["envs/$(exit 3) a.yaml: a create at envs/$(exit 3) a.yaml:1"]);
}

#[test]
fn the_flags_are_checked() {
    let repository = environments();
    expect(&repository.run(&["--each", "env/*", "--render", "true"]), 2, "matches nothing on either side");
    expect(&repository.run(&[&HELM[..], &["--each", "chart"]].concat()), 2, "each --each needs a --render");
    expect(&repository.run(&["--previous", "envs"]), 2, "cannot be used with");
}

#[test]
fn values_that_the_glob_misses_are_unknown() {
    environments().write("envs/north.yml", "version: v1.33.1").is_unread(&HELM, "envs/north.yml", "may hold values");
}

#[test]
fn two_commands_make_two_environments_of_one_match() {
    let repository = environments();
    repository.edit("chart/values.yaml", "34.1", "34.2");
    let [east, west] = ["east", "west"].map(|name| format!("helm template a chart --values envs/{name}.yaml"));
    let report = repository.report(&["--each", "chart", "--render", &east, "--each", "chart", "--render", &west]);
    assert_eq!(changes(&report), ["chart (2): a replace at chart/values.yaml:1"]);
}

#[test]
fn the_search_for_a_group_ends_once_one_is_seen() {
    let repository = Repository::with_chart(&[]);
    (10..40).for_each(|number| _ = repository.write(&format!("envs/{number}.yaml"), "other: 1"));
    repository.commit().write("envs/39.yaml", "other: 2");
    let plan_and_runs = |with_group: &str| {
        let log = tempfile::NamedTempFile::new().unwrap();
        let render =
            format!("if [ $SOURCE = {with_group} ]; then {}; else echo '{{kind: A, metadata: {{}}}}'; fi", HELM[3]);
        let command = format!("echo >>'{}'; {render}", log.path().display());
        let report = repository.report(&[HELM[0], HELM[1], HELM[2], &command]);
        (changes(&report), std::fs::read_to_string(log).unwrap().lines().count())
    };
    // The changed match runs on both sides.
    assert_eq!(plan_and_runs("envs/10.yaml"), (vec![], 3));
    assert_eq!(plan_and_runs("envs/38.yaml"), (vec![], 31));
    assert_eq!(plan_and_runs("none"), (vec!["envs/39.yaml unknown".to_owned()], 31));
}
