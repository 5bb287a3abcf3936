//! Judges manifests, and keeps what can be known without a cluster.

use std::collections::HashSet;

use node_autoscaling_policy::{Decision, Finding, Outcome, Policy};

use crate::base;
use crate::class_changes::ClassChanges;
use crate::judge::{Judge, MAX_FINDINGS_PER_OBJECT, diagnostic, fixed, rests_on_placeholder};
use crate::lookups::{Catalog, Related};
use crate::manifests::{Entry, Kinds, Manifest, Manifests, User, old_versions};
use crate::plan::{PlanOptions, Planning};
use crate::read::{InputError, Place};
use crate::report::{Document, PassedOver, Report, Verdict};

#[derive(Default)]
pub struct Options {
    pub user: User,
    pub hides_fixes: bool,
    /// Fills in [`Document::fixed`].
    pub wants_fixed_objects: bool,
    /// Where the previous manifests came from, if any were asked for.
    pub base_name: Option<String>,
    /// Adds the plan to the report.
    pub plan: Option<PlanOptions>,
}

pub fn check(policy: &Policy, manifests: Manifests, previous: Manifests) -> Report {
    check_with(policy, manifests, previous, &Options::default())
}

/// An object that `previous` also holds is judged as an update, and any other as new.
pub fn check_with(policy: &Policy, mut manifests: Manifests, mut previous: Manifests, options: &Options) -> Report {
    let kinds = Kinds::of(policy);
    let mut report = manifests.start_report(&kinds);
    let (is_base_whole, base_errors) = (previous.errors.is_empty(), previous.errors.clone());
    report.add_notes(previous.errors.drain(..).map(base::note_on_error));
    let old_versions = old_versions(manifests.objects(), previous.objects());
    if let Some(name) = options.base_name.as_deref().filter(|_| is_base_whole || previous.iter().next().is_some()) {
        let note = base::note_on_pairing(&manifests, &previous, &old_versions, &kinds);
        report.add_notes(note.map(|note| (Place::whole_file(name), note)));
    }

    let judge = Judge { policy, user: &options.user, manifests: &manifests, previous: &previous };
    let catalog = Catalog { manifests: &manifests, previous: &previous, user: &options.user };
    let mut run = Run {
        judge,
        options,
        report,
        class_changes: ClassChanges::new(judge, &catalog),
        printer: fixed::Printer::default(),
    };
    for entry in &manifests.entries {
        let document = match entry {
            Entry::Object(at) => {
                let manifest = &manifests.objects()[*at];
                let document = run.document(manifest, old_versions[*at], &kinds);
                run.with_text_warnings(document, manifest, &kinds)
            }
            Entry::Other(document) => Document::clone(document),
        };
        run.report.documents.push(document);
    }

    let Run { mut report, class_changes, .. } = run;
    class_changes.report(&old_versions, &kinds, &mut report);
    let notes = report.documents.iter().flat_map(|it| it.notes.iter().map(|note| (it.place.clone(), note.clone())));
    report.add_notes(notes.collect::<Vec<_>>());
    if let Some(plan) = &options.plan {
        let catalog = Catalog { manifests: &manifests, previous: &previous, user: &options.user };
        Planning { policy, catalog, old_versions: &old_versions, base_errors: &base_errors, options: plan }
            .add_to(&mut report);
    }
    report.nothing_checked = (report.checked == 0).then(|| report.why_nothing());
    report
}

struct Run<'m> {
    judge: Judge<'m>,
    options: &'m Options,
    report: Report,
    class_changes: ClassChanges<'m>,
    printer: fixed::Printer,
}

impl<'m> Run<'m> {
    fn document(&mut self, manifest: &'m Manifest, old: Option<&'m Manifest>, kinds: &Kinds) -> Document {
        let not_judged = |reason| manifest.document(Verdict::NotJudged).because(reason);
        if let Some(fault) = kinds.fault_in_shape(manifest) {
            return Document::new(fault.place, manifest.object(), Verdict::Unreadable).because(&fault.message);
        } else if !kinds.reads(manifest) {
            return not_judged(&kinds.why_unread(manifest));
        }
        let areas = [Some((self.judge.manifests, manifest)), old.map(|old| (self.judge.previous, old))];
        let related = Related::new(manifest, areas.into_iter().flatten());
        match self.judge.evaluate(manifest, old, &related) {
            Ok(decision) if decision.is_judged() => self.record(&decision, manifest, old, &related),
            Ok(_) if [Some(manifest), old].into_iter().flatten().any(Manifest::is_being_deleted) => {
                self.report.pass_over(PassedOver::BeingDeleted);
                not_judged("it is being deleted")
            }
            Ok(_) => {
                self.report.pass_over(PassedOver::Copy);
                not_judged("it is a controller's copy of another object")
            }
            Err(error) => {
                self.report.errors.push(InputError { place: manifest.place(""), message: error.to_string() });
                manifest.document(Verdict::Unreadable).because(&error.to_string())
            }
        }
    }

