//! One group as the policy would admit it.

use model::document::{Json, WrongType};
use model::nodes::Conventions;
use model::nodes::next_node::NextNode;
use model::objects::Object;
use model::objects::identity::Identity;
use model::objects::marker::List;
use model::objects::reference::Reference;

use crate::rules::Context;
use crate::rules::scale_from_zero::sync;

/// A node group, a pool entry or a NodePool.
pub struct Admitted<'g, 'a> {
    /// Which group it is.
    pub identity: Identity<'a>,
    /// Without the fixes, and with its lookups whatever the settings say.
    pub written: &'g Object<'a>,
    /// The provider's template or pool, if the way to the Nodes was read.
    pub infrastructure: Option<Reference<'a>>,
    /// The whole object that holds it.
    pub json: &'a Json<'a>,
    /// That object's fields of the wrong type.
    pub wrong_types: &'g [WrongType<'a>],
    pub(super) cx: Context<'g, 'a>,
}

impl<'g, 'a> Admitted<'g, 'a> {
    /// As the fixes leave it, with the lookups that the settings ask for.
    pub fn fixed(&self) -> &'g Object<'a> {
        self.cx.object
    }

    /// Whether it was saved from a cluster.
    pub fn is_stored(&self) -> bool {
        self.cx.is_dump
    }

    /// What the settings that hold for this group say of its Nodes.
    pub fn conventions(&self) -> &'g dyn Conventions {
        self.cx.settings
    }

    /// The annotation that the policy will give the group which is made of this pool entry.
    pub fn generated_later(&self, list: List) -> Option<String> {
        let cx = &self.cx;
        let scales_from_zero = cx.object.limits().is_some_and(|limits| limits.scale_from_zero());
        let is_generated = cx.object.entry.is_some() && cx.applies(sync::SYNC.id) && scales_from_zero;
        is_generated.then(|| NextNode::new(cx.object, list, cx.fix_settings, None).whole().to_annotation())
    }
}
