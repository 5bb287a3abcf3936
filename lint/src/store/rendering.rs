//! Objects that a renderer has made, and the way back from them to the files of the repository.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use fleet::Environment;
use serde_json::Value;

use super::manifest::Manifest;
use super::manifests::Manifests;
use crate::read::{self, Location, Node, Place, Source};

const ORIGIN_ANNOTATION: [&str; 3] = ["metadata", "annotations", "config.kubernetes.io/origin"];

/// What the objects of one build share.
pub struct Rendering {
    /// A path whose folder is the build's name in a report.
    pub origin: PathBuf,
    pub environment: Option<Environment>,
    /// Whether its classes may be for the groups of other environments.
    pub is_shared: bool,
    /// For the objects that name none.
    pub namespace: Option<String>,
    /// Annotations that each object gets, unless it has its own.
    pub marks: Vec<(&'static str, String)>,
    /// For each changed file that it is made from.
    pub edits: Vec<Rc<[Edit]>>,
}

/// A line that the change has written, or removed.
pub struct Edit {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub is_in_base: bool,
}

#[derive(Clone)]
pub(crate) struct Rendered {
    pub rendering: Rc<Rendering>,
    /// The object as its own file has it, if that is plain YAML.
    written: Option<Rc<(Location, Node)>>,
}

impl Manifests {
    /// What `add` adds is of this rendering. `read_origin` gives a file of the repository.
    pub fn add_rendered(
        &mut self,
        rendering: Rendering,
        read_origin: impl Fn(&str) -> Option<Source>,
        add: impl FnOnce(&mut Self),
    ) {
        let (first, rendering) = (self.objects.len(), Rc::new(rendering));
        let namespace = rendering.namespace.clone().unwrap_or_else(|| self.default_namespace.clone());
        let usual_namespace = std::mem::replace(&mut self.default_namespace, namespace);
        add(self);
        self.default_namespace = usual_namespace;

        let mut origins = HashMap::new();
        for manifest in &mut self.objects[first..] {
            let objects_in = |file: &Rc<str>| -> Vec<_> {
                let documents = read_origin(file).map(read::documents).unwrap_or_default().into_iter();
                documents.filter_map(|it| Some(Rc::new((it.location, it.content.ok()?)))).collect()
            };
            let origin = manifest.location.origin.clone().filter(|_| manifest.location.source.is_piped());
            let candidates = origin.map_or(&[][..], |file| origins.entry(file).or_insert_with_key(objects_in));
            let written = written_as(manifest, candidates);
            manifest.node.remove(&ORIGIN_ANNOTATION);
            if manifest.node.at(&ORIGIN_ANNOTATION[..2]).is_some_and(|it| it.members().is_empty()) {
                manifest.node.remove(&ORIGIN_ANNOTATION[..2]);
            }
            for (key, value) in &rendering.marks {
                let path = ["metadata", "annotations", key];
                if manifest.node.at(&path).is_none() {
                    manifest.node.set(&path, value.as_str().into(), manifest.location.start);
                }
            }
            manifest.rendered = Some(Rendered { rendering: rendering.clone(), written });
        }
    }
}

/// Its name may have gained a prefix or a suffix.
fn written_as(manifest: &Manifest, candidates: &[Rc<(Location, Node)>]) -> Option<Rc<(Location, Node)>> {
    let name = |it: &Rc<(Location, Node)>| it.1.text_at(&["metadata", "name"]).to_owned();
    let of_kind = candidates.iter().filter(|it| it.1.text_at(&["kind"]) == manifest.kind());
    of_kind.filter(|it| manifest.name().contains(&name(it))).max_by_key(|it| name(it).len()).cloned()
}

impl Manifest {
    /// The name of the build that rendered it, unless that is the repository's top.
    pub(crate) fn build_name(&self) -> Option<String> {
        let folder = self.rendered.as_ref()?.rendering.origin.parent()?.display().to_string();
        (folder != ".").then_some(folder)
    }

    /// The place in the object's own file, if the field is there as it is rendered.
    pub(super) fn written_place(&self, pointer: &str) -> Option<Place> {
        let (location, written) = &**self.rendered.as_ref()?.written.as_ref()?;
        let ((span, value), (_, rendered)) = (written.nearest(pointer), self.node.nearest(pointer));
        // An overlay nearly always changes something in the object as a whole, or in its metadata.
        let is_same = matches!(pointer, "" | "/metadata" | "/spec") || value.to_json() == rendered.to_json();
        is_same.then(|| location.place_in(written, span.unwrap_or(location.start)))
    }

    /// The changed line that a rendered field most likely comes from, and whether only the base has that line. `None`
    /// where the field's own place is the best answer.
    pub(crate) fn edited_place(&self, pointer: &str) -> Option<(Place, bool)> {
        let files = &self.rendered.as_ref()?.rendering.edits;
        let edits = || files.iter().flat_map(|file| file.iter());
        let field = self.node.nearest(pointer).1.to_json();
        let mut leaves = Vec::new();
        add_leaves(if pointer.is_empty() { &Value::Null } else { &field }, &mut leaves);

        let own_place =
            if self.location.source.is_piped() { self.written_place(pointer) } else { Some(self.place(pointer)) };
        if own_place.is_some_and(|place| edits().any(|it| it.file == place.file)) {
            return None;
        }
        let own_file = self.location.origin.as_deref().and_then(|it| it.rsplit('/').next());
        let key = pointer.rsplit('/').find(|step| step.parse::<usize>().is_err()).filter(|key| !key.is_empty());
        let has_word = |edit: &&Edit, is_wanted: &dyn Fn(&str) -> bool| words(&edit.text).any(is_wanted);
        let has_value = |edit: &&Edit| has_word(edit, &|word| leaves.iter().any(|leaf| leaf == word));
        let has_key = |edit: &&Edit| has_word(edit, &|word| Some(word) == key);
        let has_part = |edit: &&Edit| {
            words(&edit.text)
                .last()
                .is_some_and(|value| value.len() > 2 && leaves.iter().any(|leaf| leaf.contains(value)))
        };
        let names_object =
            |edit: &&Edit| has_word(edit, &|word| word == self.name() || word.rsplit('/').next() == own_file);
        let edit = (edits().find(|it| has_value(it) && has_key(it)))
            .or_else(|| edits().find(has_value))
            .or_else(|| edits().find(has_part))
            .or_else(|| edits().find(has_key))
            .or_else(|| edits().find(names_object))
            .or_else(|| edits().next().filter(|_| files.len() == 1))?;
        Some((Place { line: Some(edit.line), column: Some(1), ..Place::whole_file(&edit.file) }, edit.is_in_base))
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split(" #").next().unwrap_or(line);
    code.split(|c: char| c.is_whitespace() || "\"'=,:[]{}".contains(c)).filter(|word| !word.is_empty())
}

fn add_leaves(value: &Value, leaves: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::String(text) => leaves.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| add_leaves(item, leaves)),
        Value::Object(members) => members.values().for_each(|member| add_leaves(member, leaves)),
        scalar => leaves.push(scalar.to_string()),
    }
}
