//! What Argo CD would find.

use super::*;

pub(super) fn application(name: &str, spec: &str) -> String {
    object("argoproj.io/v1alpha1", "Application", name, &format!("spec:\n{}", spec.replace("OWN", OWN_URL)))
}

fn set(generator: &str, source: &str) -> String {
    let template = format!("    metadata: {{name: '{{{{name}}}}'}}\n    spec:\n      source: {source}");
    let spec = format!("spec:\n  generators:\n{generator}\n  template:\n{template}").replace("OWN", OWN_URL);
    object("argoproj.io/v1alpha1", "ApplicationSet", "fleet", &spec)
}

#[test]
fn parameters_win_over_values_and_those_over_files() {
    let source = "  source:\n    repoURL: OWN\n    path: chart\n    helm:\n      valueFiles: [/prod.yaml]\n";
    let repository =
        Repository::with_chart(&[("prod.yaml", "version: v1.30.1"), ("app.yaml", &application("a", source))]);
    assert_eq!(repository.edit("prod.yaml", "30.1", "30.2").plan(), ["app/a: a replace at prod.yaml:1"]);

    let with_values = format!("{source}      valuesObject: {{version: v1.31.1}}\n");
    repository.write("app.yaml", &application("a", &with_values)).commit();
    assert_eq!(repository.edit("prod.yaml", "30.2", "30.3").plan(), NOTHING);

    repository.write(
        "app.yaml",
        &application("a", &format!("{with_values}      parameters: [{{name: version, value: v1.32.1}}]")),
    );
    expect(&repository.run(&[]), 0, r#"from "v1.31.1" to "v1.32.1"  app.yaml:12"#);
}

#[test]
fn a_list_generator_makes_an_environment_of_each_element() {
    let list = "    - list:\n        elements:\n          - {name: east, version: v1.34.1}\n          - {name: west, version: v1.33.1}";
    let source = "{repoURL: OWN, path: chart, helm: {values: 'version: {{version}}'}}";
    let repository = Repository::with_chart(&[("set.yaml", &set(list, source))]);
    assert_eq!(repository.edit("set.yaml", "33.1", "33.2").plan(), ["set/west: west replace at set.yaml:10"]);
    let plan = repository.reset().edit("set.yaml", "          - {name: east, version: v1.34.1}\n", "").plan();
    assert_eq!(plan, ["set/east: east delete at set.yaml:9"]);
}

#[test]
fn a_git_generator_follows_its_files() {
    let files = "    - git: {repoURL: OWN, files: [{path: 'clusters/*.yaml'}]}";
    let source = "{repoURL: OWN, path: chart, helm: {values: 'version: {{version}}'}}";
    let repository = Repository::with_chart(&[
        ("set.yaml", &set(files, source)),
        ("clusters/east.yaml", "name: east\nversion: v1.34.1"),
        ("clusters/west.yaml", "name: west\nversion: v1.34.1"),
    ]);
    assert_eq!(
        repository.edit("clusters/west.yaml", "34.1", "34.2").plan(),
        ["set/west: west replace at clusters/west.yaml:2"]
    );
    assert_eq!(
        repository.reset().remove("clusters/east.yaml").plan(),
        ["set/east: east delete at clusters/east.yaml:1"]
    );
}

#[test]
fn an_application_of_applications_is_followed_through_its_chart() {
    let child = application("'{{ .Values.name }}'", "  source: {repoURL: OWN, path: {{ .Values.folder }} }");
    let repository = Repository::new(&[
        ("root.yaml", &application("root", "  source: {repoURL: OWN, path: apps}")),
        ("apps/Chart.yaml", "apiVersion: v2\nname: apps\nversion: 1.0.0"),
        ("apps/values.yaml", "name: fleet\nfolder: old"),
        ("apps/templates/child.yaml", &child),
        ("old/a.yaml", &workers("a", "v1.34.1")),
        ("new/a.yaml", &workers("a", "v1.34.2")),
    ]);
    assert_eq!(repository.edit("old/a.yaml", "34.1", "34.3").plan(), ["root/fleet: a replace at old/a.yaml:9"]);
    assert_eq!(
        repository.reset().edit("apps/values.yaml", ": old", ": new").plan(),
        ["root/fleet: a replace at apps/values.yaml:2"]
    );
}

#[test]
fn what_only_argo_cd_can_know_is_unknown() {
    let per_cluster =
        set("    - clusters: {}", "{repoURL: OWN, path: chart, helm: {valueFiles: ['/envs/{{name}}.yaml']}}");
    let repository = Repository::with_chart(&[("set.yaml", &per_cluster), ("envs/east.yaml", "version: v1.34.1")]);
    repository.edit("envs/east.yaml", "34.1", "34.2").is_unread(
        &[],
        "envs/east.yaml",
        "ApplicationSet \"fleet\" was not rendered",
    );

    let encrypted =
        application("a", "  source: {repoURL: OWN, path: chart, helm: {valueFiles: ['secrets://../keys.yaml']}}");
    let repository =
        Repository::with_chart(&[("app.yaml", &encrypted), ("keys.yaml", "version: ENC[a]\nsops: {mac: a}")]);
    repository.edit("keys.yaml", "ENC[a]", "ENC[b]").is_unread(&[], "keys.yaml", "without the encrypted keys.yaml");
}

#[test]
fn the_same_source_for_every_cluster_needs_no_list_of_them() {
    let repository = Repository::with_chart(&[("set.yaml", &set("    - clusters: {}", "{repoURL: OWN, path: chart}"))]);
    assert_eq!(
        repository.edit("chart/values.yaml", "34.1", "34.2").plan(),
        ["set/fleet: fleet replace at chart/values.yaml:1"]
    );
    repository.reset().edit("set.yaml", "{}", "{selector: {}}").is_unread(
        &[],
        "set.yaml",
        "other clusters than before",
    );
}

#[test]
fn a_change_to_a_cluster_that_a_generator_reads_is_unknown() {
    let source = "{repoURL: OWN, path: chart, helm: {values: 'version: {{metadata.annotations.version}}'}}";
    let metadata = "east, labels: {argocd.argoproj.io/secret-type: cluster}, annotations: {version: v1.34.1}";
    let files =
        [("set.yaml", &*set("    - clusters: {}", source)), ("east.yaml", &object("v1", "Secret", metadata, ""))];
    Repository::with_chart(&files).edit("east.yaml", "34.1", "34.2").is_unread(
        &[],
        "east.yaml",
        "has a clusters generator",
    );
}

#[test]
fn another_owners_repository_is_unknown() {
    let repository =
        Repository::with_chart(&[("app.yaml", &application("a", "  source: {repoURL: OWN, path: chart}"))]);
    repository.edit("app.yaml", "/team/", "/other/").is_unread(&[], "app.yaml", "takes another repository");
}
