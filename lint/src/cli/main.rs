//! The `node-autoscaling-lint` command.

mod arguments;
mod jobs;
mod output;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use arguments::Arguments;
use fleet::why::PodVerdict;
use node_autoscaling_lint::{Level, Report};

const EXIT_DENIED: u8 = 1;
const EXIT_BLOCKED: u8 = 1;
const EXIT_UNREADABLE: u8 = 2;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let mut out = BufWriter::new(io::stdout().lock());
    let (written, status) = match &arguments.explain {
        Some(id) => (output::explain(id, &mut out), ExitCode::SUCCESS),
        None => {
            let report = jobs::run(&arguments).unwrap_or_else(Report::from);
            (output::print(&report, arguments.format, &mut out), status(&report, &arguments))
        }
    };
    match written.and_then(|()| out.flush()) {
        // A reader that stops early, such as head, changes nothing about the verdict.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write the report: {error}");
            EXIT_UNREADABLE.into()
        }
        _ => status,
    }
}

fn status(report: &Report, arguments: &Arguments) -> ExitCode {
    let has_failing_effect = report.plan.iter().any(|plan| arguments.fail_on.iter().any(|effect| plan.has(*effect)));
    if !report.errors.is_empty() {
        EXIT_UNREADABLE.into()
    } else if report.why.iter().flat_map(|it| &it.pods).any(|pod| pod.verdict == PodVerdict::Blocked) {
        EXIT_BLOCKED.into()
    } else if report.count(Level::Deny) > 0
        || has_failing_effect
        || (arguments.deny_warnings && report.count(Level::Warn) > 0)
    {
        EXIT_DENIED.into()
    } else {
        ExitCode::SUCCESS
    }
}
