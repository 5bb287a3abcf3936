//! The table of covers against the policy, the corpus and `deploy/`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use node_autoscaling_policy::Policy;
use serde_json::Value;
use xtask::covers::{self, CLUSTER_API, SCALE};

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
    let base = covers.iter().find(|cover| cover.name == CLUSTER_API).unwrap();
    let mut cases = corpus::cases();
    cases.retain(|case| !case.lookups.is_empty());
    assert!(!cases.is_empty(), "the corpus makes no lookup");

    for case in cases {
        let is_scale = case.request["subResource"] == "scale";
        let goes_to_base = base.kinds.iter().any(|it| case.request["kind"]["kind"] == it.kind);
        assert!(is_scale || goes_to_base, "{}: only two policies may look anything up", case.name);

        // The base policy is granted what every cover but `scale` lists.
        let granting = covers.iter().filter(|cover| (cover.name == SCALE) == is_scale);
        let granted: Vec<_> = granting.flat_map(|cover| &cover.looked_up).map(|it| &it.kind).collect();
        for [_api_version, kind, ..] in case.lookups.iter().map(|lookup| &lookup.get) {
            assert!(granted.contains(&kind), "{}: {kind} may not be looked up", case.name);
        }
    }
}
