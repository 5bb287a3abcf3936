//! `--fetch`, against a server of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

/// Serves a folder's files on loopback, and counts its connections.
pub(super) struct Server {
    pub url: String,
    pub folder: TempDir,
    connections: Arc<AtomicUsize>,
}

impl Server {
    pub(super) fn start() -> Self {
        let (socket, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
        let (url, connections) = (format!("http://{}", socket.local_addr().unwrap()), Arc::new(AtomicUsize::new(0)));
        let (top, count) = (folder.path().to_owned(), connections.clone());
        std::thread::spawn(move || {
            for mut stream in socket.incoming().flatten() {
                count.fetch_add(1, Ordering::SeqCst);
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
                let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
                let (status, body) =
                    std::fs::read(top.join(path.trim_start_matches('/'))).map_or((404, Vec::new()), |it| (200, it));
                let head =
                    format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
                _ = stream.write_all(&[head.into_bytes(), body].concat());
            }
        });
        Self { url, folder, connections }
    }

    pub(super) fn was_asked(&self) -> bool {
        self.connections.load(Ordering::SeqCst) > 0
    }

    /// Version 1.0.1 of the chart `fleet` gives Kubernetes v1.34.1, and 1.0.2 gives v1.34.2.
    fn with_charts() -> Self {
        let (server, source) = (Self::start(), Repository::with_chart(&[]));
        for patch in [1, 2] {
            source.write("chart/values.yaml", &format!("version: v1.34.{patch}"));
            let mut package = Command::new("helm");
            package
                .args(["package", "chart", "--version", &format!("1.0.{patch}"), "--destination"])
                .arg(server.folder.path());
            expect(&run(&mut package, source.path()), 0, "");
        }
        expect(&run(Command::new("helm").args(["repo", "index", "."]), server.folder.path()), 0, "");
        server
    }
}

#[test]
fn a_remote_chart_is_fetched_only_with_the_flag() {
    let dependency =
        "apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{name: fleet, repository: 'SERVER', version: 1.0.1}]";
    let application = object(
        "argoproj.io/v1alpha1",
        "Application",
        "a",
        "spec: {source: {repoURL: 'SERVER', chart: fleet, targetRevision: 1.0.1}}",
    );
    let chart = "spec: {chart: {spec: {chart: fleet, version: 1.0.1, sourceRef: {kind: HelmRepository, name: a}}}}";
    let release = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "a", chart)
        + &object("source.toolkit.fluxcd.io/v1", "HelmRepository", "a", "spec: {url: 'SERVER'}");
    for (file, text) in [("a/Chart.yaml", dependency), ("application.yaml", &application), ("release.yaml", &release)] {
        let server = Server::with_charts();
        let repository = Repository::new(&[(file, &text.replace("SERVER", &server.url))]);
        repository.edit(file, " 1.0.1", " 1.0.2").is_unread(&[], file, "it needs the chart \"fleet\"; pass --fetch");
        assert!(!server.was_asked());
        expect(&repository.run(&["--fetch"]), 0, &format!("from \"v1.34.1\" to \"v1.34.2\"  {file}:"));
        repository.edit(file, " 1.0.2", " 9.0.0").is_unread(&["--fetch"], file, "helm pull fails");
    }
}

#[test]
fn a_remote_resource_is_fetched_only_with_the_flag_and_its_credentials_are_not_shown() {
    let server = Server::start();
    for version in ["v1.34.1", "v1.34.2"] {
        write(server.folder.path(), version, workers("a", version));
    }
    let url = server.url.replace("//", "//user:hunter2@");
    let repository = Repository::new(&[("kustomization.yaml", &format!("resources: ['{url}/v1.34.1']"))]);
    repository.edit("kustomization.yaml", "34.1", "34.2").is_unread(
        &[],
        "kustomization.yaml",
        &format!("needs {}/v1.34.2; pass --fetch", server.url),
    );
    assert!(!server.was_asked());
    let output = repository.run(&["--fetch", "--format", "json"]);
    expect(&output, 0, "\"replace\"");
    assert!(!words(&output).contains("hunter2"), "{}", words(&output));
    assert!(!words(&repository.edit("kustomization.yaml", "34.2", "34.3").run(&["--fetch"])).contains("hunter2"));
}

#[test]
fn another_repository_is_fetched_at_each_sides_revision() {
    let other = Repository::with_chart(&[]);
    other.git("tag v1.0").edit("chart/values.yaml", "34.1", "34.2").commit().git("tag v2.0");
    // Git has this stand in for ssh, so that nothing leaves the machine.
    let ssh = program("ssh", &format!("exec git upload-pack '{}'", other.path().display()));
    let source = "spec: {source: {repoURL: 'ssh://git.example.invalid/charts', path: chart, targetRevision: v1.0}}";
    let repository = Repository::new(&[("app.yaml", &object("argoproj.io/v1alpha1", "Application", "a", source))]);
    repository.edit("app.yaml", "v1.0", "v2.0").is_unread(
        &[],
        "app.yaml",
        "it needs the repository ssh://git.example.invalid/charts",
    );
    let output = run(repository.linter(&["--fetch"]).env("GIT_SSH_COMMAND", ssh.path().join("ssh")), repository.path());
    expect(&output, 0, r#"from "v1.34.1" to "v1.34.2"  app.yaml:5"#);
}
