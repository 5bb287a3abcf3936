//! Follows deployers from a starting point to all that they have rendered, as a GitOps tool would.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use fleet::{Environment, Side};
use serde_json::{Value, json};

use super::build::{Build, BuildId, Job, Survey};
use super::deployers::{self, Context, Definition, Identity, OwnRepository};
use super::facts::{Document, digest, values_in};
use super::files::Files;
use super::kinds::{self, Deployer, kind, name};
use super::outputs::Outputs;
use super::path;
use super::recipe::Recipe;
use crate::gitops::flux;

/// A build's variables may come from a ConfigMap that has variables itself.
const MOST_PASSES: usize = 5;
/// An ApplicationSet that deploys itself under new names would never end.
const MOST_BUILDS: usize = 20_000;

/// One side of the change.
pub(super) struct Discovery<'d> {
    pub side: Side,
    pub files: &'d Files<'d>,
    own: &'d OwnRepository<'d>,
    changed: &'d BTreeSet<String>,
    is_excluded: &'d dyn Fn(&str) -> bool,
    /// What deployers may read, wherever it is in the tree.
    anywhere: Known,
    /// The Secrets by which Argo CD knows its clusters, each with its file.
    clusters: Vec<(String, Value)>,
    surveys: RefCell<HashMap<Recipe, Rc<Survey>>>,
}

/// Objects by their kind and their name, each with its file.
#[derive(Default, PartialEq)]
struct Known(HashMap<(String, String), Vec<(String, Value)>>);

impl<'d> Discovery<'d> {
    pub(super) fn new(
        side: Side,
        files: &'d Files<'d>,
        own: &'d OwnRepository<'d>,
        changed: &'d BTreeSet<String>,
        is_excluded: &'d dyn Fn(&str) -> bool,
    ) -> Self {
        let (mut anywhere, mut clusters) = (Known::default(), Vec::new());
        for file in files.tree.paths().iter().filter(|file| path::is_yaml_or_json(file) && !path::is_hidden(file)) {
            for Document { value, .. } in files.facts(file).gitops.iter().map(Arc::as_ref) {
                anywhere.add(file, value);
                let is_cluster = value["metadata"]["labels"]["argocd.argoproj.io/secret-type"] == "cluster";
                clusters.extend(is_cluster.then(|| (file.clone(), value.clone())));
            }
        }
        Self { side, files, own, changed, is_excluded, anywhere, clusters, surveys: RefCell::default() }
    }

    pub(super) fn build(&self, root: &str, label: &str, defined_in: &str, definition: Definition) -> Build {
        let Definition { recipe, also_reads, identity, .. } = &definition;
        let new_survey = || Rc::new(Survey::of(recipe, self.files));
        let survey = self.surveys.borrow_mut().entry(recipe.clone()).or_insert_with(new_survey).clone();
        let read = survey.inputs.files.keys().chain(also_reads);
        let changed: Vec<_> = read.filter(|file| self.changed.contains(*file)).cloned().collect();
        Build {
            id: BuildId { root: root.to_owned(), cluster: String::new(), identity: identity.clone() },
            parent: None,
            depth: 0,
            label: path::shown(label).to_owned(),
            root_label: label.to_owned(),
            environment: None,
            defined_in: defined_in.to_owned(),
            job: Job::new(recipe, &survey, (!changed.is_empty()).then_some(self.side)),
            definition,
            consulted: Vec::new(),
            parameter_files: Rc::default(),
            survey,
            changed,
        }
    }

    /// The first build is the starting point, and each other comes after its parent.
    pub(super) fn follow(&self, start: impl Fn() -> Build, outputs: &Outputs) -> Vec<Build> {
        let (mut known, mut own_versions) = (Known::default(), HashMap::new());
        for pass in 1.. {
            let (mut builds, mut found, mut found_versions) = (vec![start()], Known::default(), own_versions.clone());
            let mut seen = HashSet::new();
            let mut next = 0;
            while let Some(parent) = builds.get(next).filter(|_| next < MOST_BUILDS) {
                let mut children = Vec::new();
                for (file, object) in self.documents(parent, outputs) {
                    found.add(&file, &object);
                    let Some(deployer) = Deployer::of(&object).filter(|_| !(self.is_excluded)(&file)) else { continue };
                    let identity = Identity::of(&object);
                    // A deployer that applies itself runs as it comes out of its own build.
                    if identity == parent.definition.identity && parent.survey.hides_deployers {
                        found_versions.entry(identity).or_insert(object);
                        continue;
                    }
                    let object = own_versions.get(&identity).unwrap_or(&object);
                    let made = self.children(parent, deployer, object, &file, &known).into_iter();
                    children.extend(made.filter(|it| seen.insert(it.id.clone())));
                }
                builds.extend(children);
                next += 1;
            }
            if builds.len() == 1 || (found == known && found_versions == own_versions) || pass == MOST_PASSES {
                return builds;
            }
            (known, own_versions) = (found, found_versions);
        }
        unreachable!("the last pass returns")
    }

