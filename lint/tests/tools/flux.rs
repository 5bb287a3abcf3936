//! `--base` plans of a Flux Kustomization what a plan of Flux's own output shows.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{run, words, write};

const LINTER: &str = env!("CARGO_BIN_EXE_node-autoscaling-lint");
const KUSTOMIZATION_FILE: &str = "clusters/prod/fleet.yaml";
const SETTINGS_FILE: &str = "clusters/prod/settings.yaml";

type Files = Vec<(&'static str, String)>;

/// The Flux Kustomization of the folder `fleet`, with more of its spec as YAML.
fn flux(more: &str) -> (&'static str, String) {
    let text = "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: fleet, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./fleet";
    (KUSTOMIZATION_FILE, format!("{text}\n  {}\n", more.replace('\n', "\n  ")))
}

fn settings(data: &str) -> (&'static str, String) {
    let head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: flux-system}";
    (SETTINGS_FILE, format!("{head}\ndata: {data}\n"))
}

fn workers(name: &str, replicas: &str, version: &str) -> String {
    format!(
        "apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: {name}
  namespace: written
spec:
  clusterName: prod
  replicas: {replicas}
  template:
    spec:
      version: {version}
"
    )
}

fn group(file: &'static str, name: &str, replicas: &str) -> (&'static str, String) {
    (file, workers(name, replicas, "v1.34.1"))
}

fn text(file: &'static str, text: &str) -> (&'static str, String) {
    (file, text.to_owned())
}

fn replicas_patch(count: u32) -> String {
    format!("{{target: {{kind: MachineDeployment}}, patch: '- {{op: replace, path: /spec/replicas, value: {count}}}'}}")
}

/// Standard output, after a run that has read all of its input.
#[track_caller]
fn output_of(program: &str, arguments: &[&str], folder: &Path) -> Vec<u8> {
    let output = run(Command::new(program).args(arguments), folder);
    assert!(output.status.success(), "{program} {arguments:?}: {}", words(&output));
    output.stdout
}

/// Later files replace earlier ones.
fn write_all(folder: &Path, files: &[&Files]) {
    files.iter().copied().flatten().for_each(|(name, text)| write(folder, name, text));
}

fn built_by_flux(files: &[&Files]) -> Vec<u8> {
    let copy = tempfile::tempdir().unwrap();
    write_all(copy.path(), files);
    output_of("flux-build", &[".", KUSTOMIZATION_FILE, SETTINGS_FILE], copy.path())
}

/// All of each change but its places, which differ.
fn plan(arguments: &[&str], folder: &Path) -> Vec<Value> {
    let report = output_of(LINTER, &[arguments, &["--plan", "--format", "json"]].concat(), folder);
    let report: Value = serde_json::from_slice(&report).unwrap();
    let without_places = |change: &Value| {
        let fields = ["kind", "namespace", "name", "effects", "before", "after", "machines"].map(|it| &change[it]);
        let causes = change["causes"].as_array().unwrap().iter().map(|it| [&it["path"], &it["message"]]);
        json!([fields, causes.collect::<Vec<_>>()])
    };
    let mut changes: Vec<_> = report["changes"].as_array().unwrap().iter().map(without_places).collect();
    changes.sort_by_key(Value::to_string);
    changes
}

/// `expected` is how many groups change, so that two empty plans do not pass for agreement.
#[track_caller]
fn agrees(base: Files, edits: Files, expected: usize) {
    let defaults = vec![flux(""), settings("{}")];
    let rendered = tempfile::tempdir().unwrap();
    write(rendered.path(), "before/all.yaml", built_by_flux(&[&defaults, &base]));
    write(rendered.path(), "after/all.yaml", built_by_flux(&[&defaults, &base, &edits]));
    let of_flux = plan(&["after", "--previous", "before"], rendered.path());
    assert_eq!(of_flux.len(), expected, "{of_flux:#?}");

    let repository = tempfile::tempdir().unwrap();
    write_all(repository.path(), &[&defaults, &base]);
    let author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for arguments in [&["init"][..], &["add", "."], &["commit", "--message", "Base"]] {
        output_of("git", &[&author, arguments].concat(), repository.path());
    }
    write_all(repository.path(), &[&edits]);
    assert_eq!(plan(&["--base", "HEAD"], repository.path()), of_flux);
}

#[test]
fn a_folder_without_a_kustomization_is_read_to_any_depth() {
    let files = |replicas| {
        vec![
            group("fleet/top.yaml", "top", replicas),
            group("fleet/a/b/deep.yml", "deep", replicas),
            group("fleet/own/listed.yaml", "listed", replicas),
            group("fleet/own/unlisted.yaml", "unlisted", "1"),
            text("fleet/own/kustomization.yaml", "resources: [listed.yaml]\nnamePrefix: own-"),
        ]
    };
    agrees(files("3"), files("5"), 3);
    agrees(files("3"), vec![flux("targetNamespace: other")], 6);
}

