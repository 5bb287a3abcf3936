//! The `node-autoscaling-lint` command.

mod input;
mod output;

use std::io::{BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use node_autoscaling_lint::{Level, Report, check};

const EXIT_DENIED: u8 = 1;
const EXIT_UNREADABLE: u8 = 2;

/// Checks Kubernetes manifests with the rules of node-autoscaling-policy.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 with no denial, 1 with one, 2 for unreadable input or bad usage.")]
struct Arguments {
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The policy's settings, bare or inside a ClusterAdmissionPolicy
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,

    /// Older manifests; an object found there is judged as an update (may be repeated)
    #[arg(long, value_name = "PATH")]
    previous: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Also list what the policy would change
    #[arg(long)]
    show_fixes: bool,

    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Like a compiler's messages
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let report = run(&arguments);
    // A reader that stops early, such as head, changes nothing about the verdict.
    if let Some(error) = print(&report, arguments.format).err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        eprintln!("error: cannot write the report: {error}");
        return EXIT_UNREADABLE.into();
    }
    if !report.errors.is_empty() {
        EXIT_UNREADABLE.into()
    } else if report.count(Level::Deny) > 0 || (arguments.deny_warnings && report.count(Level::Warn) > 0) {
        EXIT_DENIED.into()
    } else {
        ExitCode::SUCCESS
    }
}

fn run(arguments: &Arguments) -> Report {
    let mut reader = input::Reader::default();
    let policy = match reader.policy(arguments.settings.as_deref()) {
        Ok(policy) => policy,
        Err(error) => return error.into(),
    };
    let mut report = check(&policy, reader.manifests(&arguments.paths), reader.manifests(&arguments.previous));
    report.findings.retain(|finding| arguments.show_fixes || finding.level != Level::Fix);
    report
}

fn print(report: &Report, format: Format) -> std::io::Result<()> {
    let has_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let mut out = BufWriter::new(std::io::stdout().lock());
    match format {
        Format::Text => output::text(report, has_colour, &mut out)?,
        Format::Json => output::json(report, &mut out)?,
        Format::Github => output::github(report, &mut out)?,
    }
    out.flush()
}
