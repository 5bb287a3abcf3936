//! Judges manifests, and keeps what can be known without a cluster.

use node_autoscaling_policy::{Decision, Finding, ObjectRef, Outcome, Policy};

use crate::manifest::{Manifest, User};
use crate::manifests::{Entry, Manifests};
use crate::read::{placeholder, steps};
use crate::report::{Diagnostic, Document, InputError, Level, Report, Verdict};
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
    let mut report = Report::default();
    report.errors.append(&mut previous.errors);
    report.errors.append(&mut manifests.errors);
    let predecessors = succession::predecessors(manifests.objects(), previous.objects());
    for entry in &manifests.entries {
        let (manifest, old) = match entry {
            Entry::Object(at) => (&manifests.objects()[*at], predecessors[*at]),
            Entry::Other(document) => {
                report.documents.push(Document::clone(document));
                continue;
            }
        };
        let lookup = |it: ObjectRef<'_>| {
            let object = [it.api_version, it.kind, it.namespace, it.name];
            Ok(manifests.json_of(object, manifest).or_else(|| previous.json_of(object, old?)))
        };
        let document = |verdict| Document::new(manifest.place(""), manifest.object(), verdict);
        let document = match policy.evaluate(&manifest.request_by(&options.user, old), &lookup) {
            Ok(decision) if decision.is_judged() => record(&decision, manifest, old, options, &mut report),
            Ok(_) => document(Verdict::NotJudged).because(why_not_judged(manifest)),
            Err(error) => {
                report.errors.push(InputError { place: manifest.place(""), message: error.to_string() });
                document(Verdict::Unreadable).because(&error.to_string())
            }
        };
        report.documents.push(document);
    }
    report
}

fn why_not_judged(manifest: &Manifest) -> &'static str {
    if manifest.api_version().is_empty() {
        "it has no apiVersion"
    } else if !manifest.node.text_at(&["metadata", "deletionTimestamp"]).is_empty() {
        "it is being deleted"
    } else {
        "no rule reads this kind, or it is a controller's copy"
    }
}

fn record(
    decision: &Decision,
    manifest: &Manifest,
    old: Option<&Manifest>,
    options: &Options,
    report: &mut Report,
) -> Document {
    report.checked += 1;
    let has_live_count =
        old.is_some_and(|old| !old.node.at(&["spec", "replicas"]).is_some_and(|it| it.to_json().is_number()));
    let findings = decision.findings().filter(|finding| finding.rule != "replicas-default" || !has_live_count);
    let (unknown, mut findings): (Vec<_>, Vec<_>) = findings.partition(|it| rests_on_placeholder(it, manifest));
    let mut document = Document::new(manifest.place(""), manifest.object(), verdict(&findings));
    if options.wants_fixed_objects
        && document.verdict != Verdict::Denied
        && findings.iter().any(|it| fixed::changes_object(it))
    {
        document.fixed = fixed::to_yaml(&fixed::with_fixes(&manifest.node, findings.iter().copied()));
        document.unfixed = fixed::to_yaml(&manifest.node);
    }
    // As in a cluster, a denied object gets no fixes.
    findings.retain(|it| it.outcome != Outcome::Fixed || !(options.hides_fixes || document.verdict == Verdict::Denied));
    if !unknown.is_empty() {
        document.notes.push("what rests on a ${VAR} placeholder was not checked".to_owned());
    }
    if findings.len() > MAX_FINDINGS_PER_OBJECT {
        document.notes.push(format!("{} more findings are left out", findings.len() - MAX_FINDINGS_PER_OBJECT));
    }
    let mut shown: Vec<_> = findings.iter().take(MAX_FINDINGS_PER_OBJECT).map(|it| diagnostic(it, manifest)).collect();
    shown.sort_by_key(|finding| (finding.place.line, finding.place.column));
    document.findings.extend(report.findings.len()..report.findings.len() + shown.len());
    report.findings.append(&mut shown);
    document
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
    let text = manifest.node.nearest(&finding.pointer).1.as_str().unwrap_or_default();
    let mut values = finding.values.iter().filter(|value| !value.is_empty()).peekable();
    // A finding about something that the field lacks may be wrong, since the placeholder may hold it.
    let is_about_absence = values.peek().is_some() && values.all(|value| *value != key && !text.contains(value));
    (placeholder::is_in(text) && is_about_absence) || finding.values.iter().any(|value| placeholder::is_in(value))
}

fn diagnostic(finding: &Finding, manifest: &Manifest) -> Diagnostic {
    let level = match finding.outcome {
        Outcome::Denied => Level::Deny,
        Outcome::Warned => Level::Warn,
        Outcome::Fixed => Level::Fix,
    };
    Diagnostic {
        place: manifest.place(&finding.pointer),
        object: manifest.object(),
        rule: finding.rule,
        level,
        path: finding.path.clone(),
        problem: finding.problem.clone(),
        remedy: finding.remedy.clone(),
        excuse: finding.excuse,
        new_value: (level == Level::Fix).then(|| finding.new_value.clone().unwrap_or_default()),
        on_pods: fixed::is_on_pods(finding),
    }
}
