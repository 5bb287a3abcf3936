//! The objects on one side of the store, and what its sources could not make objects of.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use fleet::cluster::ClusterState;
use fleet::{Content, ObjectId, Side};
use model::syntax::placeholder;

use super::dumps::Streamed;
use super::flux::FluxKustomization;
use super::kinds::Kinds;
use super::manifest::Manifest;
use super::unread_workloads::UnreadWorkload;
use crate::read::{self, InputError, Location, Node, Parsed, Place, Source, TextWarning, failed_command};
use crate::report::{Document, PassedOver, Report, Verdict};

pub struct Manifests {
    next_id: ObjectId,
    pub(super) default_namespace: String,
    /// In the order of their ids.
    pub(super) objects: Vec<Manifest>,
    /// The positions of the objects of each file that was found in a folder, and that holds nothing else.
    pub(super) whole_files: Vec<Range<usize>>,
    /// Every document, in the order of the input.
    pub(crate) entries: Vec<Entry>,
    pub(super) cluster: ClusterState,
    pub(super) streamed: Streamed,
    pub errors: Vec<InputError>,
    /// Whether to keep, from a folder, the templates and NodeClasses of any API group. A plan needs them.
    pub keeps_templates: bool,
    /// Then any file may be a dump, so one that a failed command has left is an error.
    pub(crate) is_for_why: bool,
    pub flux_kustomizations: Vec<FluxKustomization>,
    pub(crate) unread_workloads: Vec<UnreadWorkload>,
    /// Those that were named, and so were expected to hold something.
    pub(super) empty_files: Vec<Place>,
    pub(crate) passed_over: BTreeMap<PassedOver, usize>,
}

pub(crate) enum Entry {
    /// A position among the objects.
    Object(usize),
    Other(Box<Document>),
}

impl Manifests {
    pub(super) fn new(side: Side, namespace: &str) -> Self {
        Self {
            next_id: ObjectId { side, position: 0 },
            default_namespace: namespace.to_owned(),
            objects: Vec::new(),
            whole_files: Vec::new(),
            entries: Vec::new(),
            cluster: ClusterState::in_namespace(namespace),
            streamed: Streamed::default(),
            errors: Vec::new(),
            keeps_templates: false,
            is_for_why: false,
            flux_kustomizations: Vec::new(),
            unread_workloads: Vec::new(),
            empty_files: Vec::new(),
            passed_over: BTreeMap::new(),
        }
    }

    /// Adds a file's objects, and an error for each document that does not parse.
    pub fn add(&mut self, name: &str, text: &str) {
        self.add_source(Source::file(name, text));
    }

    pub fn add_source(&mut self, source: Source) {
        if let Err(error) = read::refuse_empty_pipe(&source) {
            return self.errors.push(error);
        }
        self.add_whole_file(source);
    }

    pub(super) fn add_whole_file(&mut self, source: Source) {
        if self.is_for_why && !source.is_piped() && source.is_blank() {
            return self.errors.push(InputError::in_file(source.name(), failed_command::EMPTY));
        }
        let whole_file = Place::whole_file(source.name());
        let documents = read::documents(source);
        self.empty_files.extend(documents.is_empty().then_some(whole_file));
        documents.into_iter().for_each(|document| self.add_parsed(document));
    }

    pub fn pass_over(&mut self, why: PassedOver) {
        *self.passed_over.entry(why).or_default() += 1;
    }

