//! One Kubernetes object, and the admission request that applying it would make.

use std::cell::OnceCell;
use std::path::Path;

use node_autoscaling_policy::fleet::Class;
use serde::Serialize;
use serde_json::{Value, json};

use super::user::User;
use crate::read::{Location, Node, Place, Span, TextWarning, bounded, placeholder};
use crate::report::{Document, Object, Verdict};

/// The group, kind, namespace and name.
pub(crate) type Identity = [String; 4];

pub struct Manifest {
    pub(crate) location: Location,
    namespace: String,
    pub(crate) node: Node,
    pub(super) warnings: Vec<TextWarning>,
    /// For a ClusterClass. Made when a Cluster first asks.
    pub(crate) as_class: OnceCell<Box<Class>>,
}

impl Manifest {
    pub(crate) fn new(location: Location, mut node: Node, warnings: Vec<TextWarning>, default_namespace: &str) -> Self {
        // The API server works out field owners afresh from a manifest.
        node.remove(&["metadata", "managedFields"]);
        let namespace = namespace_of(&node, default_namespace);
        Self { location, namespace, node, warnings, as_class: OnceCell::new() }
    }

    /// Another object in the same place.
    pub(crate) fn with_node(&self, node: Node) -> Self {
        Self::new(self.location.clone(), node, Vec::new(), &self.namespace)
    }

    /// Replaces the namespace that it names, if any.
    pub(super) fn move_to_namespace(&mut self, namespace: &str) {
        let span = self.node.nearest("/metadata/namespace").0.unwrap_or(self.location.start);
        if self.node.at(&["metadata", "namespace"]).is_some() {
            self.node.set(&["metadata", "namespace"], namespace.into(), span);
        }
        self.namespace = namespace_of(&self.node, namespace);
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

    pub(crate) fn namespace(&self) -> &str {
        &self.namespace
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

    pub(crate) fn identity(&self) -> Identity {
        identity([self.api_version(), self.kind(), &self.namespace, self.name()])
    }

    pub(crate) fn object(&self) -> Object {
        Object { kind: bounded(self.kind()), namespace: bounded(&self.namespace), name: bounded(self.name()) }
    }

    pub(crate) fn document(&self, verdict: Verdict) -> Document {
        Document::new(self.place(""), self.object(), verdict)
    }

    /// The file that tells one environment's object from another's of the same name.
    pub(crate) fn path(&self) -> &Path {
        let Location { source, origin, .. } = &self.location;
        Path::new(origin.as_deref().filter(|_| source.is_piped()).unwrap_or(&source.name))
    }

    /// The field that a JSON pointer leads to, or else its nearest parent.
    pub(crate) fn place(&self, pointer: &str) -> Place {
        self.place_at(self.node.nearest(pointer).0.unwrap_or(self.location.start))
    }

    pub(super) fn place_at(&self, span: Span) -> Place {
        self.location.place_in(&self.node, span)
    }

    /// The `AdmissionRequest`, as JSON, that creates this object or updates `old` to it.
    pub fn request(&self, old: Option<&Self>) -> String {
        self.request_by(&User::default(), old)
    }

    pub(crate) fn request_by(&self, user: &User, old: Option<&Self>) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Request<'a> {
            operation: &'a str,
            kind: Value,
            namespace: &'a str,
            name: &'a str,
            user_info: &'a User,
            object: &'a Node,
            old_object: Option<&'a Node>,
        }
        let (group, version) = group_and_version(self.api_version());
        let request = Request {
            operation: if old.is_some() { "UPDATE" } else { "CREATE" },
            kind: json!({ "group": group, "version": version, "kind": self.kind() }),
            namespace: &self.namespace,
            name: self.name(),
            user_info: user,
            object: &self.node,
            old_object: old.map(|old| &old.node),
        };
        serde_json::to_string(&request).expect("every key is a string")
    }
}

fn namespace_of(object: &Node, default: &str) -> String {
    let namespace = match object.text_at(&["metadata", "namespace"]) {
        // Of the kinds that are judged, only Karpenter's have no namespace.
        _ if object.text_at(&["apiVersion"]).starts_with("karpenter.") => "",
        "" => default,
        written => written,
    };
    placeholder::without_defaults(namespace).into_owned()
}

/// Any version of an object is that object, as the API server would convert it.
pub(crate) fn identity([api_version, kind, namespace, name]: [&str; 4]) -> Identity {
    [group_and_version(api_version).0, kind, namespace, name].map(|it| placeholder::without_defaults(it).into_owned())
}

pub(crate) fn group_and_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
