//! The body of a request to `/scale`.

use crate::document::Field;
use crate::objects::Object;
use crate::objects::keys::GroupKind;
use crate::objects::kind::KARPENTER_GROUP;
use crate::objects::object::Scale;
use crate::objects::reference::{LookedUp, Reference, Relation};
use crate::objects::replicas::Count;

/// `parent` is `None` for a NodePool.
pub(super) fn read<'a>(parent: Option<GroupKind>, root: &Field<'a, '_>, object: &mut Object<'a>) {
    let mut replicas = Count::read(root.at(&["spec", "replicas"]));
    // A Scale leaves out a count of zero.
    if !replicas.is_set {
        replicas.value = Some(0);
    }
    object.scale = Some(Box::new(Scale { replicas, is_of_node_pool: parent.is_none(), group: LookedUp::default() }));
    object.references.push(match parent {
        Some(kind) => Reference::to_own_kind(Relation::ScaledGroup, kind.name()),
        None => Reference { group: Some(KARPENTER_GROUP), ..Reference::to_own_kind(Relation::ScaledGroup, "NodePool") },
    });
}
