//! Kubelet's `--node-labels` and `--register-with-taints` flags.

use std::collections::{BTreeMap, HashSet};

use super::known_domain::KnownDomain;
use super::taint::{Taint, TaintError};
use super::{label, template};

pub const LABELS_FLAG: &str = "node-labels";
pub const TAINTS_FLAG: &str = "register-with-taints";

const OPEN_DOMAINS: [&str; 2] = ["kubelet.kubernetes.io", "node.kubernetes.io"];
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
pub const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelError {
    Key,
    Reserved,
    Value,
}

/// Kubelet reads `_` in a flag's name as `-`.
pub fn is_flag(written: &str, name: &str) -> bool {
    written.bytes().map(|byte| if byte == b'_' { b'-' } else { byte }).eq(name.bytes())
}

pub fn is_platform_label(key: &str) -> bool {
    PLATFORM_LABELS.contains(&key)
}

/// The labels of a `--node-labels` value. The last of a repeated key wins.
pub fn labels(flag: &str) -> BTreeMap<&str, &str> {
    let mut labels = BTreeMap::new();
    for item in template::split(flag, ',').filter(|item| !item.is_empty()) {
        let (key, value) = template::split_once(item, '=').unwrap_or((item, ""));
        labels.insert(key.trim(), value.trim());
    }
    labels
}

/// Why kubelet would exit on this label. What a placeholder hides is unknown, and passes.
pub fn label_error(key: &str, value: &str) -> Option<LabelError> {
    if template::is_templated(key) {
        KnownDomain::of(key).filter(|domain| is_closed(*domain)).map(|_| LabelError::Reserved)
    } else if label::is_key(key) && label::is_reserved(key) && !may_set_reserved(key) {
        Some(LabelError::Reserved)
    } else {
        form_error(key, value)
    }
}

/// Why no Node could have this label.
pub fn form_error(key: &str, value: &str) -> Option<LabelError> {
    if template::is_templated(key) {
        None
    } else if !label::is_key(key) {
        Some(LabelError::Key)
    } else {
        (!label::is_value(value) && !template::is_templated(value)).then_some(LabelError::Value)
    }
}

/// Whether kubelet may set no key at all in this domain.
fn is_closed(domain: KnownDomain<'_>) -> bool {
    let mut allowed_keys = PLATFORM_LABELS.iter().chain(&[HOSTNAME_LABEL]);
    let may_be_allowed = match domain {
        KnownDomain::Whole(domain) => allowed_keys.any(|key| label::prefix(key) == domain),
        _ => allowed_keys.any(|key| domain.may_be_under(label::prefix(key)) && !domain.is_under(label::prefix(key))),
    };
    label::RESERVED_DOMAINS.iter().any(|reserved| domain.is_under(reserved))
        && !OPEN_DOMAINS.iter().any(|open| domain.may_be_under(open))
        && !may_be_allowed
}

/// The few keys in Kubernetes' own domains that kubelet may put on its Node.
pub fn may_set_reserved(key: &str) -> bool {
    key == HOSTNAME_LABEL
        || is_platform_label(key)
        || OPEN_DOMAINS.iter().any(|open| label::is_under(label::prefix(key), open))
}

/// The items of a `--register-with-taints` value.
pub fn taints(flag: &str) -> impl Iterator<Item = &str> {
    template::split(flag, ',').filter(|_| !flag.is_empty())
}

/// Reads the taints of one kubelet, which may be spread over several fields.
#[derive(Default)]
pub struct TaintReader<'a> {
    seen: HashSet<(&'a str, &'a str)>,
}

impl<'a> TaintReader<'a> {
    /// `None` for an item that is templated, or adds no taint.
    pub fn read(&mut self, item: &'a str) -> Option<Result<Taint<'a>, TaintError>> {
        (!template::is_templated(item) && !is_removal(item))
            .then(|| Taint::parse(item).and_then(|taint| self.first_of_its_kind(taint)))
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
