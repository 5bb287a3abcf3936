//! Helm, with the guide's own commands and the chart from a registry.

use std::fs;

use serde_json::Value;

use super::registry::Registry;
use super::{Kubectl, guide};
use crate::stdout_of;

pub struct Helm<'a> {
    pub kubectl: &'a Kubectl,
    pub registry: &'a Registry,
}

impl Helm<'_> {
    /// Runs the Helm commands under a heading of the guide, with these values in `values.yaml`.
    pub fn follow(&self, heading: &str, values: &Value) -> String {
        let example = guide::example(heading, "sh").replace("\\\n", "");
        let commands: Vec<_> = example.lines().filter_map(|line| line.strip_prefix("helm ")).collect();
        assert!(!commands.is_empty(), "the guide has no Helm command under {heading:?}");
        commands.iter().map(|arguments| self.run(arguments, values)).collect()
    }

    /// Arguments are split at spaces, and `host/org` stands for the registry.
    pub fn run(&self, arguments: &str, values: &Value) -> String {
        let folder = self.registry.folder.path();
        fs::write(folder.join("values.yaml"), values.to_string()).unwrap();
        let arguments = arguments.replace("host/org", &self.registry.repository);
        let mut helm = self.kubectl.with_this_user("helm");
        helm.args(arguments.split_whitespace().take_while(|word| *word != "#"));
        helm.args(arguments.contains("oci://").then_some("--plain-http"));
        stdout_of(helm.env("HELM_CACHE_HOME", folder).env("HELM_CONFIG_HOME", folder).current_dir(folder))
    }
}
