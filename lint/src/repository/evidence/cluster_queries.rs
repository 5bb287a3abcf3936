//! A chart may ask the cluster what it has. Helm renders with none here, so the answer may be another.

use std::collections::HashSet;

use crate::repository::build::Build;
use crate::repository::files::Files;
use crate::repository::inputs::Role;
use crate::repository::recipe::Recipe;

pub(super) struct Query<'q> {
    pub file: &'q str,
    /// As the template has it.
    pub word: &'static str,
}

/// A part of a template, with the actions in it.
struct Part<'p> {
    file: &'p str,
    /// That of its `define`. A template's own text has none.
    name: Option<String>,
    actions: String,
}

/// The first one in a template of machines, or in what that includes.
pub(super) fn find<'q>(build: &'q Build, files: &Files<'_>) -> Option<Query<'q>> {
    let templates = || build.survey.inputs.with_role(Role::Chart).filter(|file| files.is_chart_template(file));
    if !templates().any(|file| files.facts(file).names_machines) {
        return None;
    }
    let parts: Vec<_> = templates().flat_map(|file| parts_of(file, &files.tree.text(file))).collect();
    let mut waiting: Vec<_> = parts.iter().filter(|it| files.facts(it.file).names_machines).collect();
    let (open_words, mut included) = (open_words(build), HashSet::new());
    while let Some(Part { file, actions, .. }) = waiting.pop() {
        if let Some(word) = open_words.iter().find(|word| has_word(actions, word)) {
            return Some(Query { file, word });
        }
        let is_named = |name: &String| actions.contains(&format!("\"{name}\""));
        let named = parts.iter().enumerate().filter(|(_, it)| it.name.as_ref().is_some_and(is_named));
        waiting.extend(named.filter(|(position, _)| included.insert(*position)).map(|(_, part)| part));
    }
    None
}

/// The queries whose answers are not given.
fn open_words(build: &Build) -> Vec<&'static str> {
    let has_flag =
        |flag| matches!(&build.definition.recipe, Recipe::Helm(it) if it.flags.iter().any(|it| it.starts_with(flag)));
    // Argo CD and kustomize only render, so under them `lookup` finds nothing either.
    let may_install =
        matches!(build.definition.recipe, Recipe::Helm(_)) && !build.id.identity.kind.starts_with("Application");
    let words = [
        ("lookup", may_install),
        (".Capabilities.APIVersions", !has_flag("--api-versions")),
        (".Capabilities.KubeVersion", !has_flag("--kube-version")),
    ];
    words.into_iter().filter(|(_, is_open)| *is_open).map(|(word, _)| word).collect()
}

fn has_word(actions: &str, word: &str) -> bool {
    let mut terms = actions.split(|c: char| c.is_whitespace() || "()|=".contains(c));
    terms.any(|term| term == word || (word.starts_with('.') && term.contains(word)))
}

/// A `define` is taken to last until the next one.
fn parts_of<'p>(file: &'p str, text: &str) -> Vec<Part<'p>> {
    let (mut parts, mut current) = (Vec::new(), Part { file, name: None, actions: String::new() });
    let actions = text.split("{{").skip(1).filter_map(|it| it.split("}}").next());
    for action in actions.map(|it| it.trim_matches('-').trim()).filter(|it| !it.starts_with("/*")) {
        if let Some(name) = action.strip_prefix("define ") {
            let name = Some(name.trim().trim_matches('"').to_owned());
            parts.push(std::mem::replace(&mut current, Part { file, name, actions: String::new() }));
        } else {
            current.actions.extend([action, "\n"]);
        }
    }
    parts.push(current);
    parts
}
