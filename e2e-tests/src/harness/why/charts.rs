//! Asks about rendered charts, and then installs their workloads to see whether the answers hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use super::list;
use super::plugin::Plugin;
use crate::harness::ApiServer;
use crate::harness::api::{Api, PODS};
use crate::harness::objects::{items, name_of};
use crate::{stdout_of, wait_until};

/// kube-controller-manager must run these.
pub const CONTROLLERS: &str = "statefulset,job,daemonset";
const WORKLOADS: [&str; 4] = ["Deployment", "StatefulSet", "Job", "DaemonSet"];
/// Put on each pod, since controllers name them in ways of their own.
const OWNER: &str = "example.com/owner";

/// The cluster must have three zones, a default StorageClass, and groups that can grow to hold every chart.
pub fn few_are_unknown_and_the_rest_run(cluster: &ApiServer, api: &Api, kind_of_cluster: &str) {
    let folder = std::env::var("CHARTS").expect("CHARTS names a folder with a rendered chart in each file");
    let files =
        fs::read_dir(corpus::project_path("").join(&folder)).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let plugin = Plugin::install(cluster);
    let (mut answers, mut workloads) = (Vec::new(), Vec::new());
    for path in BTreeSet::from_iter(files.map(|file| file.unwrap().path())) {
        let text = fs::read_to_string(&path).unwrap();
        let answer = plugin.ask_about_manifests(&text);
        assert!(!items(&answer["pods"]).is_empty(), "no workload of {} was asked about", path.display());
        answers.extend_from_slice(items(&answer["pods"]));
        // kubectl reads it, since only its own YAML takes 0755 as octal. The edit changes nothing.
        let as_json = ["annotate", "--local", "--output=json", &format!("{OWNER}-"), "--filename"];
        let json = stdout_of(cluster.admin.command().args(as_json).arg(&path));
        let objects = serde_json::Deserializer::from_str(&json).into_iter::<Value>().map(Result::unwrap);
        workloads.extend(objects.filter(|it| WORKLOADS.iter().any(|kind| it["kind"] == *kind)));
    }

    let mut verdicts = BTreeMap::<_, usize>::new();
    for answer in &answers {
        *verdicts.entry(answer["verdict"].as_str().unwrap()).or_default() += 1;
        if answer["verdict"] != "fits" {
            println!("{answer}");
        }
    }
    println!("charts, on {kind_of_cluster}: {verdicts:?}");

    install(cluster, &mut workloads);
    for answer in answers.iter().filter(|answer| answer["kind"] != "DaemonSet") {
        let owner = format!("{}.{}", answer["kind"].as_str().unwrap(), answer["name"].as_str().unwrap());
        // The cluster has room for all of them, so each one runs in the end.
        wait_until(&format!("each pod of {owner} runs"), || {
            let mut pods = api.list(&format!("{}?fieldSelector=status.phase%3DRunning", PODS.within("")));
            pods.retain(|pod| pod["metadata"]["annotations"][OWNER] == owner);
            answer["count"] == pods.len()
        });
        assert_ne!(answer["verdict"], "blocked", "{owner} runs");
    }
    assert!(verdicts.get("unknown").unwrap_or(&0) * 10 <= answers.len(), "over 1 in 10 is unknown");
}

fn install(cluster: &ApiServer, workloads: &mut [Value]) {
    let namespaces = BTreeSet::from_iter(workloads.iter().filter_map(|it| it["metadata"]["namespace"].as_str()));
    let namespace = |name| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } });
    let namespaces = Vec::from_iter(namespaces.into_iter().map(namespace));
    for workload in workloads.iter_mut() {
        let owner = format!("{}.{}", workload["kind"].as_str().unwrap(), name_of(workload));
        workload["spec"]["template"]["metadata"]["annotations"][OWNER] = owner.into();
    }
    cluster.admin.write("apply --server-side", &list(&[&namespaces, &*workloads].concat()));
}
