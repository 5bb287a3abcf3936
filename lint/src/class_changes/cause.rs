//! The field of a changed class that is to blame.

use node_autoscaling_policy::Finding;
use node_autoscaling_policy::fleet::pointer::join;
use node_autoscaling_policy::fleet::{Group, Reader};

use crate::lookups::Catalog;
use crate::manifests::Manifest;
use crate::read::Node;

const CONTROL_PLANE: &str = "/spec/controlPlane";

/// One Cluster's pool entries, with its old class and with its new one.
pub(super) struct Causes<'m> {
    classes: [&'m Manifest; 2],
    entries: [Vec<Group>; 2],
}

impl<'m> Causes<'m> {
    pub(super) fn new(
        fleet: &Reader<'_>,
        catalog: &Catalog<'_>,
        cluster: &Manifest,
        classes: [&'m Manifest; 2],
    ) -> Self {
        let entries = |class| fleet.groups_near(catalog.id(cluster), None, catalog.id(class)).unwrap_or_default();
        Self { classes, entries: classes.map(entries) }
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
        let [old, new] = self.classes;
        let Some(entry) = inherited(&self.entries[1]) else { return "/spec/workers".to_owned() };
        let old_entry = inherited(&self.entries[0]).map(|pointer| old.node.nearest(&pointer).1);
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
