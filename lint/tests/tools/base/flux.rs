//! What Flux would find.

use super::*;

pub(super) fn kustomization(name: &str, path: &str, more: &str) -> String {
    let spec = format!("spec:\n  path: ./{path}\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n{more}");
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, &spec)
}

pub(super) fn release(more: &str) -> String {
    let chart = "{chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}";
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "a", &format!("spec:\n  chart: {{spec: {chart}}}\n{more}"))
}

fn variables(image: &str) -> String {
    object("v1", "ConfigMap", "vars", &format!("data:\n  IMAGE: {image}"))
}

/// Two clusters as `flux bootstrap` leaves them. Each takes its pool and its class from a Kustomization of their own.
fn clusters() -> Repository {
    let repository = Repository::new(&[("pools/a.yaml", &pool()), ("classes/a.yaml", &class("${IMAGE}"))]);
    for cluster in ["prod", "test"] {
        let folder = format!("clusters/{cluster}");
        repository.write(&format!("{folder}/flux-system/gotk-sync.yaml"), &kustomization("flux-system", &folder, ""));
        repository.write(&format!("{folder}/flux-system/kustomization.yaml"), "resources: [gotk-sync.yaml]");
        repository.write(&format!("{folder}/vars.yaml"), &variables("v20250101"));
        repository.write(&format!("{folder}/pools.yaml"), &kustomization("pools", "pools", "  prune: true"));
        let substituted = "  postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";
        repository.write(&format!("{folder}/classes.yaml"), &kustomization("classes", "classes", substituted));
    }
    repository.commit();
    repository
}

#[test]
fn a_variable_reaches_its_own_cluster_alone() {
    let plan = clusters().edit("clusters/prod/vars.yaml", "0101", "0201").plan();
    assert_eq!(plan, ["clusters/prod/pools: apps replace at clusters/prod/vars.yaml:6"]);
}

#[test]
fn a_kustomization_that_goes_deletes_what_it_prunes() {
    let repository = clusters();
    assert_eq!(
        repository.remove("clusters/test/pools.yaml").plan(),
        ["clusters/test/pools: apps delete at clusters/test/pools.yaml:1"]
    );
    repository
        .reset()
        .edit("clusters/test/pools.yaml", "prune: true", "prune: false")
        .commit()
        .remove("clusters/test/pools.yaml");
    expect(&repository.run(&["--fail-on", "delete"]), 0, "and stays");
}

#[test]
fn a_parents_patch_may_send_a_child_elsewhere() {
    let repository = Repository::new(&[
        ("old/a.yaml", &workers("a", "v1.34.1")),
        ("new/a.yaml", &workers("a", "v1.34.2")),
        ("base/sync.yaml", &kustomization("a", "unset", "")),
        (
            "prod/kustomization.yaml",
            "resources: [../base/sync.yaml]\npatches: [{path: path.yaml, target: {kind: Kustomization}}]",
        ),
        ("prod/path.yaml", "- {op: replace, path: /spec/path, value: old}"),
    ]);
    let plan = repository.edit("prod/path.yaml", "old", "new").plan();
    assert_eq!(plan, ["prod/a: a replace at prod/path.yaml:1"]);
}

#[test]
fn a_release_is_rendered_with_its_values_and_its_post_renderers() {
    let values = object("v1", "ConfigMap", "values", "data:\n  values.yaml: |\n    version: v1.33.1");
    let patch = "{target: {kind: MachineDeployment}, patch: '- {op: replace, path: /spec/replicas, value: 5}'}";
    let more = format!(
        "  valuesFrom: [{{kind: ConfigMap, name: values}}]\n  postRenderers: [{{kustomize: {{patches: [{patch}]}}}}]"
    );
    let repository = Repository::with_chart(&[("prod/release.yaml", &release(&more)), ("prod/values.yaml", &values)]);
    expect(&repository.edit("chart/values.yaml", "34.1", "34.2").run(&[]), 0, "Plan: no change");
    assert_eq!(
        repository.reset().edit("prod/values.yaml", "33.1", "33.2").plan(),
        ["prod/release/a: a replace at prod/values.yaml:7"]
    );
    expect(&repository.reset().edit("prod/release.yaml", "value: 5", "value: 4").run(&[]), 0, "shrinks from 5 to 4");
}

