//! The `node-autoscaling-lint` command.

mod arguments;
mod dump;
mod files;
mod flux;
mod input;
mod kustomize;
mod live;
mod output;
mod unrendered;
mod walk;
mod why;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use arguments::Arguments;
use fleet::why::PodVerdict;
use node_autoscaling_lint::{InputError, Kinds, Level, Options, Report, Settings, Store, check, list};
use node_autoscaling_policy::Policy;

const EXIT_DENIED: u8 = 1;
const EXIT_BLOCKED: u8 = 1;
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
    let Settings { policy, notes, .. } = input::settings(arguments)?;
    let mut report = run_with(&policy, arguments)?;
    report.notes.splice(..0, notes);
    Ok(report)
}

fn run_with(policy: &Policy, arguments: &Arguments) -> Result<Report, InputError> {
    if arguments.why {
        return Ok(why::run(policy, arguments));
    }
    let kinds = Kinds::of(policy);
    let mut store = Store::in_namespace(&arguments.namespace);
    input::add(&arguments.paths, &arguments.previous, arguments, &kinds, &mut store.head);
    if arguments.list {
        return Ok(list(policy, store, &arguments.user()));
    }
    input::add(&arguments.previous, &[], arguments, &kinds, &mut store.base);
    input::refuse_own_base(&store.head, &store.base)?;
    if arguments.plan {
        live::add(arguments, &mut store.live)?;
        store.unrendered = unrendered::changed_files(arguments, [&store.base, &store.head]);
    }
    let options = Options {
        wants_plan: arguments.plan,
        user: arguments.user(),
        hides_fixes: !arguments.show_fixes,
        wants_fixed_objects: false,
        base_name: arguments.previous.first().map(|path| path.display().to_string()),
    };
    Ok(check(policy, store, &options))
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
