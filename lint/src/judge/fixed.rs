//! An object with its fixes applied.

use std::rc::Rc;

use model::document::pointer::steps;
use model::syntax::placeholder;
use node_autoscaling_policy::{Finding, Outcome};

use crate::read::{Location, Node, Span, StandIns, Template};
use crate::store::Manifest;

/// The policy never edits a template, so a fix inside one is what the Pods made from it will get.
pub(crate) fn is_on_pods(finding: &Finding) -> bool {
    finding.outcome == Outcome::Fixed && finding.pointer.contains("/template/metadata/")
}

pub(crate) fn changes_object(finding: &Finding) -> bool {
    finding.outcome == Outcome::Fixed && !is_on_pods(finding)
}

pub(crate) fn with_fixes<'f>(object: &Node, findings: impl Iterator<Item = &'f Finding>) -> Node {
    let after_the_rest = Span { offset: u32::MAX, ..Span::START };
    let mut object = object.clone();
    for fix in findings.filter(|finding| changes_object(finding)) {
        let names: Vec<_> = steps(&fix.pointer).collect();
        match &fix.new_value {
            Some(value) => object.set(&names, value.clone(), after_the_rest),
            None => _ = object.remove(&names),
        }
    }
    object
}

/// Prints objects as YAML, with each placeholder quoted or bare as it was written.
#[derive(Default)]
pub(crate) struct Printer {
    /// The items of a list share their text, which is read only once.
    last_read: Option<(Location, Template)>,
}

impl Printer {
    pub(crate) fn print(&mut self, manifest: &Manifest, fixes: &[&Finding]) -> Option<String> {
        if !has_placeholder(&manifest.node) {
            return StandIns::default().print(&with_fixes(&manifest.node, fixes.iter().copied()));
        }
        let location = &manifest.location;
        let is_same_text =
            |last: &Location| Rc::ptr_eq(&last.source, &location.source) && last.extent == location.extent;
        if !self.last_read.as_ref().is_some_and(|(last, _)| is_same_text(last)) {
            self.last_read = Some((location.clone(), Template::read(location)?));
        }
        let (_, template) = self.last_read.as_ref()?;
        let with_stand_ins = manifest.with_node(template.object_at(location)?.clone());
        template.stand_ins.print(&with_fixes(&with_stand_ins.node, fixes.iter().copied()))
    }
}

fn has_placeholder(node: &Node) -> bool {
    node.as_str().is_some_and(placeholder::is_in)
        || node.items().any(has_placeholder)
        || node.members().iter().any(|(key, _, value)| placeholder::is_in(key) || has_placeholder(value))
}
