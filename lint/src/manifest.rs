//! One Kubernetes object, and the admission request that applying it would make.

use std::cell::OnceCell;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use crate::class::EntryIndex;
use crate::read::{Location, Node, Place, placeholder};
use crate::report::Object;

/// No valid name is longer, and a huge one would be copied into every finding.
const MAX_NAME_BYTES: usize = 253;

/// The group, kind, namespace and name.
pub(crate) type Identity = [String; 4];

pub struct Manifest {
    location: Location,
    namespace: String,
    pub(crate) node: Node,
    /// For a ClusterClass, made when a Cluster first asks.
    pub(crate) class_entries: OnceCell<Box<EntryIndex>>,
}

/// Who applies the manifests.
#[derive(Default, Serialize)]
pub struct User {
    pub username: String,
    pub groups: Vec<String>,
}

impl User {
    /// With the groups that the API server adds to a user whom kubectl impersonates. Given neither, it is nobody.
    pub fn impersonating(username: String, mut groups: Vec<String>) -> Self {
        let account = username.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
        if let Some((namespace, _)) = account.filter(|_| groups.is_empty()) {
            groups = vec!["system:serviceaccounts".to_owned(), format!("system:serviceaccounts:{namespace}")];
        }
        groups.extend((!username.is_empty() || !groups.is_empty()).then(|| "system:authenticated".to_owned()));
        Self { username, groups }
    }
}

impl Manifest {
    pub(crate) fn new(location: Location, mut node: Node, default_namespace: &str) -> Self {
        // The API server works out field owners afresh from a manifest.
        node.remove(&["metadata", "managedFields"]);
        let namespace = match node.text_at(&["metadata", "namespace"]) {
            // Of the kinds that are judged, only Karpenter's have no namespace.
            _ if node.text_at(&["apiVersion"]).starts_with("karpenter.") => "",
            "" => default_namespace,
            written => written,
        };
        let namespace = placeholder::without_defaults(namespace).into_owned();
        Self { location, namespace, node, class_entries: OnceCell::new() }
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

    /// The file that tells one environment's object from another's of the same name.
    pub(crate) fn path(&self) -> &Path {
        let Location { source, origin, .. } = &self.location;
        Path::new(origin.as_deref().filter(|_| source.is_piped()).unwrap_or(&source.name))
    }

    /// The field that a JSON pointer leads to, or else its nearest parent.
    pub(crate) fn place(&self, pointer: &str) -> Place {
        self.location.place(self.node.nearest(pointer).0.unwrap_or(self.location.start))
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

/// Any version of an object is that object, as the API server would convert it.
pub(crate) fn identity([api_version, kind, namespace, name]: [&str; 4]) -> Identity {
    [group_and_version(api_version).0, kind, namespace, name].map(|it| placeholder::without_defaults(it).into_owned())
}

pub(crate) fn group_and_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

pub(crate) fn bounded(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
}
