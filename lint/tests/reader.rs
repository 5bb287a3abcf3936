//! The values, places and limits of the reader. `tools/kubectl.rs` compares it with the real kubectl.

use node_autoscaling_lint::{Content, MAX_FILE_BYTES, Manifests, Options, Store, check, read_policy};
use serde_json::{Value, json};

fn read(text: &str) -> Manifests {
    Store::of_text("a", text).head
}

fn objects(text: &str) -> Vec<Value> {
    read(text).iter().map(Content::json).collect()
}

/// The one error that the text gives.
#[track_caller]
fn refusal(text: &str) -> String {
    let mut errors = read(text).errors;
    assert_eq!(errors.len(), 1, "{text:.40}");
    errors.remove(0).message
}

#[test]
fn tags_numbers_and_keys_have_kubectls_values() {
    for (text, value) in [
        ("[!!null ~, !!bool yes, !!float 1.5, !!float 3, !!int -3]", json!([null, true, 1.5, 3, -3])),
        ("[.5_5, .5_, .5_e1]", json!([0.55, ".5_", ".5_e1"])),
        ("[+0x10, +0xFFFFFFFFFFFFFFFF]", json!([16, "+0xFFFFFFFFFFFFFFFF"])),
        ("{on: a, 0x10: b, 1.5: c}", json!({ "true": "a", "16": "b", "1.5": "c" })),
    ] {
        assert_eq!(objects(&format!("kind: Thing\na: {text}"))[0]["a"], value, "{text}");
    }
    assert!(objects("kind: Thing\na: 9223372036854775808.0")[0]["a"].is_f64());
    for text in ["!!null x", "!!bool 3", "!!float x", "!!int 1.5"] {
        assert!(refusal(text).contains("does not fit its tag"), "{text}");
    }
}

#[test]
fn an_item_takes_its_lists_type_only_if_it_has_none() {
    for (kind, item, expected) in [
        ("PodList", "{}", json!([{ "apiVersion": "v1", "kind": "Pod" }])),
        ("Pod", "{}", json!([{ "apiVersion": "v1", "kind": "Pod" }])),
        ("PodList", "{kind: Job}", json!([{ "kind": "Job" }])),
        ("PodList", "{apiVersion: v2}", json!([{ "apiVersion": "v2" }])),
        ("List", "{}", json!([])),
    ] {
        assert_eq!(
            json!(objects(&format!("apiVersion: v1\nkind: {kind}\nitems: [{item}]"))),
            expected,
            "{kind} {item}"
        );
    }
}

#[test]
fn documents_items_and_faults_have_their_own_line_and_column() {
    for (text, expected) in [
        ("{} {}\n   {}\n", &[(1, 1), (1, 4), (2, 4)][..]),
        ("  {\"kind\": \"List\", \"items\": [{},\n {}]}", &[(1, 30), (2, 2)]),
        ("kind: List\nitems:\n- a: b\n- c: d", &[(3, 3), (4, 3)]),
        ("a: [${A}]\nb: c\n d: e", &[(3, 3)]),
    ] {
        let report = check(&read_policy("s", "").ok().unwrap(), Store::of_text("a", text), &Options::default());
        let places: Vec<_> = report.documents.iter().filter_map(|it| it.place.line.zip(it.place.column)).collect();
        assert_eq!(places, expected, "{text}");
    }
}

#[test]
fn indented_json_is_not_taken_to_follow_a_separator() {
    assert_eq!(objects("   {\"kind\": \"Thing\"}").len(), 1);
}

#[test]
fn nesting_is_refused_past_96_levels() {
    let lists = |levels: usize, inside: &str| format!("{}{inside}{}", "[".repeat(levels), "]".repeat(levels));
    let maps = |levels: usize| format!("{}x{}", "{a: ".repeat(levels), "}".repeat(levels));
    let by_alias = |levels: usize| format!("- &a {}\n- {}", lists(50, "x"), lists(levels - 51, "*a"));
    let texts = |levels| [lists(levels, "x"), maps(levels), by_alias(levels)];
    for (allowed, refused) in texts(96).iter().zip(texts(97)) {
        assert!(read(allowed).errors.is_empty(), "{allowed}");
        assert!(refusal(&refused).contains("96 levels"), "{refused}");
    }
}

#[test]
fn a_file_past_a_limit_is_refused_once_and_told_which() {
    let copies = |value: String, count| format!("a: &a {value}\nb: [{}]", "*a,".repeat(count));
    for (text, limit) in [
        (copies(format!("[{}]", "0,".repeat(1_000)), 1_100), "a million nodes"),
        (copies("x".repeat(100_000), 700), "64 MiB"),
        (" ".repeat(MAX_FILE_BYTES), "32 MiB"),
    ] {
        assert!(refusal(&(text + "\n---\na: b")).contains(limit), "{limit}");
    }
}
