//! The command behind `make generate`.

use std::process::ExitCode;

use xtask::Generated;

const USAGE: &str = "\
Usage: cargo run --package xtask -- generate [--check]

Rewrites each generated file that is out of date. With --check, it writes nothing, and fails if there is one.";

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let root = corpus::project_path("");
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["generate"] => {
            for path in Generated::from_the_code()?.write(&root)? {
                println!("Wrote {path}");
            }
        }
        ["generate", "--check"] => Generated::from_the_code()?.check(&root)?,
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
