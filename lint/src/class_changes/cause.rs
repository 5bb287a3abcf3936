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

    /// The changed field of the class that is most likely behind the Cluster's finding.
    pub(super) fn of(&self, finding: &Finding) -> String {
        let inherited = |entries: &'_ [Group]| {
            let holds_finding = |entry: &&Group| {
                finding.pointer.strip_prefix(&entry.place.pointer).is_some_and(|it| it.starts_with('/'))
            };
            match entries.iter().find(holds_finding) {
                Some(entry) => entry.class_entry.as_ref().map(|place| place.pointer.clone()),
                None => Some(CONTROL_PLANE.to_owned()),
            }
        };
        let Change { before: old, after: new } = self.classes;
        let Some(entry) = inherited(&self.entries.after) else { return "/spec/workers".to_owned() };
        let old_entry = inherited(&self.entries.before).map(|pointer| old.node.nearest(&pointer).1);
        let mut changes = Vec::new();
        collect_changes(&entry, old_entry, new.node.nearest(&entry).1, &mut changes);
        let key = finding.pointer.rsplit('/').next();
        let rests_on = |value: &Node| finding.values.iter().any(|it| Some(&**it) == value.as_str());
        // The first of the best: a value that the verdict rests on, and better still under the key that it is about.
        let best =
            changes.into_iter().min_by_key(|(pointer, value)| (!rests_on(value), pointer.rsplit('/').next() != key));
        best.map_or(entry, |(pointer, _)| pointer)
    }
}

/// The scalars of `new` that `old` does not have.
fn collect_changes<'n>(pointer: &str, old: Option<&Node>, new: &'n Node, changes: &mut Vec<(String, &'n Node)>) {
    match (old, new) {
        (Some(Node::Scalar(before)), Node::Scalar(after)) if before == after => {}
        (_, Node::Scalar(_)) => changes.push((pointer.to_owned(), new)),
        _ => {
            for (key, _, member) in new.members() {
                collect_changes(&join(pointer, key), old.and_then(|old| old.at(&[key])), member, changes);
            }
        }
    }
}
