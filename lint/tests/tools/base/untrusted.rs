//! A pull request cannot have the linter run a program, read outside the checkout, or connect.

use std::os::unix::fs::symlink;

use super::fetching::Server;
use super::*;

const OUTSIDE: &str = "read-from-outside";

/// A folder beside the repository, with a group that no report may name.
fn outside() -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "a.yaml", workers(OUTSIDE, "v1.34.1"));
    write(folder.path(), "kustomization.yaml", "resources: [a.yaml]");
    write(folder.path(), "values.yaml", format!("version: {OUTSIDE}"));
    folder
}

#[track_caller]
fn is_refused(repository: &Repository, why: &str) {
    let output = repository.run(&["--fetch", "--fail-on", "unknown"]);
    assert!(
        !output.status.success() && words(&output).contains(why) && !words(&output).contains(OUTSIDE),
        "{}",
        words(&output)
    );
}

#[test]
fn a_kustomization_reads_nothing_outside() {
    let (outside, repository) =
        (outside(), Repository::new(&[("a.yaml", &workers("a", "v1")), ("kustomization.yaml", "resources: [a.yaml]")]));
    let absolute = outside.path().display().to_string();
    repository
        .write("transformer.yaml", &object("builtin", "PatchTransformer", "a", &format!("Path: {absolute}/a.yaml")))
        .commit();
    for text in [
        "resources: [DIR/a.yaml]",
        "resources: [../../../../../../..DIR]",
        "Reſources: [DIR/a.yaml]",
        "resources: ['file://DIR']",
        "components: [../../../../../../..DIR]",
        "patches: [{PATH: DIR/a.yaml}]",
        "patchesStrategicMerge: [DIR/a.yaml]",
        "replacements: [{path: DIR/a.yaml}]",
        "configMapGenerator: [{name: a, files: [key=DIR/a.yaml]}]",
        "secretGenerator: [{name: a, envs: [DIR/a.yaml]}]",
        "openapi: {path: DIR/a.yaml}",
        "transformers: [transformer.yaml]",
        "helmCharts: [{name: a, valuesFile: DIR/values.yaml}]",
        "helmGlobals: {chartHome: DIR}\nhelmCharts: [{name: a}]",
    ] {
        is_refused(
            repository.write("kustomization.yaml", &text.replace("DIR", &absolute)),
            "names a path outside the repository",
        );
    }
}

#[test]
fn a_link_leads_nowhere_outside() {
    let outside = outside();
    let repository = Repository::with_chart(&[("k/kustomization.yaml", "resources: []")]);
    for link in ["plain.yaml", "chart/templates/more.yaml", "k/a.yaml"] {
        symlink(outside.path().join("a.yaml"), repository.reset().path().join(link)).unwrap();
        if link.starts_with("k/") {
            repository.write("k/kustomization.yaml", "resources: [a.yaml]");
        }
        is_refused(&repository, "leads out of the repository");
    }
}

#[test]
fn a_chart_and_its_deployer_read_nothing_outside() {
    let (outside, repository) = (outside(), Repository::with_chart(&[]));
    let far = format!("../../../../../../..{}", outside.path().display());
    let dependency =
        format!("apiVersion: v2\nname: fleet\nversion: 1.0.0\ndependencies: [{{name: a, repository: 'file://{far}'}}]");
    is_refused(repository.write("chart/Chart.yaml", &dependency), "lies outside the repository");
    for (helm, why) in [
        (format!("valueFiles: [{far}/values.yaml]"), "was rendered without the values"),
        (format!("fileParameters: [{{name: 'version={far}/values.yaml,b', path: values.yaml}}]"), "holds a comma"),
        (format!("releaseName: --values={}/values.yaml", outside.path().display()), "helm fails"),
    ] {
        let source = format!("spec: {{source: {{repoURL: '{OWN_URL}', path: chart, helm: {{{helm}}}}}}}");
        is_refused(
            repository.reset().write("app.yaml", &object("argoproj.io/v1alpha1", "Application", "a", &source)),
            why,
        );
    }
}

