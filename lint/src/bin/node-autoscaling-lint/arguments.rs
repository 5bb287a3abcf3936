//! The command line.

use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use fleet::plan::Effect;
use fleet::why::Subject;
use globset::{Glob, GlobBuilder};
use node_autoscaling_lint::cli::Format;
use node_autoscaling_lint::repository::Each;
use node_autoscaling_lint::sources::is_stdin;
use node_autoscaling_policy::User;

/// Checks Kubernetes manifests with the rules of node-autoscaling-policy.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 with no denial, 1 with one, 2 for unreadable input or bad usage.")]
pub(crate) struct Arguments {
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(required_unless_present_any = ["explain", "base"], value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Pass over the files and folders whose path ends like this, as in vendor or '*.gen.yaml' (may be repeated)
    #[arg(long, value_name = "GLOB", value_parser = path_ending)]
    pub exclude: Vec<Glob>,

    /// What to call standard input: a file, or the chart or kustomization that was rendered
    #[arg(long, value_name = "PATH")]
    pub stdin_name: Option<PathBuf>,

    /// The policy's settings: bare, or the chart's values, a HelmRelease, an Application or a ClusterAdmissionPolicy
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,

    /// Which of the policies or releases in the settings file to use, if their settings differ
    #[arg(long, value_name = "NAME", requires = "settings")]
    pub policy: Option<String>,

    /// Older manifests; an object found there is judged as an update (may be repeated)
    #[arg(long, value_name = "PATH")]
    pub previous: Vec<PathBuf>,

    /// Compare the working tree with the merge base of this revision and HEAD, and render both; PATH defaults to .
    #[arg(long, value_name = "REV", conflicts_with_all = ["previous", "stdin_name", "list", "why"], value_parser = NonEmptyStringValueParser::new())]
    pub base: Option<String>,

    /// Let the renderers fetch remote charts, dependencies and bases
    #[arg(long, requires = "base")]
    pub fetch: bool,

    /// Files or folders, from the repository's top, each of which --render turns into one environment (may be repeated)
    #[arg(long, value_name = "GLOB", requires_all = ["base", "render"], value_parser = path_from_top)]
    each: Vec<Glob>,

    /// The command for the --each at the same position; it runs at each side's top, with the match in $SOURCE
    #[arg(long, value_name = "COMMAND", requires = "each")]
    render: Vec<String>,

    /// How long one renderer may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, requires = "base")]
    pub render_timeout: u64,

    /// The namespace of objects that name none, in the place of `default`; with --only, also that of the workload
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,

    /// The user who will apply the manifests; as with kubectl, they also get groups such as system:authenticated
    #[arg(long = "as", value_name = "USER")]
    user: Option<String>,

    /// A group of that user (may be repeated)
    #[arg(long = "as-group", value_name = "GROUP")]
    groups: Vec<String>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// Also list what the policy would change, and what a workload's Pods will gain
    #[arg(long)]
    pub show_fixes: bool,

    /// Exit with 1 on a warning too
    #[arg(long)]
    pub deny_warnings: bool,

    /// List the node groups, pool entries and NodePools, and do not judge them
    #[arg(long, conflicts_with_all = ["previous", "show_fixes", "deny_warnings"])]
    pub list: bool,

    /// Also say what the change since --base or --previous, or in the output of `terraform show -json`, does to machines
    #[arg(long, conflicts_with_all = ["list", "why"])]
    pub plan: bool,

    /// A dump of the cluster, for the plan's running counts and Nodes (may be repeated)
    #[arg(long, value_name = "PATH", requires = "plan")]
    pub live: Vec<PathBuf>,

    /// Exit with 1 if the plan has one of these effects
    #[arg(long, value_name = "EFFECT", requires = "plan", value_delimiter = ',', value_parser = effects())]
    pub fail_on: Vec<Effect>,

    /// Say why a pod gets no Node, and why a Node stays; exit with 1 if a pod is blocked
    #[arg(long, conflicts_with_all = ["previous", "show_fixes", "deny_warnings", "list"])]
    pub why: bool,

    /// The Cluster that --why is about, as NAME or NAMESPACE/NAME
    #[arg(long, value_name = "NAME", requires = "why", value_parser = NonEmptyStringValueParser::new())]
    pub cluster: Option<String>,

    /// The one workload or Node that --why is about, such as deploy/api, sts/db, job/train, pod/api-0 or node/a
    #[arg(long, value_name = "TYPE/NAME", requires = "why")]
    pub only: Option<Subject>,

    /// Say what a rule finds, and why that matters
    #[arg(long, value_name = "RULE", exclusive = true, hide_possible_values = true, value_parser = rule_ids())]
    pub explain: Option<String>,
}

impl Arguments {
    /// Exits on bad usage.
    pub(crate) fn read() -> Self {
        let arguments = Self::parse();
        let inputs =
            arguments.paths.iter().chain(&arguments.previous).chain(&arguments.settings).chain(&arguments.live);
        let conflict = if inputs.filter(|path| is_stdin(path)).count() > 1 {
            "- may be given only once"
        } else if arguments.each.len() != arguments.render.len() {
            "each --each needs a --render of its own"
        } else if arguments.base.is_some() && arguments.paths.iter().any(|path| is_stdin(path)) {
            "--base reads the repository, and not standard input"
        } else if arguments.list && !matches!(arguments.format, Format::Text | Format::Json) {
            "--list prints text or json"
        } else if arguments.why && !matches!(arguments.format, Format::Text | Format::Json) {
            "--why prints text or json"
        } else if arguments.plan && arguments.format == Format::Sarif {
            "--plan prints text, json, markdown or github"
        } else {
            return arguments;
        };
        Self::command().error(ErrorKind::ArgumentConflict, conflict).exit()
    }

    pub(crate) fn each(&self) -> Vec<Each> {
        let pairs = self.each.iter().zip(&self.render);
        pairs.map(|(glob, command)| Each { glob: glob.compile_matcher(), command: command.clone() }).collect()
    }

    /// A plan with no older side is of files that hold both.
    pub(crate) fn plans_terraform(&self) -> bool {
        self.plan && self.base.is_none() && self.previous.is_empty()
    }

    pub(crate) fn user(&self) -> User {
        User::impersonating(self.user.clone().unwrap_or_default(), self.groups.clone())
    }
}

fn rule_ids() -> PossibleValuesParser {
    PossibleValuesParser::new(node_autoscaling_lint::rules().map(|rule| rule.id))
}

fn effects() -> impl TypedValueParser<Value = Effect> {
    let names = ["create", "delete", "grow", "shrink", "replace", "limits", "inPlace", "stalls", "unknown"];
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn path_from_top(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/')).literal_separator(true).build()
}

/// A pattern matches the end of a path, so that it serves a tree and its base alike.
fn path_ending(pattern: &str) -> Result<Glob, globset::Error> {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let anywhere = if pattern.starts_with('/') { "" } else { "**/" };
    GlobBuilder::new(&format!("{anywhere}{pattern}")).literal_separator(true).build()
}
