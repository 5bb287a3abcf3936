//! What the planning of every kind shares.

use std::collections::HashSet;

use model::rollout::has_placeholder;
use serde_json::Value;

use super::change::{Change, Effect, Subject};
use super::documents::{Document, Documents, ReadYaml, text, title};
use super::draft::{Draft, Held};
use super::gitops;
use super::sizes::{self, Scale};
use crate::{Object, ObjectId, Place, Snapshot};

/// The change that is planned.
pub struct Input<'i> {
    pub snapshots: model::Change<&'i Snapshot<'i>>,
    /// As [`pair`](crate::pair) gives them.
    pub pairs: &'i [model::Change<Option<Object<'i>>>],
    /// What runs now. It may be empty.
    pub live: &'i Snapshot<'i>,
    pub read_yaml: ReadYaml,
}

pub(super) struct Planner<'p> {
    pub documents: Documents<'p>,
    pub input: &'p Input<'p>,
    /// That of Cluster API's own kinds.
    pub api_group: &'p str,
    pub has_overrides: bool,
    /// The old objects that have no successor.
    pub removed: HashSet<ObjectId>,
    /// The names that several environments use. A dump is of one of them, and does not say which.
    pub namesakes: HashSet<[&'p str; 3]>,
    /// An extension that may update machines in place. It has no place if only the dump has it.
    pub extension: Option<Option<Place>>,
}

/// One group on both sides of the change.
pub(super) struct Group<'g> {
    pub scales: [Option<Scale>; 2],
    pub live: Option<i32>,
    pub subject: &'g dyn Fn() -> Subject,
}

/// Why a group comes or goes.
pub(super) type Existence = (Effect, Place, String);

impl Planner<'_> {
    pub(super) fn namespace(&self, object: &Document) -> &str {
        &self.documents.object(object.id).key().namespace
    }

    /// The dump, unless it might be of another environment's object.
    pub(super) fn live_for(&self, object: &Document) -> Option<&Snapshot<'_>> {
        let is_ambiguous = self.namesakes.contains(&[object.kind(), self.namespace(object), object.name()]);
        (!is_ambiguous).then_some(self.input.live)
    }

    pub(super) fn subject(&self, object: &Document, cluster: Option<&str>) -> Subject {
        Subject {
            kind: object.kind().to_owned(),
            namespace: self.namespace(object).to_owned(),
            cluster: cluster.filter(|it| !it.is_empty()).map(str::to_owned),
            name: object.name().to_owned(),
            is_control_plane: false,
            place: object.place(""),
        }
    }

    /// `None` for an object that is on both sides.
    pub(super) fn existence(&self, objects: &[Option<Document>; 2]) -> Option<Existence> {
        match objects {
            [Some(old), None] => Some(gitops::removal(old, !self.input.snapshots.after.gaps.may_hide_objects())),
            [None, Some(new)]
                if self
                    .live_for(new)
                    .is_some_and(|it| it.stored(new.kind(), self.namespace(new), new.name()).is_some()) =>
            {
                Some((
                    Effect::Unknown,
                    new.place(""),
                    format!("{} is not in the base, but the cluster has it already", new.title()),
                ))
            }
            [None, Some(new)] if self.input.snapshots.before.gaps.may_hide_objects() => Some((
                Effect::Unknown,
                new.place(""),
                format!("{} is not in the base, but may be in what could not be read", new.title()),
            )),
            [None, Some(new)] => Some((Effect::Create, new.place(""), format!("{} is new", new.title()))),
            _ => None,
        }
    }

    /// Adds what becomes of the group's size. `existence` is set for one that comes or goes.
    pub(super) fn finish(&self, group: &Group<'_>, existence: Option<Existence>, mut draft: Draft) -> Option<Change> {
        let effect = existence.as_ref().map_or(Effect::Unknown, |it| it.0);
        existence.into_iter().for_each(|(effect, place, message)| draft.add(effect, place, message));
        let sizes = match &group.scales {
            [Some(old), Some(new)] if effect != Effect::Delete => sizes::of_updated([old, new], group.live, &mut draft),
            [Some(old), _] => sizes::of_removed(old, group.live, effect),
            [None, new] => sizes::of_new(new.as_ref()?, effect),
        };
        draft.finish(group.subject, sizes)
    }

    /// Whether a reference leads nowhere now, while the base had what it, or the reference before it, named.
    pub(super) fn is_lost(&self, references: [&Value; 2], holders: [&Document; 2]) -> bool {
        let ([old, new], [old_holder, holder]) = (references, holders);
        !new.is_null()
            && !has_placeholder(&new["name"])
            && !self.input.snapshots.after.gaps.may_hide_objects()
            && self.documents.follow(new, holder).is_none()
            && match self.documents.follow(new, old_holder) {
                Some(removed) => self.is_deleted(&removed),
                None => {
                    let is_live = self
                        .input
                        .live
                        .stored(text(&new["kind"]), self.namespace(holder), text(&new["name"]))
                        .is_some();
                    !is_live && self.documents.follow(old, old_holder).is_some()
                }
            }
    }

    /// For an object of the base that the new manifests lack.
    pub(super) fn is_deleted(&self, object: &Document) -> bool {
        gitops::removal(object, !self.input.snapshots.after.gaps.may_hide_objects()).0 == Effect::Delete
    }

    /// Holds up what a pause does, and says that lifting one lets earlier changes through.
    pub(super) fn add_pause(&self, objects: [&Document; 2], draft: &mut Draft) {
        const ANNOTATION: &str = "cluster.x-k8s.io/paused";
        let pause = |object: &Document| {
            let by_field = if object.kind() == "Cluster" { Held::Everything } else { Held::NewSets };
            let by_annotation = !object.at("/metadata/annotations")[ANNOTATION].is_null();
            let annotation =
                by_annotation.then_some((Held::Everything, "/metadata/annotations/cluster.x-k8s.io~1paused"));
            annotation.or((object.spec()["paused"] == true).then_some((by_field, "/spec/paused")))
        };
        let (object, title) = (objects[1], objects[1].title());
        match objects.map(pause) {
            [_, Some((held, pointer))] => draft.hold(held, object.place(pointer), format!("{title} is paused")),
            [Some((_, pointer)), None] => {
                draft.add(
                    Effect::Unknown,
                    object.place(pointer),
                    format!("{title} is no longer paused, so earlier changes may roll out now"),
                );
            }
            _ => {}
        }
    }

    /// With such an extension, a rollout may keep the machines.
    pub(super) fn add_extension(&self, object: &Document, draft: &mut Draft) {
        if let Some(place) = self.extension.as_ref().filter(|_| draft.has(Effect::Replace)) {
            let message = "a runtime extension may update the machines in place instead";
            draft.add(Effect::Unknown, place.clone().unwrap_or_else(|| object.place("")), message);
            draft.may_update_in_place = true;
        }
    }
}

pub(super) fn missing(reference: &Value) -> String {
    format!("{} is not among the manifests", title(&reference["kind"], &reference["name"]))
}
