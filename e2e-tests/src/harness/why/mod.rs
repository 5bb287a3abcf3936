//! Puts `--why` beside what the real programs do.

pub mod random;
pub mod remedy;

use std::collections::BTreeMap;

use node_autoscaling_lint::{Dump, Kinds, Pick, Source, Store, is_wanted_for_why, why};
use node_autoscaling_policy::{Policy, User};
use serde_json::{Value, json};

use super::objects::items;
use super::{Kubectl, number_from};

/// `SEED` picks other cases.
pub fn seeded() -> fastrand::Rng {
    let seed = number_from("SEED").unwrap_or(1);
    println!("SEED={seed}");
    fastrand::Rng::with_seed(seed)
}

/// What `--why --format json` says of a dump of these kinds, and of some manifests.
pub fn ask(kubectl: &Kubectl, kinds: &str, manifests: &[Value]) -> Value {
    let dump = kubectl.run(&format!("get {kinds} --all-namespaces --output=json")).stdout;
    let policy = Policy::new(&json!({})).unwrap();
    let (mut store, kinds) = (Store::default(), Kinds::of(&policy));
    let dump = Dump::new(Source::file("dump", ""), dump.as_bytes()).always_cut();
    store.head.add_dump(dump, &|api_version, kind| is_wanted_for_why(&kinds, api_version, kind));
    store.head.add("manifests", &list(manifests).to_string());
    let report = serde_json::to_value(why(&policy, store, &User::default(), Pick::NotNamed)).unwrap();
    assert_eq!(report["errors"], json!([]));
    report
}

pub fn list(objects: &[Value]) -> Value {
    json!({ "apiVersion": "v1", "kind": "List", "items": objects })
}

#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("the answer lacks {name}"))
}

/// A waiting pod's answer, with only the group of its own name.
pub fn with_own_group(answer: &Value, name: &str) -> Value {
    let mut pod = named(&answer["pods"], name).clone();
    pod["groups"] = items(&pod["groups"]).iter().filter(|group| group["name"] == name).cloned().collect();
    pod
}

/// The reasons of a Node, or those of a pod's groups.
pub fn reasons(item: &Value) -> Vec<&Value> {
    match item["groups"].as_array() {
        Some(groups) => groups.iter().flat_map(|group| items(&group["reasons"])).collect(),
        None => items(&item["reasons"]).iter().collect(),
    }
}

#[derive(Default)]
pub struct Tally {
    verdicts: BTreeMap<String, usize>,
    mismatches: Vec<String>,
}

impl Tally {
    /// `happened`: the pod got a Node, or the Node went.
    pub fn add(&mut self, answer: &Value, happened: bool, case: &Value) {
        let verdict = answer["verdict"].as_str().unwrap();
        *self.verdicts.entry(verdict.to_owned()).or_default() += 1;
        if verdict != "unknown" && matches!(verdict, "fits" | "free") != happened {
            self.mismatches.push(format!("{answer}\nfor {case}\n"));
        }
    }

    #[track_caller]
    pub fn assert_agrees_with(mut self, program: &str) {
        println!("{program}: {:?}, {} mismatches", self.verdicts, self.mismatches.len());
        assert!(self.mismatches.is_empty(), "{program} disagrees with:\n{}", self.mismatches.join("\n"));
        let (all, unknown) = (self.verdicts.values().sum::<usize>(), self.verdicts.remove("unknown").unwrap_or(0));
        assert!(unknown * 5 <= all, "over 1 in 5 is unknown");
        assert_eq!(self.verdicts.len(), 2, "the cases must show both outcomes");
    }
}
