//! Seeded documents must give the objects that the real kubectl reads from them, or be refused by both.

use std::process::Command;

use fastrand::Rng;
use node_autoscaling_lint::{Content, Source, Store};
use serde_json::{Value, json};

use super::{run, words, write};

const WORDS: &str = "y Y n N yes Yes YES yEs no No on On OFF off oN true True TRUE tRue false null Null NULL nULL ~ \
    2001-01-01 2001-12-14t21:59:43.10-05:00 1:30 190:20:30.15 = a inf nan -inf +Infinity .infinity . + 0x 0b 0o 1e e1 \
    1e999 9223372036854775807 -9223372036854775808 1e18 0.1 1.5e-7 -0 -0.0";
const NUMBER_PARTS: [&str; 18] =
    ["0", "0", "1", "7", "8", "9", "10", "_", ".", "e", "E", "+", "-", "0x", "0X", "0o", "0b", "f"];
const HEAD: &str = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n";

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn scalar(rng: &mut Rng) -> String {
    let text = if rng.u8(..3) == 0 {
        pick(rng, &WORDS.split_whitespace().collect::<Vec<_>>()).to_owned()
    } else {
        (0..rng.usize(1..5)).map(|_| pick(rng, &NUMBER_PARTS)).collect()
    };
    match rng.u8(..12) {
        _ if text == "-" => "'-'".to_owned(),
        0 => format!("'{text}'"),
        1 => format!("\"{text}\""),
        2 => format!("!!str {text}"),
        3 => format!("!mine {text}"),
        _ => text,
    }
}

