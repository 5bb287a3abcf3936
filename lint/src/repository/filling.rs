//! Puts plain files and rendered text into the store.

use std::collections::HashMap;
use std::rc::Rc;

use fleet::Side;

use super::build::{Build, Pair};
use super::comparison::Comparison;
use super::facts::Facts;
use super::inputs::Role;
use super::outputs::Outputs;
use super::recipe::Recipe;
use super::tree::Tree;
use super::{edits, path};
use crate::gitops::flux::{self, Variables};
use crate::read::{self, InputError, Source};
use crate::store::{Edit, Kinds, Manifests, Rendering, Store};

pub(super) struct Filler<'f> {
    pub change: Comparison<'f>,
    pub outputs: &'f Outputs,
    pub kinds: &'f Kinds,
    pub edits: HashMap<String, Rc<[Edit]>>,
}

pub(super) fn add_plain(file: &str, tree: &Tree, kinds: &Kinds, side: &mut Manifests) {
    match tree.source(file) {
        Ok(source) => side.add_found(source, kinds, false),
        Err(error) => side.errors.push(InputError::in_file(file, error)),
    }
}

impl Filler<'_> {
    /// A build that fails in the head is left out of the base too, so that nothing looks deleted.
    pub(super) fn add(&mut self, pair: Pair<'_>, store: &mut Store) {
        if pair.0.after.is_some_and(|build| self.outputs.get(build).is_none_or(|it| it.is_err())) {
            return;
        }
        let causes = if pair.differs() { self.change.causes(pair) } else { Vec::new() };
        let edits_in = |file: String| {
            self.edits.entry(file).or_insert_with_key(|file| edits::in_file(file, self.change.sides).into()).clone()
        };
        let edits: Vec<_> = causes.into_iter().map(edits_in).collect();
        for (build, side) in pair.with_sides() {
            let Some(Ok(output)) = self.outputs.get(build) else { continue };
            let rendering = Rendering {
                origin: path::child(&build.label, "-").into(),
                environment: build.environment.clone(),
                is_shared: !output.facts.has_groups() || build.is_loose(),
                namespace: build.definition.namespace.clone(),
                // What is pruned or forced now is for the deployer as it is now to say. A release keeps its own name.
                marks: if matches!(build.definition.recipe, Recipe::Helm(_)) { build } else { pair.latest() }
                    .definition
                    .marks
                    .clone(),
                edits: edits.clone(),
            };
            let manifests = if side == Side::Base { &mut store.base } else { &mut store.head };
            self.add_side(build, &output.text, side.of(&self.change.sides.trees), rendering, manifests);
        }
    }

    fn add_side(&self, build: &Build, output: &str, tree: &Tree, rendering: Rendering, side: &mut Manifests) {
        let recipe = &build.definition.recipe;
        let read_origin = |file: &str| tree.source(file).ok();
        side.add_rendered(rendering, read_origin, |side| {
            if matches!(recipe, Recipe::Directory { .. }) {
                let files = build.survey.inputs.with_role(Role::Resource);
                return files.for_each(|file| add_plain(file, tree, self.kinds, side));
            }
            let text = match &build.definition.variables {
                Some(variables) => substituted(output, variables),
                None => Ok(output.to_owned()),
            };
            match text {
                Ok(text) => {
                    let source = Source::file(&build.label, text).piped(recipe.folder().map(Into::into));
                    side.add_found(source, self.kinds, false);
                }
                Err(why) => side.errors.push(InputError::in_file(&build.defined_in, why)),
            }
        });
    }
}

/// A fault counts only in an object of machines. Flux would stop at any, but that takes no machine away.
fn substituted(output: &str, variables: &Variables) -> Result<String, String> {
    let mut documents = Vec::new();
    for document in read::documents(Source::file("", output)) {
        let written = document.location.text();
        let is_asked = written.contains('$') && document.content.is_ok_and(|it| flux::is_substituted(&it.to_json()));
        documents.push(match is_asked.then(|| variables.substitute(written)) {
            Some(Ok(text)) => text,
            Some(Err(why)) if Facts::of_text(written).names_machines => return Err(why),
            _ => written.to_owned(),
        });
    }
    Ok(documents.join("\n---\n"))
}
