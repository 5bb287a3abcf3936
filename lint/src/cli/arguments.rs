//! The command line.

use std::path::{Path, PathBuf};

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use globset::{Glob, GlobBuilder};
use node_autoscaling_lint::User;

/// Checks Kubernetes manifests with the rules of node-autoscaling-policy.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 with no denial, 1 with one, 2 for unreadable input or bad usage.")]
pub(crate) struct Arguments {
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(required_unless_present = "explain", value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Pass over the files and folders that match, as in vendor or '*.gen.yaml' (may be repeated)
    #[arg(long, value_name = "GLOB", value_parser = path_ending)]
    pub exclude: Vec<Glob>,

    /// What to call standard input: a file, or the chart or kustomization that was rendered
    #[arg(long, value_name = "PATH")]
    pub stdin_name: Option<PathBuf>,

    /// The policy's settings, bare or inside a ClusterAdmissionPolicy
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,

    /// Which of the policies in the settings file to use
    #[arg(long, value_name = "NAME", requires = "settings")]
    pub policy: Option<String>,

    /// Older manifests; an object found there is judged as an update (may be repeated)
    #[arg(long, value_name = "PATH")]
    pub previous: Vec<PathBuf>,

    /// The namespace of objects that name none
    #[arg(long, short, default_value = "default", value_parser = NonEmptyStringValueParser::new())]
    pub namespace: String,

    /// The user who will apply the manifests
    #[arg(long = "as", value_name = "USER")]
    user: Option<String>,

    /// A group of that user (may be repeated)
    #[arg(long = "as-group", value_name = "GROUP")]
    groups: Vec<String>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// Also list what the policy would change
    #[arg(long)]
    pub show_fixes: bool,

    /// Exit with 1 on a warning too
    #[arg(long)]
    pub deny_warnings: bool,

    /// List the node groups and pool entries, and do not judge them
    #[arg(long, conflicts_with_all = ["previous", "show_fixes", "deny_warnings"])]
    pub list: bool,

    /// Say what a rule finds, and why that matters
    #[arg(long, value_name = "RULE", exclusive = true, hide_possible_values = true, value_parser = rule_ids())]
    pub explain: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Like a compiler's messages
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Arguments {
    /// Exits on bad usage.
    pub(crate) fn read() -> Self {
        let arguments = Self::parse();
        let inputs = arguments.paths.iter().chain(&arguments.previous).chain(&arguments.settings);
        let conflict = if inputs.filter(|path| is_stdin(path)).count() > 1 {
            "- may be given only once"
        } else if arguments.list && !matches!(arguments.format, Format::Text | Format::Json) {
            "--list prints text or json"
        } else {
            return arguments;
        };
        Self::command().error(ErrorKind::ArgumentConflict, conflict).exit()
    }

    pub(crate) fn user(&self) -> User {
        User::impersonating(self.user.clone().unwrap_or_default(), self.groups.clone())
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn rule_ids() -> PossibleValuesParser {
    PossibleValuesParser::new(node_autoscaling_policy::rules().map(|rule| rule.id))
}

/// A pattern matches the end of a path, so that it serves a tree and its base alike.
fn path_ending(pattern: &str) -> Result<Glob, globset::Error> {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let anywhere = if pattern.starts_with('/') { "" } else { "**/" };
    GlobBuilder::new(&format!("{anywhere}{pattern}")).literal_separator(true).build()
}
