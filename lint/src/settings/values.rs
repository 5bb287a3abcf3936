//! Settings in the chart's values. The other values do not change a verdict, and `stage` is left aside on purpose.

use model::syntax::spelling::nearest;

use super::document::Block;
use crate::read::{InputError, Node, bounded};

const CHART: &str = "node-autoscaling-policy";
/// The chart refuses any other key. None is the name of a setting.
const KEYS: [&str; 9] = [
    "covers",
    "digest",
    "failurePolicy",
    "global",
    "kubewarden",
    "namespaceSelector",
    "repository",
    "settings",
    "stage",
];

/// Tells a values file from bare settings.
pub(super) fn is_values_file(node: &Node) -> bool {
    KEYS.iter().chain([&CHART]).any(|key| node.at(&[key]).is_some())
        || node.members().iter().any(|(key, ..)| nested(key).is_some())
}

/// How to write a path such as `settings.limits.maxNodes`, which only `--set` takes, in a file.
fn nested(path: &str) -> Option<String> {
    path.split_once('.').filter(|(first, _)| KEYS.contains(first))?;
    // No value lies deeper, and a resource's name may have dots of its own.
    let keys: Vec<_> = path.splitn(4, '.').collect();
    Some(format!("{}: ...{}", keys.join(": {"), "}".repeat(keys.len() - 1)))
}

/// Whether a release of some chart could be one of ours under another name.
pub(super) fn may_be_ours(values: &Node) -> bool {
    ["settings", "covers", "stage", CHART].iter().any(|key| values.at(&[key]).is_some())
}

/// For the name or the address of a chart or a module.
pub(super) fn is_our_name(name: &str) -> bool {
    name.contains("node-autoscaling")
}

/// Whether a path such as `settings.limits.maxNodes`, as `--set` takes it, leads into the settings.
pub(super) fn is_in_settings(path: &str) -> bool {
    path.strip_prefix(CHART).map_or(path, |rest| rest.trim_start_matches('.')).starts_with("settings")
}

pub(super) fn settings(values: &Node, mut block: Block) -> Result<Block, InputError> {
    // A chart that depends on ours has our values under our name.
    let values = values.at(&[CHART]).unwrap_or(values);
    if !values.is_null() && !matches!(values, Node::Map(_)) {
        return Err(block.error(block.start, "the chart's values must be a map"));
    }
    if let Some((key, span, _)) = values.members().iter().find(|(key, ..)| !KEYS.contains(&&**key)) {
        let advice = match (nested(&bounded(key)), nearest(key, KEYS)) {
            (Some(nested), _) => format!("a dot does not nest keys, so write {nested}"),
            (None, Some(meant)) => format!("did you mean {meant:?}?"),
            (None, None) => "the policy's settings go under \"settings\"".to_owned(),
        };
        return Err(block.error(*span, format!("{:?} is not one of the chart's values; {advice}", bounded(key))));
    }
    block.take_settings_from(values);
    if block.settings.at(&["enforce"]).is_some_and(|enforce| enforce.to_json() == false) {
        let message = "the chart refuses settings.enforce: false. Remove it, and write stage: warn beside settings";
        return Err(block.error(block.span_of("/enforce"), message));
    }
    Ok(block)
}
