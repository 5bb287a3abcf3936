//! Every job in every format, on the examples.

use super::*;

fn pin(job: &str, arguments: &str, formats: &[&str]) {
    for format in formats {
        let run = lint_in(&corpus::project_path(""), &format!("{arguments} --format {format}"), "");
        let output = stdout(&run).replace(env!("CARGO_PKG_VERSION"), "VERSION");
        insta::assert_snapshot!(format!("{job}_{format}"), output);
    }
}

#[test]
fn findings_on_the_examples() {
    pin("findings", "examples --exclude plan --exclude why --show-fixes", &["text", "json", "github", "markdown"]);
}

#[test]
fn the_list_of_the_examples() {
    pin("list", "examples --exclude plan --exclude why --list", &["text", "json"]);
}

#[test]
fn the_plan_of_the_example() {
    let change = "examples/plan/after --previous examples/plan/before --plan";
    pin("plan", change, &["text", "json", "github", "markdown"]);
    pin("live_plan", &format!("{change} --live examples/plan/live.yaml"), &["text"]);
}

#[test]
fn why_on_the_example_and_on_real_dumps() {
    pin("why", "--why examples/why", &["text", "json"]);
    pin("why_dumps", "--why lint/tests/files/why", &["text"]);
}