    pub(crate) fn add_parsed(&mut self, Parsed { location, content, warnings, .. }: Parsed) {
        match content {
            Ok(node) if !node.text_at(&["kind"]).is_empty() || !node.text_at(&["apiVersion"]).is_empty() => {
                let manifest = self.new_manifest(location, node, warnings);
                self.add_object(manifest);
            }
            Ok(Node::Scalar(_)) if self.is_for_why => {
                let place = location.place(location.start);
                self.errors.push(InputError { place, message: failed_command::ONLY_TEXT.to_owned() });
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

    /// Its object need not be added.
    pub(super) fn new_manifest(&mut self, location: Location, node: Node, warnings: Vec<TextWarning>) -> Manifest {
        self.flux_kustomizations.extend(FluxKustomization::read(&node, &location));
        let manifest = Manifest::new(self.next_id(), location, node, warnings, &self.default_namespace);
        self.unread_workloads.extend(UnreadWorkload::of(&manifest));
        manifest
    }

    pub(crate) fn add_object(&mut self, manifest: Manifest) {
        self.entries.push(Entry::Object(self.objects.len()));
        self.objects.push(manifest);
    }

    pub(super) fn next_id(&mut self) -> ObjectId {
        let id = self.next_id;
        self.next_id.position += 1;
        id
    }

    /// Moves the objects of each file for which `namespace_for` has an answer.
    pub fn move_to_namespaces<'n>(&mut self, namespace_for: impl Fn(&Path) -> Option<&'n str>) {
        for manifest in &mut self.objects {
            if let Some(namespace) = manifest.file().and_then(&namespace_for) {
                manifest.move_to_namespace(namespace);
            }
        }
    }

    /// Gives the objects of a file another text with the same lines, where `is_wanted` says so of the old object.
    pub fn replace_text(&mut self, source: Source, is_wanted: impl Fn(&serde_json::Value) -> bool) {
        let name = source.name().to_owned();
        let mut documents = read::documents(source);
        for old in self.objects.iter_mut().filter(|it| it.location.source.name() == name && is_wanted(&it.json())) {
            let Some(at) = documents.iter().position(|it| it.location.start.line == old.location.start.line) else {
                continue;
            };
            if let Parsed { location, content: Ok(node), warnings, .. } = documents.remove(at) {
                let mut new = Manifest::new(old.id(), location, node, warnings, old.namespace());
                if !placeholder::is_in(old.namespace()) {
                    new.move_to_namespace(old.namespace());
                }
                *old = new;
            }
        }
    }

    /// A report with all that reading the manifests has shown.
    pub(crate) fn start_report(&mut self, kinds: &Kinds) -> Report {
        self.errors.extend(self.objects.iter().filter_map(|it| kinds.fault_in_shape(it)));
        let errors = self.errors.clone();
        let (passed_over, unread_kinds) = (self.passed_over.clone(), kinds.unread(self.iter()));
        let mut report = Report { errors, passed_over, unread_kinds, ..Report::default() };
        let is_other = |entry: &&Entry| match entry {
            Entry::Object(at) => !kinds.is_ours(&self.objects[*at]) && !kinds.is_worth_naming(&self.objects[*at]),
            Entry::Other(document) => document.verdict == Verdict::NotJudged,
        };
        self.entries.iter().filter(is_other).for_each(|_| report.pass_over(PassedOver::OtherDocument));
        report.add_notes(self.empty_files.drain(..).map(|file| (file, "this file holds no objects".to_owned())));
        report.add_notes(self.flux_kustomizations.iter().filter_map(FluxKustomization::note));
        report
    }

    /// The text that some objects were read from.
    pub fn source_named(&self, name: &str) -> Option<&Source> {
        self.objects.iter().map(|it| &*it.location.source).find(|source| source.name() == name)
    }

    /// The objects of each file that holds nothing else, by the file's name. Such a file need not be parsed again.
    pub fn whole_files(&self) -> HashMap<&str, &[Manifest]> {
        let files = self.whole_files.iter().map(|positions| &self.objects[positions.clone()]);
        files.map(|objects| (objects[0].location.source.name(), objects)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Manifest> {
        self.objects.iter()
    }

    pub(crate) fn objects(&self) -> &[Manifest] {
        &self.objects
    }

    pub(super) fn get(&self, id: ObjectId) -> Option<&Manifest> {
        self.objects.binary_search_by_key(&id, Manifest::id).ok().map(|at| &self.objects[at])
    }
}
