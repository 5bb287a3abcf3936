//! `--plan` and `--live` take any text, and manifests that have not changed change no machine.

#![no_main]

use fleet::plan::is_wanted_from_cluster;
use node_autoscaling_lint::{Dump, Options, Plan, Source, Store, check};
use node_autoscaling_policy::Policy;

fn plan(before: &str, after: &str, dump: &str) -> Plan {
    let mut store = Store::of_text("after", after);
    store.base.add("before", before);
    store.live.add_dump(Dump::new(Source::file("live", ""), dump.as_bytes()), &is_wanted_from_cluster);
    store.live.complete_cluster(&is_wanted_from_cluster);
    let options = Options { wants_plan: true, ..Options::default() };
    check(&Policy::new(&serde_json::Value::Null).unwrap(), store, &options).plan.unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split(corpus::NEXT_FILE);
    let [before, after, dump] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let changed = plan(before, after, dump);
    assert!(changed.changes.iter().all(|it| !it.effects.is_empty() && !it.causes.is_empty()));
    changed.outline();

    for change in plan(after, after, "").changes {
        let machines = change.machines;
        let counts = [machines.added, machines.replaced, machines.deleted];
        assert!(counts.iter().all(|count| count.unwrap_or(0) == 0), "{}: {machines:?}", change.name);
    }
});