    fn children(&self, parent: &Build, deployer: Deployer, object: &Value, file: &str, known: &Known) -> Vec<Build> {
        let consulted = RefCell::new(Vec::new());
        let find = |kind: &str, namespace: &str, name: &str| {
            let (found_in, found) = self.find(known, [kind, namespace, name], file)?;
            consulted.borrow_mut().push(found_in);
            Some(found)
        };
        let parameter_files = RefCell::default();
        let context = Context { files: self.files, own: self.own, defined_in: file, find: &find, parameter_files };
        let mut definitions = deployers::definitions(deployer, object, &context);
        if deployer == Deployer::ApplicationSet && object["spec"]["generators"].to_string().contains("\"clusters\":") {
            let (files, secrets): (Vec<_>, Vec<_>) = self.clusters.iter().cloned().unzip();
            definitions.iter_mut().for_each(|it| it.assumed = json!([it.assumed, digest(&secrets)]));
            consulted.borrow_mut().extend(files);
        }
        let parameter_files: Rc<[_]> = context.parameter_files.take().into();
        let child = |definition| Build {
            consulted: consulted.borrow().clone(),
            parameter_files: parameter_files.clone(),
            ..self.child(parent, file, definition)
        };
        definitions.into_iter().map(child).collect()
    }

    fn child(&self, parent: &Build, defined_in: &str, definition: Definition) -> Build {
        let Identity { name, position, .. } = &definition.identity;
        let name = if *position == 0 { name.clone() } else { format!("{name}-{position}") };
        let Build { id: BuildId { root, .. }, root_label, environment, .. } = parent;
        let elsewhere = definition.destination.clone().map(|name| Environment { name, ..Environment::default() });
        let mut build = self.build(root, root_label, defined_in, definition);
        // A deployer's file is often called as it is.
        if path::name_of(root_label) != name {
            build.label = path::child(root_label, &name);
        }
        build.id.cluster = environment.as_ref().map(|it| it.name.clone()).unwrap_or_default();
        build.environment = elsewhere.or_else(|| environment.clone());
        Build { parent: Some(parent.id.clone()), depth: parent.depth + 1, ..build }
    }
    /// The deployers in a build and what they may read, each with its file. Until it is rendered, they are as written.
    fn documents(&self, build: &Build, outputs: &Outputs) -> Vec<(String, Value)> {
        let recipe = &build.definition.recipe;
        let file_of = |document: &Arc<Document>| {
            let file = recipe.folder().zip(document.origin.as_ref()).and_then(|(folder, origin)| {
                // Helm names a template from the chart's top, and kustomize a resource from the kustomization.
                path::join(folder, origin)
            });
            file.filter(|file| self.files.tree.has_file(file)).unwrap_or_else(|| build.defined_in.clone())
        };
        let documents = match outputs.usable(build).filter(|_| !matches!(recipe, Recipe::Directory { .. })) {
            Some(output) => output.facts.gitops.iter().map(|it| (file_of(it), it.clone())).collect(),
            None => build.survey.preview.clone(),
        };
        let substituted = |document: &Document| {
            let is_asked = document.text.contains('$') && flux::is_substituted(&document.value);
            let text = build.definition.variables.as_ref().filter(|_| is_asked)?.substitute(&document.text).ok()?;
            values_in(&text)?.pop()
        };
        let as_applied = |document: &Document| {
            let mut object = substituted(document).unwrap_or_else(|| document.value.clone());
            if let (Some(namespace), "") = (&build.definition.namespace, kinds::namespace(&object))
                && let Some(metadata) = object["metadata"].as_object_mut()
            {
                metadata.insert("namespace".to_owned(), namespace.clone().into());
            }
            object
        };
        documents.into_iter().map(|(file, document)| (file, as_applied(&document))).collect()
    }

    /// In its own environment, or else where nothing else could be meant.
    fn find(&self, known: &Known, [kind, namespace, name]: [&str; 3], file: &str) -> Option<(String, Value)> {
        let in_environment = known.namesakes(kind, namespace, name);
        let anywhere = self.anywhere.namesakes(kind, namespace, name);
        let are_alike = anywhere.iter().all(|it| it.1 == anywhere[0].1);
        let beside = || anywhere.iter().find(|it| are_alike || path::folder_of(&it.0) == path::folder_of(file));
        in_environment.first().or_else(beside).copied().cloned()
    }
}

impl Known {
    fn add(&mut self, file: &str, object: &Value) {
        if kinds::is_read_by_deployers(object) {
            // Where it is written, and under which labels, does not change what a deployer reads.
            let mut read = object.clone();
            read["metadata"] = json!({ "name": name(object), "namespace": kinds::namespace(object) });
            self.0.entry((kind(object).to_owned(), name(object).to_owned())).or_default().push((file.to_owned(), read));
        }
    }

    /// A namespace that is not written may be any.
    fn namesakes(&self, kind: &str, namespace: &str, name: &str) -> Vec<&(String, Value)> {
        let all = self.0.get(&(kind.to_owned(), name.to_owned())).into_iter().flatten();
        let may_be_there =
            |it: &&(String, Value)| namespace.is_empty() || [namespace, ""].contains(&kinds::namespace(&it.1));
        let mut found: Vec<_> = all.filter(may_be_there).collect();
        found.sort_by_key(|it| kinds::namespace(&it.1) != namespace);
        found
    }
}
