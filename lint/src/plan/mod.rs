//! `--plan`: has the engine plan the change, and places what it says.

mod headline;
mod outline;
mod placing;
mod revisions;

use std::collections::{HashMap, HashSet};

use node_autoscaling_policy::Policy;
use node_autoscaling_policy::fleet::Objects;
use node_autoscaling_policy::plan::{self, Effect, Input, Live, Pair};
pub use outline::{Line, Outline, Section};

use self::placing::Placer;
use crate::lookups::Catalog;
use crate::manifests::{Entry, Identity, Manifest, Manifests};
use crate::read::{InputError, Place};
use crate::report::{Cause, Change, Document, Level, Plan, Report, Verdict};

#[derive(Default)]
pub struct PlanOptions {
    pub live: Live,
    pub unrendered: Vec<Unrendered>,
}

/// A file that has changed, and that another program makes manifests from.
pub struct Unrendered {
    pub file: String,
    /// As in `kustomize patch`.
    pub what: &'static str,
    pub is_only_in_base: bool,
    /// Whether whole objects may have moved into it, or out of it.
    pub may_hold_objects: bool,
}

pub(crate) struct Planning<'m> {
    pub policy: &'m Policy,
    pub catalog: Catalog<'m>,
    pub old_versions: &'m [Option<&'m Manifest>],
    pub base_errors: &'m [InputError],
    pub options: &'m PlanOptions,
}

impl Planning<'_> {
    /// The report has its findings by now.
    pub(crate) fn add_to(&self, report: &mut Report) {
        let Self { catalog, options, base_errors, .. } = self;
        let has_templates = options.unrendered.iter().any(|it| it.may_hold_objects);
        let has_near_miss =
            report.unread_kinds.iter().any(|it| it.near_miss_of.is_some() && self.is_new_kind(&it.group, &it.kind));
        let is_whole =
            [base_errors.is_empty(), report.errors.is_empty() && !has_near_miss].map(|it| it && !has_templates);
        let plan = plan::plan(self.policy, catalog, &Input { pairs: &self.pairs(), is_whole, live: &options.live });

        let (mut placer, denied, folders) = (Placer::new(*catalog), self.denied(report), self.folders());
        let mut changes = Vec::with_capacity(plan.changes.len());
        for change in plan.changes {
            let object = change.subject.place.object;
            let folder = folders.contains(&catalog.manifest(object).identity()).then(|| catalog.environment(object));
            let mut change = Change { folder, ..placer.change(change) };
            change.causes.extend(denied.get(&object).cloned());
            changes.push(change);
        }
        changes.sort_by(|a, b| (&a.namespace, &a.cluster, &a.folder).cmp(&(&b.namespace, &b.cluster, &b.folder)));
        changes.extend(self.files());

        let note = "the plan takes each ${VAR} to have the same value before and after; render them to be sure";
        report.add_notes(plan.with_placeholder.map(|place| (catalog.place(&place), note.to_owned())));
        report.plan = Some(Plan { planned: plan.compared, changes, is_whole: report.errors.is_empty() });
    }

    fn is_new_kind(&self, group: &str, kind: &str) -> bool {
        !self.catalog.previous.iter().any(|it| it.kind() == kind && it.group() == group)
    }

    fn pairs(&self) -> Vec<Pair> {
        let old_ids: Vec<_> = self.old_versions.iter().map(|old| old.map(|it| self.catalog.id(it))).collect();
        let paired: HashSet<_> = old_ids.iter().flatten().collect();
        let removed = self.catalog.previous.iter().map(|it| self.catalog.id(it)).filter(|id| !paired.contains(id));
        let kept = old_ids.iter().enumerate().map(|(new, old)| [*old, Some(new)]);
        kept.chain(removed.map(|old| [Some(old), None])).collect()
    }

    /// The objects that several environments have.
    fn folders(&self) -> HashSet<Identity> {
        let repeated = |side: &Manifests| {
            let mut seen = HashSet::new();
            side.iter().map(Manifest::identity).filter(|it| !seen.insert(it.clone())).collect::<Vec<_>>()
        };
        [self.catalog.manifests, self.catalog.previous].into_iter().flat_map(repeated).collect()
    }

    /// For each object that the policy refuses, a cause that says so.
    fn denied(&self, report: &Report) -> HashMap<usize, Cause> {
        let documents = self.catalog.manifests.entries.iter().zip(&report.documents);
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
            Some((*object, cause))
        };
        documents.filter_map(cause).collect()
    }

    fn files(&self) -> impl Iterator<Item = Change> {
        let broken = self.base_errors.iter().map(|error| {
            Change::of_file(
                error.place.clone(),
                "this part of the base could not be read, so it was not compared".to_owned(),
                true,
            )
        });
        broken.chain(self.options.unrendered.iter().map(|it| {
            let message =
                format!("this {} changed, and is not rendered here; render both sides, and plan the output", it.what);
            Change::of_file(Place::whole_file(&it.file), message, it.is_only_in_base)
        }))
    }
}
