//! One Kubernetes object, with its place in its file.

use std::path::Path;

use fleet::{Content, Environment, Key, ObjectId};
use serde_json::Value;

use super::rendering::Rendered;
use crate::read::{AsWritten, Location, Node, Place, Span, TextWarning, bounded};
use crate::report::{Document, Object, Verdict};

pub struct Manifest {
    id: ObjectId,
    key: Key,
    pub(crate) location: Location,
    pub(crate) node: Node,
    pub(super) warnings: Vec<TextWarning>,
    pub(crate) rendered: Option<Rendered>,
}

impl Manifest {
    pub(super) fn new(
        id: ObjectId,
        location: Location,
        mut node: Node,
        warnings: Vec<TextWarning>,
        default_namespace: &str,
    ) -> Self {
        // The API server works out field owners afresh from a manifest.
        node.remove(&["metadata", "managedFields"]);
        Self { id, key: key_of(&node, default_namespace), location, node, warnings, rendered: None }
    }

    /// Another object in the same place.
    pub(crate) fn with_node(&self, node: Node) -> Self {
        let rendered = self.rendered.clone();
        Self { rendered, ..Self::new(self.id, self.location.clone(), node, Vec::new(), self.namespace()) }
    }

    /// Replaces the namespace that it names, if any.
    pub(super) fn move_to_namespace(&mut self, namespace: &str) {
        let span = self.node.nearest("/metadata/namespace").0.unwrap_or(self.location.start);
        if self.node.at(&["metadata", "namespace"]).is_some() {
            self.node.set(&["metadata", "namespace"], namespace.into(), span);
        }
        self.key = key_of(&self.node, namespace);
    }

    /// `None` for standard input.
    pub fn file(&self) -> Option<&Path> {
        (!self.location.source.is_piped()).then(|| self.location.source.name().as_ref())
    }

    pub fn kind(&self) -> &str {
        self.node.text_at(&["kind"])
    }

    pub fn name(&self) -> &str {
        self.node.text_at(&["metadata", "name"])
    }

    pub fn namespace(&self) -> &str {
        &self.key.namespace
    }

    pub(crate) fn is_being_deleted(&self) -> bool {
        !self.node.text_at(&["metadata", "deletionTimestamp"]).is_empty()
    }

    pub(crate) fn api_version(&self) -> &str {
        self.node.text_at(&["apiVersion"])
    }

    pub(crate) fn group(&self) -> &str {
        group_and_version(self.api_version()).0
    }

    pub(crate) fn object(&self) -> Object {
        Object { kind: bounded(self.kind()), namespace: bounded(self.namespace()), name: bounded(self.name()) }
    }

    pub(crate) fn document(&self, verdict: Verdict) -> Document {
        Document::new(self.place(""), self.object(), verdict)
    }

    /// The field that a JSON pointer leads to, or else its nearest parent.
    pub(crate) fn place(&self, pointer: &str) -> Place {
        let in_text = || self.place_at(self.node.nearest(pointer).0.unwrap_or(self.location.start));
        self.written_place(pointer).unwrap_or_else(in_text)
    }

    pub(super) fn place_at(&self, span: Span) -> Place {
        self.location.place_in(&self.node, span)
    }
}

impl Content for Manifest {
    fn id(&self) -> ObjectId {
        self.id
    }

    fn key(&self) -> &Key {
        &self.key
    }

    fn origin(&self) -> &Path {
        if let Some(rendered) = &self.rendered {
            return &rendered.rendering.origin;
        }
        let Location { source, origin, .. } = &self.location;
        Path::new(origin.as_deref().filter(|_| source.is_piped()).unwrap_or(&source.name))
    }

    fn known_environment(&self) -> Option<&Environment> {
        self.rendered.as_ref()?.rendering.environment.as_ref()
    }

    fn is_shared(&self) -> bool {
        self.rendered.as_ref().is_none_or(|it| it.rendering.is_shared)
    }

    fn field(&self, names: &[&str]) -> Value {
        self.node.at(names).map(Node::to_json).unwrap_or_default()
    }

    fn text(&self, names: &[&str]) -> &str {
        self.node.text_at(names)
    }

    fn as_written(&self) -> Value {
        serde_json::to_value(AsWritten(&self.node)).expect("every key is a string")
    }
}

fn key_of(object: &Node, default_namespace: &str) -> Key {
    let (api_version, kind) = (object.text_at(&["apiVersion"]), object.text_at(&["kind"]));
    // Of the kinds that are read, only Karpenter's and its providers' have no namespace.
    let has_none = api_version.starts_with("karpenter.")
        || kind.ends_with("NodeClass")
        || (api_version.is_empty() && kind == "NodePool");
    let namespace = match object.text_at(&["metadata", "namespace"]) {
        _ if has_none => "",
        "" => default_namespace,
        written => written,
    };
    Key::in_version(api_version, kind, namespace, object.text_at(&["metadata", "name"]))
}

pub(crate) fn group_and_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
