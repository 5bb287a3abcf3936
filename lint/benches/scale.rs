//! The command's time and memory on many node groups. It fails if a target is missed.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

const RUNS: usize = 5;

fn main() -> Result<()> {
    let read = |name| corpus::read_text(format!("examples/{name}.yaml"));
    let (sound, faulty) = (read("scale-from-zero"), read("invalid-limits"));
    let file = tempfile::NamedTempFile::new()?;

    println!("\n| node groups | MB read | seconds | peak MB |\n| --: | --: | --: | --: |");
    let measure = |groups: usize| -> Result<(f64, u64)> {
        let group = |n| if n % 10 == 0 { &faulty } else { &sound }.replacen("  name: ", &format!("  name: n{n}-"), 1);
        let text = (0..groups).map(group).collect::<Vec<_>>().join("---\n");
        std::fs::write(&file, &text)?;
        let mut runs = (0..RUNS).map(|_| run(file.path())).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, megabytes) = runs[RUNS / 2];
        println!("| {groups} | {:.1} | {seconds:.2} | {megabytes} |", text.len() as f64 / 1e6);
        Ok((seconds, megabytes))
    };
    let ((tenth, _), (seconds, megabytes)) = (measure(1_000)?, measure(10_000)?);
    ensure!(seconds <= 2.0 && megabytes <= 300, "10,000 groups should take at most 2 s and 300 MB");
    ensure!(seconds <= 15.0 * tenth, "time should grow linearly");
    Ok(())
}

fn run(file: &std::path::Path) -> Result<(f64, u64)> {
    let start = Instant::now();
    let ended =
        Command::new(env!("CARGO_BIN_EXE_node-autoscaling-lint")).arg(file).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.code() == Some(1), "the faulty groups should be denied");
    Ok((start.elapsed().as_secs_f64(), ended.rusage.maxrss / 1_000_000))
}
