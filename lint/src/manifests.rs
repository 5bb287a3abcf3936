//! The documents in a set of files.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde_json::Value;

use crate::manifest::{Identity, Manifest, identity};
use crate::read::{self, Node, Parsed, Place, Source};
use crate::report::{Document, InputError, PassedOver, Verdict};

pub struct Manifests {
    pub(crate) default_namespace: String,
    objects: Vec<Manifest>,
    /// Every document, in the order of the input.
    pub(crate) entries: Vec<Entry>,
    /// Environments often repeat names. For a file and each folder above it, this has the nearest object below.
    nearest: HashMap<Identity, HashMap<PathBuf, usize>>,
    pub errors: Vec<InputError>,
    pub(crate) passed_over: BTreeMap<PassedOver, usize>,
}

pub(crate) enum Entry {
    /// A position among the objects.
    Object(usize),
    Other(Box<Document>),
}

impl Default for Manifests {
    fn default() -> Self {
        Self::in_namespace("default")
    }
}

impl Manifests {
    /// An empty set, with the namespace for objects that name none.
    pub fn in_namespace(namespace: &str) -> Self {
        Self {
            default_namespace: namespace.to_owned(),
            objects: Vec::new(),
            entries: Vec::new(),
            nearest: HashMap::new(),
            errors: Vec::new(),
            passed_over: BTreeMap::new(),
        }
    }

    /// Adds a file's objects, and an error for each document that does not parse.
    pub fn add(&mut self, name: &str, text: &str) {
        self.add_source(Source::file(name, text));
    }

    pub fn add_source(&mut self, source: Source) {
        self.errors.extend(read::refuse_empty_pipe(&source).err());
        read::documents(source).into_iter().for_each(|document| self.add_parsed(document));
    }

    pub fn pass_over(&mut self, why: PassedOver) {
        *self.passed_over.entry(why).or_default() += 1;
    }

    pub(crate) fn add_parsed(&mut self, Parsed { location, content }: Parsed) {
        match content {
            Ok(node) if !node.text_at(&["kind"]).is_empty() || !node.text_at(&["apiVersion"]).is_empty() => {
                self.add_object(Manifest::new(location, node, &self.default_namespace));
            }
            Ok(node) => {
                let is_map = matches!(node, Node::Map(_));
                let reason = if is_map { "it has no kind" } else { "it is text or a list, not a Kubernetes object" };
                self.add_other(location.place(location.start), Verdict::NotJudged, reason);
            }
            Err(unreadable) => {
                let error = unreadable.at(&location);
                self.add_other(error.place.clone(), Verdict::Unreadable, &error.message);
                self.errors.push(error);
            }
        }
    }

    fn add_other(&mut self, place: Place, verdict: Verdict, reason: &str) {
        let document = Document::new(place, Default::default(), verdict).because(reason);
        self.entries.push(Entry::Other(Box::new(document)));
    }

    pub(crate) fn add_object(&mut self, manifest: Manifest) {
        let position = self.objects.len();
        let depth = |manifest: &Manifest| manifest.path().components().count();
        let nearest = self.nearest.entry(manifest.identity()).or_default();
        for folder in manifest.path().ancestors().chain(["".as_ref()]) {
            let held = nearest.entry(folder.to_owned()).or_insert(position);
            // Among equals the last wins, as in an apply.
            if self.objects.get(*held).is_some_and(|other| depth(other) >= depth(&manifest)) {
                *held = position;
            }
        }
        self.entries.push(Entry::Object(position));
        self.objects.push(manifest);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Manifest> {
        self.objects.iter()
    }

    pub(crate) fn objects(&self) -> &[Manifest] {
        &self.objects
    }

    /// The object with this API version, kind, namespace and name.
    pub fn json_of(&self, object: [&str; 4], asker: &Manifest) -> Option<Value> {
        self.find(&identity(object), asker).map(|found| found.node.to_json())
    }

    /// Of several, the one that shares the deepest folder with `asker`.
    pub(crate) fn find(&self, identity: &Identity, asker: &Manifest) -> Option<&Manifest> {
        let nearest = self.nearest.get(identity)?;
        let position = asker.path().ancestors().chain(["".as_ref()]).find_map(|folder| nearest.get(folder))?;
        Some(&self.objects[*position])
    }
}
