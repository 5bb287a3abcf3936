//! The policy's rules, and the linter's own, which are about text that no policy ever sees.

use node_autoscaling_policy::RuleInfo;

pub(crate) const KEY_REPEATED: &str = "key-repeated";
pub(crate) const CHARACTER_LOOKALIKE: &str = "character-lookalike";
pub(crate) const FIELD_UNKNOWN: &str = "field-unknown";

const OWN_RULES: [[&str; 3]; 3] = [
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
    [
        FIELD_UNKNOWN,
        "A NodePool has a field that Karpenter does not know.",
        "kubectl refuses such a field. Other clients leave it to the API server, which drops it with at most a warning.\n\
         So `spec.limit` leaves a pool without limits, and budgets under `spec.template` hold nothing back. The fields\n\
         are those of karpenter.sh/v1 in Karpenter 1.14, and of karpenter.sh/v1beta1.",
    ],
];

/// Every rule that a finding can name.
pub fn rules() -> impl Iterator<Item = RuleInfo> {
    let own = OWN_RULES.map(|[id, summary, explanation]| RuleInfo {
        id,
        summary,
        explanation: explanation.to_owned(),
        kinds: if id == FIELD_UNKNOWN { "NodePool" } else { "every kind that the other rules read" }.to_owned(),
        default_action: "warn",
        is_for_manifests_only: true,
    });
    node_autoscaling_policy::rules().chain(own)
}