#[test]
fn no_plugin_and_no_filter_is_run() {
    let (marks, repository) = (TempDir::new().unwrap(), Repository::with_chart(&[("a.yaml", &workers("a", "v1"))]));
    let plugin = program("plugin", &format!("touch {}/ran; cat", marks.path().display()));
    let plugin = plugin.path().join("plugin").display().to_string();
    let function = format!(
        "apiVersion: a/v1\nkind: A\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: {{path: {plugin}}}'"
    );
    repository.write("k/function.yaml", &function);
    for (text, why) in [
        ("generators: [function.yaml]".to_owned(), "asks for a plugin"),
        ("helmGlobals: {configHome: .}\nhelmCharts: [{name: a}]".to_owned(), "sets Helm up itself"),
        (format!("helmCharts: [{{name: a, releaseName: --post-renderer={plugin}}}]"), "a name that Helm could misread"),
    ] {
        is_refused(repository.write("k/kustomization.yaml", &text), why);
    }
    let application = object(
        "argoproj.io/v1alpha1",
        "Application",
        "a",
        &format!("spec: {{source: {{repoURL: 'ext::{plugin}', path: a}}}}"),
    );
    is_refused(repository.reset().write("app.yaml", &application), "git fetch fails");

    // Git reads a file again if it is as new as the index.
    repository.reset().write(".gitattributes", "* filter=a").commit().git(&format!("config filter.a.clean {plugin}"));
    repository.git("config filter.a.required true");
    expect(&run(Command::new("touch").args(["-r", "a.yaml", ".git/index"]), repository.path()), 0, "");
    assert_eq!(repository.plan(), NOTHING);
    assert!(!marks.path().join("ran").exists());
}

#[test]
fn a_charts_schema_opens_no_connection() {
    let listing = "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: chart, releaseName: a}]";
    for files in [&[][..], &[("k/kustomization.yaml", listing)]] {
        let (server, repository) = (Server::start(), Repository::with_chart(files));
        let schema = format!("{{\"$ref\": \"{}/schema.json\"}}", server.url);
        // Of a chart's other files, Helm gets only those of its subcharts, unless a template may read them.
        repository
            .write("chart/values.schema.json", &schema)
            .write("chart/templates/_a.tpl", "{{/* .Files */}}")
            .commit();
        expect(&repository.edit("chart/values.yaml", "34.1", "34.2").run(&[]), 0, "3 machines replaced");
        assert!(!server.was_asked());
    }
}

#[test]
fn a_renderers_message_quotes_no_patch() {
    let repository = Repository::new(&[("a.yaml", &workers("a", "v1")), ("kustomization.yaml", "resources: [a.yaml]")]);
    for patch in ["password: hunter2", "[hunter2", "{kind: Secret, stringData: {a: hunter2}}"] {
        let output = repository
            .write("kustomization.yaml", &format!("resources: [a.yaml]\npatches: [{{patch: '{patch}'}}]"))
            .run(&[]);
        assert!(
            words(&output).contains("kustomize fails") && !words(&output).contains("hunter2"),
            "{}",
            words(&output)
        );
    }
}

#[test]
fn a_renderers_message_quotes_no_secret() {
    let repository =
        Repository::with_chart(&[("k/a.yaml", &workers("a", "v1")), ("k/kustomization.yaml", "resources: [a.yaml]")]);
    for (file, text) in [
        ("k/kustomization.yaml", "resources: [a.yaml]\nsecretGenerator: [{name: a, literals: [A=hunter2, hunter3]}]"),
        ("chart/templates/secret.yaml", "apiVersion: v1\nkind: Secret\nstringData: {a: *hunter2}"),
    ] {
        let output = repository.reset().write(file, text).run(&[]);
        assert!(words(&output).contains(" fails: ") && !words(&output).contains("hunter"), "{}", words(&output));
    }
}

#[test]
fn a_field_in_another_case_does_not_hide_a_remote_chart() {
    let (server, repository) = (Server::start(), Repository::with_chart(&[]));
    let listing = format!(
        "helmGlobals: {{chartHome: ..}}\nhelmCharts: [{{name: chart, Version: 1.0.0, repo: '{}'}}]",
        server.url
    );
    repository.write("k/kustomization.yaml", &listing).is_unread(&[], "k/kustomization.yaml", "pass --fetch");
    assert!(!server.was_asked());
}
