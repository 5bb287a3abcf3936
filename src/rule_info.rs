//! The rules, as other programs may describe them.

use serde::Serialize;

use crate::rules::DESCRIBED_RULES;

/// What a rule finds, and why.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleInfo {
    /// The id, as findings and settings give it.
    pub id: &'static str,
    /// One sentence, in Markdown.
    pub summary: &'static str,
    /// Why it matters, and the upstream behaviour that it rests on, in Markdown.
    pub explanation: String,
    /// What it judges, as in `node groups, pool entries`.
    pub kinds: String,
    /// `fix`, `deny` or `warn`.
    pub default_action: &'static str,
    /// Whether only [`Policy::evaluate_manifest`](crate::Policy::evaluate_manifest) runs it.
    pub is_for_manifests_only: bool,
}

/// Every rule, in the order in which they run.
pub fn rules() -> impl Iterator<Item = RuleInfo> {
    DESCRIBED_RULES.iter().map(|rule| {
        let mut lines = rule.description.lines().map(str::trim);
        RuleInfo {
            id: rule.id,
            summary: lines.next().unwrap_or_default(),
            explanation: lines.skip(1).collect::<Vec<_>>().join("\n"),
            kinds: rule.judges.iter().map(|target| target.plural()).collect::<Vec<_>>().join(", "),
            default_action: rule.default.name(),
            is_for_manifests_only: rule.is_for_manifests_only,
        }
    })
}
