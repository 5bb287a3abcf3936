//! Judges manifests, and keeps what can be known without a cluster.

use std::collections::{HashMap, HashSet};
use std::ptr;

use node_autoscaling_policy::{Decision, Finding, Outcome, Policy, RequestError};

use crate::class::UsedClass;
use crate::class_change::{self, Breakage};
use crate::diagnostic::{Diagnostic, Level};
use crate::kinds::Kinds;
use crate::manifest::{Manifest, User};
use crate::manifests::{Entry, Manifests};
use crate::read::{Node, placeholder, steps};
use crate::related::Related;
use crate::report::{Document, InputError, Report, Verdict};
use crate::{fixed, succession};

const MAX_FINDINGS_PER_OBJECT: usize = 100;

#[derive(Default)]
pub struct Options {
    pub user: User,
    pub hides_fixes: bool,
    /// Fills in [`Document::fixed`].
    pub wants_fixed_objects: bool,
}

pub fn check(policy: &Policy, manifests: Manifests, previous: Manifests) -> Report {
    check_with(policy, manifests, previous, &Options::default())
}

/// An object that `previous` also holds is judged as an update, and any other as new.
pub fn check_with(policy: &Policy, mut manifests: Manifests, mut previous: Manifests, options: &Options) -> Report {
    let kinds = Kinds::of(policy);
    let mut report = Report::on(&mut manifests, &kinds);
    // A broken base must not fail the change that mends it.
    let on_base = |error: InputError| {
        (error.place, format!("changes against this part of the base were not checked: {}", error.message))
    };
    report.add_notes(previous.errors.drain(..).map(on_base));

    let mut run = Run {
        policy,
        options,
        manifests: &manifests,
        previous: &previous,
        report,
        breakages: Vec::new(),
        used_classes: HashSet::new(),
    };
    let predecessors = succession::predecessors(manifests.objects(), previous.objects());
    for entry in &manifests.entries {
        let document = match entry {
            Entry::Object(at) => run.document(&manifests.objects()[*at], predecessors[*at], &kinds),
            Entry::Other(document) => Document::clone(document),
        };
        run.report.documents.push(document);
    }
    run.follow_changed_classes(&predecessors, &kinds);

    let Run { mut report, breakages, .. } = run;
    class_change::report(breakages, &mut report);
    let notes = report.documents.iter().flat_map(|it| it.notes.iter().map(|note| (it.place.clone(), note.clone())));
    report.add_notes(notes.collect::<Vec<_>>());
    report.nothing_checked = (report.checked == 0).then(|| report.why_nothing());
    report
}

struct Run<'m> {
    policy: &'m Policy,
    options: &'m Options,
    manifests: &'m Manifests,
    previous: &'m Manifests,
    report: Report,
    breakages: Vec<Breakage<'m>>,
    /// Those that a Cluster was judged with.
    used_classes: HashSet<*const Manifest>,
}

