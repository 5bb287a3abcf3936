//! A changed class can break many Clusters at once. The cause is reported once, at the class's line.

use std::collections::HashMap;

use node_autoscaling_policy::Finding;

use crate::class::inherited_entry;
use crate::diagnostic::{Diagnostic, Level, PlacedObject};
use crate::manifest::{Manifest, bounded};
use crate::read::{Node, steps};
use crate::report::Report;

/// A Cluster's finding that the class's older self would not have caused.
pub(crate) struct Breakage<'m> {
    pub class: &'m Manifest,
    /// Into the class.
    pub pointer: String,
    pub finding: Diagnostic,
    /// The Cluster's position among the report's documents, unless only the base holds it.
    pub document: Option<usize>,
}

/// The changed field of the class that is most likely behind the Cluster's finding.
pub(crate) fn cause(finding: &Finding, cluster: &Manifest, [old, new]: [&Manifest; 2]) -> String {
    let Some(entry) = inherited_entry(new, cluster, &finding.pointer) else { return "/spec/workers".to_owned() };
    let old_entry = inherited_entry(old, cluster, &finding.pointer).map(|pointer| old.node.nearest(&pointer).1);
    let mut changes = Vec::new();
    collect_changes(&entry, old_entry, new.node.nearest(&entry).1, &mut changes);
    let key = finding.pointer.rsplit('/').next();
    let rests_on = |value: &Node| finding.values.iter().any(|it| Some(&**it) == value.as_str());
    // The first of the best: a value that the verdict rests on, and better still under the key that it is about.
    let best = changes.into_iter().min_by_key(|(pointer, value)| (!rests_on(value), pointer.rsplit('/').next() != key));
    best.map_or(entry, |(pointer, _)| pointer)
}

/// The scalars of `new` that `old` does not have.
fn collect_changes<'n>(pointer: &str, old: Option<&Node>, new: &'n Node, changes: &mut Vec<(String, &'n Node)>) {
    match (old, new) {
        (Some(Node::Scalar(before)), Node::Scalar(after)) if before == after => {}
        (_, Node::Scalar(_)) => changes.push((pointer.to_owned(), new)),
        _ => {
            for (key, _, member) in new.members() {
                let pointer = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
                collect_changes(&pointer, old.and_then(|old| old.at(&[key])), member, changes);
            }
        }
    }
}

/// Adds one finding for each cause, or joins the one that the class has there already.
pub(crate) fn report(breakages: Vec<Breakage<'_>>, report: &mut Report) {
    if breakages.is_empty() {
        return;
    }
    let key = |it: &Diagnostic| (it.place.file.clone(), it.place.line, it.place.column, it.rule, it.level);
    let mut causes: HashMap<_, _> = report.findings.iter().enumerate().map(|(at, it)| (key(it), at)).collect();
    // A fault between two fields is the class's own at one of them, though the other may be the one that changed.
    let own: HashMap<_, _> = report.findings.iter().enumerate().map(|(at, it)| (fault_in_entry(it), at)).collect();
    for Breakage { class, pointer, finding, document } in breakages {
        let cluster = PlacedObject { place: finding.place, object: finding.object };
        let (place, object, path) = (class.place(&pointer), class.object(), path_in(class, &pointer));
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

/// A pointer in the form that findings use, as in `spec.workers.machinePools[web].metadata.labels[a]`.
fn path_in(class: &Manifest, pointer: &str) -> String {
    let (mut path, mut node) = (String::new(), Some(&class.node));
    for step in steps(pointer) {
        let is_item = matches!(node, Some(Node::List(_)));
        node = node.and_then(|node| node.at(&[&step]));
        let name = if is_item { node.map_or("", |entry| entry.text_at(&["class"])) } else { &step };
        let name = bounded(name);
        let is_key = path.ends_with(".labels") || path.ends_with(".annotations");
        path += &if is_item || is_key { format!("[{name}]") } else { format!(".{name}") };
    }
    path.trim_start_matches('.').to_owned()
}
