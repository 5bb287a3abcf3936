//! The ways in which users get the linter: the release's archive, the CI recipe and the pre-commit hook.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};

use corpus::{project_path, read_text};
use serde_json::Value;

use super::{run, words, write};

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

/// Runs the commands of the recipe in the linter's page, on a pull request whose checkouts hold these groups.
/// The job's summary follows the last step's output.
fn run_recipe(base: Option<&str>, head: &str) -> Output {
    let (workspace, runner) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (checkout, group) in [(".base", base), (".", Some(head))] {
        let (checkout, Some(group)) = (workspace.path().join(checkout), group) else { continue };
        write(&checkout, "policy.yaml", read_text("deploy/base/policy.yaml"));
        write(&checkout, "clusters/base/group.yaml", group);
        write(&checkout, "clusters/base/kustomization.yaml", "resources: [group.yaml]");
        write(
            &checkout,
            "clusters/prod/kustomization.yaml",
            "resources: [../base]\nbuildMetadata: [originAnnotations]",
        );
    }
    // This stands in for GitHub's own program, which would download the release's files.
    let (release, gh) = (runner.path().join("release"), runner.path().join("bin/gh"));
    write(runner.path(), "bin/gh", format!("#!/bin/sh\nfor last; do :; done\ncp {}/$last .\n", release.display()));
    std::fs::set_permissions(&gh, PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::create_dir(&release).unwrap();
    download_into(&release);

    let page = read_text("docs/linter.md");
    let recipe = page.split("```yaml\n").find(|block| block.starts_with("on: pull_request")).unwrap();
    let recipe: Value = serde_saphyr::from_str(recipe.split("```").next().unwrap()).unwrap();
    let job = &recipe["jobs"]["lint"];
    assert_eq!(job["defaults"]["run"]["shell"], "bash");
    let (mut last, summary) = (None, runner.path().join("summary.md"));
    for script in job["steps"].as_array().unwrap().iter().filter_map(|step| step["run"].as_str()) {
        last.iter().for_each(|earlier| expect(earlier, 0, ""));
        let mut step = bash(script);
        step.env("PATH", format!("{}/bin:{}", runner.path().display(), std::env::var("PATH").unwrap()));
        step.env("RUNNER_TEMP", runner.path()).env("POLICY_REPOSITORY", "unused");
        step.env("GITHUB_STEP_SUMMARY", &summary);
        last = Some(run(&mut step, workspace.path()));
    }
    let mut output = last.unwrap();
    output.stdout.extend(std::fs::read(summary).unwrap());
    output
}

#[test]
fn the_ci_recipe_judges_a_change_against_its_base() {
    let faulty = &*read_text("examples/invalid-limits.yaml");
    let sound = &*faulty.replace("\"5\"", "\"1\"");
    expect(&run_recipe(Some(sound), faulty), 1, "::error file=clusters/base/group.yaml,title=limits-invalid::");
    expect(&run_recipe(Some(faulty), faulty), 0, "already stored");
    expect(&run_recipe(Some("a: ["), sound), 0, "1 cluster. 2 changes are unknown.\n\n```diff");
    expect(&run_recipe(Some(sound), &sound.replace("\"3\"", "\"4\"")), 0, "\n    max changes from 3 to 4");
    expect(&run_recipe(None, faulty), 1, "every object is judged as new");
    expect(&run_recipe(Some(sound), "a: ["), 2, "standard input holds no document");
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
