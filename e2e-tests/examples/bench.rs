//! `make bench`: fuel, time and memory per request, on a new instance each time. It fails if a target is missed.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use corpus::{Answer, MAX, MIN, project_path, read_yaml};
use e2e_tests::{Guest, no_lookups, policy, policy_path};
use serde_json::{Map, Value, json};

const RUNS: usize = 21;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Clean,
    Warned,
    Fixed,
    Denied,
}

struct Cost {
    fuel: f64,
    fuel_per_byte: f64,
    milliseconds: f64,
    mebibytes: f64,
}

struct Bench {
    baselines: [Guest; 2],
    missed: Vec<String>,
}

fn main() -> Result<()> {
    use Verdict::{Clean, Denied, Fixed, Warned};
    let load = |name| Guest::load(&project_path(format!("target/{name}.wasm")));
    let mut bench = Bench { baselines: [load("accept-all")?, load("sdk-parse")?], missed: Vec::new() };
    println!(
        "| request | bytes | fuel per byte | ms | MiB | accept-all: fuel per byte, ms | SDK parse: fuel per byte, ms |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: |");

    let update = recorded("hand-over-to-autoscaler");
    let mut denied = update.clone();
    denied["object"]["metadata"]["annotations"][MIN] = "9".into();
    let regexes = json!({ "nodeLabels": { "additionalSyncMachineLabels": ["^example\\.com/", "^team-[a-z]+\\.io/(tier|zone)$"] } });
    let clean = bench.run("update, no findings", &update, Clean)?;
    let fixed = bench.run("update, fixed", &recorded("raise-min-unowned"), Fixed)?;
    let created = bench.run("create, fixed", &recorded("create-omitted"), Fixed)?;
    bench.run("update, denied", &denied, Denied)?;
    let pod = bench.run("Pod, fixed", &pod(), Fixed)?;
    bench.run_with("update, two regexes in settings", &update, &regexes, Clean)?;

    let mut growth = Vec::new();
    let mut grow = |what: &str, count: usize, request: fn(usize) -> Value, verdict: Verdict| -> Result<()> {
        let small = bench.run(&format!("{count} {what}"), &request(count), verdict)?;
        let large = bench.run(&format!("{} {what}", 10 * count), &request(10 * count), verdict)?;
        growth.push((format!("fuel for ten times the {what}, as a multiple"), large.fuel / small.fuel));
        Ok(())
    };
    grow("pool entries", 50, |count| cluster(count, "1"), Clean)?;
    grow("pool entries with old faults", 50, |count| cluster(count, "9"), Warned)?;
    grow("labels", 500, |count| labelled(count, "example.com"), Clean)?;
    grow("labels with old faults", 500, |count| labelled(count, "kubernetes.io"), Warned)?;
    let large = [
        bench.run("2 MiB of pool entries with old faults", &cluster(4_150, "9"), Warned)?,
        bench.run("2 MiB of labels with old faults", &labelled(32_500, "kubernetes.io"), Warned)?,
    ];

    println!("\n| measure | figure | target |\n| --- | --: | --: |");
    bench.target("update with no findings, fuel per byte", clean.fuel_per_byte, 80.0);
    bench.target(
        "dearest fix, fuel per byte",
        fixed.fuel_per_byte.max(created.fuel_per_byte).max(pod.fuel_per_byte),
        200.0,
    );
    growth.iter().for_each(|(measure, multiple)| bench.target(measure, *multiple, 12.0));
    bench.target("2 MiB request, MiB of linear memory", large[0].mebibytes.max(large[1].mebibytes), 64.0);
    bench.target("2 MiB request, ms", large[0].milliseconds.max(large[1].milliseconds), 200.0);
    let hostile: Vec<_> =
        corpus::hostile_payloads().iter().map(|it| measure(policy(), &it.payload)).collect::<Result<_>>()?;
    let worst = |figure: fn(&Cost) -> f64| hostile.iter().map(figure).fold(0.0, f64::max);
    bench.target("worst hostile payload, MiB of linear memory", worst(|cost| cost.mebibytes), 64.0);
    bench.target("worst hostile payload, ms", worst(|cost| cost.milliseconds), 2000.0);
    bench.target("policy.wasm, KB", policy_path().metadata()?.len() as f64 / 1000.0, 600.0);
    ensure!(bench.missed.is_empty(), "missed: {}", bench.missed.join("; "));
    Ok(())
}

