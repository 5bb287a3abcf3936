//! Judges manifests, and keeps what can be known without a cluster.

use node_autoscaling_policy::{Finding, ObjectRef, Outcome, Policy};

use crate::manifests::{Manifest, Manifests};
use crate::placeholder;
use crate::report::{Diagnostic, InputError, Level, Report};

/// An object that `previous` also holds is judged as an update, and any other as new.
pub fn check(policy: &Policy, mut manifests: Manifests, mut previous: Manifests) -> Report {
    let mut report = Report::default();
    report.errors.append(&mut previous.errors);
    report.errors.append(&mut manifests.errors);
    for manifest in manifests.iter() {
        let old = previous.version_of(manifest);
        let lookup = |it: ObjectRef<'_>| {
            let object = [it.api_version, it.kind, it.namespace, it.name];
            Ok(manifests.json_of(object, manifest).or_else(|| previous.json_of(object, old?)))
        };
        match policy.evaluate(&manifest.request(old), &lookup) {
            Ok(decision) => {
                report.checked += usize::from(decision.is_judged());
                let known = decision.findings().filter(|finding| is_known(finding, manifest, old));
                report.findings.extend(as_reported(known.map(|finding| diagnostic(finding, manifest)).collect()));
            }
            Err(error) => report.errors.push(InputError { place: manifest.place(""), message: error.to_string() }),
        }
    }
    report
}

/// In the order of their lines. As in a cluster, a denied object gets no fixes.
fn as_reported(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_denied = findings.iter().any(|finding| finding.level == Level::Deny);
    findings.retain(|finding| !is_denied || finding.level != Level::Fix);
    findings.sort_by_key(|finding| (finding.place.line, finding.place.column));
    findings
}

fn is_known(finding: &Finding, manifest: &Manifest, old: Option<&Manifest>) -> bool {
    let rests_on_unknown = match finding.rule {
        // A group whose manifest already left replicas out keeps its live count.
        "replicas-default" => old.is_some_and(|old| !declares_replicas(old)),
        // The placeholder may hold the entry that seems to be missing.
        "scale-from-zero-stale" => manifest.node.nearest(&finding.pointer).1.as_str().is_some_and(placeholder::is_in),
        _ => false,
    };
    !rests_on_unknown && !finding.values.iter().any(|value| placeholder::is_in(value))
}

fn declares_replicas(manifest: &Manifest) -> bool {
    manifest.node.get("spec").and_then(|spec| spec.get("replicas")).is_some_and(|count| count.to_json().is_number())
}

fn diagnostic(finding: &Finding, manifest: &Manifest) -> Diagnostic {
    let level = match finding.outcome {
        Outcome::Denied => Level::Deny,
        Outcome::Warned => Level::Warn,
        Outcome::Fixed => Level::Fix,
    };
    // No valid name is longer, and a huge one would be copied into every finding.
    let bounded = |name: &str| name[..name.floor_char_boundary(253)].to_owned();
    Diagnostic {
        place: manifest.place(&finding.pointer),
        kind: manifest.kind().to_owned(),
        namespace: bounded(manifest.namespace()),
        name: bounded(manifest.name()),
        rule: finding.rule,
        level,
        path: finding.path.clone(),
        problem: finding.problem.clone(),
        remedy: finding.remedy.clone(),
        excuse: finding.excuse,
        new_value: (level == Level::Fix).then(|| finding.new_value.clone().unwrap_or_default()),
    }
}
