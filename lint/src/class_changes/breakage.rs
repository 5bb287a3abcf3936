//! A changed class can break many Clusters at once. The cause is reported once, at the class's line.

use std::collections::HashMap;

use crate::report::{Diagnostic, Level, PlacedObject, Report};
use crate::store::Manifest;

/// A Cluster's finding that the class's older self would not have caused.
pub(super) struct Breakage<'m> {
    pub class: &'m Manifest,
    /// Into the class.
    pub pointer: String,
    pub finding: Diagnostic,
    /// The Cluster's position among the report's documents, unless only the base holds it.
    pub document: Option<usize>,
}

/// Adds one finding for each cause, or joins the one that the class has there already.
pub(super) fn report(breakages: Vec<Breakage<'_>>, report: &mut Report) {
    if breakages.is_empty() {
        return;
    }
    let key = |it: &Diagnostic| (it.place.file.clone(), it.place.line, it.place.column, it.rule, it.level);
    let mut causes: HashMap<_, _> = report.findings.iter().enumerate().map(|(at, it)| (key(it), at)).collect();
    // A fault between two fields is the class's own at one of them, though the other may be the one that changed.
    let own: HashMap<_, _> = report.findings.iter().enumerate().map(|(at, it)| (fault_in_entry(it), at)).collect();
    for Breakage { class, pointer, finding, document } in breakages {
        let cluster = PlacedObject { place: finding.place, object: finding.object };
        let (place, object, path) = (class.place(&pointer), class.object(), class.node.path_of(&pointer));
        let cause = Diagnostic { place, object, path, cluster: None, pool: None, related: None, ..finding };
        let at = own.get(&fault_in_entry(&cause)).copied().filter(|_| !causes.contains_key(&key(&cause)));
        let at = at.unwrap_or_else(|| {
            *causes.entry(key(&cause)).or_insert_with(|| {
                report.findings.push(cause);
                report.findings.len() - 1
            })
        });
        let is_new = match document.map(|document| &mut report.documents[document].findings) {
            Some(findings) if findings.contains(&at) => false,
            Some(findings) => {
                findings.push(at);
                true
            }
            None => report.findings[at].breaks.last().is_none_or(|last| last.object != cluster.object),
        };
        report.findings[at].breaks.extend(is_new.then_some(cluster));
    }
}

/// What is wrong and with which entry of which class, whichever of the entry's fields it is reported at.
fn fault_in_entry(it: &Diagnostic) -> ([String; 4], &'static str, Level) {
    let entry = it.path.split(']').next().unwrap_or_default();
    ([it.place.to_open().0.to_owned(), it.object.to_string(), entry.to_owned(), it.problem.clone()], it.rule, it.level)
}
