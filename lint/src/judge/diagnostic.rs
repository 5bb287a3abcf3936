//! Places a finding in its file.

use fleet::Lookups;
use node_autoscaling_policy::{Finding, Outcome};

use super::fixed;
use crate::read::lookalike::show_curly_quotes;
use crate::report::{Diagnostic, Level, PlacedObject};
use crate::store::{Manifest, Store};

pub(crate) fn diagnostic(finding: &Finding, manifest: &Manifest, lookups: &Lookups<'_>, store: &Store) -> Diagnostic {
    let level = match finding.outcome {
        Outcome::Denied => Level::Deny,
        Outcome::Warned => Level::Warn,
        Outcome::Fixed => Level::Fix,
    };
    let subject = &finding.subject;
    let second = finding.source.as_ref().and_then(|source| lookups.place_of_source(source));
    Diagnostic {
        place: manifest.place(&finding.pointer),
        object: manifest.object(),
        cluster: subject.cluster.clone(),
        pool: subject.pool.clone().filter(|pool| *pool != subject.name || subject.kind == "Cluster"),
        folder: manifest.build_name(),
        rule: finding.rule,
        level,
        path: finding.path.clone(),
        problem: show_curly_quotes(&finding.problem),
        remedy: show_curly_quotes(&finding.remedy),
        excuse: finding.excuse,
        changed_by: finding.changed_by.clone(),
        new_value: (level == Level::Fix).then(|| finding.new_value.clone().unwrap_or_default()),
        on_pods: fixed::is_on_pods(finding),
        related: second
            .map(|at| Box::new(PlacedObject { place: store.place(&at), object: store.manifest(at.object).object() })),
        breaks: Vec::new(),
    }
}
