//! `--plan` and `--live` take any text, and manifests that have not changed change no machine.

#![no_main]

use node_autoscaling_lint::{Dump, Manifests, Options, Plan, PlanOptions, Source, check_with};
use node_autoscaling_policy::Policy;
use node_autoscaling_policy::plan::Live;

fn plan(before: &str, after: &str, live: Live) -> Plan {
    let [before, after] = [("before", before), ("after", after)].map(|(name, text)| {
        let mut manifests = Manifests::default();
        manifests.add(name, text);
        manifests
    });
    let options = Options { plan: Some(PlanOptions { live, unrendered: Vec::new() }), ..Options::default() };
    check_with(&Policy::new(&serde_json::Value::Null).unwrap(), after, before, &options).plan.unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split(corpus::NEXT_FILE);
    let [before, after, dump] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let mut live = Live::default();
    Dump::new(Source::file("live", ""), dump.as_bytes()).objects(Live::wants, |it| live.add(&it));

    let changed = plan(before, after, live);
    assert!(changed.changes.iter().all(|it| !it.effects.is_empty() && !it.causes.is_empty()));
    changed.outline();

    for change in plan(after, after, Live::default()).changes {
        let machines = change.machines;
        let counts = [machines.added, machines.replaced, machines.deleted];
        assert!(counts.iter().all(|count| count.unwrap_or(0) == 0), "{}: {machines:?}", change.name);
    }
});
