//! Judges manifests, and keeps what can be known without a cluster.

use std::collections::HashSet;

use fleet::{Lookups, Object, Side};
use node_autoscaling_policy::{Decision, Finding, Outcome, Policy, User};

use crate::base;
use crate::class_changes::ClassChanges;
use crate::judge::{self, MAX_FINDINGS_PER_OBJECT, diagnostic, fixed, rests_on_placeholder};
use crate::plan::Planning;
use crate::read::{InputError, Place};
use crate::report::{Document, PassedOver, Report, Verdict};
use crate::store::{Entry, Kinds, Manifest, Store, gap_of, note_on_missing};

#[derive(Default)]
pub struct Options {
    pub user: User,
    pub hides_fixes: bool,
    /// Fills in [`Document::fixed`].
    pub wants_fixed_objects: bool,
    /// Where the previous manifests came from, if any were asked for.
    pub base_name: Option<String>,
    pub wants_plan: bool,
}

/// An object that the base also holds is judged as an update, and any other as new.
pub fn check(policy: &Policy, mut store: Store, options: &Options) -> Report {
    let kinds = Kinds::of(policy);
    let mut report = store.head.start_report(&kinds);
    let store = &store;
    let snapshots = Side::OF_CHANGE.map(|side| store.snapshot(side, policy, &options.user));
    let pairs = fleet::pair(snapshots.as_ref());

    report.add_notes(store.base.errors.iter().cloned().map(base::note_on_error));
    let is_base_only_errors = !store.base.errors.is_empty() && store.base.iter().next().is_none();
    if let Some(name) = options.base_name.as_deref().filter(|_| !is_base_only_errors) {
        let note = base::note_on_pairing(store, &pairs, &kinds);
        report.add_notes(note.map(|note| (Place::whole_file(name), note)));
    }

    let mut run =
        Run { store, options, report, class_changes: ClassChanges::new(store), printer: fixed::Printer::default() };
    for entry in &store.head.entries {
        let document = match entry {
            Entry::Object(at) => {
                let new = pairs[*at].after.expect("the pairs start with the head's objects");
                let document = run.document(new, pairs[*at].before, &kinds);
                run.with_text_warnings(document, store.manifest(new.id()), &kinds)
            }
            Entry::Other(document) => Document::clone(document),
        };
        run.report.documents.push(document);
    }
    let Run { mut report, class_changes, .. } = run;
    class_changes.report(&pairs, &kinds, &mut report);

    let notes = report.documents.iter().flat_map(|it| it.notes.iter().map(|note| (it.place.clone(), note.clone())));
    report.add_notes(notes.collect::<Vec<_>>());
    if options.wants_plan {
        let live = &store.snapshot(Side::Live, policy, &options.user);
        Planning { store, snapshots: snapshots.as_ref(), pairs: &pairs, live }.add_to(&mut report);
    } else {
        // With no plan to be unknown, what may hold objects and was not checked must not look like a pass.
        let (failed, doubted): (Vec<_>, Vec<_>) = store.unrendered.iter().partition(|it| it.is_failure);
        report.errors.extend(failed.into_iter().map(|it| InputError::in_file(&it.file, &it.message)));
        report.add_notes(doubted.into_iter().map(|it| (Place::whole_file(&it.file), it.message.clone())));
    }
    report.nothing_checked = (report.checked == 0).then(|| report.why_nothing());
    report
}

struct Run<'m> {
    store: &'m Store,
    options: &'m Options,
    report: Report,
    class_changes: ClassChanges<'m>,
    printer: fixed::Printer,
}

impl<'m> Run<'m> {
    fn document(&mut self, new: Object<'m>, old: Option<Object<'m>>, kinds: &Kinds) -> Document {
        let manifest = self.store.manifest(new.id());
        let not_judged = |reason| manifest.document(Verdict::NotJudged).because(reason);
        if let Some(fault) = kinds.fault_in_shape(manifest) {
            return Document::new(fault.place, manifest.object(), Verdict::Unreadable).because(&fault.message);
        } else if !kinds.reads(manifest) {
            return not_judged(&kinds.why_unread(manifest));
        }
        let both = || [new].into_iter().chain(old);
        let lookups = Lookups::near(new, both());
        match judge::evaluate(new, old, &lookups) {
            Ok(decision) if decision.is_judged() => self.record(&decision, new, old, &lookups),
            Ok(_) if both().any(|object| self.store.manifest(object.id()).is_being_deleted()) => {
                self.report.pass_over(PassedOver::BeingDeleted);
                not_judged("it is being deleted")
            }
            Ok(_) => {
                self.report.pass_over(PassedOver::Copy);
                not_judged("it is a controller's copy of another object")
            }
            Err(error) => {
                let error = InputError { place: manifest.place(""), message: error.to_string() };
                let document = manifest.document(Verdict::Unreadable).because(&error.message);
                new.snapshot.gaps.add_unread(gap_of(&error));
                self.report.errors.push(error);
                document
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
    fn fixed_manifest(&mut self, object: Object<'_>, findings: &[&Finding]) -> Option<String> {
        let manifest = self.store.manifest(object.id());
        let stored = fixed::with_fixes(&manifest.node, findings.iter().copied()).to_json();
        let again = judge::evaluate_as(&stored, object, None, &Lookups::new(object)).ok()?;
        let faulted: HashSet<_> = again.findings().map(|finding| &finding.pointer).collect();
        let safe: Vec<_> = findings.iter().copied().filter(|fix| !faulted.contains(&fix.pointer)).collect();
        self.printer.print(manifest, &safe)
    }

    fn record(
        &mut self,
        decision: &Decision,
        new: Object<'m>,
        old: Option<Object<'m>>,
        lookups: &Lookups<'m>,
    ) -> Document {
        let manifest = self.store.manifest(new.id());
        self.report.checked += 1;
        let (unknown, mut findings): (Vec<_>, Vec<_>) =
            decision.findings().partition(|finding| rests_on_placeholder(finding, manifest));
        let mut document = manifest.document(verdict(&findings));
        // As in a cluster, a denied object gets no fixes.
        findings.retain(|finding| finding.outcome != Outcome::Fixed || document.verdict != Verdict::Denied);
        if self.options.wants_fixed_objects && findings.iter().any(|finding| fixed::changes_object(finding)) {
            document.fixed = self.printer.print(manifest, &findings);
            document.fixed_manifest = self.fixed_manifest(new, &findings);
            document.unfixed = self.printer.print(manifest, &[]);
        }
        findings.retain(|finding| finding.outcome != Outcome::Fixed || !self.options.hides_fixes);

        let left_out = decision.left_out() + findings.len().saturating_sub(MAX_FINDINGS_PER_OBJECT);
        findings.truncate(MAX_FINDINGS_PER_OBJECT);
        document.notes = [
            lookups.missing().iter().map(note_on_missing).collect(),
            decision.lookup_failures().to_vec(),
            decision.notes(),
        ]
        .concat();
        document.notes.extend((left_out > 0).then(|| format!("{left_out} more findings on this object are left out")));
        document.notes.extend(unknown.first().map(|_| "what rests on a ${VAR} placeholder was not checked".to_owned()));

        self.class_changes.take_caused(&mut findings, new, old, lookups, self.report.documents.len());
        let mut own: Vec<_> =
            findings.iter().map(|finding| diagnostic(finding, manifest, lookups, self.store)).collect();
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
