//! The command's time and memory on inputs of several shapes. It fails if a target is missed.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use corpus::{MAX, MIN, read_text};
use serde_json::{Value, json};
use wait4::Wait4;

/// On a shared machine, the best of three still varies by a third, which is more than the targets allow.
const ROUNDS: usize = 7;
const SIZES: [usize; 2] = [1_000, 10_000];
const MAX_GROWTH: f64 = 12.0;
const MAX_MEGABYTES: u64 = 300;
const PLAN: &str = "head --previous base --plan --fail-on replace";

/// Each file's path and text.
type Files = Vec<(String, String)>;

struct Shape {
    name: &'static str,
    files: fn(usize) -> Files,
    arguments: &'static str,
    status: i32,
    max_seconds: f64,
    /// How many times the time of the row above it may take.
    max_ratio: f64,
}

const fn shape(name: &'static str, files: fn(usize) -> Files, arguments: &'static str, status: i32) -> Shape {
    Shape { name, files, arguments, status, max_seconds: f64::INFINITY, max_ratio: f64::INFINITY }
}

/// The smallest come first, since Linux counts this program's own peak memory in its children's.
const SHAPES: [Shape; 11] = [
    shape("unrelated files", unrelated_files, "head", 0),
    shape("items of a list that a patch looks up", indexed_list, PLAN, 1),
    shape("faulty labels that 100 pool entries inherit", inherited_faults, "head --settings settings", 1),
    Shape { max_seconds: 2.0, ..shape("node groups in one file", groups, "head", 1) },
    shape("groups of one name, each in a folder, with a base", namesakes, "head --previous base", 0),
    shape("pools, 10 to a Cluster, whose class changes", changed_class, "head --previous base", 0),
    Shape { max_ratio: 2.0, ..shape("the same with `--plan`", changed_class, PLAN, 1) },
    shape("classes of one name, each with a Cluster", class_namesakes, "head --settings settings", 1),
    shape("Clusters of one class with as many entries", large_class, "head --settings settings", 1),
    shape("Clusters that a change to that class breaks", large_class, "head --previous base --settings settings", 1),
    shape("operations in a class's patches, 10 to a patch", many_patches, PLAN, 1),
];

fn main() -> Result<()> {
    println!("\n| input | seconds for {} | seconds for {} | growth | peak MB |", SIZES[0], SIZES[1]);
    println!("| --- | --: | --: | --: | --: |");
    let (mut missed, mut seconds_above) = (Vec::new(), f64::INFINITY);
    for shape in &SHAPES {
        let [(tenth, _), (seconds, megabytes)] = measure(shape)?;
        let growth = seconds / tenth;
        println!("| {} | {tenth:.2} | {seconds:.2} | {growth:.1} | {megabytes} |", shape.name);
        if growth > MAX_GROWTH
            || megabytes > MAX_MEGABYTES
            || seconds > shape.max_seconds.min(shape.max_ratio * seconds_above)
        {
            missed.push(shape.name);
        }
        seconds_above = seconds;
    }
    ensure!(missed.is_empty(), "these missed a target: {missed:?}");
    Ok(())
}

/// For each size, the least time and the most memory. The sizes take turns, so that other load hits both.
fn measure(shape: &Shape) -> Result<[(f64, u64); 2]> {
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    for (folder, size) in folders.iter().zip(SIZES) {
        fs::write(folder.path().join("settings"), "lookups: true")?;
        for (name, text) in (shape.files)(size) {
            let path = folder.path().join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text))?;
        }
    }
    let mut results = [(f64::INFINITY, 0); 2];
    for _ in 0..ROUNDS {
        for ((folder, size), result) in folders.iter().zip(SIZES).zip(&mut results) {
            // One short run can find a quiet moment that a long one cannot, so both do the same work.
            let runs = (0..SIZES[1] / size).map(|_| run(shape, folder.path())).collect::<Result<Vec<_>>>()?;
            let seconds = runs.iter().map(|(seconds, _)| seconds).sum::<f64>() / runs.len() as f64;
            *result = (result.0.min(seconds), result.1.max(runs[0].1));
        }
    }
    Ok(results)
}

/// Processor seconds, and peak megabytes.
fn run(shape: &Shape, folder: &Path) -> Result<(f64, u64)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_node-autoscaling-lint"));
    let ended = command.args(shape.arguments.split(' ')).current_dir(folder).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.code() == Some(shape.status), "{}: {}", shape.name, ended.status);
    Ok(((ended.rusage.utime + ended.rusage.stime).as_secs_f64(), ended.rusage.maxrss / 1_000_000))
}

