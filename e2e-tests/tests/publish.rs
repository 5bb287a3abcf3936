//! `make test-publish`: pushes to a real registry on loopback, pulls, and runs what came back.

use std::fs;
use std::process::Command;

use corpus::{project_path, read_yaml};
use e2e_tests::{Daemon, Guest, free_ports, no_lookups, policy_path, stdout_of};
use serde_json::{Value, json};

#[test]
fn what_is_pulled_is_what_was_built() {
    let found = Command::new("docker-registry").arg("--version").output();
    found.expect("docker-registry is not on PATH. On Debian or Ubuntu: apt-get install docker-registry");
    let folder = tempfile::tempdir().unwrap();
    let [port] = free_ports();
    let config = folder.path().join("registry.yml");
    let storage = json!({ "filesystem": { "rootdirectory": folder.path().join("blobs") } });
    fs::write(
        &config,
        json!({ "version": "0.1", "storage": storage, "http": { "addr": format!("127.0.0.1:{port}") } }).to_string(),
    )
    .unwrap();
    let _registry =
        Daemon::start(Command::new("docker-registry").arg("serve").arg(config), port, &folder.path().join("log"));

    let registry = format!("127.0.0.1:{port}/team");
    let said = stdout_of(
        Command::new("make").args(["publish", &format!("REGISTRY={registry}")]).current_dir(project_path("")),
    );
    let address = format!("{registry}/node-autoscaling-policy");
    let reference = format!("{address}:v{}", env!("CARGO_PKG_VERSION"));
    assert!(said.contains(&format!("{reference}@sha256:")), "{said}");

    let oras = |verb: &[&str]| {
        stdout_of(Command::new("oras").args(verb).args(["--plain-http", &reference]).current_dir(&folder))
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
