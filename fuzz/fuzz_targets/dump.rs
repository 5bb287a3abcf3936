//! The streaming reader and `--why` take any bytes and quote no line, and a list gives back its items.

#![no_main]

use node_autoscaling_lint::{Dump, Pick, Source, Store, why};
use node_autoscaling_policy::{Policy, User};
use serde_json::{Value, json};

fn objects(bytes: &[u8]) -> (Vec<Value>, usize) {
    let mut objects = Vec::new();
    let errors = Dump::new(Source::file("fuzzed", ""), bytes).always_cut().objects(|_| true, |it| objects.push(it));
    assert!(errors.iter().all(|error| error.place.excerpt.is_none()));
    (objects, errors.len())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    objects(bytes);

    let policy = Policy::new(&Value::Null).unwrap();
    let mut store = Store::default();
    store.head.add_dump(Dump::new(Source::file("fuzzed", ""), bytes).always_cut(), &|_, _| true);
    let report = why(&policy, store, &User::default(), Pick::NotNamed);
    assert!(report.errors.iter().all(|error| error.place.excerpt.is_none()));
    assert_eq!(report.why.is_some(), report.errors.is_empty());

    // A placeholder loses its default, as in any manifest.
    let text = String::from_utf8_lossy(bytes).replace('$', "");
    let item = |line| json!({ "apiVersion": "v1", "kind": "Pod", "spec": { "text": line } });
    let items: Vec<_> = text.lines().map(item).collect();
    let list = json!({ "apiVersion": "v1", "items": items, "kind": "List" });
    assert_eq!(objects(format!("{list:#}").as_bytes()), (items, 0));
});
