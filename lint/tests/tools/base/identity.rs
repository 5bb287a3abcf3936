//! What is still deployed, and whether two objects of one name are the same object.

use super::argo::application;
use super::flux::{kustomization, release};
use super::*;

fn deploying(path: &str, cluster: &str) -> String {
    application("a", &format!("  destination: {{name: {cluster}}}\n  source: {{repoURL: OWN, path: {path}}}"))
}

fn with_kustomization(more: &[(&str, &str)]) -> Repository {
    Repository::new(
        &[&[("k/a.yaml", &*workers("a", "v1.34.1")), ("k/kustomization.yaml", "resources: [a.yaml]")], more].concat(),
    )
}

/// As `name effects`.
fn effects(repository: &Repository) -> Vec<String> {
    let without_places = |change: &String| change.split(" at ").next().unwrap().rsplit(": ").next().unwrap().to_owned();
    let mut effects: Vec<_> = repository.plan().iter().map(without_places).collect();
    effects.sort();
    effects
}

#[test]
fn what_loses_its_deployer_or_its_overlay_is_deleted_though_its_folder_stays() {
    let repository = with_kustomization(&[("app.yaml", &deploying("k", "in-cluster"))]);
    assert_eq!(effects(repository.remove("app.yaml")), ["a delete"]);
    assert_eq!(effects(Repository::with_chart(&[("release.yaml", &release(""))]).remove("release.yaml")), ["a delete"]);

    let repository = with_kustomization(&[("prod/kustomization.yaml", "resources: [../k]")]);
    assert_eq!(effects(repository.write("prod/kustomization.yaml", "resources: []")), ["a delete"]);
    expect(&repository.run(&["k"]), 0, "3 to delete");
}

#[test]
fn what_moves_out_of_a_build_is_deleted() {
    let repository = with_kustomization(&[
        ("app.yaml", &deploying("k", "in-cluster")),
        ("other.yaml", &deploying("web", "in-cluster")),
    ]);
    repository.write("web/a.yaml", "").commit();
    assert_eq!(effects(repository.remove("app.yaml").git("mv k archive")), ["a create", "a delete"]);
    let repository = with_kustomization(&[]);
    repository.git("mv k/a.yaml old.yaml").write("k/kustomization.yaml", "resources: []");
    assert_eq!(effects(&repository), ["a create", "a delete"]);
}

#[test]
fn what_moves_to_another_cluster_is_deleted_and_what_moves_within_one_is_not() {
    let repository = Repository::new(&[("prod/a.yaml", &workers("a", "v1.34.1"))]);
    for cluster in ["prod", "test"] {
        repository.write(&format!("{cluster}/flux-system/gotk-sync.yaml"), &kustomization("flux-system", cluster, ""));
    }
    assert_eq!(effects(repository.commit().git("mv prod/a.yaml test")), ["a create", "a delete"]);
    repository.reset().git("mv prod/a.yaml b.yaml").write("pools/a.yaml", &workers("a", "v1.34.1")).remove("b.yaml");
    assert_eq!(effects(repository.write("prod/pools.yaml", &kustomization("pools", "pools", ""))), NOTHING);
}

#[test]
fn what_may_only_be_renamed_is_unknown() {
    assert_eq!(effects(with_kustomization(&[]).git("mv k fleet")), ["a unknown"]);
    let repository = with_kustomization(&[("app.yaml", &deploying("k", "east"))]);
    assert_eq!(effects(repository.edit("app.yaml", "east", "west")), ["a unknown"]);
    assert_eq!(effects(repository.reset().git("mv k fleet").edit("app.yaml", "path: k", "path: fleet")), NOTHING);
    assert_eq!(effects(repository.reset().git("mv app.yaml fleet.yaml")), NOTHING);

    let repository = Repository::with_chart(&[
        ("chart/templates/workers.yaml", &workers("a", "v1")),
        ("release.yaml", &release("")),
    ]);
    expect(
        &repository.edit("release.yaml", "name: a", "name: b").run(&["--fail-on", "unknown"]),
        1,
        "another Helm release",
    );
}

#[test]
fn deployers_of_one_name_are_told_apart() {
    let repository = Repository::new(&[
        ("argo/dev.yaml", &deploying("dev", "in-cluster")),
        ("argo/prod.yaml", &deploying("prod", "in-cluster")),
        ("dev/a.yaml", &workers("a", "v1.34.1")),
        ("prod/a.yaml", &workers("a", "v1.34.1")),
    ]);
    assert_eq!(repository.edit("prod/a.yaml", "34.1", "34.2").plan(), ["argo/prod/a: a replace at prod/a.yaml:9"]);
    assert_eq!(repository.reset().remove("argo/prod.yaml").plan(), ["argo/prod/a: a delete at argo/prod.yaml:4"]);
}

#[test]
fn a_deployer_that_is_no_longer_understood_is_an_error_and_no_deletion() {
    let second = deploying("other", "in-cluster").replace("name: a", "name: b");
    let repository =
        with_kustomization(&[("app.yaml", &(deploying("k", "in-cluster") + &second)), ("other/a.yaml", &pool())]);
    for (old, new) in
        [("  source", "\tsource"), ("}\n---", "}"), ("kind: Application", "kind: Aplication"), ("apiVersion", "api")]
    {
        let output = repository.reset().edit("app.yaml", old, new).run(&[]);
        expect(&output, 2, "app.yaml");
        assert!(!words(&output).contains("deleted"), "{}", words(&output));
    }
}

#[test]
fn a_class_is_taken_from_the_folder_of_the_same_name_and_from_outside_the_path() {
    let repository = Repository::new(&[]);
    for (folder, text) in [("classes", class("v20250101")), ("pools", pool())] {
        for environment in ["prod", "test"] {
            repository.write(&format!("{folder}/{environment}/a.yaml"), &text);
            repository.write(&format!("{folder}/{environment}/kustomization.yaml"), "resources: [a.yaml]");
        }
    }
    repository.commit().edit("classes/prod/a.yaml", "0101", "0201");
    assert_eq!(changes(&repository.report(&["pools"])), ["pools/prod: apps replace at classes/prod/a.yaml:5"]);

    let repository = Repository::new(&[("prod/a.yaml", &pool()), ("shared/a.yaml", &class("v20250101"))]);
    assert_eq!(
        changes(&repository.edit("shared/a.yaml", "0101", "0201").report(&["prod"])),
        ["apps replace at shared/a.yaml:5"]
    );
}

#[test]
fn a_folder_with_a_dot_may_hold_a_build() {
    let repository = with_kustomization(&[(".deploy/kustomization.yaml", "resources: [../k]")]);
    assert_eq!(effects(repository.write(".deploy/kustomization.yaml", "resources: []")), ["a delete"]);
}
