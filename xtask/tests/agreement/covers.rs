//! The table of covers against the policy, the corpus and `deploy/`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use node_autoscaling_policy::Policy;
use serde_json::Value;
use xtask::covers::{self, CLUSTER_API, Cover, SCALE};

#[test]
fn the_table_holds_exactly_the_kinds_that_the_policy_judges() {
    let listed: BTreeSet<_> = covers::all().into_iter().flat_map(|it| it.kinds).map(|it| (it.group, it.kind)).collect();
    assert_eq!(listed, Policy::new(&Value::Null).unwrap().kinds().into_iter().collect());
}

#[test]
fn deploy_holds_exactly_the_policies_of_the_table() {
    let listed: BTreeSet<_> =
        covers::all().iter().map(|cover| PathBuf::from(xtask::deploy_folder(cover)).join("policy.yaml")).collect();
    let stored = corpus::files_below("deploy").into_iter().filter(|file| file.ends_with("policy.yaml"));
    assert_eq!(listed, stored.collect());
}

#[test]
fn each_lookup_in_the_corpus_is_granted_to_the_policy_that_makes_it() {
    let covers = covers::all();
    let mut cases = corpus::cases();
    cases.retain(|case| !case.lookups.is_empty());
    assert!(!cases.is_empty(), "the corpus makes no lookup");

    for case in cases {
        let is_scale = case.request["subResource"] == "scale";
        let is_sent = |cover: &&Cover| match &case.request["kind"] {
            _ if is_scale => cover.name == SCALE,
            sent => cover.kinds.iter().any(|it| sent["kind"] == it.kind && sent["group"] == it.group),
        };
        let own = covers.iter().find(is_sent).unwrap();

        // The base policy is granted what every cover but `scale` looks up. Each that lists Clusters gets their classes.
        let granting = covers
            .iter()
            .filter(|it| if own.name == CLUSTER_API { it.name != SCALE } else { is_scale && it.name == SCALE });
        let mut looked_up: Vec<_> = granting.flat_map(|cover| &cover.looked_up).map(|it| it.kind.as_str()).collect();
        looked_up.extend(own.listed.iter().any(|it| it.kind == "Cluster").then_some("ClusterClass"));
        for [_api_version, kind, _namespace, name] in case.lookups.iter().map(|lookup| &lookup.get) {
            let is_listed = own.listed.iter().any(|it| it.kind == *kind);
            let is_granted = if name.is_empty() { is_listed } else { looked_up.contains(&kind.as_str()) };
            assert!(is_granted, "{}: {kind} may not be looked up", case.name);
        }
    }
}
