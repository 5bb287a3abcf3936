//! A marker in every string that is not harmless reaches no output.

use fastrand::Rng;
use node_autoscaling_lint::{Options, Store, check, read_policy};
use node_autoscaling_policy::{ObjectRef, validate};

use super::fleet::{self, SECRET, SHOWN, filled, in_any_style, slots};
use super::*;

/// All digits, so that a secret can be a number too.
const MARKER: &str = "735190";
const FREEZE: &str = r#"{"rules": {"machines-replaced": "deny"}}"#;

#[track_caller]
fn has_no_marker(output: &str, case: &str) {
    let Some(at) = output.find(MARKER) else { return };
    let around = output.floor_char_boundary(at.saturating_sub(300))..output.ceil_char_boundary(at + 100);
    panic!("{case} shows a secret:\n{}", &output[around]);
}

/// What the playground gets from the library, and then the whole report.
fn in_the_playground(before: &str, after: &str) -> (String, Value) {
    let mut store = Store::of_text("editor", after);
    store.base.add("editor", before);
    let (base_errors, options) = (store.base.errors.clone(), Options { wants_plan: true, ..Options::default() });
    let report = check(&read_policy("settings", FREEZE).ok().unwrap(), store, &options);
    let outline = report.plan.as_ref().unwrap().outline();
    (json!([outline, base_errors, report.errors]).to_string(), json!(report))
}