/// A tenth of them are faulty.
fn groups(count: usize) -> Files {
    let (sound, faulty) = (read_text("examples/scale-from-zero.yaml"), read_text("examples/invalid-limits.yaml"));
    let group = |n| if n % 10 == 0 { &faulty } else { &sound }.replacen("  name: ", &format!("  name: n{n}-"), 1);
    vec![("head/groups.yaml".to_owned(), (0..count).map(group).collect::<Vec<_>>().join("---\n"))]
}

fn namesakes(count: usize) -> Files {
    let group = read_text("examples/default-replicas.yaml");
    (0..count).flat_map(|n| ["head", "base"].map(|side| (format!("{side}/{n}/group.yaml"), group.clone()))).collect()
}

fn class_namesakes(count: usize) -> Files {
    let files =
        |n| [("class", class(1, "5")), ("cluster", cluster(0))].map(|it| (format!("head/{n}/{}.json", it.0), it.1));
    (0..count).flat_map(files).collect()
}

fn large_class(count: usize) -> Files {
    let clusters: String = (0..count).map(cluster).collect();
    [("base", "1"), ("head", "5")].map(|(side, min)| (format!("{side}/all.json"), class(count, min) + &clusters)).into()
}

/// Every worker class's bootstrap template is edited, and a patch reads a variable. Half of the pools are autoscaled.
fn changed_class(pools: usize) -> Files {
    let template = |group, kind, spec| {
        let api_version = format!("{group}.cluster.x-k8s.io/v1beta2");
        json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "t" }, "spec": { "template": { "spec": spec } } })
    };
    let reference =
        |it: &Value| json!({ "templateRef": { "apiVersion": it["apiVersion"], "kind": it["kind"], "name": "t" } });
    let entry = |cluster: usize, n: usize| {
        let mut entry = json!({ "name": format!("p{n}"), "class": format!("c{n}") });
        match n % 2 {
            0 => entry["replicas"] = (1 + cluster % 9).into(),
            _ => entry["metadata"]["annotations"] = json!({ MIN: "1", MAX: (2 + cluster % 9).to_string() }),
        }
        entry
    };
    let cluster = |n: usize| {
        let workers = json!({ "machineDeployments": Value::from_iter((0..10).map(|pool| entry(n, pool))) });
        let variables = json!([{ "name": "size", "value": format!("size-{n}") }]);
        let topology =
            json!({ "classRef": { "name": "base" }, "version": "v1.34.1", "variables": variables, "workers": workers });
        object("Cluster", &format!("n{n}"), json!({ "topology": topology }))
    };
    let side = |side| {
        let config = template("bootstrap", "KubeadmConfigTemplate", json!({ "preKubeadmCommands": [side] }));
        let machines = template("infrastructure", "AWSMachineTemplate", json!({ "instanceType": "any" }));
        let worker = |n| json!({ "class": format!("c{n}"), "bootstrap": reference(&config), "infrastructure": reference(&machines) });
        let every_class = json!({ "machineDeploymentClass": { "names": ["*"] } });
        let definition = json!({
            "selector": { "apiVersion": machines["apiVersion"], "kind": machines["kind"], "matchResources": every_class },
            "jsonPatches": [{ "op": "replace", "path": "/spec/template/spec/instanceType", "valueFrom": { "variable": "size" } }],
        });
        let class = json!({
            "workers": { "machineDeployments": Value::from_iter((0..10).map(worker)) },
            "variables": [{ "name": "size" }],
            "patches": [{ "name": "size", "definitions": [definition] }],
        });
        let clusters: String = (0..pools / 10).map(cluster).collect();
        (
            format!("{side}/all.json"),
            format!("{config}\n{machines}\n{}{clusters}", object("ClusterClass", "base", class)),
        )
    };
    ["base", "head"].map(side).into()
}

