//! Fills the store from the sources that the arguments name, and runs the job that they ask for.

use std::time::Duration;

use fleet::why::{Only, Question};
use model::Change;
use node_autoscaling_lint::cli::FilesForWhy;
use node_autoscaling_lint::repository::{self, Limits, SinceBase};
use node_autoscaling_lint::sources::{self, LiveDumps, ObjectSource, Paths, TerraformPlan};
use node_autoscaling_lint::{InputError, Kinds, Options, Pick, Report, Settings, Store};
use node_autoscaling_policy::Policy;

use crate::arguments::Arguments;

pub(crate) fn run(arguments: &Arguments) -> Result<Report, InputError> {
    let Settings { policy, notes, .. } = settings(arguments)?;
    let (kinds, store) =
        (Kinds::of(&policy), arguments.namespace.as_deref().map_or_else(Store::default, Store::in_namespace));
    let head = Paths {
        paths: &arguments.paths,
        exclude: &arguments.exclude,
        base: &arguments.previous,
        stdin_name: arguments.stdin_name.as_deref(),
        kinds: &kinds,
        keeps_templates: arguments.plan,
        streams: None,
    };
    let mut report = if arguments.why {
        why(&policy, head, store, arguments)
    } else if arguments.list {
        list(&policy, head, store, arguments)
    } else {
        check(&policy, head, store, arguments)?
    };
    report.notes.splice(..0, notes);
    Ok(report)
}

fn settings(arguments: &Arguments) -> Result<Settings, InputError> {
    let Some(path) = &arguments.settings else { return Ok(Settings::default()) };
    let file = sources::read_named(path, arguments.stdin_name.as_deref())?;
    let mut settings = Settings::read(file, Pick::by_flag(arguments.policy.as_deref()))?;
    let note = "this file is empty, so the default settings are used. Did the command that wrote it fail? \
                If the defaults are meant, write {}";
    settings.notes.extend(settings.is_empty.then(|| InputError::in_file(&path.display().to_string(), note)));
    Ok(settings)
}

fn why(policy: &Policy, head: Paths<'_>, mut store: Store, arguments: &Arguments) -> Report {
    FilesForWhy { paths: head.paths, exclude: head.exclude, stdin_name: head.stdin_name, policy }
        .add_to(&mut store.head);
    let question = Question {
        cluster: Pick::by_flag(arguments.cluster.as_deref()),
        only: arguments.only.clone().map_or(Only::Everything, Only::Named),
        namespace: arguments.namespace.as_deref().filter(|_| arguments.only.is_some()),
    };
    node_autoscaling_lint::why(policy, store, &arguments.user(), question)
}

fn list(policy: &Policy, head: Paths<'_>, mut store: Store, arguments: &Arguments) -> Report {
    head.add_to(&mut store.head);
    node_autoscaling_lint::list(policy, store, &arguments.user())
}

fn check(policy: &Policy, head: Paths<'_>, mut store: Store, arguments: &Arguments) -> Result<Report, InputError> {
    match &arguments.base {
        Some(revision) => add_since_base(revision, policy, head.kinds, &mut store, arguments)?,
        None if arguments.plans_terraform() => add_terraform_plans(&mut store, arguments)?,
        None => add_since_previous(head, &mut store, arguments)?,
    }
    if arguments.plan {
        LiveDumps(&arguments.live).add_to(&mut store.live);
        // A dump that is cut off would give wrong counts, so any fault in one ends the run.
        if let Some(error) = store.live.errors.first() {
            return Err(error.clone());
        }
    }
    let options = Options {
        user: arguments.user(),
        hides_fixes: !arguments.show_fixes,
        wants_fixed_objects: false,
        base_name: arguments.previous.first().map(|path| path.display().to_string()),
        wants_plan: arguments.plan,
    };
    let mut report = node_autoscaling_lint::check(policy, store, &options);
    // Most changes reach no object that the rules read, and that is no sign of a wrong path.
    report.nothing_checked.take_if(|_| arguments.base.is_some() || arguments.plans_terraform());
    Ok(report)
}

fn add_since_base(
    revision: &str,
    policy: &Policy,
    kinds: &Kinds,
    store: &mut Store,
    arguments: &Arguments,
) -> Result<(), InputError> {
    let whole_repository = [".".into()];
    let source = SinceBase {
        revision,
        paths: if arguments.paths.is_empty() { &whole_repository } else { &arguments.paths },
        exclude: &arguments.exclude,
        each: &arguments.each(),
        limits: Limits { may_fetch: arguments.fetch, timeout: Duration::from_secs(arguments.render_timeout) },
        kinds,
        dumps: &arguments.live,
        has_totals: policy.has_totals(),
    };
    source.add_to(store)
}

fn add_terraform_plans(store: &mut Store, arguments: &Arguments) -> Result<(), InputError> {
    for path in &arguments.paths {
        let message = "--plan needs --base or --previous, unless each path is the output of `terraform show -json`";
        let plan =
            TerraformPlan::read(path).ok_or_else(|| InputError::in_file(&path.display().to_string(), message))??;
        plan.excluding(&arguments.exclude).add_to(store);
    }
    Ok(())
}

fn add_since_previous(head: Paths<'_>, store: &mut Store, arguments: &Arguments) -> Result<(), InputError> {
    let base = Paths { paths: &arguments.previous, base: &[], ..head };
    head.add_to(&mut store.head);
    base.add_to(&mut store.base);
    sources::refuse_own_base(&store.head, &store.base)?;
    if arguments.plan {
        repository::add_unread(Change { before: base, after: head }, store);
    }
    Ok(())
}
