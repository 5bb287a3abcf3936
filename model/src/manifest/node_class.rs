//! A NodePool's reference to its NodeClass.

use super::fields::at;
use super::object::AnyObject;
use super::reference::ObjectReference;
use crate::Change;

/// As a pointer from the NodePool's `spec`.
pub const REFERENCE: &str = "/template/spec/nodeClassRef";

/// The NodeClass that a pool names. A reference of `v1beta1` may have only a name, and is then to AWS's kind.
pub fn reference(pool: AnyObject<'_>) -> ObjectReference<'_> {
    let mut reference = ObjectReference::new(pool.spec().at(REFERENCE));
    if reference.group.is_empty() && reference.kind != "AKSNodeClass" {
        reference.group = "karpenter.k8s.aws";
        if reference.kind.is_empty() {
            reference.kind = "EC2NodeClass";
        }
    }
    reference
}

/// Whether the reference gets another group or kind, which the CRD of `v1` refuses.
pub fn changes_type(pools: Change<AnyObject<'_>>) -> bool {
    let references = pools.map(reference);
    let references = references.as_ref();
    let are_of_v1 = references.all(|it| at(it.written.value, "/group").is_string());
    are_of_v1 && (references.map(|it| it.group).differs() || references.map(|it| it.kind).differs())
}
