//! The command behind `make generate`.

use std::process::ExitCode;

use xtask::Mode;

const USAGE: &str = "\
Usage: cargo run --package xtask -- generate [--check]

Rewrites each generated file that is out of date. With --check, it writes nothing, and fails if there is one.";

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mode = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["generate"] => Mode::Write,
        ["generate", "--check"] => Mode::Check,
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    };
    for path in xtask::generate(&corpus::project_path(""), mode)? {
        println!("Wrote {path}");
    }
    Ok(ExitCode::SUCCESS)
}
