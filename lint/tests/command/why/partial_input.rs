//! Input that is only a part of a dump, or what a failed command has left, gets no answer.

use serde_json::{Value, json};

use super::input::{as_yaml, padded};
use super::objects::*;
use super::{items, list};
use crate::{json_of, lint, never_says, says};

/// Small enough to be read whole, and large enough to be streamed.
fn both_sizes() -> [Vec<Value>; 2] {
    let objects = [node("n", "a"), pod("1")];
    [objects.to_vec(), padded(&objects)]
}

fn line_after(text: &str) -> usize {
    text.lines().count() + 1
}

/// As a file, in a folder and on standard input.
#[track_caller]
fn is_refused(text: &str, line: usize, cause: &str) {
    let groups = list(&[group("a", 1)]);
    for (argument, name) in [("d.json", "d.json"), ("dumps", "dumps/d.json"), ("-", "-")] {
        let report = json_of(
            &lint(&format!("--why --format json g.json {argument}"), &[(name, text), ("g.json", &groups)]).code(2),
        );
        let error = &items(&report["errors"])[0];
        assert!(error["message"].as_str().unwrap().contains(cause), "{argument}: {error}");
        assert_eq!((error["line"].as_u64().unwrap_or(0), &report["pods"]), (line as u64, &Value::Null), "{argument}");
    }
}

#[test]
fn a_list_that_was_cut_off_is_refused_by_plain_linting_too() {
    for objects in both_sizes() {
        let whole = as_yaml(&objects);
        let cut = whole.strip_suffix("kind: List\n").unwrap();
        is_refused(cut, 1, "cut off");
        says(&lint("d.yaml", &[("d.yaml", cut)]).code(2), "cut off");
    }
    for text in ["apiVersion: v1\nitems:\n", "items: [{apiVersion: v1, kind: Pod}]"] {
        says(&lint("--why d.yaml", &[("d.yaml", text)]).code(2), "cut off");
    }
}

#[test]
fn one_page_of_a_list_is_refused_but_the_last_is_read() {
    for objects in both_sizes() {
        let page =
            |token| json!({ "apiVersion": "v1", "kind": "List", "metadata": { "continue": token }, "items": objects });
        is_refused(&page("abc").to_string(), 1, "only one page");
        is_refused(&serde_saphyr::to_string(&page("abc")).unwrap(), 1, "only one page");
        lint("--why d.json", &[("d.json", &page("").to_string())]).code(0);
    }
}

#[test]
fn dumps_that_were_appended_are_all_read_or_refused() {
    let (pods, one_pod) = (as_yaml(&[pod("9")]), serde_saphyr::to_string(&pod("9")).unwrap());
    for objects in both_sizes() {
        let first = as_yaml(&objects);
        for (first, second) in [(&first, &pods), (&first, &one_pod), (&one_pod, &first)] {
            is_refused(&format!("{first}{second}"), line_after(first), "--- is probably missing");
        }
        let (separated, json) = (format!("{first}---\n{one_pod}"), list(&objects) + &list(&[pod("9")]));
        for text in [separated, json] {
            lint("--why d g", &[("d", &text), ("g", &list(&[group("a", 1)]))]).code(1);
        }
    }
    let first = as_yaml(&both_sizes()[1]) + "---\n" + &one_pod;
    for first in [one_pod.clone(), first] {
        is_refused(&format!("{first}{one_pod}"), line_after(&first), "--- is probably missing");
    }
}

#[test]
fn a_message_among_the_output_is_refused_at_its_line() {
    let warning = "Warning: v1 Endpoints is deprecated in v1.33+\n";
    let forbidden = "Error from server (Forbidden): pods is forbidden\n";
    for objects in both_sizes() {
        for dump in [list(&objects) + "\n", as_yaml(&objects)] {
            is_refused(&format!("{warning}{dump}"), 1, "starts with \"Warning:\"");
            is_refused(&format!("{dump}{forbidden}"), line_after(&dump), "starts with \"Error from server\"");
        }
    }
}

#[test]
fn kubectls_error_text_is_refused_and_not_quoted() {
    for text in [
        "error: the server doesn't have a resource type \"hunter2\"\n",
        "Error from server (Forbidden): nodes is forbidden: User \"hunter2\" cannot list resource \"nodes\"\n",
        "The connection to the server hunter2:8080 was refused - did you specify the right host or port?\n",
        "Unable to connect to the server: dial tcp: lookup hunter2: no such host\n",
        "No resources found in hunter2 namespace.\n",
        "E0101 10:00:00.000000    1 memcache.go:265] hunter2\n",
    ] {
        is_refused(text, 1, "a command's message");
        never_says(&lint("-", &[("-", text)]).code(2), "hunter2");
    }
    let status = json!({ "apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 403 });
    says(&lint("--why d.json", &[("d.json", &status.to_string())]).code(2), "an API server's error");
    says(&lint("--why d.txt", &[("d.txt", "NAME  READY\napi   1/1\n")]).code(2), "lack -o json");
}

#[test]
fn an_empty_dump_is_refused_and_an_ordinary_file_without_objects_is_not() {
    let all = list(&[group("a", 0), pod("1")]);
    for (argument, name) in [("e.json", "e.json"), ("e.yaml", "e.yaml"), ("dumps", "dumps/e.json")] {
        says(&lint(&format!("--why all {argument}"), &[("all", &all), (name, "\n")]).code(2), "this file is empty");
    }
    says(&lint("--why all dumps", &[("all", &all), ("dumps/e.yaml", "")]).code(0), "holds no objects");
    for text in ["# turned off\n", "error: true\nitems: [a, b]\n"] {
        lint("--why all values.yaml", &[("all", &all), ("values.yaml", text)]).code(0);
    }
}