/// The messages of the module on each update. A class owns each template, as the rule passes over any other.
fn at_admission(before: &Value, after: &Value) -> String {
    let nothing_else_exists = |_: ObjectRef<'_>| Ok(None);
    let answer = |(old, new): (&Value, &Value)| {
        let mut new = new.clone();
        if new["kind"].as_str().unwrap().ends_with("Template") {
            new["metadata"]["ownerReferences"] = json!([{ "kind": "ClusterClass", "name": "standard" }]);
        }
        let payload = format!(r#"{{"request": {}, "settings": {FREEZE}}}"#, corpus::request(&new, Some(old)));
        let answer = corpus::Answer::parse(&validate(payload.as_bytes(), &nothing_else_exists)).unwrap();
        json!([answer.message, answer.warnings, answer.audit_annotations]).to_string()
    };
    let pairs = before.as_array().unwrap().iter().zip(after.as_array().unwrap());
    pairs.filter(|(old, new)| old != new).map(answer).collect()
}

/// The causes of the plan in which only the value at `slot` changes.
fn causes_of_changing(objects: &Value, slot: &str) -> String {
    let [before, after] = ["old", "new"].map(|side| {
        let side = |it: &str| if it == slot { side } else { "same" };
        let with_secrets = filled(objects, SECRET, |it| format!("{}{MARKER}", side(it)));
        filled(&with_secrets, SHOWN, |it| format!("{}-value", side(it)))
    });
    let (outline, report) = in_the_playground(&before.to_string(), &after.to_string());
    has_no_marker(&format!("{outline}{report}{}", at_admission(&before, &after)), slot);
    let causes = report["changes"].as_array().unwrap().iter().flat_map(|it| it["causes"].as_array().unwrap());
    causes.map(|it| format!("{}: {}\n", it["path"].as_str().unwrap(), it["message"].as_str().unwrap())).collect()
}

#[test]
fn a_secret_that_changes_alone_is_named_and_not_shown() {
    let objects = fleet::read("manifests");
    let secrets = slots(&objects, SECRET);
    assert!(secrets.len() > 80);
    for slot in secrets {
        let field = slot.rsplit('/').find(|step| step.parse::<usize>().is_err()).unwrap().replace("~1", "/");
        let name = if slot.contains("/jsonPatches/") { "is new or changed" } else { &field };
        let causes = causes_of_changing(&objects, &slot);
        assert!(causes.contains(name), "{slot} is not named in:\n{causes}");
    }
}

#[test]
fn a_harmless_value_that_changes_is_shown() {
    let objects = fleet::read("manifests");
    let harmless = slots(&objects, SHOWN);
    assert!(harmless.len() > 15);
    for slot in harmless {
        let causes = causes_of_changing(&objects, &slot);
        assert!(causes.contains(r#"changes from "old-value" to "new-value""#), "{slot} is not shown in:\n{causes}");
    }
}

fn any_secret(rng: &mut Rng) -> String {
    let word = format!("pw{MARKER}{}", rng.u8(..));
    match rng.u8(..10) {
        0 => format!("${{PASSWORD:={word}}}"),
        1 => format!("#!/bin/sh\n{word}: {word}\nversion: {word}\n"),
        2 => format!("{word}\", image: '{word}' # {word}"),
        3 => format!("{{{{ {word} }}}}"),
        // The warning on these quotes points at the secret itself.
        4 | 5 => format!("“{word}”"),
        _ => word,
    }
}

/// Takes a few secrets away, or makes numbers of them, or writes one in the place of the map or list that holds it.
fn damage(objects: &mut Value, rng: &mut Rng) {
    let secrets = slots(objects, MARKER);
    for _ in 0..6 {
        let slot = &secrets[rng.usize(..secrets.len())];
        let (parent, _) = slot.rsplit_once('/').unwrap();
        let (pointer, value) = match rng.u8(..3) {
            0 => (&**slot, Value::Null),
            1 if !slot.ends_with("/spec/image") => (&**slot, MARKER.parse::<u32>().unwrap().into()),
            _ => (parent, any_secret(rng).into()),
        };
        let is_whole_object = pointer.rfind('/') == Some(0);
        if let Some(place) = objects.pointer_mut(pointer).filter(|_| !is_whole_object) {
            *place = value;
        }
    }
}

/// Adds a copy of its own start, cut off in the middle of a secret.
fn with_broken_document(text: String, rng: &mut Rng) -> String {
    let ends: Vec<_> = text.match_indices(MARKER).map(|(at, _)| at + MARKER.len()).collect();
    let start = &text[..ends[rng.usize(..ends.len())]];
    format!("{text}---\n{}: ]: [\n", start.rsplit("---\n").next().unwrap())
}

#[test]
fn no_format_shows_a_secret_however_it_is_written() {
    let (manifests, live) = (fleet::read("manifests"), fleet::read("live"));
    let mut seen = String::new();
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let [before, after] = ["old", "new"].map(|side| {
            // A harmless field that changes is often the one cause that is given, so it seldom does.
            let objects =
                filled(&manifests, SHOWN, |_| format!("{}-value", if rng.u8(..8) == 0 { side } else { "same" }));
            let mut objects =
                filled(&objects, SECRET, |_| if rng.bool() { any_secret(rng) } else { format!("pw{MARKER}") });
            damage(&mut objects, rng);
            objects
        });
        let dump = filled(&live, SECRET, |_| any_secret(rng));
        let [base, head, dump] = [&before, &after, &dump].map(|objects| in_any_style(objects, rng));
        let [base, head] =
            [base, head].map(|text| if rng.u8(..3) == 0 { with_broken_document(text, rng) } else { text });

        let folder = folder_with(&[("base.yaml", &base), ("head.yaml", &head), ("live", &dump), ("freeze", FREEZE)]);
        let mut outputs =
            vec![("the playground", in_the_playground(&base, &head).0), ("the module", at_admission(&before, &after))];
        for format in ["text", "json", "markdown", "github", "sarif"] {
            // SARIF has no plan.
            let plan = if format == "sarif" { "" } else { "--plan --live live" };
            let arguments = format!("head.yaml --previous base.yaml --settings freeze --format {format} {plan}");
            let run = lint_in(folder.path(), &arguments, "").stderr("");
            says(&run, "head.yaml");
            outputs.push((format, stdout(&run).to_owned()));
        }
        for (name, output) in outputs {
            has_no_marker(&output, &format!("with the seed {seed}, {name}"));
            seen += &output;
        }
    }
    // Each way out was taken.
    for words in [
        "machines-replaced: spec.kubeadmConfigSpec: this changes",
        "passwd changes",
        " is added",
        " is removed",
        "to \"new-value\"",
        "drifting: node-a",
        "but is a string",
        "character-lookalike",
        "unreadable input",
        "passwd: …",
        "\"value\":\"…\"",
    ] {
        assert!(seen.contains(words), "no output has {words:?}");
    }
}