/// Each patch copies a variable of its own, ten times. The last operation changes.
fn many_patches(operations: usize) -> Files {
    let side = |side| {
        let operation = |n: usize| {
            let suffix = if n + 1 == operations { side } else { "" };
            json!({ "op": "add", "path": format!("/spec/template/spec/additionalTags/t{n}"), "valueFrom": { "template": format!("{{{{ .v{} }}}}{suffix}", n / 10) } })
        };
        let patches = (0..operations / 10).map(|patch| Value::from_iter((0..10).map(|n| operation(patch * 10 + n))));
        let variables = (0..operations / 10).map(|n| json!({ "name": format!("v{n}"), "value": "a" }));
        (format!("{side}/all.json"), patched_cluster(patches, variables.collect()))
    };
    ["base", "head"].map(side).into()
}

/// The last item changes.
fn indexed_list(items: usize) -> Files {
    let template = "{{ range $i, $_ := .l }}{{ index $.l $i }}{{ end }}";
    let operations = json!([{ "op": "add", "path": "/spec/template/spec/additionalTags/all", "valueFrom": { "template": template } }]);
    let side = |side| {
        let list = Value::from_iter((1..items).map(|_| "a").chain([side]));
        (format!("{side}/all.json"), patched_cluster([operations.clone()], json!([{ "name": "l", "value": list }])))
    };
    ["base", "head"].map(side).into()
}

/// A Cluster of one pool, with its class and its template. Each patch is given as the list of its operations.
fn patched_cluster(patches: impl IntoIterator<Item = Value>, variables: Value) -> String {
    let (api_version, kind) = ("infrastructure.cluster.x-k8s.io/v1beta2", "AWSMachineTemplate");
    let spec = json!({ "template": { "spec": { "additionalTags": {} } } });
    let template = json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "t" }, "spec": spec });
    let every_class = json!({ "machineDeploymentClass": { "names": ["*"] } });
    let selector = json!({ "apiVersion": api_version, "kind": kind, "matchResources": every_class });
    let patch = |(n, operations): (usize, Value)| json!({ "name": format!("p{n}"), "definitions": [{ "selector": selector, "jsonPatches": operations }] });
    let reference = json!({ "templateRef": { "apiVersion": api_version, "kind": kind, "name": "t" } });
    let class = json!({
        "workers": { "machineDeployments": [{ "class": "c", "infrastructure": reference }] },
        "patches": Value::from_iter(patches.into_iter().enumerate().map(patch)),
    });
    let workers = json!({ "machineDeployments": [{ "name": "a", "class": "c", "replicas": 3 }] });
    let topology = json!({ "classRef": { "name": "base" }, "variables": variables, "workers": workers });
    let cluster = object("Cluster", "a", json!({ "topology": topology }));
    format!("{template}\n{}{cluster}", object("ClusterClass", "base", class))
}

fn inherited_faults(count: usize) -> Files {
    let annotations = json!({ "capacity.cluster-autoscaler.kubernetes.io/labels": "a,".repeat(count) });
    let class = class_of([json!({ "class": "c", "metadata": { "annotations": annotations } })]);
    let cluster = cluster_of("a", (0..100).map(|n| json!({ "name": format!("p{n}"), "class": "c" })));
    vec![("head/all.json".to_owned(), class + &cluster)]
}

fn unrelated_files(count: usize) -> Files {
    let texts =
        [read_text("deploy/base/rbac.yaml"), "kind: Job\n{{- if .Values.a }}\n".to_owned(), "a: b\n".repeat(50)];
    (0..count).map(|n| (format!("head/{}/{n}.yaml", n / 10), texts[n % texts.len()].clone())).collect()
}

/// It uses the class's nth entry, and allows 3 nodes.
fn cluster(n: usize) -> String {
    let entry = json!({ "name": "a", "class": format!("c{n}"), "metadata": { "annotations": { MAX: "3" } } });
    cluster_of(&format!("n{n}"), [entry])
}

fn class(entries: usize, min: &str) -> String {
    class_of((0..entries).map(|n| json!({ "class": format!("c{n}"), "metadata": { "annotations": { MIN: min } } })))
}

fn cluster_of(name: &str, entries: impl IntoIterator<Item = Value>) -> String {
    let workers = json!({ "machineDeployments": Value::from_iter(entries) });
    object("Cluster", name, json!({ "topology": { "classRef": { "name": "base" }, "workers": workers } }))
}

fn class_of(entries: impl IntoIterator<Item = Value>) -> String {
    object("ClusterClass", "base", json!({ "workers": { "machineDeployments": Value::from_iter(entries) } }))
}

fn object(kind: &str, name: &str, spec: Value) -> String {
    let object =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": kind, "metadata": { "name": name }, "spec": spec });
    format!("{object:#}\n")
}
