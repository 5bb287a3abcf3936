//! The objects before and after the change, as JSON.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use crate::fleet::{ObjectId, Objects, Place};
use crate::rollout::node_group::group_of;
use crate::rollout::{self, Difference};
use crate::text::Quoted;

/// What a plan needs of the two sets of objects, beyond what the fleet does.
pub trait Revisions: Objects {
    /// With each `${VAR:=default}` whole, since a new default is a change.
    fn as_written(&self, object: ObjectId) -> Value;
    /// Empty if there is no string there.
    fn text(&self, object: ObjectId, path: &[&str]) -> &str;
    fn namespace(&self, object: ObjectId) -> &str;
    /// The object with this API group, kind, namespace and name, only from the set that `near` is in.
    fn find_beside(&self, wanted: [&str; 4], near: ObjectId) -> Option<ObjectId>;
    /// Reads YAML as Go does.
    fn yaml(&self, text: &str) -> Option<Value>;
}

#[derive(Clone)]
pub(super) struct Document {
    pub id: ObjectId,
    pub json: Rc<Value>,
}

impl Document {
    pub(super) fn spec(&self) -> &Value {
        &self.json["spec"]
    }

    pub(super) fn at(&self, pointer: &str) -> &Value {
        rollout::at(&self.json, pointer)
    }

    pub(super) fn kind(&self) -> &str {
        text(&self.json["kind"])
    }

    pub(super) fn name(&self) -> &str {
        text(self.at("/metadata/name"))
    }

    /// As in `KubeadmConfigTemplate "workers"`.
    pub(super) fn title(&self) -> String {
        title(&self.json["kind"], self.at("/metadata/name"))
    }

    pub(super) fn place(&self, pointer: impl Into<String>) -> Place {
        Place { object: self.id, pointer: pointer.into() }
    }

    /// `start` is the pointer of what was compared.
    pub(super) fn place_of(&self, start: &str, difference: &Difference) -> Place {
        self.place([start, &difference.pointer()].concat())
    }

    pub(super) fn has_version_of(&self, other: &Self) -> bool {
        self.json["apiVersion"] == other.json["apiVersion"]
    }
}

pub(super) struct Documents<'r> {
    pub revisions: &'r dyn Revisions,
    /// Those that others refer to, which many may share.
    found: RefCell<HashMap<ObjectId, Document>>,
}

impl<'r> Documents<'r> {
    pub(super) fn new(revisions: &'r dyn Revisions) -> Self {
        Self { revisions, found: RefCell::default() }
    }

    pub(super) fn read(&self, id: ObjectId) -> Document {
        Document { id, json: Rc::new(self.revisions.as_written(id)) }
    }

    pub(super) fn find(&self, wanted: [&str; 4], near: ObjectId) -> Option<Document> {
        self.revisions.find_beside(wanted, near).map(|id| self.shared(id))
    }

    pub(super) fn shared(&self, id: ObjectId) -> Document {
        self.found.borrow_mut().entry(id).or_insert_with(|| self.read(id)).clone()
    }

    /// Follows a reference as if `holder` held it.
    pub(super) fn follow(&self, reference: &Value, holder: &Document) -> Option<Document> {
        let namespace = self.revisions.namespace(holder.id);
        self.find([group_of(reference), text(&reference["kind"]), namespace, text(&reference["name"])], holder.id)
    }
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn title(kind: &Value, name: &Value) -> String {
    format!("{} {}", crate::text::printable(text(kind), 64), Quoted(text(name)))
}

/// Kubernetes takes 3.0 for 3.
pub(super) fn count(value: &Value) -> Option<i32> {
    value.as_f64().filter(|it| *it >= 0.0 && f64::from(*it as i32) == *it).map(|it| it as i32)
}
