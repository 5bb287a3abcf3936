//! `make test-publish`: pushes to a real registry on loopback, pulls, and runs what came back.

use std::fs;
use std::process::Command;

use corpus::{project_path, read_yaml};
use e2e_tests::harness::Registry;
use e2e_tests::{Guest, no_lookups, policy_path, stdout_of};
use serde_json::Value;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn the_chart_that_is_pulled_renders_as_its_source_does() {
    let registry = Registry::with_the_release();
    let digest = registry.digest_of(&format!("charts/node-autoscaling-policy:{VERSION}"));
    let pushed = format!("oci://{}/charts/node-autoscaling-policy@{digest}", registry.repository);
    let helm = |arguments: &[&str]| {
        let mut helm = Command::new("helm");
        helm.args(arguments).arg("--plain-http").env("HELM_CACHE_HOME", registry.folder.path());
        stdout_of(helm.env("KUBECONFIG", "no-cluster").current_dir(project_path("")))
    };
    let render = |chart: &str| helm(&["template", chart, "--set=repository=host/org,covers={cluster-api}"]);
    assert!(render(&pushed).ends_with(&render("charts/node-autoscaling-policy")));
    assert!(helm(&["show", "readme", &pushed]).contains("## Values"));
}

#[test]
fn the_module_that_is_pulled_is_what_was_built() {
    let registry = Registry::with_the_release();
    let (folder, address) = (&registry.folder, format!("{}/node-autoscaling-policy", registry.repository));
    let reference = format!("{address}@{}", registry.digest_of(&format!("node-autoscaling-policy:v{VERSION}")));

    let oras = |verb: &[&str]| {
        stdout_of(Command::new("oras").args(verb).args(["--plain-http", &reference]).current_dir(folder))
    };
    let manifest: Value = serde_json::from_str(&oras(&["manifest", "fetch"])).unwrap();
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v1+json");
    assert_eq!(manifest["layers"].as_array().unwrap().len(), 1);
    assert_eq!(manifest["layers"][0]["mediaType"], "application/vnd.wasm.content.layer.v1+wasm");
    let mut annotations = read_yaml("policy-metadata/metadata.yml")["annotations"].take();
    annotations["io.kubewarden.policy.ociUrl"] = address.into();
    for (key, value) in annotations.as_object().unwrap() {
        assert_eq!(manifest["annotations"][key], *value, "{key}");
    }

    oras(&["pull"]);
    let pulled = folder.path().join("policy.wasm");
    assert!(fs::read(&pulled).unwrap() == fs::read(policy_path()).unwrap(), "the pulled module differs");
    let guest = Guest::load(&pulled).unwrap();
    let mut cases = corpus::cases();
    cases.retain(|case| case.lookups.is_empty());
    corpus::check_all(&cases, |case| guest.validate(&case.payload(), no_lookups())?.check(case));
}

/// In a copy of the project, as `make address` edits it.
#[test]
fn the_metadata_gets_the_author_and_the_source_as_they_were_typed() {
    let copy = tempfile::tempdir().unwrap();
    let mut copying = Command::new("cp");
    stdout_of(copying.args(["-r", "scripts", "policy-metadata"]).arg(copy.path()).current_dir(project_path("")));
    let name = |author: &str| {
        let mut script = Command::new(copy.path().join("scripts/publisher"));
        script.env("AUTHOR", author).env("SOURCE", "https://git.example/a/b").env_remove("URL").output().unwrap()
    };
    assert!(name("First <first@example.com>").status.success());
    assert!(name("O'Neil & Co. <team@example.com>").status.success());
    for refused in ["No Address", "a: b <a@example.com>", "A <a@example.com>\nkey: value"] {
        assert!(String::from_utf8(name(refused).stderr).unwrap().starts_with("AUTHOR must be"), "{refused}");
    }

    let annotations = read_yaml(copy.path().join("policy-metadata/metadata.yml"))["annotations"].take();
    assert_eq!(annotations["io.kubewarden.policy.author"], "O'Neil & Co. <team@example.com>");
    assert_eq!(annotations["io.kubewarden.policy.url"], "https://git.example/a/b");
    assert_eq!(annotations["io.kubewarden.policy.source"], "https://git.example/a/b");
}
