//! `--why` on the dump of a large cluster, against jq counting its items, and on inputs that grow in one way each.
//!
//! It fails if a target is missed. An argument picks `dump`, `growth`, or the shapes whose names hold it.

mod dump;
mod shapes;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use shapes::{SHAPES, Shape};
use wait4::Wait4;

const ROUNDS: usize = 3;
const PODS: [usize; 2] = [3_000, 30_000];
const MAX_GROWTH: f64 = 12.0;
const MAX_MEGABYTES: u64 = 300;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: u64,
}

impl Cost {
    const UNKNOWN: Self = Self { seconds: f64::INFINITY, megabytes: 0 };

    /// The least time, and the most memory.
    fn keep_best(&mut self, other: Self) {
        *self = Self { seconds: self.seconds.min(other.seconds), megabytes: self.megabytes.max(other.megabytes) };
    }
}

fn main() -> Result<()> {
    // Cargo adds --bench.
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let shapes: Vec<_> = SHAPES.iter().filter(|shape| only == "growth" || shape.name.contains(&only)).collect();
    let wants_dump = ["", "dump"].contains(&&*only);
    ensure!(wants_dump || !shapes.is_empty(), "{only:?} is not dump, growth, or a part of a shape's name");
    // First, since Linux counts this program's own peak memory in its children's.
    let dump = if wants_dump { against_jq() } else { Ok(()) };
    let growth = if shapes.is_empty() { Ok(()) } else { growth(&shapes) };
    dump.and(growth)
}

fn growth(shapes: &[&Shape]) -> Result<()> {
    println!("\n| what grows | from | seconds | for ten times as many | growth | peak MB | the larger answer |");
    println!("| --- | --: | --: | --: | --: | --: | --- |");
    let (folder, mut missed) = (tempfile::tempdir()?, Vec::<&str>::new());
    let [small, large, output] = ["small.json", "large.json", "output"].map(|name| folder.path().join(name));
    for shape in shapes {
        shape.write(&small, shape.count).and_then(|()| shape.write(&large, shape.count * 10))?;
        let (mut tenth, mut whole) = (Cost::UNKNOWN, Cost::UNKNOWN);
        for _ in 0..ROUNDS {
            tenth.keep_best(mean_of_ten(|| why(&small, shape.status, &output))?);
            whole.keep_best(why(&large, shape.status, &output)?);
        }
        let Shape { name, count, .. } = shape;
        let (Cost { seconds, megabytes }, growth) = (whole, whole.seconds / tenth.seconds);
        let summary = last_line(&output)?;
        println!("| {name} | {count} | {:.3} | {seconds:.2} | {growth:.1} | {megabytes} | {summary} |", tenth.seconds);
        ensure!(summary.starts_with("Workloads: "), "{name}: there is no answer");
        missed.extend((growth > MAX_GROWTH || megabytes > MAX_MEGABYTES).then_some(*name));
    }
    ensure!(missed.is_empty(), "these missed a target: {missed:?}");
    Ok(())
}

fn against_jq() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [small, large] = PODS.map(|pods| folder.path().join(format!("{pods}.json")));
    let output = folder.path().join("output");
    dump::write(&small, PODS[0]).and_then(|()| dump::write(&large, PODS[1]))?;

    let mut best = [Cost::UNKNOWN; 3];
    for _ in 0..ROUNDS {
        let tenth = mean_of_ten(|| why(&small, 1, &output))?;
        let jq =
            run(Command::new("jq").arg(".items | length").arg(&large), 0, &output).context("jq must be on PATH")?;
        for (best, cost) in best.iter_mut().zip([tenth, why(&large, 1, &output)?, jq]) {
            best.keep_best(cost);
        }
    }
    let [tenth, whole, jq] = best;
    println!("\n| run | MB of JSON | seconds | peak MB |\n| --- | --: | --: | --: |");
    for (name, dump, cost) in [
        ("`--why`, 3,000 pods", &small, tenth),
        ("`--why`, 30,000 pods", &large, whole),
        ("jq, 30,000 pods", &large, jq),
    ] {
        println!("| {name} | {} | {:.2} | {} |", dump.metadata()?.len() / 1_000_000, cost.seconds, cost.megabytes);
    }
    let summary = last_line(&output)?;
    println!("\n{summary}");
    ensure!(summary == dump::SUMMARY, "the answer should end with: {}", dump::SUMMARY);
    ensure!(whole.seconds < jq.seconds, "--why is not faster than jq");
    ensure!(whole.megabytes <= MAX_MEGABYTES, "--why takes over {MAX_MEGABYTES} MB");
    ensure!(whole.seconds <= MAX_GROWTH * tenth.seconds, "ten times the input costs over {MAX_GROWTH} times as much");
    Ok(())
}

/// One short run can find a quiet moment that a long one cannot, so both sizes do the same work.
fn mean_of_ten(run: impl Fn() -> Result<Cost>) -> Result<Cost> {
    let runs = (0..10).map(|_| run()).collect::<Result<Vec<_>>>()?;
    Ok(Cost { seconds: runs.iter().map(|it| it.seconds).sum::<f64>() / 10.0, ..runs[0] })
}

fn last_line(output: &Path) -> Result<String> {
    Ok(std::fs::read_to_string(output)?.lines().last().unwrap_or_default().to_owned())
}

fn why(dump: &Path, status: i32, output: &Path) -> Result<Cost> {
    run(Command::new(env!("CARGO_BIN_EXE_node-autoscaling-lint")).arg("--why").arg(dump), status, output)
}

/// In processor time.
fn run(command: &mut Command, status: i32, output: &Path) -> Result<Cost> {
    let ended = command.stdout(File::create(output)?).spawn()?.wait4()?;
    ensure!(ended.status.code() == Some(status), "{command:?}: {}", ended.status);
    Ok(Cost {
        seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        megabytes: ended.rusage.maxrss / 1_000_000,
    })
}