    fn with_text_warnings(&mut self, mut document: Document, manifest: &Manifest, kinds: &Kinds) -> Document {
        let warnings = manifest.text_warnings(kinds);
        for warning in warnings.iter().take(MAX_FINDINGS_PER_OBJECT) {
            document.findings.push(self.report.findings.len());
            self.report.findings.push(manifest.diagnostic_of(warning));
        }
        let left_out = warnings.len().saturating_sub(MAX_FINDINGS_PER_OBJECT);
        document.notes.extend((left_out > 0).then(|| format!("{left_out} more warnings on this text are left out")));
        if !warnings.is_empty() && matches!(document.verdict, Verdict::Fixed | Verdict::Accepted) {
            document.verdict = Verdict::Warned;
        }
        document
    }

    /// Some values are right for the policy to fill in and wrong to commit, as a count beside autoscaler limits is.
    fn fixed_manifest(&mut self, manifest: &Manifest, findings: &[&Finding]) -> Option<String> {
        let stored = manifest.with_node(fixed::with_fixes(&manifest.node, findings.iter().copied()));
        let related = Related::new(&stored, [(self.judge.manifests, manifest)]);
        let again = self.judge.evaluate(&stored, None, &related).ok()?;
        let faulted: HashSet<_> = again.findings().map(|finding| &finding.pointer).collect();
        let safe: Vec<_> = findings.iter().copied().filter(|fix| !faulted.contains(&fix.pointer)).collect();
        self.printer.print(manifest, &safe)
    }

    fn record(
        &mut self,
        decision: &Decision,
        manifest: &Manifest,
        old: Option<&Manifest>,
        related: &Related<'m>,
    ) -> Document {
        self.report.checked += 1;
        let (unknown, mut findings): (Vec<_>, Vec<_>) =
            decision.findings().partition(|finding| rests_on_placeholder(finding, manifest));
        let mut document = manifest.document(verdict(&findings));
        // As in a cluster, a denied object gets no fixes.
        findings.retain(|finding| finding.outcome != Outcome::Fixed || document.verdict != Verdict::Denied);
        if self.options.wants_fixed_objects && findings.iter().any(|finding| fixed::changes_object(finding)) {
            document.fixed = self.printer.print(manifest, &findings);
            document.fixed_manifest = self.fixed_manifest(manifest, &findings);
            document.unfixed = self.printer.print(manifest, &[]);
        }
        findings.retain(|finding| finding.outcome != Outcome::Fixed || !self.options.hides_fixes);

        let left_out = decision.left_out() + findings.len().saturating_sub(MAX_FINDINGS_PER_OBJECT);
        findings.truncate(MAX_FINDINGS_PER_OBJECT);
        document.notes = [related.notes_on_missing(), decision.lookup_failures().to_vec(), decision.notes()].concat();
        document.notes.extend((left_out > 0).then(|| format!("{left_out} more findings on this object are left out")));
        document.notes.extend(unknown.first().map(|_| "what rests on a ${VAR} placeholder was not checked".to_owned()));

        self.class_changes.take_caused(&mut findings, manifest, old, related, self.report.documents.len());
        let mut own: Vec<_> = findings.iter().map(|finding| diagnostic(finding, manifest, related)).collect();
        own.sort_by_key(|finding| (finding.place.line, finding.place.column));
        document.findings.extend(self.report.findings.len()..self.report.findings.len() + own.len());
        self.report.findings.append(&mut own);
        document
    }
}

fn verdict(findings: &[&Finding]) -> Verdict {
    let has = |outcome| findings.iter().any(|finding| finding.outcome == outcome);
    if has(Outcome::Denied) {
        Verdict::Denied
    } else if has(Outcome::Warned) {
        Verdict::Warned
    } else if findings.iter().any(|finding| fixed::changes_object(finding)) {
        Verdict::Fixed
    } else {
        Verdict::Accepted
    }
}
