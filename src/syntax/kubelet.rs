//! Kubelet's `--node-labels` and `--register-with-taints` flags.

use std::collections::{BTreeMap, HashSet};

use super::taint::{Taint, TaintError};
use super::{label, template};

/// Labels in Kubernetes' own domains that describe the platform, and that a Node may claim.
const PLATFORM_LABELS: [&str; 9] = [
    "kubernetes.io/os",
    "kubernetes.io/arch",
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "beta.kubernetes.io/os",
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
];
pub(crate) const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LabelError {
    Key,
    Reserved,
    Value,
}

pub(crate) fn is_platform_label(key: &str) -> bool {
    PLATFORM_LABELS.contains(&key)
}

/// The labels of a `--node-labels` value. The last of a repeated key wins.
pub(crate) fn labels(flag: &str) -> BTreeMap<&str, &str> {
    let mut labels = BTreeMap::new();
    for item in template::split(flag, ',').filter(|item| !item.is_empty()) {
        let (key, value) = template::split_once(item, '=').unwrap_or((item, ""));
        labels.insert(key.trim(), value.trim());
    }
    labels
}

/// Why kubelet would exit on this label. A templated key or value is unknown, and passes.
pub(crate) fn label_error(key: &str, value: &str) -> Option<LabelError> {
    if template::is_templated(key) {
        None
    } else if !label::is_key(key) {
        Some(LabelError::Key)
    } else if label::is_reserved(key) && !may_set_reserved(key) {
        Some(LabelError::Reserved)
    } else if !label::is_value(value) && !template::is_templated(value) {
        Some(LabelError::Value)
    } else {
        None
    }
}

/// The few keys in Kubernetes' own domains that kubelet may put on its Node.
pub(crate) fn may_set_reserved(key: &str) -> bool {
    let open_domains = ["kubelet.kubernetes.io", "node.kubernetes.io"];
    key == HOSTNAME_LABEL
        || is_platform_label(key)
        || open_domains.iter().any(|open| label::is_under(label::prefix(key), open))
}

/// Reads the taints of one kubelet, which may be spread over several fields.
#[derive(Default)]
pub(crate) struct TaintReader<'a> {
    seen: HashSet<(&'a str, &'a str)>,
}

impl<'a> TaintReader<'a> {
    /// Each item of a `--register-with-taints` value with its verdict, less the templated ones.
    pub(crate) fn read(&mut self, flag: &'a str) -> impl Iterator<Item = (&'a str, Result<Taint<'a>, TaintError>)> {
        template::split(flag, ',')
            .filter(|item| !flag.is_empty() && !template::is_templated(item) && !is_removal(item))
            .map(|item| (item, Taint::parse(item).and_then(|taint| self.first_of_its_kind(taint))))
    }

    fn first_of_its_kind(&mut self, taint: Taint<'a>) -> Result<Taint<'a>, TaintError> {
        let is_first = self.seen.insert((taint.key, taint.effect));
        is_first.then_some(taint).ok_or(TaintError::Repeated)
    }
}

/// Kubelet shares kubectl's parser, so it accepts `key-`, which removes a taint, and ignores it.
fn is_removal(item: &str) -> bool {
    item.strip_suffix('-').is_some_and(|taint| label::is_key(taint) || Taint::parse(taint).is_ok())
}
