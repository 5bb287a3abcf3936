//! The `node-autoscaling-lint` command.

mod arguments;
mod jobs;

use std::process::ExitCode;

use arguments::Arguments;
use node_autoscaling_lint::cli::{self, Status};
use node_autoscaling_lint::{Level, Report};

fn main() -> ExitCode {
    let arguments = Arguments::read();
    if let Some(id) = &arguments.explain {
        return cli::finish(Status::Passed, |out| cli::explain(id, out));
    }
    let report = jobs::run(&arguments).unwrap_or_else(Report::from);
    cli::finish(status(&report, &arguments), |out| cli::print(&report, arguments.format, out))
}

fn status(report: &Report, arguments: &Arguments) -> Status {
    let has_failing_effect = report.plan.iter().any(|plan| arguments.fail_on.iter().any(|effect| plan.has(*effect)));
    let has_failing_warning = arguments.deny_warnings && report.count(Level::Warn) > 0;
    let by_flags = if has_failing_effect || has_failing_warning { Status::Failed } else { Status::Passed };
    Status::of(report).max(by_flags)
}
