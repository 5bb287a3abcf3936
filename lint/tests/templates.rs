//! A template that is printed with its fixes means the same once it is filled in.

use node_autoscaling_lint::{Content, Document, Options, Store, check, read_policy};
use serde_json::Value;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  annotations: {karpenter.sh/do-not-disrupt: 'true'}\n";
const GAINED: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";

fn documents(text: &str) -> Vec<Document> {
    let options = Options { wants_fixed_objects: true, ..Options::default() };
    check(&read_policy("settings", "").ok().unwrap(), Store::of_text("pasted", text), &options).documents
}

/// The objects that kubectl would send, after clusterctl has filled the text in.
fn filled_in(template: &str) -> Vec<Value> {
    let values = [
        ("${N}", "4"),
        ("${YES}", "true"),
        ("${EMPTY}", ""),
        ("${ITEMS}", "a, b"),
        ("${ENTRIES}", "a: 1, b: 2"),
        ("${JSON}", r#"{"a": "b"}"#),
        ("${WORDS}", "it's: #1"),
        (r#"${LIST:=["x: y"]}"#, r#"["x: y"]"#),
        (r#"${NAME:="x"}"#, "x"),
    ];
    let text = values.iter().fold(template.to_owned(), |text, (placeholder, value)| text.replace(placeholder, value));
    assert!(!text.contains("${"), "{text}");
    Store::of_text("pasted", &text).head.iter().map(Content::json).collect()
}

#[track_caller]
fn keeps_its_meaning(template: &str) {
    let (expected, documents) = (filled_in(template), documents(template));
    assert_eq!(expected.len(), documents.len(), "{template}");
    for (mut expected, document) in expected.into_iter().zip(documents) {
        let copied = document.fixed_manifest.unwrap_or_else(|| panic!("nothing to copy from:\n{template}"));
        expected["metadata"]["annotations"][GAINED] = "false".into();
        assert_eq!(filled_in(&copied), [expected], "{template}\nwas copied as\n{copied}");
    }
}

#[test]
fn a_placeholder_is_copied_as_it_was_written() {
    for spec in [
        "a: \"${N}\"\nb: ${N}\nc: '${YES}'\nd: ${YES}\ne: \"${EMPTY}\"\nf: ${EMPTY}\ng: \"1.${N}\"",
        "a: '${JSON}'\nb: ${JSON}\nc: \"${WORDS}\"\nd: \"é\\t${N}\" # ${N}",
        "a: ${LIST:=[\"x: y\"]}\nb: \"${NAME:=\"x\"}\"\nc:\n- ${LIST:=[\"x: y\"]}",
        "a: [${ITEMS}]\nb: [\"${ITEMS}\", ${N}, {c: '${N}'}]\nd:\n- ${ITEMS}\n- [${ITEMS}]\ne: [${EMPTY}]",
        "a: {${ENTRIES}}\nb: {c: ${N}, d: \"${N}\"}\n\"0${N}\": quoted\n0${N}: bare",
        "a: |-\n  ${N}\nb: |\n  ${WORDS}\n    ${JSON}\nc: >-\n  ${WORDS}\n  more\nd:\n- |-\n  ${YES}",
        "a:\n- b: \"one ${N}\n    two\n\n    three\\\n    four\"\n  c: one\n    ${N}",
        "a: &quoted \"${N}\"\nb: *quoted\nc: &map {d: '${N}', e: ${N}}\nf: {<<: *map}\ng: !!str ${N}",
        "a: standin0x0x\nb: \"${N}\"",
    ] {
        let template = format!("{POD}spec:\n  {}\n", spec.replace('\n', "\n  "));
        keeps_its_meaning(&template);
        keeps_its_meaning(&template.replace('\n', "\r\n"));
    }
}

#[test]
fn each_document_and_each_item_keeps_its_own_quotes() {
    let pods = ["\"${N}\"", "${N}", "plain", "'${YES}'"].map(|value| format!("{POD}spec: {{a: {value}}}\n"));
    keeps_its_meaning(&pods.join("---\n"));
    let items = pods.map(|pod| format!("- {}\n", pod.trim_end().replace('\n', "\n  "))).concat();
    keeps_its_meaning(&format!("{POD}---\napiVersion: v1\nkind: List\nitems:\n{items}"));

    let metadata = r#""metadata":{"annotations":{"karpenter.sh/do-not-disrupt":"true"}}"#;
    let json = |spec: &str| format!(r#"{{"apiVersion":"v1","kind":"Pod",{metadata},"spec":{spec}}}"#);
    keeps_its_meaning(&json(r#"{"${N}":"${N}"}"#).repeat(2));
    keeps_its_meaning(&json(r#"{"a": ${N}, "b": "${N}"}"#));
}
