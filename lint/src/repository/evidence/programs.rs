//! The programs that make node groups, and the files that may give them their values.

use std::collections::{BTreeMap, BTreeSet};

use super::constructors;
use crate::repository::tree::Tree;
use crate::repository::{mentions, path};

/// Languages in which a file imports each other file that it uses.
const BY_IMPORT: [&str; 18] = [
    "py",
    "ts",
    "mts",
    "js",
    "mjs",
    "cjs",
    "rb",
    "rs",
    "fs",
    "jsonnet",
    "libsonnet",
    "pkl",
    "dhall",
    "ncl",
    "nix",
    "star",
    "bzl",
    "bicep",
];
/// Languages in which the files of a folder see each other too.
const BY_FOLDER: [&str; 8] = ["go", "java", "kt", "scala", "groovy", "cs", "cue", "k"];
/// Each marks the top of a program.
const PROJECT_FILES: [&str; 9] = [
    "Pulumi.yaml",
    "cdk.json",
    "cdk8s.yaml",
    "cdktf.json",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "go.mod",
    "pom.xml",
];
/// How the names start of the settings that a tool hands to its program.
const SETTINGS: [&str; 4] = ["Pulumi.", "cdk.", "cdk8s.", "cdktf."];

pub(super) fn makes_groups(file: &str, tree: &Tree) -> bool {
    if path::is_yaml_or_json(file) || path::ends_in(file, &["bicep", "template"]) {
        return constructors::is_in_declarations(file, &tree.text(file));
    }
    is_source(file) && constructors::is_in_code(&tree.text(file))
}

/// Whether [`feeders`] could have the file.
pub(super) fn may_feed(file: &str) -> bool {
    is_source(file) || is_data(file)
}

/// Each with the file that makes groups, unless that `is_accounted_for`. A caller hands values on, so what it
/// imports counts too.
pub(super) fn feeders(tree: &Tree, is_accounted_for: &dyn Fn(&str) -> bool) -> BTreeMap<String, String> {
    let may_make =
        |file: &&String| (is_source(file) || path::name_of(file) == "Pulumi.yaml") && !is_accounted_for(file);
    let mut projects = BTreeMap::<_, Vec<_>>::new();
    for maker in tree.paths().iter().filter(may_make).filter(|file| makes_groups(file, tree)) {
        projects.entry(top_of_project(maker, tree)).or_default().push(maker.as_str());
    }
    let mut feeders = BTreeMap::new();
    for (top, makers) in projects {
        let imports = Imports::below(top, tree);
        let is_settings = |file: &&String| {
            path::folder_of(file) == top && SETTINGS.iter().any(|it| path::name_of(file).starts_with(it))
        };
        let mut followed = BTreeSet::new();
        for maker in makers {
            if followed.contains(maker) {
                continue;
            }
            let callers = reached([maker].into(), &imports.users);
            followed.extend(callers.iter().copied());
            let program = reached(callers, &imports.used);
            let named = program.iter().flat_map(|file| mentions::in_file(file, tree));
            let data = named.chain(tree.below(top).iter().filter(is_settings).cloned()).filter(|it| is_data(it));
            for file in data.chain(program.iter().map(|file| (*file).to_owned())) {
                feeders.entry(file).or_insert_with(|| maker.to_owned());
            }
        }
    }
    feeders
}

type Edges<'t> = BTreeMap<&'t str, Vec<&'t str>>;

/// Which of a project's files use which, going by names alone.
#[derive(Default)]
struct Imports<'t> {
    used: Edges<'t>,
    users: Edges<'t>,
}

impl<'t> Imports<'t> {
    fn below(top: &str, tree: &'t Tree) -> Self {
        let sources = || tree.below(top).iter().map(String::as_str).filter(|file| is_source(file));
        let mut by_name = Edges::new();
        for file in sources() {
            names_of(file).for_each(|name| by_name.entry(name).or_default().push(file));
        }
        let mut imports = Self::default();
        for user in sources() {
            let text = tree.text(user);
            let own_folder = path::ends_in(user, &BY_FOLDER).then(|| path::name_of(path::folder_of(user)));
            let names: BTreeSet<_> = text.lines().flat_map(imported_names).chain(own_folder).collect();
            for used in names.into_iter().filter_map(|name| by_name.get(name)).flatten() {
                imports.used.entry(user).or_default().push(used);
                imports.users.entry(used).or_default().push(user);
            }
        }
        imports
    }
}

/// The names that an import may know a file by.
fn names_of(file: &str) -> impl Iterator<Item = &str> {
    let stem = path::name_of(file).split('.').next().unwrap_or_default();
    let stands_for_folder = matches!(stem, "index" | "__init__" | "mod") || path::ends_in(file, &BY_FOLDER);
    [stem].into_iter().chain(stands_for_folder.then(|| path::name_of(path::folder_of(file))))
}

fn imported_names(line: &str) -> impl Iterator<Item = &str> {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'));
    let is_keyword = |word| matches!(word, "import" | "from" | "require" | "require_relative" | "use" | "using");
    let line = line.trim();
    let quoted = line.split(['"', '\'']).nth(1);
    // Go lists its imports one to a line, below the keyword.
    let is_listed = line.ends_with('"') && line.split(' ').count() <= 2 && line.contains('/');
    let imported = match quoted {
        Some(module) if is_listed || words(line).any(is_keyword) => module,
        None if words(line).next().is_some_and(is_keyword) => line,
        _ => "",
    };
    words(imported).filter(|word| !word.is_empty())
}

fn reached<'t>(mut files: BTreeSet<&'t str>, edges: &Edges<'t>) -> BTreeSet<&'t str> {
    let mut waiting = Vec::from_iter(files.iter().copied());
    while let Some(file) = waiting.pop() {
        waiting.extend(edges.get(file).into_iter().flatten().filter(|next| files.insert(next)));
    }
    files
}

fn top_of_project<'f>(file: &'f str, tree: &Tree) -> &'f str {
    let is_top = |folder: &&str| PROJECT_FILES.iter().any(|name| tree.has_file(&path::child(folder, name)));
    path::ancestors(file).find(is_top).unwrap_or(path::folder_of(file))
}

/// A test deploys nothing.
fn is_source(file: &str) -> bool {
    let name = path::name_of(file);
    let is_test =
        name.starts_with("test_") || ["_test.", ".test.", ".spec.", "Test."].iter().any(|it| name.contains(it));
    (path::ends_in(file, &BY_IMPORT) || path::ends_in(file, &BY_FOLDER)) && !is_test
}

fn is_data(file: &str) -> bool {
    path::is_yaml_or_json(file) || path::ends_in(file, &["toml", "ini", "csv", "env"])
}
