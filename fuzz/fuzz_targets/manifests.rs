//! The linter reads any text, and points at places that exist.

#![no_main]

use node_autoscaling_lint::{Manifests, check};
use node_autoscaling_policy::Policy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut manifests = Manifests::default();
    manifests.add("fuzzed", text);
    let report = check(&Policy::new(&serde_json::Value::Null).unwrap(), manifests, Manifests::default());
    let places = report.findings.iter().map(|it| &it.place).chain(report.errors.iter().map(|it| &it.place));
    for excerpt in places.filter_map(|place| place.excerpt.as_ref()) {
        assert!(excerpt.text.get(excerpt.marked.clone()).is_some());
    }
});
