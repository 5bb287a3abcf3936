//! Follows references to templates and NodeClasses, and tells when a change has broken one.

use model::Change;
use model::manifest::ObjectReference;
use model::syntax::placeholder;

use super::declared::Declared;
use super::existence;
use super::outcome::cause::KindAndName;
use super::planner::Planner;
use crate::{Key, Place};

/// A reference, with the object that holds it.
#[derive(Clone)]
pub(super) struct HeldReference<'a> {
    pub holder: Declared<'a>,
    pub to: ObjectReference<'a>,
}

impl<'a> HeldReference<'a> {
    /// The object that it names, on its holder's side of the change.
    pub(super) fn follow(&self, planner: &Planner<'a>) -> Option<Declared<'a>> {
        self.to.is_set().then(|| planner.follow(self.holder, &self.key()))?
    }

    pub(super) fn kind_and_name(&self) -> KindAndName {
        KindAndName::new(self.to.kind, self.to.name)
    }

    pub(super) fn place_of_name(&self) -> Place {
        self.holder.place(self.to.pointer_to_name())
    }

    /// Whether the change leaves this new reference leading nowhere.
    ///
    /// Manifests often lack what they refer to. So it counts only if `old_holder`'s side had the object, which is now
    /// deleted, or if `had_predecessor` says that it had one in its stead, and this one is not in the dump either.
    pub(super) fn is_lost(&self, planner: &Planner<'a>, old_holder: Declared<'a>, had_predecessor: bool) -> bool {
        let may_be_somewhere = placeholder::is_in(self.to.name) || planner.may_miss_new_objects();
        if !self.to.is_set() || may_be_somewhere || self.follow(planner).is_some() {
            return false;
        }
        let in_base = Self { holder: old_holder, to: self.to.clone() };
        match in_base.follow(planner) {
            Some(removed) => existence::is_pruned(planner, removed),
            None => had_predecessor && planner.input.live.stored(&self.key()).is_none(),
        }
    }

    pub(super) fn key(&self) -> Key {
        Key::new(self.to.group, self.to.kind, self.holder.namespace(), self.to.name)
    }
}

/// What has become of the object behind a reference that a group has on both sides.
pub(super) enum ReferredObject<'a> {
    /// See [`HeldReference::is_lost`].
    Lost,
    /// The reference names the same object, and both sides have it.
    Kept(Change<Declared<'a>>),
    /// The reference names another object, or one that is out of sight.
    NotComparable,
}

impl<'a> ReferredObject<'a> {
    pub(super) fn of(planner: &Planner<'a>, references: Change<&HeldReference<'a>>) -> Self {
        let objects = references.map(|reference| reference.follow(planner));
        if references.after.is_lost(planner, references.before.holder, objects.before.is_some()) {
            return Self::Lost;
        }
        match objects.both() {
            Some(objects) if !is_moved(references) => Self::Kept(objects),
            _ => Self::NotComparable,
        }
    }
}

/// Whether the new reference names another object than the old one.
pub(super) fn is_moved(references: Change<&HeldReference<'_>>) -> bool {
    !references.after.to.has_target_of(&references.before.to)
}
