//! An object with its fixes applied.

use node_autoscaling_policy::fleet::pointer::steps;
use node_autoscaling_policy::{Finding, Outcome};

use crate::read::{AsWritten, Node, Span};

/// The policy never edits a template, so a fix inside one is what the Pods made from it will get.
pub(crate) fn is_on_pods(finding: &Finding) -> bool {
    finding.outcome == Outcome::Fixed && finding.pointer.contains("/template/metadata/")
}

pub(crate) fn changes_object(finding: &Finding) -> bool {
    finding.outcome == Outcome::Fixed && !is_on_pods(finding)
}

pub(crate) fn with_fixes<'f>(object: &Node, findings: impl Iterator<Item = &'f Finding>) -> Node {
    let after_the_rest = Span { offset: u32::MAX, ..Span::START };
    let mut object = object.clone();
    for fix in findings.filter(|finding| changes_object(finding)) {
        let names: Vec<_> = steps(&fix.pointer).collect();
        match &fix.new_value {
            Some(value) => object.set(&names, value.clone(), after_the_rest),
            None => _ = object.remove(&names),
        }
    }
    object
}

pub(crate) fn to_yaml(object: &Node) -> Option<String> {
    let options = serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX };
    serde_saphyr::to_string_with_options(&AsWritten(object), options).ok()
}
