//! Places a finding in its file.

use node_autoscaling_policy::{Finding, Outcome};

use super::fixed;
use crate::lookups::Related;
use crate::manifests::Manifest;
use crate::read::lookalike::show_curly_quotes;
use crate::report::{Diagnostic, Level, PlacedObject};

pub(crate) fn diagnostic(finding: &Finding, manifest: &Manifest, related: &Related<'_>) -> Diagnostic {
    let level = match finding.outcome {
        Outcome::Denied => Level::Deny,
        Outcome::Warned => Level::Warn,
        Outcome::Fixed => Level::Fix,
    };
    let subject = &finding.subject;
    let second = finding.source.as_ref().and_then(|source| related.locate(source));
    Diagnostic {
        place: manifest.place(&finding.pointer),
        object: manifest.object(),
        cluster: subject.cluster.clone(),
        pool: subject.pool.clone().filter(|pool| *pool != subject.name || subject.kind == "Cluster"),
        rule: finding.rule,
        level,
        path: finding.path.clone(),
        problem: show_curly_quotes(&finding.problem),
        remedy: show_curly_quotes(&finding.remedy),
        excuse: finding.excuse,
        changed_by: finding.changed_by.clone(),
        new_value: (level == Level::Fix).then(|| finding.new_value.clone().unwrap_or_default()),
        on_pods: fixed::is_on_pods(finding),
        related: second.map(|(it, pointer)| Box::new(PlacedObject { place: it.place(&pointer), object: it.object() })),
        breaks: Vec::new(),
    }
}
