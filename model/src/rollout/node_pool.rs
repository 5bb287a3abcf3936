//! The hash of a NodePool's template. Karpenter takes every Node with another hash to have drifted.

use serde_json::Value;

use super::content::{FieldDefaults, compare};
use super::difference::{Difference, doubt_all};
use super::doubt::Doubt;
use super::node_group::reference;
use crate::Change;
use crate::manifest::{first_set, group_of, node_class, text};
use crate::objects::node_pool::default_expiry;
use crate::syntax::{duration, placeholder};

/// The fields of `spec` that never change in place, even where they replace nothing.
pub const NEVER_IN_PLACE: [&str; 8] =
    ["/template/metadata", TAINTS, START_UP_TAINTS, node_class::REFERENCE, EXPIRY, GRACE_PERIOD, "/replicas", LIMITS];

const TAINTS: &str = "/template/spec/taints";
const START_UP_TAINTS: &str = "/template/spec/startupTaints";
const EXPIRY: &str = "/template/spec/expireAfter";
const V1BETA1_EXPIRY: &str = "/disruption/expireAfter";
const GRACE_PERIOD: &str = "/template/spec/terminationGracePeriod";
const KUBELET: &str = "/template/spec/kubelet";
const LIMITS: &str = "/limits";

/// The differences that change the hash. An empty list or map is not the same as none.
pub fn hashed(specs: Change<&Value>) -> Vec<Difference> {
    let mut found = Vec::new();
    for field in ["/template/metadata/labels", "/template/metadata/annotations"] {
        found.extend(compare(field, specs.at(field), FieldDefaults::Known));
    }
    for field in [TAINTS, START_UP_TAINTS] {
        found.extend(taints(field, specs.at(field)));
    }
    found.extend(expiry(specs));
    found.extend(time(GRACE_PERIOD, specs.at(GRACE_PERIOD)));
    found.extend(other_node_class(specs.at(node_class::REFERENCE)));
    found.extend(kubelet(specs.at(KUBELET)));
    found
}

/// The entries of `limits` that are written differently. They drift no Node.
pub fn limits(specs: Change<&Value>) -> Vec<Difference> {
    compare(LIMITS, specs.at(LIMITS), FieldDefaults::Known)
}

fn taints(field: &'static str, lists: Change<&Value>) -> Option<Difference> {
    let has_placeholder = lists.any(placeholder::is_in_value);
    let has_other_hash = lists.map(taints_as_hashed).differs();
    has_other_hash.then(|| Difference::new(field, lists).with_doubt_if(has_placeholder, Doubt::Placeholder))
}

/// The hash of a list is the exclusive or of its items': order is lost, and two that are alike cancel out.
fn taints_as_hashed(list: &Value) -> Option<String> {
    let as_text = |taint: &Value| ["key", "value", "effect", "timeAdded"].map(|name| text(&taint[name])).join("\n");
    let texts: Vec<_> = list.as_array()?.iter().map(as_text).collect();
    // Sorting `&str` reuses code that the module has already.
    let mut texts: Vec<_> = texts.iter().map(String::as_str).collect();
    texts.sort_unstable();
    let left_over = texts.chunk_by(|a, b| a == b).filter(|alike| alike.len() % 2 == 1);
    Some(left_over.map(|alike| alike[0]).collect())
}

/// `v1beta1` has the expiry outside the template, and so outside the hash.
fn expiry(specs: Change<&Value>) -> Option<Difference> {
    let is_outside_hash = specs.at(EXPIRY).all(Value::is_null) && !specs.at(V1BETA1_EXPIRY).all(Value::is_null);
    if is_outside_hash {
        return None;
    }
    let default = Value::from(default_expiry(group_of(specs.at(node_class::REFERENCE).after)));
    let written = specs.map(|spec| first_set(spec, &[EXPIRY, V1BETA1_EXPIRY]).value);
    time(EXPIRY, written.map(|value| if value.is_null() { &default } else { value }))
}

/// A duration that is now another, however each is spelled.
fn time(field: &'static str, values: Change<&Value>) -> Option<Difference> {
    let lengths = values.map(|value| value.as_str().and_then(duration::parse));
    let is_same = values.is_same() || (lengths.before.is_some() && lengths.is_equal());
    (!is_same).then(|| Difference::new(field, values))
}

fn other_node_class(references: Change<&Value>) -> Option<Difference> {
    // `v1beta1` may leave out the group and the kind, which the conversion fills in.
    let is_short = references.any(|it| group_of(it).is_empty() || it["kind"].is_null());
    if is_short && references.at("/name").is_equal() {
        return None;
    }
    reference(node_class::REFERENCE, references)
}

fn kubelet(settings: Change<&Value>) -> Vec<Difference> {
    let mut found = compare(KUBELET, settings, FieldDefaults::Known);
    doubt_all(&mut found, settings.after.is_null().then_some(Doubt::KubeletMoved));
    found
}
