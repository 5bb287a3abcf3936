//! `--plan`: has the fleet plan the change, and adds the result to the report.

// Each module uses only those above it.
mod heading;
mod headline;
mod placing;

mod summary;

mod outline;

use std::collections::{HashMap, HashSet};

use fleet::plan::cause::Blocker;
use fleet::plan::{Cause, PlanInput};
use fleet::{Content, Key, Object, ObjectId, Snapshot, Unread, UnreadCause};
use model::Change;
pub use outline::{Outline, OutlineLine, OutlineSection};

use self::placing::Placer;
use crate::read::{self, InputError, Place};
use crate::report::{Level, Plan, Report, ReportedCause, ReportedChange, Verdict};
use crate::store::{Entry, Manifest, Manifests, Store};

const PLACEHOLDER_NOTE: &str =
    "the plan takes each ${VAR} to have the same value before and after; render them to be sure";

const UNREADABLE_BASE: &str = "this part of the base could not be read, so it was not compared";
const NO_GROUP_IN_SIGHT: &str = "files have changed, and no node group, Cluster or NodePool can be seen on either side, \
                                 so nothing shows what becomes of the machines; check the path, and how they are rendered";

/// The change that is planned, with the store that knows its files.
pub(crate) struct Planning<'m> {
    pub store: &'m Store,
    pub snapshots: Change<&'m Snapshot<'m>>,
    pub pairs: &'m [Change<Option<Object<'m>>>],
    pub live: &'m Snapshot<'m>,
}

impl Planning<'_> {
    /// Adds the plan to a report that has its findings by now.
    pub(crate) fn add_to(&self, report: &mut Report) {
        let Self { store, snapshots, pairs, live } = *self;
        self.note_misspelled_kinds(report);
        let input = PlanInput { snapshots, pairs, live, read_yaml: read::value };
        let plan = fleet::plan::plan(input);

        let denials = self.denials(report);
        let repeated_keys = self.repeated_keys();
        let mut placer = Placer::new(store);
        let mut changes = Vec::with_capacity(plan.changes.len());
        for change in plan.changes {
            let object = input.object(change.group.place.object);
            let by_place = || repeated_keys.contains(object.key()).then(|| object.environment());
            let folder = store
                .manifest(object.id())
                .build_name()
                .or_else(by_place)
                .map(|it| if it.is_empty() { ".".to_owned() } else { it });
            let mut reported = placer.change(change, folder);
            reported.causes.extend(denials.get(&object.id()).cloned());
            changes.push(reported);
        }
        changes.sort_by(|a, b| (&a.namespace, &a.cluster, &a.folder).cmp(&(&b.namespace, &b.cluster, &b.folder)));
        changes.extend(self.files_not_compared());
        let is_blind = plan.compared == 0
            && !store.has_unrendered_groups
            && live.is_empty()
            && changes.is_empty()
            && report.errors.is_empty();
        let unseen = store.first_changed_file.iter().filter(|_| is_blind);
        changes.extend(unseen.map(|file| ReportedChange::of_file(Place::whole_file(file), NO_GROUP_IN_SIGHT, false)));

        report.add_notes(plan.with_placeholder.map(|place| (store.place(&place), PLACEHOLDER_NOTE.to_owned())));
        report.plan = Some(Plan {
            planned: plan.compared,
            changes,
            unread: store.unrendered.iter().map(|it| InputError::in_file(&it.file, &it.message)).collect(),
            has_more_groups: store.has_unrendered_groups,
            is_whole: report.errors.is_empty(),
        });
    }

    /// Notes a gap for each kind that the change has misspelled, so that its object does not pass for a deleted one.
    fn note_misspelled_kinds(&self, report: &Report) {
        for unread in report.unread_kinds.iter().filter(|unread| unread.near_miss_of.is_some()) {
            if !self.store.base.iter().any(|old| old.kind() == unread.kind && old.group() == unread.group) {
                let gap = Unread { file: unread.place.file.clone(), cause: UnreadCause::MisspelledKind };
                self.snapshots.after.gaps.add_unread(gap);
            }
        }
    }

    /// The keys of the objects that several environments have.
    fn repeated_keys(&self) -> HashSet<&Key> {
        fn repeated(side: &Manifests) -> impl Iterator<Item = &Key> {
            let mut seen = HashSet::new();
            side.iter().map(Manifest::key).filter(move |key| !seen.insert(*key))
        }
        repeated(&self.store.head).chain(repeated(&self.store.base)).collect()
    }

    /// For each object that the policy denies, a cause that says so.
    fn denials(&self, report: &Report) -> HashMap<ObjectId, ReportedCause> {
        let mut causes = HashMap::new();
        for (entry, document) in self.store.head.entries.iter().zip(&report.documents) {
            let mut findings = document.findings.iter().map(|position| &report.findings[*position]);
            if let Entry::Object(position) = entry
                && matches!(document.verdict, Verdict::Denied)
                && let Some(denial) = findings.find(|finding| finding.level == Level::Deny)
            {
                let cause = Cause::Blocked(Blocker::Denied { rule: denial.rule });
                let id = self.store.head.objects()[*position].id();
                causes.insert(id, ReportedCause::new(&cause, denial.place.clone(), denial.path.clone()));
            }
        }
        causes
    }

    /// A change for each part of the base that does not parse, and for each changed file that is not rendered.
    fn files_not_compared(&self) -> Vec<ReportedChange> {
        let mut changes = Vec::new();
        for error in &self.store.base.errors {
            changes.push(ReportedChange::of_file(error.place.clone(), UNREADABLE_BASE, true));
        }
        for file in &self.store.unrendered {
            changes.push(ReportedChange::of_file(Place::whole_file(&file.file), &file.message, file.is_only_in_base));
        }
        changes
    }
}
