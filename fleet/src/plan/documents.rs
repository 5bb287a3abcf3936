//! The objects before and after the change, as JSON.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use model::Change;
use model::rollout::node_group::group_of;
use model::rollout::{self, Difference};
use model::text::Quoted;
use serde_json::Value;

pub(super) use crate::snapshot::as_count as count;
use crate::{Key, Object, ObjectId, Place, Side, Snapshot};

/// Reads YAML as Go does.
pub type ReadYaml = fn(&str) -> Option<Value>;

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
    snapshots: Change<&'r Snapshot<'r>>,
    /// Those that others refer to, which many may share.
    found: RefCell<HashMap<ObjectId, Document>>,
}

impl<'r> Documents<'r> {
    pub(super) fn new(snapshots: Change<&'r Snapshot<'r>>) -> Self {
        Self { snapshots, found: RefCell::default() }
    }

    pub(super) fn object(&self, id: ObjectId) -> Object<'r> {
        if id.side == Side::Base { self.snapshots.before } else { self.snapshots.after }.object(id)
    }

    pub(super) fn read(&self, id: ObjectId) -> Document {
        Document { id, json: Rc::new(self.object(id).as_written()) }
    }

    pub(super) fn find(&self, [group, kind, namespace, name]: [&str; 4], near: ObjectId) -> Option<Document> {
        self.object(near).follow(&Key::new(group, kind, namespace, name)).map(|found| self.shared(found.id()))
    }

    pub(super) fn shared(&self, id: ObjectId) -> Document {
        self.found.borrow_mut().entry(id).or_insert_with(|| self.read(id)).clone()
    }

    /// Follows a reference as if `holder` held it.
    pub(super) fn follow(&self, reference: &Value, holder: &Document) -> Option<Document> {
        let namespace = &self.object(holder.id).key().namespace;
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
    format!("{} {}", model::text::printable(text(kind), 64), Quoted(text(name)))
}
