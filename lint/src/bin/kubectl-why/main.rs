//! The `kubectl why` command: `--why`, asked of a running cluster.

// Each module uses only those above it.
mod arguments;
mod failure;

mod server;

mod discovery;
mod kubeconfig;
mod wanted;

mod listing;

mod reading;

use std::process::ExitCode;

use arguments::Arguments;
use fleet::why::{Only, Question};
use kubeconfig::Kubeconfig;
use node_autoscaling_lint::cli::{self, FilesForWhy, Status};
use node_autoscaling_lint::sources::ObjectSource;
use node_autoscaling_lint::{InputError, Pick, Report, Settings, Store};
use node_autoscaling_policy::User;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let report = ask(&arguments).unwrap_or_else(Report::from);
    cli::finish(Status::of(&report), |out| cli::print(&report, arguments.output.into(), out))
}

fn ask(arguments: &Arguments) -> Result<Report, InputError> {
    let kubeconfig = Kubeconfig::read(arguments.kubeconfig.as_deref())?;
    let workload = kubeconfig.context(arguments.context.as_deref())?;
    let management = arguments.management_context.as_deref().map(|name| kubeconfig.context(Some(name))).transpose()?;
    let namespace = arguments.namespace.as_deref().unwrap_or(workload.namespace()).to_owned();

    let (policy, mut store) = (Settings::default().policy, Store::in_namespace(&namespace));
    // Before the cluster: a login plugin shares standard input, and a faulty manifest needs no connection.
    FilesForWhy { paths: &arguments.filename, policy: &policy, exclude: &[], stdin_name: None }.add_to(&mut store.head);
    if store.head.errors.is_empty() {
        reading::read_clusters(workload, management, arguments.request_timeout, &mut store.head)?;
    }

    let (only, namespace) = match &arguments.subject {
        Some(subject) => (Only::Named(subject.clone()), Some(&*namespace)),
        // A manifest may name a namespace of its own.
        None if !arguments.filename.is_empty() => (Only::Manifests, None),
        None => (Only::Everything, arguments.namespace.as_deref()),
    };
    let question = Question { cluster: Pick::by_flag(arguments.cluster.as_deref()), only, namespace };
    Ok(node_autoscaling_lint::why(&policy, store, &User::default(), question))
}
