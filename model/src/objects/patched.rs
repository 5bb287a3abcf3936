//! What a class's patches write for one pool entry, or for a control plane, with the Cluster's variables.

use super::kubelet::Kubelet;
use crate::document::Path;

/// Each path leads to the variables that were used, or to the Cluster's class if none were.
#[derive(Default)]
pub struct Patched<'a> {
    /// Only the labels whose domains the class does not spell out. The others are judged with the class.
    pub kubelets: Vec<Kubelet<'a>>,
    /// Of a cloud's own pool.
    pub min_sizes: Vec<(Path<'a>, i32)>,
    pub max_sizes: Vec<(Path<'a>, i32)>,
    pub not_run: Vec<NotRun<'a>>,
}

/// A patch that could write labels or sizes, and whose result is not known.
pub struct NotRun<'a> {
    pub path: Path<'a>,
    pub patch: &'a str,
    pub writes_sizes: bool,
    pub cause: WhyNotRun,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WhyNotRun {
    NotUnderstood,
    External,
    /// The Cluster's writer can bring that about, with large variables.
    TooMuchWork,
}
