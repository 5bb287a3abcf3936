//! The JSON that `terraform show -json` prints for a plan, and the outputs that are easily given in its place.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

const HOW_TO_PLAN: &str = "Run `terraform plan -out=PLAN`, and give the output of `terraform show -json PLAN`";
/// Each output names its format within this many bytes.
const HEADING_BYTES: usize = 512;

#[derive(Deserialize)]
pub(super) struct Output {
    format_version: String,
    planned_values: Option<IgnoredAny>,
    #[serde(default)]
    pub resource_changes: Vec<ResourceChange>,
    #[serde(default)]
    errored: bool,
    /// Older versions do not say.
    pub complete: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct ResourceChange {
    pub address: String,
    pub module_address: Option<String>,
    pub mode: String,
    #[serde(rename = "type")]
    pub resource_type: String,
    pub change: Attributes,
}

/// The last three have the shape of the values, with `true` at each part that they mark.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Attributes {
    actions: Vec<String>,
    pub before: Value,
    pub after: Value,
    pub after_unknown: Value,
    pub before_sensitive: Value,
    pub after_sensitive: Value,
}

impl Attributes {
    /// A replacement has both `delete` and `create`.
    pub(super) fn has(&self, action: &str) -> bool {
        self.actions.iter().any(|it| it == action)
    }

    /// Whether anything happens outside Terraform's state.
    pub(super) fn is_applied(&self) -> bool {
        self.actions.iter().any(|it| !matches!(it.as_str(), "no-op" | "read" | "forget"))
    }
}

impl Output {
    /// `None` if Terraform did not write it. No error quotes the text, as that holds secrets.
    pub(super) fn parse(text: &str) -> Option<Result<Self, String>> {
        let heading = &text[..text.floor_char_boundary(HEADING_BYTES)];
        let has_key = |key: &str| heading.trim_start().starts_with('{') && heading.contains(&format!("\"{key}\""));
        let other = if heading.starts_with("PK\u{3}\u{4}") && heading.contains("tfplan") {
            "a saved plan, which only Terraform reads"
        } else if has_key("@level") && heading.contains(".ui\"") {
            "Terraform's log, which has no values"
        } else if has_key("terraform_version") && has_key("lineage") {
            "Terraform's state, not a plan"
        } else {
            return (has_key("format_version") || has_key("terraform_version")).then(|| Self::parse_shown(text));
        };
        Some(Err(format!("this is {other}. {HOW_TO_PLAN}")))
    }

    fn parse_shown(text: &str) -> Result<Self, String> {
        let output: Self = serde_json::from_str(text).map_err(|error| {
            let fault = if error.is_eof() { "is cut off" } else { "cannot be read" };
            format!("Terraform's output {fault} at line {}, column {}. {HOW_TO_PLAN}", error.line(), error.column())
        })?;
        if !matches!(output.format_version.split('.').next(), Some("0" | "1")) {
            Err("this plan has a format_version past 1, which the linter does not know".to_owned())
        } else if output.errored {
            Err("Terraform failed while it made this plan, so changes are missing. Mend its error, and plan again"
                .to_owned())
        } else if output.planned_values.is_none() && output.resource_changes.is_empty() {
            Err(format!("this is Terraform's state, not a plan. {HOW_TO_PLAN}"))
        } else {
            Ok(output)
        }
    }
}