/// A map with repeated keys, merges before and after them, and blocks of text.
fn map(rng: &mut Rng, indent: usize) -> String {
    let pad = " ".repeat(indent);
    let member = |rng: &mut Rng| {
        let key = pick(rng, &["a", "b", "c", "'a'", "on", "0x10", "'<<'"]);
        match rng.u8(..12) {
            0 => format!("{pad}<<: {}\n", pick(rng, &["*p", "*q", "[*p, *q]", "[*q, {a: 9}]", "{b: 8}"])),
            1 => format!("{pad}{key}: {}\n{pad}  one\n\n{pad}  two\n\n", pick(rng, &["|", "|-", "|+", ">", ">-"])),
            2 if indent < 6 => format!("{pad}{key}:\n{}", map(rng, indent + 2)),
            3 => format!("{pad}{key}:\n{pad}- {}\n{pad}- *p # note\n", scalar(rng)),
            4 => format!("{pad}{key}: {}\n", pick(rng, &["", "${A:=b}", "a\tb", r#""\u00e9\t\x41""#, "'it''s'"])),
            _ => format!("{pad}{key}: {}\n", scalar(rng)),
        }
    };
    (0..rng.usize(1..7)).map(|_| member(rng)).collect()
}

fn yaml_file(rng: &mut Rng) -> String {
    let document = |rng: &mut Rng| {
        let scalars: String = (0..20).map(|_| format!("- {}\n", scalar(rng))).collect();
        let separator = pick(rng, &["---\n", "--- # next\n", "---#\n", "---\n---\n# none\n---\n", "...\n---\n"]);
        format!("{HEAD}p: &p {{a: 1, b: 2}}\nq: &q {{b: 3, c: 4}}\nspec:\n{}list:\n{scalars}{separator}", map(rng, 2))
    };
    (0..20).map(|_| document(rng)).collect()
}

fn json_file(rng: &mut Rng) -> String {
    let mut document = || {
        let value = pick(rng, &["3.0", "1e3", "-0.5", "\"08\"", r#""\ud83d\ude00\/""#, "\"${a, b\"", "null", "[{}]"]);
        let (head, rest) =
            (r#""apiVersion":"example.com/v1","kind""#, format!(r#""metadata":{{"name":"a"}},"a":0,"a":{value}"#));
        let text = match rng.u8(..3) {
            0 => format!(r#"{{{head}:"Thing",{rest}}}"#),
            1 => format!(r#"{{{head}:"ThingList","items":[{{{rest}}}]}}"#),
            _ => format!(r#"{{"apiVersion":"v1","kind":"List","items":[{{{head}:"Thing",{rest}}}]}}"#),
        };
        text + pick(rng, &["", "\n", " \t\n\n"])
    };
    (0..10).map(|_| document()).collect()
}

fn saved(rng: &mut Rng, text: &str) -> Vec<u8> {
    let text = text.replace('\n', pick(rng, &["\n", "\r\n"]));
    let marked = format!("\u{feff}{text}");
    match rng.u8(..5) {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

fn by_kubectl(bytes: &[u8]) -> Result<Vec<Value>, String> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "file", bytes);
    let output = run(Command::new("kubectl").args("label --local -f file -o json absent-".split(' ')), folder.path());
    if !output.status.success() {
        return Err(words(&output));
    }
    // The rules are not shown a placeholder's default.
    let text = String::from_utf8_lossy(&output.stdout).replace("${A:=b}", "${A}");
    Ok(serde_json::Deserializer::from_str(&text).into_iter().map(|object| contents(object.unwrap())).collect())
}

fn by_linter(bytes: &[u8]) -> Result<Vec<Value>, String> {
    let mut manifests = Store::default().head;
    manifests.add_source(Source::decode("file", bytes));
    // Through text, like kubectl's answer: serde_json reads some floats, such as 9e81, one bit off.
    let as_printed = |object: Value| serde_json::from_str(&object.to_string()).unwrap();
    match manifests.errors.first() {
        Some(error) => Err(format!("line {:?}: {}", error.place.line, error.message)),
        None => Ok(manifests.iter().map(|manifest| contents(as_printed(manifest.json()))).collect()),
    }
}

/// Without the metadata, which the kubectl command touches. JSON's -0 is 0.
fn contents(mut object: Value) -> Value {
    fn settle(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(settle),
            Value::Object(members) => members.values_mut().for_each(settle),
            Value::Number(number) if number.as_f64() == Some(0.0) => *value = json!(0),
            _ => {}
        }
    }
    object["metadata"].take();
    settle(&mut object);
    object
}

#[test]
fn seeded_files_are_read_alike() {
    let mut objects = 0;
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let text = if seed % 4 == 0 { json_file(rng) } else { yaml_file(rng) };
        let bytes = saved(rng, &text);
        let [theirs, ours] =
            [by_kubectl, by_linter].map(|read| read(&bytes).unwrap_or_else(|it| panic!("{it}\n{text}")));
        assert_eq!(ours.len(), theirs.len(), "seed {seed}:\n{text}");
        ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "seed {seed}:\n{text}"));
        objects += ours.len();
    }
    println!("{objects} objects agree");
}

#[test]
fn odd_files_are_read_alike_or_refused_by_both() {
    let json = r#"{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}}"#;
    let bodies = [
        "a: .inf",
        "a: .NaN",
        "~: a",
        "[a]: b",
        "a: {{ b }}",
        "a: {<<: 3}",
        "a: *b",
        "a: &a [*a]",
        "a: !!int b",
        "a: !!int '3'",
        "a: !!float 3",
        "a: ! 3",
        "1.5: a",
        "a: b # \u{9b}",
        "a:\n\tb: c",
        "a: b\n--- c",
        "a: b\n-----",
        "a: [b,\nc]",
        "a: 'b\n  c'",
        "a: |\n  b",
        "a: b\u{a0}",
        "a: @b",
        "a: {b: c:d}",
        "a: [b:c]",
        "a: |\n  b\n  ---\n  c",
        "a: b\t# c",
        "a:\tb",
        "items: []",
        "items: [{metadata: {name: b}}]",
    ];
    let whole = [
        format!("%YAML 1.1\n---\n{HEAD}"),
        format!("{json}\n---\n{HEAD}"),
        format!("{HEAD}---\n\u{feff}{HEAD}"),
        format!("{HEAD}---\n{json}"),
        json.replace('"', ""),
        json.replace("}}", "},}"),
        json.replace("}}", "},\t\"a\":\"\u{7f}\u{9b}\u{85}\"}"),
        format!("{json},"),
    ];
    let texts = bodies.map(|body| format!("{HEAD}{body}")).into_iter().chain(whole);
    let differences: Vec<_> = texts
        .map(|text| (by_kubectl(text.as_bytes()), by_linter(text.as_bytes()), text))
        .filter(|(theirs, ours, _)| theirs.as_ref().ok() != ours.as_ref().ok())
        .map(|(theirs, ours, text)| format!("{text:?}\n  kubectl: {theirs:?}\n  linter: {ours:?}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
