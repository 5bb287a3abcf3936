//! The ways in which users get the linter: the release's archive and the pre-commit hook.

use std::path::Path;

use corpus::{project_path, read_text};

use super::{bash, expect, run, write};

/// Copies what `make lint-archive` has built, which is what a release holds.
fn download_into(folder: &Path) {
    let mut copy = bash(r#"cp "$DIST"/*.tar.gz* . || { echo 'Run make lint-archive first.'; exit 1; }"#);
    expect(&run(copy.env("DIST", project_path("target/dist")), folder), 0, "");
}

#[test]
fn the_archive_holds_a_program_that_runs_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    download_into(folder.path());
    write(folder.path(), "group.yaml", read_text("examples/invalid-limits.yaml"));
    let script =
        "shasum -a 256 --check ./*.sha256; tar -xzf ./*.tar.gz; test -s LICENSE; env -i ./node-autoscaling-lint .";
    expect(&run(&mut bash(script), folder.path()), 1, "Checked 1 object: 1 denial");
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
        // The hook's build can then reuse the dependencies of the release's.
        run(command.env("CARGO_TARGET_DIR", project_path("target")), repository.path())
    };
    let faulty = read_text("examples/invalid-limits.yaml");
    expect(&try_hook(&faulty), 1, "error[limits-invalid]");
    expect(&try_hook(&faulty.replace("\"5\"", "\"1\"")), 0, "Checked 1 object: 0 denials");
}