#[test]
fn the_target_namespace_and_the_affixes_replace_the_folder_s_own() {
    let own =
        text("fleet/kustomization.yaml", "{resources: [a.yaml], namespace: own, namePrefix: own-, nameSuffix: -own}");
    let base = || vec![own.clone(), group("fleet/a.yaml", "a", "3"), flux("targetNamespace: shop\nnamePrefix: prod-")];
    agrees(base(), vec![group("fleet/a.yaml", "a", "2")], 1);
    agrees(base(), vec![flux("targetNamespace: other\nnamePrefix: prod-")], 2);
    agrees(base(), vec![flux("targetNamespace: shop\nnameSuffix: -b")], 2);
}

#[test]
fn flux_s_patches_come_after_the_folder_s_own() {
    let own =
        |count| ("fleet/kustomization.yaml", format!("{{resources: [a.yaml], patches: [{}]}}", replicas_patch(count)));
    let patched = |count| flux(&format!("patches: [{}]", replicas_patch(count)));
    let base = || vec![own(4), group("fleet/a.yaml", "a", "3"), patched(6)];
    agrees(base(), vec![patched(8)], 1);
    agrees(base(), vec![own(5)], 0);
    agrees(base(), vec![flux("")], 1);
}

#[test]
fn a_component_is_found_from_the_folder_and_may_be_missing() {
    let component = |count| {
        let head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component";
        ("parts/large/kustomization.yaml", format!("{head}\npatches: [{}]", replicas_patch(count)))
    };
    let with_component = flux("components: [../parts/large, ../parts/gone]\nignoreMissingComponents: true");
    agrees(vec![group("fleet/a.yaml", "a", "3"), component(9)], vec![with_component.clone()], 1);
    agrees(vec![group("fleet/a.yaml", "a", "3"), component(9), with_component], vec![component(7)], 1);
}

#[test]
fn common_metadata_reaches_each_object() {
    let limits =
        |max| flux(&format!("commonMetadata: {{annotations: {{{}: '1', {}: '{max}'}}}}", corpus::MIN, corpus::MAX));
    agrees(vec![group("fleet/a.yaml", "a", "null"), limits(5)], vec![limits(9)], 1);
}

#[test]
fn variables_come_from_config_maps_then_from_the_kustomization_then_from_defaults() {
    let post_build = |inline: &str| {
        flux(&format!("postBuild: {{substituteFrom: [{{kind: ConfigMap, name: settings}}], substitute: {inline}}}"))
    };
    let base = || {
        let disabled = "metadata:\n  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}";
        vec![
            ("fleet/a.yaml", workers("${NAME,,}-${ZONE##*-}", "${COUNT:=2}", "v${VERSION%.*}.${PATCH:-0}")),
            ("fleet/b.yaml", workers("b", "1", "v${VERSION}").replace("metadata:", disabled)),
            settings("{NAME: Web, ZONE: eu-west-1a, VERSION: 1.33.4}"),
            post_build("{}"),
        ]
    };
    agrees(base(), vec![settings("{NAME: Web, ZONE: eu-west-1a, VERSION: 1.34.4}")], 1);
    agrees(base(), vec![settings("{NAME: WEB, ZONE: us-east-1a, VERSION: 1.33.9, COUNT: ''}")], 0);
    agrees(base(), vec![post_build("{COUNT: '6', VERSION: 1.34.0}")], 1);
    agrees(base(), vec![post_build("{ZONE: eu-west-1b}")], 2);
}

#[test]
fn each_operator_gives_what_it_does_in_flux() {
    let expressions = [
        "${V:1} ${V:1:4} ${V:1:-2} ${V:99} ${V:x} ${#V} ${V^} ${V^^} ${U,} ${U,,}",
        "${V#v} ${V#*.} ${V##*.} ${V%.*} ${V%%.*} ${V#[u-w]} ${V%[0-9]} ${V#x}",
        "${V/./-} ${V//./-} ${V//./} ${V/#v/w} ${V/%2/3} ${V/#v/} ${V/1/${U}}",
        "${E:=a} ${NONE:-x${V}y} ${V=b} ${V:+c} ${E:+c} ${E:?d} ${E:=}x ${NONE}x $V $$V",
    ];
    // A plan prints a group's name, whatever that is.
    let expressions: Vec<_> = expressions.iter().flat_map(|it| it.split(' ')).collect();
    let groups = expressions.iter().enumerate().map(|(at, it)| workers(&format!("n{at}-{it}"), "1", "v1.34.1"));
    let base = vec![group("fleet/a.yaml", "a", "1"), flux("postBuild: {substitute: {V: v1.31.2, U: AB, E: ''}}")];
    agrees(base, vec![("fleet/b.yaml", groups.collect::<Vec<_>>().join("---\n"))], expressions.len());
}
