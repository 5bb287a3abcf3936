//! Settings in one of Kubewarden's policies, written by hand or rendered from the chart.

use model::syntax::spelling::nearest;
use node_autoscaling_policy::Policy;
use serde_json::json;

use super::document::{Block, Document};
use crate::read::{InputError, Node, Span, bounded};

pub(super) const KINDS: [&str; 2] = ["ClusterAdmissionPolicy", "AdmissionPolicy"];

pub(super) fn settings(policy: &Document) -> Result<Block, InputError> {
    let mut block = policy.block();
    if let Some((span, key)) = stray_settings(&policy.node) {
        let message = format!("{:?} is not read here; a policy's settings go under spec.settings", bounded(key));
        return Err(block.error(span, message));
    }
    block.take_settings_from(policy.node.at(&["spec"]).unwrap_or(&Node::NULL));
    // This stage wrote `enforce: false`. A pull request must show what the last stage will deny.
    if chart_annotation(policy, "stage") == "warn" {
        block.settings.remove(&["enforce"]);
    }
    Ok(block)
}

/// The chart gives the policy for `/scale` settings of its own, and no manifest is such a request.
pub(super) fn is_only_for_scale(policy: &Document) -> bool {
    chart_annotation(policy, "covers") == "scale"
}

fn chart_annotation<'d>(policy: &'d Document, name: &str) -> &'d str {
    policy.node.text_at(&["metadata", "annotations", &format!("node-autoscaling-policy/{name}")])
}

/// Settings that the API server would drop, leaving the defaults in force.
fn stray_settings(policy: &Node) -> Option<(Span, &str)> {
    let spec = policy.at(&["spec"]).map(Node::members).unwrap_or_default();
    let top = policy.members().iter().filter(|(key, ..)| key != "spec");
    top.chain(spec.iter().filter(|(key, ..)| key != "settings")).find_map(|(key, span, node)| {
        let value = node.to_json();
        let is_a_setting = !value.is_null() && Policy::new(&json!({ key: value })).is_ok();
        let holds_settings = !node.members().is_empty() && Policy::new(&value).is_ok();
        if is_a_setting || holds_settings || is_like_settings(key) { Some((*span, &**key)) } else { nested(node) }
    })
}

fn nested(node: &Node) -> Option<(Span, &str)> {
    let in_members = node.members().iter().filter(|(key, ..)| key != "managedFields").find_map(|(key, span, node)| {
        if is_like_settings(key) && matches!(node, Node::Map(_)) { Some((*span, &**key)) } else { nested(node) }
    });
    in_members.or_else(|| node.items().find_map(nested))
}

fn is_like_settings(key: &str) -> bool {
    nearest(key.trim_start_matches("spec."), ["settings"]).is_some()
}
