//! A real OCI registry on loopback.

use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::{Daemon, free_ports, stdout_of};

pub struct Registry {
    // Fields drop in this order: the server stops before its folder goes.
    _server: Daemon,
    pub folder: TempDir,
    /// As `host/org`.
    pub repository: String,
    /// What `make publish` printed.
    pub said: String,
}

impl Registry {
    /// Starts one, and runs `make publish` against it.
    pub fn with_the_release() -> Self {
        let found = Command::new("docker-registry").arg("--version").output();
        found.expect("docker-registry is not on PATH. On Debian or Ubuntu: apt-get install docker-registry");
        let (folder, [port]) = (tempfile::tempdir().unwrap(), free_ports());
        let storage = json!({ "filesystem": { "rootdirectory": folder.path().join("blobs") } });
        let config = json!({ "version": "0.1", "storage": storage, "http": { "addr": format!("127.0.0.1:{port}") } });
        fs::write(folder.path().join("registry.yml"), config.to_string()).unwrap();
        let mut serve = Command::new("docker-registry");
        serve.args(["serve", "registry.yml"]).current_dir(&folder);
        let server = Daemon::start(&mut serve, port, &folder.path().join("log"));

        let repository = format!("127.0.0.1:{port}/team");
        let mut make = Command::new("make");
        // The make that started this test has built the module.
        make.args(["publish", "--assume-old=policy.wasm", &format!("REGISTRY={repository}")]);
        let said = stdout_of(make.current_dir(corpus::project_path("")));
        Self { _server: server, folder, repository, said }
    }

    /// The digest that was printed for `name:tag` below the repository.
    pub fn digest_of(&self, name_and_tag: &str) -> &str {
        let start = format!("{}/{name_and_tag}@", self.repository);
        let digest = self.said.lines().find_map(|line| line.strip_prefix(&start));
        digest.unwrap_or_else(|| panic!("make publish did not print {start}: {}", self.said))
    }
}
