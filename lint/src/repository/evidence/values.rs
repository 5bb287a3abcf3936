//! Tells whether a file that nothing names may hold values or variables for machines.

use std::collections::{BTreeMap, BTreeSet};

use model::Change;
use model::syntax::placeholder;
use serde_json::Value;

use crate::gitops::json::{items, text};
use crate::repository::build::Survey;
use crate::repository::facts::children;
use crate::repository::files::{CHART, Files};
use crate::repository::inputs::Role;
use crate::repository::path;
use crate::repository::recipe::Recipe;

/// What values call their node groups, in lower case and in the singular.
const KEYS_FOR_GROUPS: [&str; 8] = [
    "nodegroup",
    "nodepool",
    "nodeclass",
    "ec2nodeclass",
    "machinedeployment",
    "machinepool",
    "machinecount",
    "workerpool",
];

pub(super) enum Likeness<'k> {
    /// It sets a key that this Chart.yaml's chart takes.
    ValuesOf(&'k str),
    Groups,
    /// Only its name says so.
    Values,
}

/// `chart_keys` is from [`chart_keys`].
pub(super) fn likeness<'k>(
    file: &str,
    files: Change<&Files<'_>>,
    chart_keys: &'k BTreeMap<String, String>,
) -> Option<Likeness<'k>> {
    let values =
        files.map(|files| (path::is_yaml_or_json(file) && !path::is_hidden(file)).then(|| files.value(file))?);
    let values = values.as_ref().map(|it| it.as_deref().unwrap_or(&Value::Null));
    let keys = [values.before, values.after].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
    let changed: Vec<_> = keys.filter(|key| values.before.get(key) != values.after.get(key)).collect();
    let is_yaml = path::ends_in(file, &["yaml", "yml"]);
    let is_called_values =
        |path: &str| path.split(['/', '.', '-', '_']).any(|word| word.eq_ignore_ascii_case("values"));
    let may_be_values = is_yaml || is_called_values(path::name_of(file));
    if let Some(chart) = changed.iter().find_map(|key| chart_keys.get(*key)).filter(|_| may_be_values) {
        Some(Likeness::ValuesOf(chart))
    } else if changed.iter().any(|key| is_key_for_groups(key) || values.any(|it| has_key_for_groups(&it[key]))) {
        Some(Likeness::Groups)
    } else {
        // Had its chart any machines, it would have that chart's keys.
        let is_in_chart = path::ancestors(file).any(|folder| !folder.is_empty() && files.after.is_chart(folder));
        (is_yaml && is_called_values(file) && !is_in_chart && !changed.is_empty()).then_some(Likeness::Values)
    }
}

fn is_key_for_groups(key: &str) -> bool {
    let plain = key.replace(['_', '-'], "").to_lowercase();
    KEYS_FOR_GROUPS.iter().any(|it| matches!(plain.strip_prefix(it), Some("" | "s" | "es")))
}

fn has_key_for_groups(value: &Value) -> bool {
    value.as_object().is_some_and(|it| it.keys().any(|key| is_key_for_groups(key)))
        || children(value).any(has_key_for_groups)
}

/// The top keys of the values that each chart with machines takes, with its Chart.yaml.
pub(super) fn chart_keys<'f>(files: &Files<'_>, folders: impl Iterator<Item = &'f str>) -> BTreeMap<String, String> {
    let mut keys = BTreeMap::new();
    for folder in folders.filter(|folder| files.is_chart(folder)) {
        let survey = Survey::of(&Recipe::of_chart(folder), files);
        if !survey.names_machines && !survey.inputs.is_open_ended {
            continue;
        }
        let mut add = |key: &str| _ = keys.insert(key.to_owned(), path::child(folder, CHART));
        let [metadata, values] =
            [CHART, "values.yaml"].map(|name| files.value(&path::child(folder, name)).unwrap_or_default());
        values.as_object().into_iter().flatten().for_each(|(key, _)| add(key));
        items(&metadata["dependencies"]).iter().for_each(|it| add(it["alias"].as_str().unwrap_or(text(&it["name"]))));
        for template in survey.inputs.with_role(Role::Chart).filter(|file| files.is_chart_template(file)) {
            files.tree.text(template).split(".Values.").skip(1).for_each(|after| add(leading_name(after)));
        }
    }
    keys
}

/// Each `${VAR}` in a manifest of machines, with its file.
pub(super) fn placeholders(files: &Files<'_>) -> BTreeMap<String, String> {
    let is_manifest = |file: &&String| path::is_yaml_or_json(file) && !path::is_hidden(file);
    let mut found = BTreeMap::new();
    for file in files.tree.paths().iter().filter(is_manifest).filter(|file| files.facts(file).names_machines) {
        let text = files.tree.text(file);
        found.extend(placeholder::names(&text).map(|name| (name.to_owned(), file.clone())));
    }
    found
}

/// The names that stand before a `=` or a `:` in the lines that differ.
pub(super) fn assigned_names(texts: Change<String>) -> BTreeSet<String> {
    let lines = texts.as_ref().map(|text| text.lines().map(str::trim).collect::<BTreeSet<_>>());
    let differing = lines.before.symmetric_difference(&lines.after).filter(|line| !line.starts_with('#'));
    let pieces = differing.flat_map(|line| line.split_inclusive(['=', ':']));
    let before_signs = pieces.filter_map(|piece| piece.strip_suffix(['=', ':']));
    before_signs
        .filter_map(|it| it.trim_end_matches([' ', '"']).rsplit(is_outside_name).next())
        .map(str::to_owned)
        .collect()
}

fn is_outside_name(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '_'
}

fn leading_name(text: &str) -> &str {
    text.split(is_outside_name).next().unwrap_or_default()
}
