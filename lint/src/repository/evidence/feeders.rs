//! The files that may feed a template which names a kind of machines, and which nothing here renders.

use std::collections::{BTreeMap, BTreeSet};

use super::terraform;
use crate::repository::each::Matches;
use crate::repository::facts::Shape;
use crate::repository::files::{CHART, Files};
use crate::repository::{mentions, path};

/// Of the files that can hand values to another.
const CALLERS: [&str; 10] = ["jsonnet", "libsonnet", "cue", "gotmpl", "j2", "jinja", "jinja2", "tmpl", "nix", "bzl"];

/// Each with the template that it may feed.
pub(super) fn find(
    files: &Files<'_>,
    is_rendered: &dyn Fn(&str) -> bool,
    matches: &Matches,
) -> BTreeMap<String, String> {
    let tree = files.tree;
    let is_template = |file: &&String| {
        let is_text = || files.facts(file).shape == Shape::Text || files.is_chart_template(file);
        !path::is_hidden(file)
            && !is_script(file)
            && !terraform::is_own_file(file)
            && files.facts(file).names_machines
            && is_text()
    };
    // A chart's values are told by their keys. Here it only leads to the programs that render it.
    let as_called = |file: &String| match path::ancestors(file).find(|it| files.is_chart(it)) {
        Some(chart) if files.is_chart_template(file) => Some((path::child(chart, CHART), file.clone())),
        _ => (!is_rendered(file)).then(|| (file.clone(), file.clone())),
    };
    let mut waiting: Vec<_> =
        tree.paths().iter().filter(|file| !matches.renders(file)).filter(is_template).filter_map(as_called).collect();
    let callers = tree.paths().iter().filter(|file| !waiting.is_empty() && is_caller(file));
    let callers: Vec<_> = callers.map(|file| (file, mentions::in_file(file, tree))).collect();

    let (mut feeders, mut entered) = (BTreeMap::new(), BTreeSet::new());
    while let Some((file, template)) = waiting.pop() {
        if !entered.insert(file.clone()) {
            continue;
        }
        let is_named = |named: &BTreeSet<String>| named.contains(&file) || named.contains(path::folder_of(&file));
        waiting.extend(callers.iter().filter(|(_, named)| is_named(named)).map(|it| (it.0.clone(), template.clone())));
        if path::name_of(&file) != CHART {
            for feeder in mentions::reached_from(module_of(&file, files), tree) {
                feeders.entry(feeder).or_insert_with(|| template.clone());
            }
        }
    }
    feeders
}

/// A script that applies a manifest counts when it changes itself. What it names is mostly something else.
fn is_script(file: &str) -> bool {
    path::ends_in(file, &["sh", "bash", "ps1", "py", "go", "ts", "js"]) || !path::name_of(file).contains('.')
}

fn is_caller(file: &str) -> bool {
    path::ends_in(file, &CALLERS) || path::name_of(file).starts_with("helmfile") || file.contains("helmfile.d/")
}

/// The file, and those that its tool reads with it.
fn module_of(file: &str, files: &Files<'_>) -> Vec<String> {
    let folder = path::folder_of(file);
    let is_ytt = |file: &str| path::is_yaml_or_json(file) && files.tree.text(file).contains("#@");
    let is_in_package = |file: &str| path::ends_in(file, &["cue"]) && path::folder_of(file) == folder;
    let is_beside = |other: &&String| {
        *other == file || (is_in_package(file) && is_in_package(other)) || (is_ytt(file) && is_ytt(other))
    };
    files.tree.below(folder).iter().filter(is_beside).cloned().collect()
}
