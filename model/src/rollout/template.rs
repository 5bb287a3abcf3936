//! Compares two versions of a provider's template.

use serde_json::Value;

use super::content::{FieldDefaults, compare};
use super::difference::{Difference, doubt_all};
use super::doubt::Doubt;
use super::{control_plane, kubeadm};
use crate::Change;
use crate::manifest::{AnyObject, is_kubeadm};
use crate::patches::TemplateHolder;

/// Where a template has its provider's fields.
pub const SPEC: &str = "/spec/template/spec";
const METADATA: [&str; 2] = ["/spec/template/metadata/labels", "/spec/template/metadata/annotations"];

/// The edits to an object that a node group or a control plane refers to, with pointers from its
/// [`provider_spec`](AnyObject::provider_spec).
pub fn edits(objects: Change<AnyObject<'_>>) -> Vec<Difference> {
    let specs = objects.map(|object| object.provider_spec().value);
    if is_kubeadm(objects.after.kind()) {
        kubeadm::differences("", specs)
    } else {
        compare("", specs, FieldDefaults::Unknown)
    }
}

/// The differences for which the topology controller makes a new template, or rolls out a control plane.
///
/// `kinds` are those that the class names, since a template may be out of sight. See [`pointer_from_root`] for the
/// places.
pub fn in_topology(holder: TemplateHolder, kinds: Change<&str>, templates: Change<&Value>) -> Vec<Difference> {
    let specs = templates.at(SPEC);
    if holder == TemplateHolder::ControlPlane && kinds.after.ends_with("ControlPlaneTemplate") {
        return control_plane::differences(kinds.after, specs);
    }
    let mut found = if kinds.differs() {
        vec![Difference::new("/kind", kinds.map(Value::from).as_ref())]
    } else if is_kubeadm(kinds.after) {
        kubeadm::differences("", specs)
    } else {
        let is_converted = templates.at("/apiVersion").differs();
        let doubt_other_shape = |difference: Difference| match is_converted && !difference.is_plain_edit {
            true => Difference { doubt: Some(Doubt::Converted), ..difference },
            false => difference,
        };
        compare("", specs, FieldDefaults::Unknown).into_iter().map(doubt_other_shape).collect()
    };
    for field in METADATA {
        found.extend(compare(field, templates.at(field).map(null_if_empty), FieldDefaults::Known));
    }
    if holder == TemplateHolder::MachinePool {
        doubt_all(&mut found, Some(Doubt::PoolProviderDecides));
    }
    found
}

/// Where a difference that [`in_topology`] found is. Its own pointer is from [`SPEC`], unless it is in the metadata.
pub fn pointer_from_root(difference: &Difference) -> String {
    let start = if METADATA.contains(&difference.field) { "" } else { SPEC };
    [start, &difference.pointer()].concat()
}

fn null_if_empty(map: &Value) -> &Value {
    if map.as_object().is_some_and(|members| !members.is_empty()) { map } else { &Value::Null }
}
