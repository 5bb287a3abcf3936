//! An object together with its JSON, and the cache of that JSON.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Deref;

use model::manifest::{AnyObject, ClusterSpec};
use model::rollout::Difference;
use serde_json::Value;

use super::input::PlanInput;
use super::outcome::GroupName;
use super::outcome::cause::KindAndName;
use crate::{Key, Object, ObjectId, Place, Side};

/// An object as its manifest declares it. It derefs to the view of that manifest.
#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    pub object: Object<'a>,
    pub view: AnyObject<'a>,
    /// Whose objects it refers to. That is its own side, unless only the dump has it: then it is planned on both.
    pub side: Side,
}

impl<'a> Deref for Declared<'a> {
    type Target = AnyObject<'a>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl<'a> Declared<'a> {
    /// `json` is the object [as it is written](crate::Content::as_written).
    pub(super) fn new(object: Object<'a>, json: &'a Value) -> Self {
        Self { object, view: AnyObject { json }, side: object.id().side }
    }

    pub(super) fn kind_and_name(self) -> KindAndName {
        KindAndName::new(self.kind(), self.name())
    }

    pub(super) fn namespace(self) -> &'a str {
        &self.object.key().namespace
    }

    pub(super) fn is_from_dump(self) -> bool {
        self.object.id().side == Side::Live
    }

    /// For a Cluster: the ClusterClass that it names.
    pub(super) fn key_of_class(self, api_group: &str) -> Key {
        let class = ClusterSpec::of(self.view).class();
        Key::new(api_group, "ClusterClass", class.namespace.unwrap_or(self.namespace()), class.name)
    }

    /// Its name in a plan, as a group of this Cluster. An empty `cluster` is none.
    pub(super) fn group_name(self, cluster: &str) -> GroupName {
        GroupName {
            kind: self.kind().to_owned(),
            namespace: self.namespace().to_owned(),
            cluster: (!cluster.is_empty()).then(|| cluster.to_owned()),
            name: self.name().to_owned(),
            is_control_plane: false,
            place: self.whole(),
        }
    }

    /// The place of the object itself.
    pub(super) fn whole(self) -> Place {
        self.place("")
    }

    pub(super) fn place(self, pointer: impl Into<String>) -> Place {
        self.object.place(pointer)
    }

    /// The place of a difference between two `spec`s.
    pub(super) fn place_in_spec(self, difference: &Difference) -> Place {
        self.place(self.spec().pointer_to(&difference.pointer()))
    }
}

/// The JSON of the objects that others refer to. Many groups may share a template, so each is read only once.
pub(super) struct JsonCache(HashMap<ObjectId, OnceCell<Value>>);

impl JsonCache {
    pub(super) fn new(input: PlanInput<'_>) -> Self {
        let objects =
            [input.snapshots.before, input.snapshots.after, input.live].into_iter().flat_map(|it| it.objects());
        Self(objects.map(|object| (object.id(), OnceCell::new())).collect())
    }

    pub(super) fn read<'a>(&'a self, object: Object<'a>) -> Declared<'a> {
        Declared::new(object, self.0[&object.id()].get_or_init(|| object.as_written()))
    }
}
