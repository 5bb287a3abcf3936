//! Puts `--why` beside what the real programs do.

pub mod charts;
pub mod filters;
pub mod incident;
mod plugin;
pub mod random;
mod record;
pub mod remedy;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use node_autoscaling_lint::{Dump, Kinds, Pick, Source, Store, is_wanted_for_why, why};
use node_autoscaling_policy::{Policy, User};
pub use plugin::Plugin;
pub use record::record;
use serde_json::{Value, json};

use super::objects::items;
use super::{Kubectl, number_from};

/// `SEED` picks other cases.
pub fn seeded() -> fastrand::Rng {
    let seed = number_from("SEED").unwrap_or(1);
    println!("SEED={seed}");
    fastrand::Rng::with_seed(seed)
}

/// The kinds that every cluster has, and that `--why` reads.
const BUILT_IN_KINDS: &str = "nodes,pods,daemonsets,deployments,pdb,pvc,pv,storageclasses,namespaces,events,configmaps";

fn dump(kubectl: &Kubectl, kinds: &[&str]) -> String {
    let kinds = [&[BUILT_IN_KINDS], kinds].concat().join(",");
    kubectl.run(&format!("get {kinds} --all-namespaces --output=json")).stdout
}

/// Leaves an input among the logs, which a test that fails keeps.
pub fn keep_input(kubectl: &Kubectl, kinds: &[&str], manifests: &[Value]) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let (dump, number) = (dump(kubectl, kinds), COUNT.fetch_add(1, Ordering::Relaxed));
    for (name, text) in [("dump", &dump), ("manifests", &list(manifests).to_string())] {
        std::fs::write(kubectl.config.with_file_name(format!("why-{number}-{name}.json")), text).unwrap();
    }
    dump
}

/// What `--why --format json` says of a dump of the built-in kinds and of these, and of some manifests.
pub fn ask(kubectl: &Kubectl, kinds: &[&str], manifests: &[Value]) -> Value {
    let dump = keep_input(kubectl, kinds, manifests);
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

/// The Auto Scaling group behind a managed node group, which is the only name that cluster-autoscaler knows it by.
pub fn eks_group(name: &str) -> String {
    format!("eks-{name}-52c9a1e4-7b3d-08f6-d2a5-6e1f90c47b38")
}

/// A waiting pod's answer, with only the group of its own name, or the one that EKS makes for that name.
pub fn with_own_group(answer: &Value, name: &str) -> Value {
    let mut pod = named(&answer["pods"], name).clone();
    let is_own = |group: &&Value| group["name"] == name || group["name"] == eks_group(name);
    pod["groups"] = items(&pod["groups"]).iter().filter(is_own).cloned().collect();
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
    unknown: Vec<String>,
}

impl Tally {
    /// `happened`: the pod got a Node, or the Node went.
    pub fn add(&mut self, answer: &Value, happened: bool, case: &Value) {
        let verdict = answer["verdict"].as_str().unwrap();
        *self.verdicts.entry(verdict.to_owned()).or_default() += 1;
        if verdict == "unknown" {
            self.unknown.push(answer.to_string());
        } else if matches!(verdict, "fits" | "free") != happened {
            self.mismatches.push(format!("{answer}\nfor {case}\n"));
        }
    }

    #[track_caller]
    pub fn assert_agrees_with(mut self, program: &str) {
        println!("{program}: {:?}, {} mismatches", self.verdicts, self.mismatches.len());
        assert!(self.mismatches.is_empty(), "{program} disagrees with:\n{}", self.mismatches.join("\n"));
        let (all, unknown) = (self.verdicts.values().sum::<usize>(), self.verdicts.remove("unknown").unwrap_or(0));
        assert!(unknown * 10 <= all, "over 1 in 10 is unknown:\n{}", self.unknown.join("\n"));
        assert_eq!(self.verdicts.len(), 2, "the cases must show both outcomes");
    }
}
