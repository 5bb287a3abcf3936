//! The names of a Node's resources.

use std::borrow::Cow;

use super::{label, spelling};

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const STORAGE: &str = "ephemeral-storage";
pub const PODS: &str = "pods";
/// Karpenter counts each Node as one of these.
pub const NODES: &str = "nodes";

/// Each with other words that people use for it.
const BUILT_IN: [(&str, &[&str]); 5] = [
    (CPU, &["vcpu", "core"]),
    (MEMORY, &["mem", "ram"]),
    (STORAGE, &["storage", "disk", "ephemeral-disk"]),
    (PODS, &["maxPods"]),
    (NODES, &["maxNodes", "instance", "machine"]),
];

/// Those that the AWS and Azure providers know.
const EXTENDED: [&str; 8] = [
    "nvidia.com/gpu",
    "amd.com/gpu",
    "aws.amazon.com/neuron",
    "aws.amazon.com/neuroncore",
    "habana.ai/gaudi",
    "vpc.amazonaws.com/efa",
    "vpc.amazonaws.com/pod-eni",
    "vpc.amazonaws.com/PrivateIPv4Address",
];

/// A ResourceQuota spells its names with these.
pub const QUOTA_PREFIXES: [&str; 3] = ["requests.", "limits.", "count/"];

pub const HUGE_PAGES_PREFIX: &str = "hugepages-";

/// A name that no Node has a resource of.
pub struct Unknown<'n> {
    pub meant: Option<&'n str>,
}

/// Any name in a domain may be a device plugin's, unless it is a known one in another spelling.
pub fn check_name(name: &str) -> Result<(), Unknown<'_>> {
    let bare = QUOTA_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let is_known = BUILT_IN.iter().any(|(known, _)| *known == bare) || EXTENDED.contains(&bare);
    let meant = if is_known {
        Some(bare)
    } else if may_exist(bare) {
        // One letter is no typo in such a name: nvidia.com/vgpu is real.
        respelled(bare).or(Some(bare))
    } else {
        respelled(bare).or_else(|| mistyped(bare))
    };
    if meant == Some(name) { Ok(()) } else { Err(Unknown { meant }) }
}

fn may_exist(name: &str) -> bool {
    label::is_key(name) && (name.contains('/') || name.starts_with(HUGE_PAGES_PREFIX))
}

/// The words that stand for a known resource, each with that resource. Of two that are the same, the first counts.
pub fn spellings() -> impl Iterator<Item = (Cow<'static, str>, &'static str)> {
    let extended = EXTENDED.into_iter().flat_map(|known| {
        [known.into(), label::name(known).into(), known.replace(".com", "").into()].map(|word| (word, known))
    });
    let built_in = BUILT_IN
        .into_iter()
        .flat_map(|(known, words)| words.iter().copied().chain([known]).map(move |word| (word.into(), known)));
    extended.chain(built_in)
}

/// The resource of which this is a spelling, whatever its case and punctuation, and also in the plural.
fn respelled(name: &str) -> Option<&'static str> {
    let is_word = |name: &str, word: &str| spelling::typo(name, word) == Some(spelling::Slip::Formatting);
    let named = |name: &str| spellings().find(|(word, _)| is_word(name, word)).map(|(_, known)| known);
    named(name).or_else(|| named(name.strip_suffix(['s', 'S'])?))
}

fn mistyped(name: &str) -> Option<&'static str> {
    BUILT_IN.into_iter().map(|(known, _)| known).find(|known| spelling::typo(name, known).is_some())
}

/// Whether it is counted in pieces, and not in bytes. That is not known of most extended resources.
pub fn is_counted(name: &str) -> bool {
    matches!(name, CPU | PODS | NODES) || EXTENDED.contains(&name)
}

pub fn is_bytes(name: &str) -> bool {
    matches!(name, MEMORY | STORAGE) || name.starts_with(HUGE_PAGES_PREFIX)
}