impl Bench {
    fn run(&self, name: &str, request: &Value, verdict: Verdict) -> Result<Cost> {
        self.run_with(name, request, &json!({}), verdict)
    }

    fn run_with(&self, name: &str, request: &Value, settings: &Value, expected: Verdict) -> Result<Cost> {
        let payload = json!({ "request": request, "settings": settings }).to_string().into_bytes();
        let verdict = match policy().validate(&payload, no_lookups())? {
            Answer { accepted: false, .. } => Verdict::Denied,
            Answer { mutated_object: Some(_), .. } => Verdict::Fixed,
            Answer { warnings, .. } if !warnings.is_empty() => Verdict::Warned,
            _ => Verdict::Clean,
        };
        ensure!(verdict == expected, "{name} is {verdict:?}, so it does not measure what it says");

        let cost = measure(policy(), &payload)?;
        print!(
            "| {name} | {} | {:.0} | {:.2} | {:.1} |",
            payload.len(),
            cost.fuel_per_byte,
            cost.milliseconds,
            cost.mebibytes
        );
        for baseline in &self.baselines {
            let cost = measure(baseline, &payload)?;
            print!(" {:.0}, {:.2} |", cost.fuel_per_byte, cost.milliseconds);
        }
        println!();
        Ok(cost)
    }

    fn target(&mut self, measure: &str, figure: f64, most: f64) {
        println!("| {measure} | {figure:.1} | {most} |");
        if figure > most {
            self.missed.push(measure.to_owned());
        }
    }
}

fn measure(guest: &Guest, payload: &[u8]) -> Result<Cost> {
    let timed = |_| {
        let start = Instant::now();
        guest.call("validate", payload, no_lookups()).map(|_| start.elapsed())
    };
    let mut times: Vec<Duration> = (0..RUNS).map(timed).collect::<Result<_>>()?;
    times.sort();
    let call = guest.call("validate", payload, no_lookups())?;
    Ok(Cost {
        fuel: call.fuel as f64,
        fuel_per_byte: call.fuel as f64 / payload.len() as f64,
        milliseconds: times[RUNS / 2].as_secs_f64() * 1000.0,
        mebibytes: call.memory_bytes as f64 / f64::from(1 << 20),
    })
}

fn recorded(name: &str) -> Value {
    read_yaml(format!("e2e-tests/requests/{name}.json"))["request"].take()
}

fn pod() -> Value {
    let mut pod = read_yaml("examples/pod-protection.yaml");
    // About what a ReplicaSet's pod holds by the time it is admitted.
    let variables = (0..20).map(|n| json!({ "name": format!("SETTING_{n}"), "value": "a-value-of-ordinary-length" }));
    pod["spec"]["containers"][0]["env"] = variables.collect();
    pod["metadata"]["labels"] = json!({ "app.kubernetes.io/name": "trainer", "pod-template-hash": "5d4f8c7b9" });
    pod["metadata"]["ownerReferences"] =
        json!([{ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "trainer", "controller": true }]);
    corpus::request(&pod, None)
}

fn cluster(entries: usize, min: &str) -> Value {
    let metadata = json!({ "annotations": { MIN: min, MAX: "5" }, "labels": { "node.cluster.x-k8s.io/pool": "a" } });
    let entries: Value =
        (0..entries).map(|n| json!({ "name": format!("pool-{n}"), "class": "worker", "metadata": metadata })).collect();
    let topology = json!({ "classRef": { "name": "base" }, "workers": { "machineDeployments": entries } });
    let object =
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "spec": { "topology": topology } });
    corpus::request(&object, Some(&object))
}

fn labelled(labels: usize, domain: &str) -> Value {
    let labels: Map<_, _> = (0..labels).map(|n| (format!("{domain}/label-{n}"), "a".into())).collect();
    let spec = json!({ "replicas": 1, "template": { "metadata": { "labels": labels } } });
    let object = json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "spec": spec });
    corpus::request(&object, Some(&object))
}
