//! The policy's rules, and the linter's own two, which are about text that the API server never sees.

use node_autoscaling_policy::RuleInfo;
use serde::Serialize;

pub(crate) const KEY_REPEATED: &str = "key-repeated";
pub(crate) const CHARACTER_LOOKALIKE: &str = "character-lookalike";

const OWN_RULES: [[&str; 3]; 2] = [
    [
        KEY_REPEATED,
        "A map has the same key twice.",
        "kubectl keeps the last value and drops the first in silence. If `---` is missing between two objects, the\n\
         first is never applied, and a tool that prunes deletes it.",
    ],
    [
        CHARACTER_LOOKALIKE,
        "An unquoted value has curly quotes or a no-break space.",
        "Web pages, chats and word processors put these in the place of straight quotes and ordinary spaces. YAML\n\
         reads them as part of the value. If they are meant to be, put the whole value in straight quotes.",
    ],
];

/// As [`RuleInfo`].
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    pub explanation: String,
    pub kinds: String,
    pub default_action: &'static str,
    pub is_for_manifests_only: bool,
}

/// Every rule that a finding can name.
pub fn rules() -> impl Iterator<Item = Rule> {
    let of_policy = |RuleInfo { id, summary, explanation, kinds, default_action, is_for_manifests_only, .. }| Rule {
        id,
        summary,
        explanation,
        kinds,
        default_action,
        is_for_manifests_only,
    };
    let own = OWN_RULES.map(|[id, summary, explanation]| Rule {
        id,
        summary,
        explanation: explanation.to_owned(),
        kinds: "every kind that the other rules read".to_owned(),
        default_action: "warn",
        is_for_manifests_only: true,
    });
    node_autoscaling_policy::rules().map(of_policy).chain(own)
}
