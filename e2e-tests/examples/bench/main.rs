//! `make bench`: fuel, time and memory per request, on a new instance each time. It fails past the limits below.

mod requests;

use std::rc::Rc;
use std::time::Instant;

use anyhow::{Result, ensure};
use corpus::{Answer, MIN, project_path};
use e2e_tests::{Guest, Lookup, policy, policy_path};
use requests::{
    class, cluster, cluster_creation, groups, labelled, node_pool, node_settings, overrides, pod, pool_overrides,
    recorded, required_of_entries,
};
use serde_json::{Value, json};

/// Small requests get many runs, and large ones few.
const BYTES_TO_RUN: usize = 4 << 20;
const RUNS: std::ops::RangeInclusive<usize> = 21..=1001;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Clean,
    Warned,
    Fixed,
    Denied,
}

#[derive(Clone, Copy)]
struct Cost {
    fuel: f64,
    fuel_per_byte: f64,
    milliseconds: f64,
    mebibytes: f64,
}

/// The policy's cost, and that of the SDK's parse alone.
struct Row {
    policy: Cost,
    parse: Cost,
}

struct Bench {
    accept_all: Guest,
    sdk_parse: Guest,
    targets: Vec<Target>,
}

struct Target {
    measure: String,
    figure: f64,
    limit: f64,
}

fn main() -> Result<()> {
    use Verdict::{Clean, Denied, Fixed, Warned};
    let load = |name| Guest::load(&project_path(format!("target/{name}.wasm")));
    let mut bench = Bench { accept_all: load("accept-all")?, sdk_parse: load("sdk-parse")?, targets: Vec::new() };
    println!("| request | bytes | fuel per byte | ms | MiB | accept-all: ms | SDK parse: fuel per byte, ms |");
    println!("| --- | --: | --: | --: | --: | --: | --: |");

    let (update, none) = (recorded("hand-over-to-autoscaler"), json!({}));
    let mut denied = update.clone();
    denied["object"]["metadata"]["annotations"][MIN] = "9".into();
    let regexes = json!({ "nodeLabels": { "additionalSyncMachineLabels": ["^example\\.com/", "^team-[a-z]+\\.io/(tier|zone)$"] } });
    let clean = bench.run("update, no findings", &update, &none, Clean)?;
    bench.run("update, fixed", &recorded("raise-min-unowned"), &none, Fixed)?;
    bench.run("create, fixed", &recorded("create-omitted"), &none, Fixed)?;
    bench.run("Pod, fixed", &pod(), &none, Fixed)?;
    bench.run("update, denied", &denied, &none, Denied)?;
    bench.run("update, two regexes in settings", &update, &regexes, Clean)?;
    let (pool, ceilings) = node_pool();
    bench.run("NodePool update, three ceilings", &pool, &ceilings, Clean)?;
    bench.run("NodePool update, nodes.require, nodes.taints and maxNodeAge", &pool, &node_settings(), Clean)?;
    let total = json!({ "limits": { "total": { "nodes": 100_000 } } });
    bench.run(
        "update under a total, nothing raised",
        &corpus::request(&update["object"], Some(&update["object"])),
        &total,
        Clean,
    )?;
    bench.raise_beside_groups(&update, &total)?;

    bench.grow("overrides", 50, |count| (update.clone(), overrides(count)), Clean)?;
    let entries = bench.grow("pool entries", 50, |count| (cluster(count, "1"), json!({})), Clean)?;
    bench.grow("pool entries, 50 overrides", 50, |count| (cluster(count, "1"), overrides(50)), Clean)?;
    bench.grow("pool entries, nodes.require", 50, |count| (cluster(count, "1"), required_of_entries()), Clean)?;
    let by_pool = |count| (cluster_creation(count), pool_overrides(count / 10));
    bench.grow("new pool entries, a tenth with an override each", 500, by_pool, Clean)?;
    bench.grow("pool entries with old faults", 50, |count| (cluster(count, "9"), json!({})), Warned)?;
    bench.grow("labels", 500, |count| (labelled(count, "example.com"), json!({})), Clean)?;
    bench.grow("labels with old faults", 500, |count| (labelled(count, "kubernetes.io"), json!({})), Warned)?;
    let large = [
        bench.run("2 MiB of pool entries with old faults", &cluster(4_150, "9"), &none, Warned)?.policy,
        bench.run("2 MiB of labels with old faults", &labelled(32_500, "kubernetes.io"), &none, Warned)?.policy,
    ];
    let hostile = |it: &corpus::Hostile| {
        let looked_up = it.looked_up.clone();
        Ok(measure(&[policy()], &it.payload, &(Rc::new(move |_: [&str; 4]| Ok(looked_up.clone())) as Lookup), 3)?[0])
    };
    let hostile: Vec<_> = corpus::hostile_payloads().iter().map(hostile).collect::<Result<_>>()?;

    let worst = |costs: &[Cost], figure: fn(&Cost) -> f64| costs.iter().map(figure).fold(0.0, f64::max);
    for (what, row) in
        [("update with no findings", &clean), ("50 pool entries", &entries[0]), ("500 pool entries", &entries[1])]
    {
        let ratio = row.policy.milliseconds / row.parse.milliseconds;
        bench.target(&format!("{what}, time against the SDK's parse"), ratio, 1.1);
    }
    bench.target("2 MiB request, MiB of linear memory", worst(&large, |it| it.mebibytes), 64.0);
    bench.target("2 MiB request, ms", worst(&large, |it| it.milliseconds), 200.0);
    bench.target("worst hostile payload, MiB of linear memory", worst(&hostile, |it| it.mebibytes), 64.0);
    bench.target("worst hostile payload, ms", worst(&hostile, |it| it.milliseconds), 2000.0);
    bench.target("policy.wasm, KB", policy_path().metadata()?.len() as f64 / 1000.0, 1200.0);

    println!("\n| measure | figure | target |\n| --- | --: | --: |");
    for Target { measure, figure, limit } in &bench.targets {
        println!("| {measure} | {figure:.0$} | {limit} |", if *figure < 2.0 { 2 } else { 1 });
    }
    let missed: Vec<_> = bench.targets.iter().filter(|it| it.figure > it.limit).map(|it| it.measure.as_str()).collect();
    ensure!(missed.is_empty(), "missed: {}", missed.join("; "));
    Ok(())
}

