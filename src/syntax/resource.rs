//! The names of a Node's resources.

use super::{label, spelling};

pub(crate) const CPU: &str = "cpu";
pub(crate) const MEMORY: &str = "memory";
pub(crate) const STORAGE: &str = "ephemeral-storage";
pub(crate) const PODS: &str = "pods";
/// Karpenter counts each Node as one of these.
pub(crate) const NODES: &str = "nodes";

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

/// A name that no Node has a resource of.
pub(crate) struct Unknown<'n> {
    pub meant: Option<&'n str>,
}

/// Any name in a domain may be a device plugin's, unless it is a known one in another spelling.
pub(crate) fn check_name(name: &str) -> Result<(), Unknown<'_>> {
    // A ResourceQuota spells its names in these ways.
    let bare = ["requests.", "limits.", "count/"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let is_known = BUILT_IN.iter().any(|(known, _)| *known == bare) || EXTENDED.contains(&bare);
    let meant = if is_known { Some(bare) } else { misspelled(bare).or(Some(bare).filter(|it| may_exist(it))) };
    if meant == Some(name) { Ok(()) } else { Err(Unknown { meant }) }
}

fn may_exist(name: &str) -> bool {
    label::is_key(name) && (name.contains('/') || name.starts_with("hugepages-"))
}

fn misspelled(name: &str) -> Option<&'static str> {
    let singular = name.strip_suffix(['s', 'S']).unwrap_or(name);
    let is_word =
        |word: &str| [name, singular].iter().any(|it| spelling::typo(it, word) == Some(spelling::Slip::Formatting));
    // One letter is no typo in a domain's names: nvidia.com/vgpu is real.
    let extended = |known: &&str| is_word(known) || is_word(label::name(known)) || is_word(&known.replace(".com", ""));
    let built_in =
        |(known, words): &&(&str, &[&str])| spelling::typo(name, known).is_some() || words.iter().any(|it| is_word(it));
    EXTENDED.into_iter().find(extended).or_else(|| Some(BUILT_IN.iter().find(built_in)?.0))
}

/// Whether it is counted in pieces, and not in bytes. That is not known of most extended resources.
pub(crate) fn is_counted(name: &str) -> bool {
    matches!(name, CPU | PODS | NODES) || EXTENDED.contains(&name)
}
