//! A runtime extension that may update machines in place, where a rollout would replace them.

use model::manifest::{AnyObject, updates_in_place};

use super::builder::ChangeBuilder;
use super::declared::Declared;
use super::input::PlanInput;
use super::outcome::cause::Unforeseeable;
use super::outcome::{Cause, Effect};
use crate::{Object, Place};

/// Where the plan has seen such an extension.
pub(super) enum InPlaceExtension {
    Nowhere,
    InManifests(Place),
    OnlyInDump,
}

impl InPlaceExtension {
    /// Only a dump shows what an extension handles, so without one any extension counts.
    pub(super) fn find(input: PlanInput<'_>) -> Self {
        let is_extension = |object: &Object<'_>| object.key().kind == "ExtensionConfig";
        let is_in_place = |stored: &Object<'_>| updates_in_place(AnyObject { json: &stored.json() });
        let in_dump: Vec<_> = input.live.objects().filter(is_extension).collect();
        let may_be_in_place = |declared: &Object<'_>| {
            let stored = in_dump.iter().find(|stored| stored.key().name == declared.key().name);
            stored.and_then(is_in_place).unwrap_or(true)
        };
        if let Some(declared) = input.snapshots.after.objects().filter(is_extension).find(may_be_in_place) {
            Self::InManifests(declared.place(""))
        } else if in_dump.iter().any(|stored| is_in_place(stored) == Some(true)) {
            Self::OnlyInDump
        } else {
            Self::Nowhere
        }
    }

    /// Adds it to the object's rollout, if there is one. The causes of that must be there by now.
    pub(super) fn add_to(&self, object: Declared<'_>, change: &mut ChangeBuilder) {
        let place = match self {
            Self::Nowhere => return,
            Self::InManifests(place) => place.clone(),
            Self::OnlyInDump => object.whole(),
        };
        if change.is_caused(Effect::Replace) {
            change.add(Cause::Unknown(Unforeseeable::InPlaceExtension), place);
        }
    }
}