/// What a Cluster would be told if its class had not changed.
struct WithOldClass<'m> {
    /// The old and the new.
    classes: [&'m Manifest; 2],
    findings: HashSet<(&'static str, String, bool)>,
}

impl<'m> Run<'m> {
    fn document(&mut self, manifest: &'m Manifest, old: Option<&'m Manifest>, kinds: &Kinds) -> Document {
        let not_judged = |reason| Document::of(manifest, Verdict::NotJudged).because(reason);
        if let Some(fault) = kinds.fault_in_type(manifest) {
            return Document::of(manifest, Verdict::Unreadable).because(fault);
        } else if !kinds.reads(manifest) {
            return not_judged(&kinds.why_unread(manifest));
        }
        let shelves = [Some((self.manifests, manifest)), old.map(|old| (self.previous, old))];
        let related = Related::new(manifest, shelves.into_iter().flatten());
        match self.evaluate(manifest, old, &related) {
            Ok(decision) if decision.is_judged() => self.record(&decision, manifest, old, &related),
            Ok(_) if [Some(manifest), old].into_iter().flatten().any(Manifest::is_being_deleted) => {
                not_judged("it is being deleted")
            }
            Ok(_) => not_judged("it is a controller's copy of another object"),
            Err(error) => {
                self.report.errors.push(InputError { place: manifest.place(""), message: error.to_string() });
                Document::of(manifest, Verdict::Unreadable).because(&error.to_string())
            }
        }
    }

    /// The old object is judged with the old related objects, so that what they newly break is a new fault.
    fn evaluate(
        &self,
        new: &Manifest,
        old: Option<&Manifest>,
        related: &Related<'_>,
    ) -> Result<Decision, RequestError> {
        let formerly_related = Related::new(old.unwrap_or(new), old.map(|old| (self.previous, old)));
        self.policy.evaluate_manifest(&new.request_by(&self.options.user, old), related, &formerly_related)
    }

    /// `None` unless the Cluster was there before, and what it uses of its class has changed.
    fn with_old_class(&self, cluster: &Manifest, old: &Manifest, class: &'m Manifest) -> Option<WithOldClass<'m>> {
        let old_class = self.previous.find(&class.identity(), old)?;
        if UsedClass::new(old_class, cluster).to_json() == UsedClass::new(class, cluster).to_json() {
            return None;
        }
        let decision = self.evaluate(cluster, Some(old), &Related::new(cluster, [(self.previous, old)])).ok()?;
        Some(WithOldClass { classes: [old_class, class], findings: decision.findings().map(comparable).collect() })
    }

    /// A changed class also reaches the Clusters that were not given with it.
    fn follow_changed_classes(&mut self, predecessors: &[Option<&'m Manifest>], kinds: &Kinds) {
        let (manifests, previous) = (self.manifests, self.previous);
        let is = |kind, it: &Manifest| it.kind() == kind && kinds.reads(it);
        let workers = |class: &Manifest| class.node.at(&["spec", "workers"]).map(Node::to_json);
        let pairs = manifests.iter().zip(predecessors).filter_map(|(new, old)| Some(((*old)?, new)));
        let changed: Vec<_> =
            pairs.filter(|(old, new)| is("ClusterClass", new) && workers(old) != workers(new)).collect();
        if changed.is_empty() {
            return;
        }
        let successors: HashMap<_, _> = changed.iter().map(|(old, new)| (ptr::from_ref(*old), *new)).collect();
        let succeeded: HashSet<_> = predecessors.iter().flatten().map(|old| ptr::from_ref(*old)).collect();
        let may_be_deleted = manifests.iter().any(|it| is("Cluster", it));
        for cluster in previous.iter().filter(|it| is("Cluster", it) && !succeeded.contains(&ptr::from_ref(*it))) {
            self.try_on_successor(cluster, &successors, may_be_deleted);
        }
        let unused = changed.iter().filter(|(_, new)| !self.used_classes.contains(&ptr::from_ref(*new)));
        let note =
            "this class has changed, but no Cluster was judged with it; that takes its Clusters and `lookups: true`";
        self.report.add_notes(unused.map(|(_, new)| (new.place(""), note.to_owned())));
    }

    /// Judges a Cluster of the base with what its class has become.
    fn try_on_successor(
        &mut self,
        cluster: &'m Manifest,
        successors: &HashMap<*const Manifest, &'m Manifest>,
        may_be_deleted: bool,
    ) -> Option<()> {
        let in_base = Related::new(cluster, [(self.previous, cluster)]);
        let before: HashSet<_> =
            self.evaluate(cluster, Some(cluster), &in_base).ok()?.findings().map(comparable).collect();
        let old_class = in_base.class()?;
        let class = *successors.get(&ptr::from_ref(old_class))?;
        let related = Related::new(cluster, [(self.manifests, class), (self.previous, cluster)]);
        let decision = self.evaluate(cluster, Some(cluster), &related).ok()?;
        self.used_classes.insert(class);
        let is_new_denial = |it: &&Finding| it.outcome == Outcome::Denied && !before.contains(&comparable(it));
        let denials = decision.findings().filter(is_new_denial).filter(|it| !rests_on_placeholder(it, cluster));
        for denial in denials.take(MAX_FINDINGS_PER_OBJECT) {
            let mut finding = Diagnostic::new(denial, cluster, &related);
            if may_be_deleted {
                finding.level = Level::Warn;
                finding.excuse = Some("these Clusters are only in the base, so they are taken to be deleted");
            }
            let pointer = class_change::cause(denial, cluster, [old_class, class]);
            self.breakages.push(Breakage { class, pointer, finding, document: None });
        }
        Some(())
    }

    fn record(
        &mut self,
        decision: &Decision,
        manifest: &Manifest,
        old: Option<&Manifest>,
        related: &Related<'m>,
    ) -> Document {
        self.report.checked += 1;
        self.used_classes.extend(related.class().map(ptr::from_ref));
        let (unknown, mut findings): (Vec<_>, Vec<_>) =
            decision.findings().partition(|finding| rests_on_placeholder(finding, manifest));
        let mut document = Document::of(manifest, verdict(&findings));
        // As in a cluster, a denied object gets no fixes.
        findings.retain(|finding| finding.outcome != Outcome::Fixed || document.verdict != Verdict::Denied);
        if self.options.wants_fixed_objects && findings.iter().any(|finding| fixed::changes_object(finding)) {
            document.fixed = fixed::to_yaml(&fixed::with_fixes(&manifest.node, findings.iter().copied()));
            document.unfixed = fixed::to_yaml(&manifest.node);
        }
        findings.retain(|finding| finding.outcome != Outcome::Fixed || !self.options.hides_fixes);

        let left_out = decision.left_out() + findings.len().saturating_sub(MAX_FINDINGS_PER_OBJECT);
        findings.truncate(MAX_FINDINGS_PER_OBJECT);
        document.notes = [related.notes_on_missing(), decision.lookup_failures().to_vec()].concat();
        document.notes.extend((left_out > 0).then(|| format!("{left_out} more findings on this object are left out")));
        document.notes.extend(unknown.first().map(|_| "what rests on a ${VAR} placeholder was not checked".to_owned()));

        let updated_with_class = old.zip(related.class()).filter(|_| !findings.is_empty());
        let before = updated_with_class.and_then(|(old, class)| self.with_old_class(manifest, old, class));
        let mut own = Vec::new();
        for finding in findings {
            let diagnostic = Diagnostic::new(finding, manifest, related);
            match before.as_ref().filter(|before| !before.findings.contains(&comparable(finding))) {
                Some(before) => self.breakages.push(Breakage {
                    class: before.classes[1],
                    pointer: class_change::cause(finding, manifest, before.classes),
                    finding: diagnostic,
                    document: Some(self.report.documents.len()),
                }),
                None => own.push(diagnostic),
            }
        }
        own.sort_by_key(|finding| (finding.place.line, finding.place.column));
        document.findings.extend(self.report.findings.len()..self.report.findings.len() + own.len());
        self.report.findings.append(&mut own);
        document
    }
}

fn comparable(finding: &Finding) -> (&'static str, String, bool) {
    (finding.rule, finding.pointer.clone(), finding.outcome == Outcome::Denied)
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

fn rests_on_placeholder(finding: &Finding, manifest: &Manifest) -> bool {
    let key = steps(&finding.pointer).last().unwrap_or_default();
    // A faulty key is faulty whatever its value becomes.
    if finding.values.contains(&key) {
        return placeholder::is_in(&key);
    }
    let text = manifest.node.nearest(&finding.pointer).1.as_str().unwrap_or_default();
    let values = || finding.values.iter().filter(|value| !value.is_empty());
    // The placeholder may hold what the field seems to lack.
    let is_about_absence = || values().next().is_some() && values().all(|value| !text.contains(value));
    values().any(|value| placeholder::is_in(value)) || (placeholder::is_in(text) && is_about_absence())
}
