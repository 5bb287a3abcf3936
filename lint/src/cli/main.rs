//! The `node-autoscaling-lint` command.

mod arguments;
mod input;
mod output;
mod walk;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use arguments::Arguments;
use node_autoscaling_lint::{InputError, Kinds, Level, Options, Report, check_with, list};

const EXIT_DENIED: u8 = 1;
const EXIT_UNREADABLE: u8 = 2;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let mut out = BufWriter::new(io::stdout().lock());
    let (written, status) = match &arguments.explain {
        Some(id) => (output::explain(id, &mut out), ExitCode::SUCCESS),
        None => {
            let report = run(&arguments).unwrap_or_else(Report::from);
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

fn run(arguments: &Arguments) -> Result<Report, InputError> {
    let policy = input::policy(arguments)?;
    let kinds = Kinds::of(&policy);
    let manifests = input::manifests(&arguments.paths, &arguments.previous, arguments, &kinds);
    if arguments.list {
        return Ok(list(&policy, manifests, &arguments.user()));
    }
    let previous = input::manifests(&arguments.previous, &[], arguments, &kinds);
    let has_empty_base = previous.iter().next().is_none() && previous.errors.is_empty();
    let options = Options { user: arguments.user(), hides_fixes: !arguments.show_fixes, wants_fixed_objects: false };
    let mut report = check_with(&policy, manifests, previous, &options);
    if let Some(base) = arguments.previous.first().filter(|_| has_empty_base) {
        let note = "the base holds no objects, so every object is judged as new";
        report.notes.insert(0, InputError::in_file(&base.display().to_string(), note));
    }
    Ok(report)
}

fn status(report: &Report, arguments: &Arguments) -> ExitCode {
    if !report.errors.is_empty() {
        EXIT_UNREADABLE.into()
    } else if report.count(Level::Deny) > 0 || (arguments.deny_warnings && report.count(Level::Warn) > 0) {
        EXIT_DENIED.into()
    } else {
        ExitCode::SUCCESS
    }
}
