//! `kubectl why` against a real API server with 10,000 pods, beside kubectl listing only those. It fails if a target
//! is missed. Its argument is the program.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use corpus::large_cluster;
use e2e_tests::harness::api::Api;
use e2e_tests::harness::{ApiServer, minimal_crd};
use serde_json::{Value, json};
use wait4::Wait4;

const PODS: usize = 10_000;
const ROUNDS: usize = 3;
const WRITERS: usize = 4;
const MAX_SHARE: f64 = 0.5;
const MAX_MEGABYTES: u64 = 300;

struct Cost {
    seconds: f64,
    megabytes: u64,
}

fn main() -> Result<()> {
    let program = fs::canonicalize(std::env::args().nth(1).context("name the kubectl-why to measure")?)?;
    let program = program.to_str().context("the program's path must be UTF-8")?;
    let cluster = ApiServer::start(|_, _| {});
    fill(&cluster)?;

    let output = cluster.folder.path().join("output");
    let (mut of_kubectl, mut of_why) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        of_kubectl.push(run(cluster.admin.command().args(["get", "pods", "-A", "-o", "json"]), &output)?);
        of_why.push(run(cluster.admin.with_this_user(program).args(["-o", "json"]), &output)?);
    }
    let (kubectl, why) = (best(&of_kubectl), best(&of_why));
    let share = why.seconds / kubectl.seconds;
    println!("\n| {PODS} pods | seconds | share | peak MB |\n| --- | --: | --: | --: |");
    println!("| `kubectl get pods -A -o json` | {:.2} | | {} |", kubectl.seconds, kubectl.megabytes);
    println!("| `kubectl why` | {:.2} | {share:.2} | {} |", why.seconds, why.megabytes);

    // One pod in 30 waits, and a Node has 30.
    let answer: Value = serde_json::from_slice(&fs::read(&output)?)?;
    let items = |list: &str| answer[list].as_array().into_iter().flatten();
    let waiting: u64 = items("pods").filter_map(|pod| pod["count"].as_u64()).sum();
    ensure!(waiting as usize == PODS / 30, "the answer is about {waiting} pods");
    ensure!(items("nodes").count() == PODS.div_ceil(30), "the answer lacks some Nodes");
    ensure!(share <= MAX_SHARE, "it takes over {MAX_SHARE} of kubectl's time");
    ensure!(why.megabytes <= MAX_MEGABYTES, "it takes over {MAX_MEGABYTES} MB");
    Ok(())
}

fn fill(cluster: &ApiServer) -> Result<()> {
    for (kind, plural) in [("MachineDeployment", "machinedeployments"), ("MachineSet", "machinesets")] {
        cluster.admin.write("create", &minimal_crd("cluster.x-k8s.io/v1beta2", kind, plural));
    }
    cluster.admin.run("wait --for=condition=Established crd --all");
    let (api, _proxy) = Api::start(cluster);
    for name in (0..PODS.div_ceil(300)).map(|number| format!("team-{number}")).chain(["c".to_owned()]) {
        create(&api, json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } }))?;
    }
    let mut known_owners = HashSet::new();
    let with_owner = move |object: Value| {
        let owner = &object["metadata"]["ownerReferences"][0];
        let is_new = owner["kind"] == "ReplicaSet" && known_owners.insert(owner["name"].to_string());
        is_new.then(|| replica_set_of(&object)).into_iter().chain([object])
    };
    let objects = Mutex::new(large_cluster::objects(PODS).flat_map(with_owner));
    let next = || objects.lock().expect("no writer panics").next();
    let write = || std::iter::from_fn(next).try_for_each(|object| create(&api, object));
    thread::scope(|scope| {
        let writers: Vec<_> = (0..WRITERS).map(|_| scope.spawn(write)).collect();
        writers.into_iter().try_for_each(|writer| writer.join().expect("no writer panics"))
    })
}

fn replica_set_of(pod: &Value) -> Value {
    let Value::Object(mut spec) = pod["spec"].clone() else { unreachable!("a pod has a spec") };
    spec.remove("nodeName");
    let (metadata, labels) = (&pod["metadata"], &pod["metadata"]["labels"]);
    json!({
        "apiVersion": "apps/v1",
        "kind": "ReplicaSet",
        "metadata": { "name": metadata["ownerReferences"][0]["name"], "namespace": metadata["namespace"] },
        "spec": { "replicas": 10, "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": spec } },
    })
}

/// With its status, which takes a second request.
fn create(api: &Api, mut object: Value) -> Result<()> {
    json_patch::merge(
        &mut object,
        &json!({ "metadata": { "uid": null, "resourceVersion": null, "managedFields": null } }),
    );
    let text = |pointer| object.pointer(pointer).and_then(Value::as_str);
    let [api_version, kind, name] = ["/apiVersion", "/kind", "/metadata/name"].map(|it| text(it).unwrap_or_default());
    let root = if api_version == "v1" { "api" } else { "apis" };
    let namespace = text("/metadata/namespace").map(|it| format!("namespaces/{it}/")).unwrap_or_default();
    let list = format!("{root}/{api_version}/{namespace}{}s", kind.to_lowercase());
    api.send("POST", &list, &object).with_context(|| format!("creating {kind} {name}"))?;
    if let Some(status) = object.get("status") {
        let patch = json!({ "status": status });
        api.send("PATCH", &format!("{list}/{name}/status"), &patch).with_context(|| format!("the status of {name}"))?;
    }
    Ok(())
}

/// In time on the clock, as the server's work counts too.
fn run(command: &mut Command, output: &Path) -> Result<Cost> {
    let start = Instant::now();
    let ended = command.stdout(File::create(output)?).spawn()?.wait4()?;
    ensure!(matches!(ended.status.code(), Some(0 | 1)), "{command:?}: {}", ended.status);
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: ended.rusage.maxrss / 1_000_000 })
}

/// The least time, and the most memory.
fn best(costs: &[Cost]) -> Cost {
    Cost {
        seconds: costs.iter().map(|cost| cost.seconds).fold(f64::INFINITY, f64::min),
        megabytes: costs.iter().map(|cost| cost.megabytes).max().unwrap_or(0),
    }
}
