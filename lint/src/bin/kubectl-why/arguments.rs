//! The command line, with kubectl's names for what kubectl has too.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use fleet::why::Subject;
use node_autoscaling_lint::cli::Format;
use node_autoscaling_lint::sources::is_stdin;

/// Says why a pod gets no Node, and why a Node stays. It changes nothing, and reads no Secret.
#[derive(Parser)]
#[command(
    name = "kubectl-why",
    bin_name = "kubectl why",
    version,
    after_help = "Exit status: 1 if a pod is blocked, 2 if there is no answer or for bad usage, and otherwise 0."
)]
pub(crate) struct Arguments {
    /// One workload or Node, such as deploy/api, sts/db, job/train, pod/api-0 or node/a
    #[arg(value_name = "TYPE/NAME")]
    pub subject: Option<Subject>,

    /// Ask whether these manifests would run: a file, a folder, or - for standard input (may be repeated)
    #[arg(long, short, value_name = "PATH")]
    pub filename: Vec<PathBuf>,

    /// Ask only about this namespace's pods; for TYPE/NAME and manifests, the default is the context's
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,

    /// Ask about every namespace, which is the default
    #[arg(long, short = 'A', conflicts_with_all = ["namespace", "subject", "filename"])]
    all_namespaces: bool,

    /// How to print the answer
    #[arg(long, short, value_enum, value_name = "FORMAT", default_value_t = Output::Text)]
    pub output: Output,

    /// The kubeconfig, in the place of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,

    /// The context of the cluster where the pods are
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub context: Option<String>,

    /// The context of the cluster that has Cluster API's objects, if that is another
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub management_context: Option<String>,

    /// Cluster API's Cluster, as NAME or NAMESPACE/NAME, if the Nodes do not name it
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub cluster: Option<String>,

    /// How long one request may take, such as 30s or 2m
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = timeout)]
    pub request_timeout: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Output {
    Text,
    Json,
}

impl From<Output> for Format {
    fn from(output: Output) -> Self {
        match output {
            Output::Text => Self::Text,
            Output::Json => Self::Json,
        }
    }
}

impl Arguments {
    /// Exits on bad usage.
    pub(crate) fn read() -> Self {
        let arguments = Self::parse();
        if arguments.filename.iter().filter(|path| is_stdin(path)).count() > 1 {
            Self::command().error(ErrorKind::ArgumentConflict, "- may be given only once").exit();
        }
        arguments
    }
}

/// As in kubectl, a bare number is seconds, and 0 is no limit.
fn timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().map(Duration::from_secs);
    let duration = seconds.or_else(|| text.parse::<jiff::SignedDuration>().ok()?.try_into().ok());
    let duration = duration.ok_or("write a duration such as 30s or 2m")?;
    Ok(if duration.is_zero() { Duration::MAX } else { duration })
}
