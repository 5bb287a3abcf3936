//! The streaming reader gives what the ordinary one gives, however the text is saved or arrives.

use std::io::{self, Read};

use node_autoscaling_lint::{Dump, InputError, Source};
use serde_json::{Value, json};

/// Gives a few bytes at a time, so that every kind of token is cut by a buffer's end.
struct Trickle<'t>(&'t [u8], fastrand::Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1.u64(1..9)).read(buffer)
    }
}

fn read(input: impl Read, wants: fn(&str) -> bool) -> (Vec<Value>, Vec<InputError>) {
    let mut objects = Vec::new();
    let errors = Dump::new(Source::file("dump", ""), input).always_cut().objects(wants, |it| objects.push(it));
    (objects, errors)
}

fn errors(text: &str) -> Vec<String> {
    let (_, errors) = read(text.as_bytes(), |_| true);
    assert!(errors.iter().all(|error| error.place.excerpt.is_none()));
    errors.iter().map(|error| format!("{}: {}", error.place.line.unwrap(), error.message)).collect()
}

fn objects() -> Vec<Value> {
    let awkward = ["a\\", "\"]}", "{[\"items\": [", "line\n- kind: Secret\n---\nitems:\n", "é\u{1f600}", "\\\""];
    let object = |(n, text)| {
        let spec = json!({ "items": [{ "kind": "Inner" }], "text": text, "n": n, "none": null, "empty": {} });
        json!({ "apiVersion": "v1", "kind": if n % 2 == 0 { "Pod" } else { "Node" }, "spec": spec })
    };
    awkward.iter().enumerate().map(object).collect()
}

fn forms() -> Vec<(&'static str, String)> {
    let list = json!({ "apiVersion": "v1", "items": objects(), "kind": "List", "metadata": { "resourceVersion": "" } });
    let yaml = |value: &Value| serde_saphyr::to_string(value).unwrap();
    let items = |indent: &str| -> String {
        let item = |it| yaml(it).replace('\n', &format!("\n{indent}  ")).trim_end_matches(' ').to_owned();
        objects().iter().map(|it| format!("{indent}- {}# comment\n", item(it))).collect()
    };
    vec![
        ("a JSON list", format!("{list:#}\n")),
        ("a JSON list on one line", list.to_string()),
        (
            "a JSON list with other members",
            format!(r#"{{"n":1,"a":[],"\"items":[1],"ok":true,"items":{}}}"#, json!(objects())),
        ),
        ("a JSON array", json!(objects()).to_string()),
        ("JSON objects", objects().iter().map(|it| format!("\n {it:#}\n")).collect()),
        (
            "JSON and then YAML",
            format!("{}\n---\n{}", objects()[0], yaml(&json!({ "kind": "List", "items": objects()[1..] }))),
        ),
        ("kubectl's YAML", format!("apiVersion: v1\nitems:\n{}kind: List\nmetadata:\n  a: b\n", items(""))),
        ("indented YAML", format!("---\n# a dump\nkind: List\nitems: # all\n\n{}---\n---\n", items("    "))),
        (
            "dashes on their own lines",
            format!("kind: List\nitems:\n{}", objects().iter().map(|it| format!("-\n  {it}\n")).collect::<String>()),
        ),
        ("YAML in one line", format!("kind: List\nitems: {}\n", json!(objects()))),
        ("YAML documents", objects().iter().map(yaml).collect::<Vec<_>>().join("--- # next\n")),
    ]
}

#[test]
fn every_form_gives_the_same_objects() {
    for (name, text) in forms() {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved: [Vec<u8>; 4] =
            [text.clone().into(), text.replace('\n', "\r\n").into(), format!("\u{feff}{text}").into(), utf16];
        for (seed, bytes) in (0..).zip(saved) {
            for (found, errors) in
                [read(&*bytes, |_| true), read(Trickle(&bytes, fastrand::Rng::with_seed(seed)), |_| true)]
            {
                assert_eq!(errors.first().map(|it| &it.message), None, "{name}, {seed}");
                assert_eq!(found, objects(), "{name}, {seed}");
            }
        }
        let nodes: Vec<_> = objects().into_iter().filter(|it| it["kind"] == "Node").collect();
        assert_eq!(read(text.as_bytes(), |kind| kind == "Node").0, nodes, "{name}");
    }
}

#[test]
fn items_take_the_type_of_their_list() {
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "spec": {} });
    for text in [
        r#"{"kind":"PodList","apiVersion":"v1","items":[{"spec":{}}]}"#,
        "kind: PodList\napiVersion: v1\nitems:\n- spec: {}\n",
    ] {
        assert_eq!(read(text.as_bytes(), |kind| kind == "Pod").0, std::slice::from_ref(&pod));
    }
    assert!(errors("{\"items\":[\n{\"spec\":{}}],\"kind\":\"PodList\"}")[0].starts_with("2: this item has no kind"));
}

#[test]
fn a_kind_that_is_not_wanted_is_not_parsed() {
    for text in [
        r#"{"items": [{"apiVersion": "a.io/v1", "kind": "Secret", "data": {"a": "b" "c"}}]}"#,
        "kind: List\nitems:\n- apiVersion: a.io/v1\n  kind: 'Secret'\n  data: a: b\n",
    ] {
        assert_eq!(
            [false, true].map(|all| read(text.as_bytes(), if all { |_| true } else { |_| false }).1.len()),
            [0, 1]
        );
    }
    assert_eq!(read(&b"apiVersion: v1\nkind: Pod # a comment\n"[..], |kind| kind == "Pod").0.len(), 1);
}

#[test]
fn a_dump_that_was_cut_off_is_an_error() {
    for (name, text) in forms().iter().filter(|(name, _)| ["a JSON list", "kubectl's YAML"].contains(name)) {
        for (at, _) in text[..text.rfind("kind").unwrap()].match_indices('\n').skip(2) {
            assert!(errors(&text[..=at]).iter().any(|it| it.contains("cut off")), "{name}: {}", &text[..=at]);
        }
    }
}

#[test]
fn an_error_has_its_line_in_the_whole_file() {
    assert!(errors("kind: List\nitems:\n- kind: A\n- kind: B\n  a: b: c\n")[0].starts_with("5: "));
    assert!(errors("{\"items\": [\n{\"kind\": \"A\"}\n{\"kind\": \"B\"}]}")[0].starts_with("3: expected ','"));
    assert!(errors("kind: List\nitems:\n  - kind: A\n - kind: B\n")[0].starts_with("4: this line is not indented"));
}

#[test]
fn reading_stops_at_a_huge_object_and_after_many_errors() {
    for start in ["{\"a\": \"", "a: "] {
        let (_, errors) = read(start.as_bytes().chain(io::repeat(b'a')), |_| true);
        assert!(errors[0].message.contains("larger than 32 MiB"), "{}", errors[0].message);
    }
    assert_eq!(errors(&"a: b: c\n---\n".repeat(1000)).len(), 21);
}
