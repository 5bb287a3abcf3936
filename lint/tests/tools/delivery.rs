//! The ways in which users get the commands: the release's archive, krew and the pre-commit hook.

use std::path::Path;
use std::process::Command;

use corpus::{project_path, read_text};
use serde_json::Value;

use super::{bash, expect, run, write};

/// Packs the tests' own build as a release's is packed, since a second build would take minutes.
pub(crate) fn pack_into(folder: &Path) {
    let programs = Path::new(env!("CARGO_BIN_EXE_kubectl-why")).parent().unwrap();
    expect(&run(Command::new(project_path("scripts/lint-archive")).arg(programs).arg("."), folder), 0, "");
}

#[test]
fn the_archive_holds_both_programs_and_the_krew_manifest_leads_to_it() {
    let folder = tempfile::tempdir().unwrap();
    pack_into(folder.path());
    write(folder.path(), "groups/a.yaml", read_text("examples/invalid-limits.yaml"));
    let script =
        "shasum -a 256 --check ./*.sha256; tar -xzf ./*.tar.gz; test -s LICENSE; env -i ./node-autoscaling-lint groups";
    expect(&run(&mut bash(script), folder.path()), 1, "Checked 1 object: 1 denial");

    let mut krew = Command::new(project_path("scripts/krew-manifest"));
    let printed = run(krew.args(["https://git.example/org/fork", "v1.2.3", "."]), folder.path());
    let manifest: Value = serde_saphyr::from_slice(&printed.stdout).unwrap();
    let platform = &manifest["spec"]["platforms"][0];
    let [uri, sum, program] = ["uri", "sha256", "bin"].map(|field| platform[field].as_str().unwrap());
    let archive = uri.strip_prefix("https://git.example/org/fork/releases/download/v1.2.3/").unwrap();
    expect(&run(Command::new("shasum").args(["-a", "256", archive]), folder.path()), 0, sum);
    assert!(["amd64", "arm64"].contains(&platform["selector"]["matchLabels"]["arch"].as_str().unwrap()));

    let mut plugin = bash(&format!(r#"test -x {program}; PATH="$PWD:$PATH" kubectl why --help"#));
    expect(&run(&mut plugin, folder.path()), 0, "Usage: kubectl why");
}

#[test]
fn the_pre_commit_hook_stops_a_faulty_commit() {
    let repository = tempfile::tempdir().unwrap();
    let cache = tempfile::tempdir().unwrap();
    let try_hook = |group: &str| {
        write(repository.path(), "group.yaml", group);
        write(repository.path(), "chart/templates/a.yaml", "{{ if .Values.a }}");
        let mut command =
            bash(r#"git init -q; git add .; pre-commit try-repo "$HOOKS" node-autoscaling-lint --verbose"#);
        command.env("HOOKS", project_path("")).env("PRE_COMMIT_HOME", cache.path());
        // The second build can then reuse the dependencies of the first.
        run(command.env("CARGO_TARGET_DIR", project_path("target")), repository.path())
    };
    let faulty = read_text("examples/invalid-limits.yaml");
    expect(&try_hook(&faulty), 1, "error[limits-invalid]");
    expect(&try_hook(&faulty.replace("\"5\"", "\"1\"")), 0, "Checked 1 object: 0 denials");
}
