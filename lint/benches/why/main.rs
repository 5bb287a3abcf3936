//! `--why` on the dump of a large cluster, against jq counting its items. It fails if a target is missed.

mod dump;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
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

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [small, large] = PODS.map(|pods| folder.path().join(format!("{pods}.json")));
    let output = folder.path().join("output");
    dump::write(&small, PODS[0]).and_then(|()| dump::write(&large, PODS[1]))?;

    let why =
        |dump: &Path| run(Command::new(env!("CARGO_BIN_EXE_node-autoscaling-lint")).arg("--why").arg(dump), 1, &output);
    let mut best = [Cost { seconds: f64::INFINITY, megabytes: 0 }; 3];
    for _ in 0..ROUNDS {
        // One short run can find a quiet moment that a long one cannot, so both sizes do the same work.
        let tenths = (0..PODS[1] / PODS[0]).map(|_| why(&small)).collect::<Result<Vec<_>>>()?;
        let tenth =
            Cost { seconds: tenths.iter().map(|it| it.seconds).sum::<f64>() / tenths.len() as f64, ..tenths[0] };
        let jq =
            run(Command::new("jq").arg(".items | length").arg(&large), 0, &output).context("jq must be on PATH")?;
        for (best, cost) in best.iter_mut().zip([tenth, why(&large)?, jq]) {
            *best = Cost { seconds: best.seconds.min(cost.seconds), megabytes: best.megabytes.max(cost.megabytes) };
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
    let report = std::fs::read_to_string(&output)?;
    let summary = report.lines().last().unwrap_or_default();
    println!("\n{summary}");
    ensure!(summary == dump::SUMMARY, "the answer should end with: {}", dump::SUMMARY);
    ensure!(whole.seconds < jq.seconds, "--why is not faster than jq");
    ensure!(whole.megabytes <= MAX_MEGABYTES, "--why takes over {MAX_MEGABYTES} MB");
    ensure!(whole.seconds <= MAX_GROWTH * tenth.seconds, "ten times the input costs over {MAX_GROWTH} times as much");
    Ok(())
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