impl Bench {
    fn run(&self, name: &str, request: &Value, settings: &Value, expected: Verdict) -> Result<Row> {
        self.run_with(name, request, settings, expected, &only_the_class())
    }

    /// The times include this host's own work on each list.
    fn raise_beside_groups(&mut self, request: &Value, settings: &Value) -> Result<()> {
        let run = |count| {
            let listed = groups(count);
            let lookup: Lookup = Rc::new(move |[_, kind, _, _]: [&str; 4]| {
                Ok(Some(if kind == "MachineDeployment" { listed.clone() } else { json!({ "items": [] }) }))
            });
            self.run_with(
                &format!("a raise under a total, beside {count} groups"),
                request,
                settings,
                Verdict::Clean,
                &lookup,
            )
        };
        let (small, large) = (run(20)?.policy, run(200)?.policy);
        self.target("fuel for ten times the groups of a namespace, as a multiple", large.fuel / small.fuel, 12.0);
        self.target("a raise beside 200 groups, ms", large.milliseconds, 100.0);
        Ok(())
    }

    fn run_with(
        &self,
        name: &str,
        request: &Value,
        settings: &Value,
        expected: Verdict,
        lookup: &Lookup,
    ) -> Result<Row> {
        let payload = json!({ "request": request, "settings": settings }).to_string().into_bytes();
        let verdict = match policy().validate(&payload, Rc::clone(lookup))? {
            Answer { accepted: false, .. } => Verdict::Denied,
            Answer { mutated_object: Some(_), .. } => Verdict::Fixed,
            Answer { warnings, .. } if !warnings.is_empty() => Verdict::Warned,
            _ => Verdict::Clean,
        };
        ensure!(verdict == expected, "{name} is {verdict:?}, so it does not measure what it says");

        let runs = (BYTES_TO_RUN / payload.len()).clamp(*RUNS.start(), *RUNS.end());
        let [own, accept, parse] = measure(&[policy(), &self.accept_all, &self.sdk_parse], &payload, lookup, runs)?;
        println!(
            "| {name} | {} | {:.0} | {:.2} | {:.1} | {:.2} | {:.0}, {:.2} |",
            payload.len(),
            own.fuel_per_byte,
            own.milliseconds,
            own.mebibytes,
            accept.milliseconds,
            parse.fuel_per_byte,
            parse.milliseconds
        );
        Ok(Row { policy: own, parse })
    }

    /// Runs a request and its settings at one size, and at ten times that.
    fn grow(
        &mut self,
        what: &str,
        count: usize,
        make: impl Fn(usize) -> (Value, Value),
        verdict: Verdict,
    ) -> Result<[Row; 2]> {
        let run = |count| {
            let (request, settings) = make(count);
            self.run(&format!("{count} {what}"), &request, &settings, verdict)
        };
        let (small, large) = (run(count)?, run(10 * count)?);
        self.target(
            &format!("fuel for ten times the {what}, as a multiple"),
            large.policy.fuel / small.policy.fuel,
            12.0,
        );
        Ok([small, large])
    }

    fn target(&mut self, measure: &str, figure: f64, limit: f64) {
        self.targets.push(Target { measure: measure.to_owned(), figure, limit });
    }
}

/// Under a bound, a Cluster is judged with its class. Any other lookup would be a cost that nobody expects.
fn only_the_class() -> Lookup {
    Rc::new(|object @ [_, kind, _, _]: [&str; 4]| {
        assert_eq!(kind, "ClusterClass", "the module looked up {object:?}");
        Ok(Some(class()))
    })
}

/// The modules take turns, so that a busy machine slows them alike.
fn measure<const N: usize>(guests: &[&Guest; N], payload: &[u8], lookup: &Lookup, runs: usize) -> Result<[Cost; N]> {
    let mut samples = guests.map(|_| Vec::new());
    for _ in 0..runs {
        for (guest, samples) in guests.iter().zip(&mut samples) {
            let start = Instant::now();
            let call = guest.call("validate", payload, Rc::clone(lookup))?;
            samples.push(Cost {
                milliseconds: start.elapsed().as_secs_f64() * 1000.0,
                fuel: call.fuel as f64,
                fuel_per_byte: call.fuel as f64 / payload.len() as f64,
                mebibytes: call.memory_bytes as f64 / f64::from(1 << 20),
            });
        }
    }
    Ok(samples.map(|mut samples| {
        *samples.select_nth_unstable_by(runs / 2, |a, b| a.milliseconds.total_cmp(&b.milliseconds)).1
    }))
}