#[test]
fn a_secrets_value_is_never_shown() {
    let secret = object("v1", "Secret", "hidden", "stringData: {VALUES: 'version: v1.hunter1', IMAGE: hunter1}");
    let repository = Repository::with_chart(&[
        ("release.yaml", &release("  valuesFrom: [{kind: Secret, name: hidden, valuesKey: VALUES}]")),
        ("sync.yaml", &kustomization("b", "pools", "  postBuild: {substituteFrom: [{kind: Secret, name: hidden}]}")),
        ("pools/all.yaml", &format!("{}---\n{}", pool(), class("${IMAGE}"))),
        ("secret.yaml", &secret),
    ]);
    let report = repository.edit("secret.yaml", "hunter1", "hunter2").report(&[]);
    assert_eq!(changes(&report), ["sync/b: apps unknown at secret.yaml:5", "secret.yaml unknown"]);
    assert!(!report.to_string().contains("hunter"), "{report:#}");
}

#[test]
fn another_tag_or_branch_is_unknown() {
    let source = |reference| {
        object(
            "source.toolkit.fluxcd.io/v1",
            "GitRepository",
            "flux-system",
            &format!("spec: {{url: '{OWN_URL}', ref: {reference}}}"),
        )
    };
    for (old, new, why) in
        [("{tag: v1}", "{tag: v2}", "pass --fetch"), ("{branch: a}", "{branch: b}", "another branch")]
    {
        let sync = kustomization("a", "pools", "");
        let repository = Repository::new(&[
            ("pools/a.yaml", &workers("a", "v1")),
            ("sync.yaml", &sync),
            ("source.yaml", &source(old)),
        ]);
        repository.write("source.yaml", &source(new)).is_unread(&[], "source.yaml", why);
    }
}

#[test]
fn a_template_of_machines_that_asks_the_cluster_is_unknown() {
    let helpers = "{{- define \"has\" }}{{ if .Capabilities.APIVersions.Has \"a/v1\" }}yes{{ end }}{{ end }}\n\
                   {{- define \"always\" }}{{/* no lookup */}}yes{{ end }}";
    let changed_under = |condition: &str| {
        let template = format!("{{{{ if {condition} }}}}\n{}{{{{ end }}}}", workers("more", "v1.34.1"));
        let repository = Repository::with_chart(&[
            ("release.yaml", &release("")),
            ("chart/templates/_helpers.tpl", helpers),
            ("chart/templates/more.yaml", &template),
        ]);
        repository.edit("chart/templates/more.yaml", "34.1", "34.2");
        repository
    };
    for (condition, why) in [
        ("(lookup \"v1\" \"Namespace\" \"\" \"a\")", "more.yaml uses lookup"),
        ("include \"has\" .", "_helpers.tpl uses .Capabilities.APIVersions"),
        ("eq $.Capabilities.KubeVersion.Minor \"1\"", "more.yaml uses .Capabilities.KubeVersion"),
    ] {
        changed_under(condition).is_unread(&[], "chart/templates/more.yaml", why);
    }
    assert_eq!(
        changed_under("include \"always\" .").plan(),
        ["release/a: more replace at chart/templates/more.yaml:10"]
    );
}

#[test]
fn a_variable_that_an_unseen_source_may_override_is_not_its_value() {
    let sync = |sources: [&str; 2]| {
        let [first, last] = sources.map(|name| format!("{{kind: ConfigMap, name: {name}}}"));
        kustomization("a", "pools", &format!("  postBuild: {{substituteFrom: [{first}, {last}]}}"))
    };
    let repository = Repository::new(&[
        ("sync.yaml", &sync(["unseen", "vars"])),
        ("vars.yaml", &variables("v20250101")),
        ("pools/all.yaml", &format!("{}---\n{}", pool(), class("${IMAGE}"))),
    ]);
    assert_eq!(repository.edit("pools/all.yaml", "${IMAGE}", "v20250101").plan(), NOTHING);
    repository.reset().write("sync.yaml", &sync(["vars", "unseen"])).is_unread(&[], "sync.yaml", "may override");
    repository.commit().edit("pools/all.yaml", "${IMAGE}", "v20250101").is_unread(
        &[],
        "pools/all.yaml",
        "may override",
    );
}

#[test]
fn a_total_counts_the_unchanged_builds_of_its_own_cluster() {
    let repository = clusters();
    let limited = |name: &str| pool().replace("{name: apps}", &format!("{{name: {name}}}")) + "  limits: {cpu: 40}\n";
    repository.write("pools/a.yaml", &limited("apps")).write("batch/a.yaml", &limited("batch"));
    repository.write("clusters/prod/batch.yaml", &kustomization("batch", "batch", ""));
    repository.write("settings.yaml", "limits: {total: {cpu: 90}}").commit();
    let with_batch_at =
        |cpus: &str| repository.reset().edit("batch/a.yaml", "40", cpus).run(&["--settings", "settings.yaml"]);
    expect(&with_batch_at("51"), 1, "could reach 91 cpu (batch 51, apps 40)");
    expect(&with_batch_at("50"), 0, "0 denials");
}
