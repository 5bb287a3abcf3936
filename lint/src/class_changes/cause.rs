//! The field of a changed class that is to blame.

use fleet::{Group, Object};
use model::Change;
use model::document::pointer::join;
use node_autoscaling_policy::Finding;

use crate::read::Node;
use crate::store::{Manifest, Store};

const CONTROL_PLANE: &str = "/spec/controlPlane";

/// One Cluster's pool entries, with its old class and with its new one.
pub(super) struct Causes<'m> {
    classes: Change<&'m Manifest>,
    entries: Change<Vec<Group>>,
}

impl<'m> Causes<'m> {
    pub(super) fn new(store: &'m Store, cluster: Object<'_>, classes: Change<Object<'_>>) -> Self {
        Self {
            classes: classes.map(|class| store.manifest(class.id())),
            entries: classes.map(|class| cluster.groups_near(class).unwrap_or_default()),
        }
    }

    /// The pointer to the changed field of the class that is most likely behind the Cluster's finding.
    pub(super) fn of(&self, finding: &Finding) -> String {
        let Some(part) = inherited_part(&self.entries.after, finding) else { return "/spec/workers".to_owned() };
        let before =
            inherited_part(&self.entries.before, finding).map(|part| self.classes.before.node.nearest(&part).1);
        let after = self.classes.after.node.nearest(&part).1;
        let mut changed = Vec::new();
        collect_changed(&part, before, after, &mut changed);

        // The first of the best: a value that the verdict rests on, and better still under the key that it is about.
        let distance = |field: &ChangedField<'_>| {
            let verdict_rests_on_it = finding.values.iter().any(|value| Some(&**value) == field.value.as_str());
            let has_same_key = last_key(&field.pointer) == last_key(&finding.pointer);
            (!verdict_rests_on_it, !has_same_key)
        };
        changed.into_iter().min_by_key(distance).map_or(part, |field| field.pointer)
    }
}

/// A scalar of the new class that the old one does not have.
struct ChangedField<'n> {
    pointer: String,
    value: &'n Node,
}

/// The pointer to the part of the class that the finding's entry inherits from. Outside any entry, the control plane.
fn inherited_part(entries: &[Group], finding: &Finding) -> Option<String> {
    let holds_finding =
        |entry: &&Group| finding.pointer.strip_prefix(&entry.place.pointer).is_some_and(|rest| rest.starts_with('/'));
    match entries.iter().find(holds_finding) {
        Some(entry) => entry.class_entry.as_ref().map(|place| place.pointer.clone()),
        None => Some(CONTROL_PLANE.to_owned()),
    }
}

fn last_key(pointer: &str) -> Option<&str> {
    pointer.rsplit('/').next()
}

fn collect_changed<'n>(pointer: &str, before: Option<&Node>, after: &'n Node, changed: &mut Vec<ChangedField<'n>>) {
    match (before, after) {
        (Some(Node::Scalar(old)), Node::Scalar(new)) if old == new => {}
        (_, Node::Scalar(_)) => changed.push(ChangedField { pointer: pointer.to_owned(), value: after }),
        _ => {
            for (key, _, member) in after.members() {
                collect_changed(&join(pointer, key), before.and_then(|before| before.at(&[key])), member, changed);
            }
        }
    }
}
