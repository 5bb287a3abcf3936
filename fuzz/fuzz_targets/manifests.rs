//! The linter reads any text, as manifests and as settings, and points at places that exist.

#![no_main]

use node_autoscaling_lint::{Options, Pick, Settings, Source, Store, check};
use node_autoscaling_policy::Policy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report =
        check(&Policy::new(&serde_json::Value::Null).unwrap(), Store::of_text("fuzzed", text), &Options::default());
    let on_settings =
        Settings::read(Source::file("fuzzed", text), Pick::NotNamed).map_or_else(|it| vec![it], |it| it.notes);
    let errors = report.errors.iter().chain(&on_settings);
    let places = report.findings.iter().map(|it| &it.place).chain(errors.map(|it| &it.place));
    for excerpt in places.filter_map(|place| place.excerpt.as_ref()) {
        assert!(excerpt.text.get(excerpt.marked.clone()).is_some());
    }
});
