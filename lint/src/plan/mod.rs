//! `--plan`: has the engine plan the change, and places what it says.

mod headline;
mod outline;
mod placing;

use std::collections::{HashMap, HashSet};

use fleet::plan::{self, Effect, Input};
use fleet::{Content, Key, Object, ObjectId, Snapshot, Unread, UnreadCause};
pub use outline::{Line, Outline, Section};

use self::placing::Placer;
use crate::read::{self, Place};
use crate::report::{Cause, Change, Document, Level, Plan, Report, Verdict};
use crate::store::{Entry, Manifest, Manifests, Store};

pub(crate) struct Planning<'m> {
    pub store: &'m Store,
    pub snapshots: model::Change<&'m Snapshot<'m>>,
    pub pairs: &'m [model::Change<Option<Object<'m>>>],
    pub live: &'m Snapshot<'m>,
}

impl Planning<'_> {
    /// The report has its findings by now.
    pub(crate) fn add_to(&self, report: &mut Report) {
        let Self { store, snapshots, pairs, live } = *self;
        self.note_misspelled_kinds(report);
        let plan = plan::plan(&Input { snapshots, pairs, live, read_yaml: read::value });

        let (mut placer, denied, repeated) = (Placer::new(store), self.denied(report), self.repeated_keys());
        let mut changes = Vec::with_capacity(plan.changes.len());
        for change in plan.changes {
            let id = change.subject.place.object;
            let object = if id.side == fleet::Side::Base { snapshots.before } else { snapshots.after }.object(id);
            let folder = repeated.contains(object.key()).then(|| object.environment());
            let mut change = Change { folder, ..placer.change(change) };
            change.causes.extend(denied.get(&id).cloned());
            changes.push(change);
        }
        changes.sort_by(|a, b| (&a.namespace, &a.cluster, &a.folder).cmp(&(&b.namespace, &b.cluster, &b.folder)));
        changes.extend(self.files());

        let note = "the plan takes each ${VAR} to have the same value before and after; render them to be sure";
        report.add_notes(plan.with_placeholder.map(|place| (store.place(&place), note.to_owned())));
        report.plan = Some(Plan { planned: plan.compared, changes, is_whole: report.errors.is_empty() });
    }

    /// An object whose kind the change has misspelled must not pass for one that was deleted.
    fn note_misspelled_kinds(&self, report: &Report) {
        for unread in report.unread_kinds.iter().filter(|unread| unread.near_miss_of.is_some()) {
            if !self.store.base.iter().any(|old| old.kind() == unread.kind && old.group() == unread.group) {
                let gap = Unread { file: unread.place.file.clone(), cause: UnreadCause::MisspelledKind };
                self.snapshots.after.gaps.add_unread(gap);
            }
        }
    }

    /// Those of the objects that several environments have.
    fn repeated_keys(&self) -> HashSet<&Key> {
        fn repeated(side: &Manifests) -> impl Iterator<Item = &Key> {
            let mut seen = HashSet::new();
            side.iter().map(Manifest::key).filter(move |key| !seen.insert(*key))
        }
        repeated(&self.store.head).chain(repeated(&self.store.base)).collect()
    }

    /// For each object that the policy refuses, a cause that says so.
    fn denied(&self, report: &Report) -> HashMap<ObjectId, Cause> {
        let documents = self.store.head.entries.iter().zip(&report.documents);
        let cause = |(entry, document): (&Entry, &Document)| {
            let (Entry::Object(object), Verdict::Denied) = (entry, document.verdict) else { return None };
            let denial = document.findings.iter().map(|at| &report.findings[*at]).find(|it| it.level == Level::Deny)?;
            let cause = Cause {
                place: Place { excerpt: None, ..denial.place.clone() },
                path: denial.path.clone(),
                effect: Effect::Stalls,
                message: format!(
                    "the policy denies the object by {}, so this happens only once it is admitted",
                    denial.rule
                ),
                is_in_base: false,
            };
            Some((self.store.head.objects()[*object].id(), cause))
        };
        documents.filter_map(cause).collect()
    }

    fn files(&self) -> impl Iterator<Item = Change> {
        let broken = self.store.base.errors.iter().map(|error| {
            Change::of_file(
                error.place.clone(),
                "this part of the base could not be read, so it was not compared".to_owned(),
                true,
            )
        });
        broken.chain(self.store.unrendered.iter().map(|it| {
            let message =
                format!("this {} changed, and is not rendered here; render both sides, and plan the output", it.what);
            Change::of_file(Place::whole_file(&it.file), message, it.is_only_in_base)
        }))
    }
}
