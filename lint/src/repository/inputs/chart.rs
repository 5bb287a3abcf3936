//! The files of a chart, and its dependencies.

use serde_json::Value;

use super::{Inputs, Role};
use crate::gitops::json::{items, text};
use crate::repository::files::{CHART, Files};
use crate::repository::path;
use crate::repository::recipe::Package;

const PARTS: [&str; 9] = [
    CHART,
    "Chart.lock",
    "requirements.yaml",
    "requirements.lock",
    "values.yaml",
    ".helmignore",
    "templates",
    "charts",
    "crds",
];
/// Charts that depend on each other would never end, and each level may double the copies.
const MOST_DEPTH: usize = 6;
const MOST_COPIES: usize = 50_000;

pub(super) fn add(inputs: &mut Inputs, folder: &str, files: &Files<'_>) {
    add_as(inputs, folder, folder, 0, files);
}

/// `staged` is where Helm will find it.
fn add_as(inputs: &mut Inputs, folder: &str, staged: &str, depth: usize, files: &Files<'_>) {
    if depth > MOST_DEPTH || inputs.copies.len() > MOST_COPIES {
        return inputs.refuse(format!("the dependencies of {} are nested too deeply", path::shown(folder)));
    } else if !files.is_chart(folder) {
        return inputs.add_file(&path::child(folder, CHART), Role::Chart, files);
    }
    let all = files.tree.below(folder);
    let inside = |file| path::below(folder, file).unwrap_or(file);
    let is_part = |file| PARTS.iter().any(|part| path::is_within(part, inside(file)));
    let reads_files = all.iter().any(|file| files.is_chart_template(file) && files.tree.text(file).contains(".Files"));
    for file in all {
        if is_part(file) {
            inputs.add_file(file, Role::Chart, files);
            inputs.is_open_ended |= path::ends_in(file, &["tgz"]);
        } else if reads_files && !files.tree.is_broken_link(file) {
            inputs.add(file, Role::Possible);
        } else {
            continue;
        }
        inputs.copies.extend((folder != staged).then(|| (file.clone(), path::child(staged, inside(file)))));
    }

    let listed_in = |names: [&str; 2]| -> Vec<Value> {
        let documents = names.iter().filter_map(|name| files.value(&path::child(folder, name)));
        documents.flat_map(|it| items(&it["dependencies"]).to_vec()).collect()
    };
    let (wanted, locked) = (listed_in([CHART, "requirements.yaml"]), listed_in(["Chart.lock", "requirements.lock"]));
    let into = path::child(staged, "charts");
    for (position, dependency) in wanted.iter().enumerate() {
        let (name, url) = (text(&dependency["name"]), text(&dependency["repository"]));
        if url.is_empty() || is_vendored(folder, dependency, files) {
            continue;
        }
        match url.strip_prefix("file://").map(|relative| path::join(folder, relative)) {
            Some(Some(local)) => add_as(inputs, &local, &format!("{into}/dependency-{position}"), depth + 1, files),
            Some(None) => inputs.refuse(format!("the dependency {name:?} lies outside the repository")),
            None => {
                let version = version_of(dependency, locked.iter().find(|it| it["name"] == name));
                inputs.add_remote(format!("the chart {name:?}"));
                inputs.packages.push((Package { url: url.to_owned(), name: name.to_owned(), version }, into.clone()));
            }
        }
    }
}

/// A lock file settles a range. One that is out of date must not hide a new version.
fn version_of(dependency: &Value, locked: Option<&Value>) -> String {
    let written = |it: &Value| it["version"].as_str().map_or_else(|| it["version"].to_string(), str::to_owned);
    let is_range = written(dependency).contains(['^', '~', '>', '<', '*', 'x', 'X']);
    written(locked.filter(|_| is_range).unwrap_or(dependency))
}

/// An archive of another version than the one that is asked for does not count.
fn is_vendored(folder: &str, dependency: &Value, files: &Files<'_>) -> bool {
    let start = path::child(folder, &format!("charts/{}", text(&dependency["name"])));
    let version = text(&dependency["version"]).trim_start_matches('v');
    let is_exact = version.split('.').all(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let is_archive = |file: &String| {
        let archived = file.strip_prefix(&start).and_then(|it| it.strip_prefix('-')?.strip_suffix(".tgz"));
        archived.is_some_and(|it| !is_exact || it.trim_start_matches('v') == version)
    };
    files.is_chart(&start) || files.tree.below(&path::child(folder, "charts")).iter().any(is_archive)
}
