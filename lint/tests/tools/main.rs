//! The linter beside other programs: git, the renderers, Flux, pre-commit and GitHub Actions. Run by `make test-lint-tools`.

mod action;
mod base;
mod delivery;
mod flux;
mod kubectl;

use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Output};

/// Runs in `folder`, where kubectl knows of no cluster but a silent socket of this test's.
fn run(command: &mut Command, folder: &Path) -> Output {
    let socket = TcpListener::bind("127.0.0.1:0").unwrap();
    let config = tempfile::NamedTempFile::new().unwrap();
    let cluster = format!("{{name: a, cluster: {{server: 'http://{}'}}}}", socket.local_addr().unwrap());
    let text = format!("clusters: [{cluster}]\ncontexts: [{{name: a, context: {{cluster: a}}}}]\ncurrent-context: a\n");
    std::fs::write(&config, text).unwrap();
    let output = command.current_dir(folder).env("KUBECONFIG", config.path()).output();
    output.unwrap_or_else(|error| panic!("cannot run {:?}: {error}; use make test-lint-tools", command.get_program()))
}

/// As GitHub Actions runs a step that says `shell: bash`.
fn bash(script: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]);
    command
}

#[track_caller]
fn expect(output: &Output, status: i32, text: &str) {
    assert!(
        output.status.code() == Some(status) && words(output).contains(text),
        "{}\n{}",
        output.status,
        words(output)
    );
}

fn words(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

fn write(folder: &Path, name: &str, text: impl AsRef<[u8]>) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
}
