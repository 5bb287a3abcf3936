//! How the inputs reach the linter, and what does not.

use std::fs;

use corpus::{MAX, MIN, read_text};
use serde_json::Value;

use super::github::TOKEN;
use super::{FILE, PullRequest, group, scaling};

#[test]
fn fail_on_chooses_what_fails_the_job() {
    let pull_request = scaling(3, 5);
    pull_request.job("opened").with("fail-on", "delete, grow").run().expect(1, "one of the effects `delete, grow`");
    pull_request.push(&[(FILE, &group("workers", 1))]);
    pull_request.job("synchronize").with("fail-on", "").run().expect(0, "2 to delete");
}

#[test]
fn paths_and_patterns_are_lines_of_plain_text() {
    let names = ["$(touch ran) */a.yaml", "-b/a.yaml", "-b/old one/a.yaml", "-b/vendor/a.yaml", "c/a.yaml"];
    let side = |replicas| Vec::from_iter((0..names.len()).map(|at| group(&format!("g{at}"), replicas)));
    let (before, after) = (side(1), side(2));
    let [before, after] =
        [&before, &after].map(|texts| Vec::from_iter(names.into_iter().zip(texts.iter().map(|it| &**it))));
    let pull_request = PullRequest::open(&before, &after);
    let job = pull_request.job("opened").with("path", "$(touch ran) *\n\n-b\n").with("exclude", "old one\n  vendor\n");
    job.run().expect(0, "Plan: 2 to add");
    assert!(!job.workspace.path().join("ran").exists());
}

#[test]
fn the_settings_the_namespace_and_a_dump_are_used() {
    let limits = format!("workers, annotations: {{{MIN}: '1', {MAX}: '9'}}");
    let autoscaled = group(&limits, 0).replace("  replicas: 0\n", "");
    let pull_request = PullRequest::open(&[(FILE, &autoscaled)], &[(FILE, &group("workers", 2))]);
    let job = pull_request.job("opened").with("path", "clusters").with("namespace", "web").with("live", "live.yaml");
    crate::write(job.workspace.path(), "live.yaml", group("workers, namespace: web", 7));
    job.run().expect(1, "5 to delete");

    let pull_request = PullRequest::open(&[("settings.yaml", "limits: {maxNodes: 5}")], &[(FILE, &autoscaled)]);
    pull_request.job("opened").with("settings", "settings.yaml").run().expect(1, "title=limits-ceiling");
}

#[test]
fn each_side_is_rendered_once_and_without_the_token() {
    let (one, two) = (group("workers", 1), group("workers", 2));
    let pull_request = PullRequest::open(&[("a/x.in", &one), ("b/y.in", &one)], &[("a/x.in", &two), ("b/y.in", &two)]);
    let seen = tempfile::tempdir().unwrap();
    let record = format!("env >\"$(mktemp '{}/XXXXXX')\"", seen.path().display());
    let commands = format!("{record}; cat \"$SOURCE\"\nsed s/workers/other/ \"$SOURCE\"");
    let mut job = pull_request.job("opened").with("each", "a/*.in\nb/*.in").with("render", &commands);
    job.env.extend(["GH_TOKEN", "GITHUB_TOKEN", "ACTIONS_RUNTIME_TOKEN"].map(|name| (name, TOKEN.to_owned())));
    job.run().expect(0, "Plan: 2 to add").expect(0, "+ other");

    let environments = fs::read_dir(seen.path()).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let environments: Vec<_> = environments.collect();
    assert_eq!(environments.len(), 2);
    assert!(
        environments.iter().all(|it| it.contains("SOURCE=") && !it.contains(TOKEN) && !it.contains("GITHUB_OUTPUT"))
    );
}

#[test]
fn a_renderer_that_fails_is_unknown_and_cannot_speak_to_the_runner() {
    let pull_request = PullRequest::open(&[("x.in", &group("workers", 1))], &[("x.in", &group("workers", 2))]);
    let job = pull_request.job("opened").with("each", "*.in").with("render", "printf 'no\\n::error::a' >&2; exit 1");
    let finished = job.run();
    finished.expect(1, "Plan: not known").expect(1, "add the label");
    assert!(!finished.log.contains("\n::error::a"), "{finished:?}");
}

#[test]
fn a_bad_input_is_named() {
    let pull_request = scaling(3, 5);
    let with = |input, value| pull_request.job("opened").with(input, value).run();
    with("fetch", "yes\n::notice::a")
        .expect(2, "::error::The input fetch must be true or false, and is 'yes ::notice::a'.");
    with("fetch", "true").expect(0, "2 to add");
    with("comment", "no").expect(2, "The input comment must be true or false");
    with("each", "a\nb").expect(2, "each has 2 and render has 0");
    with("linter", "missing/linter").expect(2, "'missing/linter', which is not a program");
    with("render-timeout", "soon").expect(2, "invalid value 'soon' for '--render-timeout");
    with("policy", "a").expect(2, "--settings <FILE>");
    with("fail-on", "explode").expect(2, "invalid value 'explode'");
    assert!(!pull_request.only_comment().contains("2 to add"));
}

#[test]
fn the_guide_describes_every_input_and_uses_no_other() {
    let (guide, action) = (read_text("docs/github-actions.md"), corpus::read_yaml("action.yml"));
    let inputs = action["inputs"].as_object().unwrap();
    for name in inputs.keys() {
        assert!(guide.contains(&format!("\n| `{name}` |")), "{name}");
    }
    let examples = guide.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for example in examples.map(|text| serde_saphyr::from_str::<Value>(text).unwrap()) {
        let steps = example.pointer("/jobs/plan/steps").unwrap_or(&example).as_array().unwrap();
        let ours = steps.iter().find(|step| step["uses"] == "<your fork>@<a release's tag>").unwrap();
        assert!(ours["with"].as_object().unwrap().keys().all(|name| inputs.contains_key(name)), "{ours}");
    }
}
