//! The objects in a set of files, and the admission requests that applying them would make.

use std::collections::HashMap;
use std::path::{Components, Path};
use std::rc::Rc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::report::InputError;
use crate::source::{Place, Source, Span};
use crate::yaml::{self, Node};

/// The group, kind, namespace and name.
type Identity = [String; 4];

#[derive(Default)]
pub struct Manifests {
    objects: Vec<Manifest>,
    /// One position per file, as environments often repeat names. Within a file the last wins, as in an apply.
    positions: HashMap<Identity, Vec<usize>>,
    pub errors: Vec<InputError>,
}

pub struct Manifest {
    source: Rc<Source>,
    start: Span,
    pub(crate) node: Node,
}

impl Manifests {
    /// Adds a file's objects, or else its error.
    pub fn add(&mut self, name: &str, text: &str) {
        let source = Rc::new(Source::new(name, text));
        match yaml::parse(&source) {
            Ok(documents) => documents.into_iter().for_each(|(start, node)| self.add_document(&source, start, node)),
            Err(error) => self.errors.push(error),
        }
    }

    fn add_document(&mut self, source: &Rc<Source>, start: Span, mut node: Node) {
        let is_list = node.get("kind").and_then(Node::as_str).is_some_and(|kind| kind.ends_with("List"));
        if is_list && let Some(Node::List(items)) = node.get_mut("items") {
            return items.drain(..).for_each(|(start, item)| self.add_document(source, start, item));
        }
        // The API server works out field owners afresh from a manifest.
        if let Some(owners) = node.get_mut("metadata").and_then(|metadata| metadata.get_mut("managedFields")) {
            *owners = Node::Scalar(Value::Null);
        }
        let manifest = Manifest { source: Rc::clone(source), start, node };
        if !manifest.kind().is_empty() {
            let positions = self.positions.entry(manifest.identity()).or_default();
            positions.pop_if(|at| Rc::ptr_eq(&self.objects[*at].source, source));
            positions.push(self.objects.len());
            self.objects.push(manifest);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Manifest> {
        self.objects.iter()
    }

    /// Any version of the object answers, as the API server would convert it. Of several, the nearest to `asker` does.
    pub fn json_of(&self, [api_version, kind, namespace, name]: [&str; 4], asker: &Manifest) -> Option<Value> {
        let (group, _) = group_and_version(api_version);
        let shared_start = |other: &Manifest| shared(other.path_parts(), asker.path_parts());
        self.find(&[group, kind, namespace, name].map(str::to_owned), shared_start).map(|found| found.node.to_json())
    }

    /// This set's version of an object from another set. Of several, it is the one whose path ends most alike.
    pub(crate) fn version_of(&self, new: &Manifest) -> Option<&Manifest> {
        let shared_end = |old: &Manifest| shared(old.path_parts().rev(), new.path_parts().rev());
        self.find(&new.identity(), shared_end).filter(|_| !new.name().is_empty())
    }

    fn find(&self, identity: &Identity, closeness: impl Fn(&Manifest) -> usize) -> Option<&Manifest> {
        self.positions.get(identity)?.iter().map(|at| &self.objects[*at]).max_by_key(|found| closeness(found))
    }
}

fn shared<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

impl Manifest {
    pub fn kind(&self) -> &str {
        self.text(&["kind"])
    }

    pub fn name(&self) -> &str {
        self.text(&["metadata", "name"])
    }

    pub(crate) fn namespace(&self) -> &str {
        Some(self.text(&["metadata", "namespace"])).filter(|it| !it.is_empty()).unwrap_or("default")
    }

    fn text(&self, names: &[&str]) -> &str {
        names.iter().try_fold(&self.node, |node, name| node.get(name)).and_then(Node::as_str).unwrap_or_default()
    }

    fn path_parts(&self) -> Components<'_> {
        Path::new(&self.source.name).components()
    }

    fn identity(&self) -> Identity {
        let (group, _) = group_and_version(self.text(&["apiVersion"]));
        [group, self.kind(), self.namespace(), self.name()].map(str::to_owned)
    }

    /// The field that a JSON pointer leads to, or else its nearest parent.
    pub(crate) fn place(&self, pointer: &str) -> Place {
        self.source.place(self.node.nearest(pointer).0.unwrap_or(self.start))
    }

    /// The `AdmissionRequest`, as JSON, that creates this object or updates `old` to it.
    pub fn request(&self, old: Option<&Self>) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Request<'a> {
            operation: &'a str,
            kind: Value,
            namespace: &'a str,
            object: &'a Node,
            old_object: Option<&'a Node>,
        }
        let (group, version) = group_and_version(self.text(&["apiVersion"]));
        let request = Request {
            operation: if old.is_some() { "UPDATE" } else { "CREATE" },
            kind: json!({ "group": group, "version": version, "kind": self.kind() }),
            namespace: self.namespace(),
            object: &self.node,
            old_object: old.map(|old| &old.node),
        };
        serde_json::to_string(&request).expect("every key is a string")
    }
}

fn group_and_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
