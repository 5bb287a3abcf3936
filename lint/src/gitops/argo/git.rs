//! The git generator, which gives parameters for each folder or file that matches.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::parameters::{Parameters, flattened};
use super::template::Templates;
use crate::gitops::json::{filled, into_map, items, members, scalar_text, text};
use crate::gitops::pattern::{Dialect, Pattern};

const MAX_NAME_CHARACTERS: usize = 253;

/// One side of the repository that is planned.
pub(crate) trait Repository {
    fn is_ours(&self, url: &str) -> bool;
    /// Sorted, relative to the root, and with `/`.
    fn files(&self) -> &[String];
    /// A file's first YAML or JSON document.
    fn read(&self, path: &str) -> Option<Value>;
}

pub(super) fn generate(
    git: &Value,
    repository: &dyn Repository,
    templates: &Templates,
) -> Result<Vec<Parameters>, String> {
    if !repository.is_ours(text(&git["repoURL"])) {
        return Err("the ApplicationSet's git generator reads another repository".to_owned());
    }
    let generator = GitGenerator { git, templates };
    match (items(&git["directories"]), items(&git["files"])) {
        ([], []) => Err("the ApplicationSet's git generator has neither directories nor files".to_owned()),
        ([], entries) => {
            let mut generated = Vec::new();
            for path in matching_files(entries, repository.files()) {
                let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
                for content in parameters_in(repository.read(path))? {
                    generated.push(generator.parameters(content, folder, Some(name))?);
                }
            }
            Ok(generated)
        }
        (entries, _) => matching_folders(entries, repository.files())
            .map(|folder| generator.parameters(Parameters::new(), folder, None))
            .collect(),
    }
}

/// The patterns of a generator's entries. An exclusion wins wherever it is listed.
struct Filter {
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
}

impl Filter {
    fn of(entries: &[Value], patterns_for: impl Fn(&str) -> Vec<Pattern>) -> Self {
        let patterns = |is_exclusion: bool| {
            let entries = entries.iter().filter(|it| (it["exclude"] == true) == is_exclusion);
            entries.flat_map(|it| patterns_for(text(&it["path"]))).collect()
        };
        Self { included: patterns(false), excluded: patterns(true) }
    }

    fn takes(&self, path: &str) -> bool {
        self.included.iter().any(|it| it.matches(path)) && !self.excluded.iter().any(|it| it.matches(path))
    }
}

/// Argo CD does not look in hidden folders.
fn matching_folders<'f>(entries: &[Value], files: &'f [String]) -> impl Iterator<Item = &'f str> {
    let filter = Filter::of(entries, |path| vec![Pattern::new(path, Dialect::Segments)]);
    let folders: BTreeSet<_> = files.iter().flat_map(|it| it.match_indices('/').map(|(at, _)| &it[..at])).collect();
    folders.into_iter().filter(move |it| !it.starts_with('.') && !it.contains("/.") && filter.takes(it))
}

/// By default Argo CD asks `git ls-files`, where a folder stands for all that it holds. Braces mean something only to
/// its newer globbing, so a pattern that has them was written for that.
fn matching_files<'f>(entries: &[Value], files: &'f [String]) -> impl Iterator<Item = &'f str> {
    let filter = Filter::of(entries, |path| {
        let path = path.trim_start_matches("./");
        if path.contains('{') {
            vec![Pattern::new(path, Dialect::DoubleStar)]
        } else if path.contains(['*', '?', '[']) {
            vec![Pattern::new(path, Dialect::Greedy)]
        } else {
            let below = format!("{}/*", path.trim_end_matches('/'));
            vec![Pattern::new(path, Dialect::Greedy), Pattern::new(&below, Dialect::Greedy)]
        }
    });
    files.iter().map(String::as_str).filter(move |it| filter.takes(it))
}

/// A file holds the parameters of one Application, or a list of them.
fn parameters_in(content: Option<Value>) -> Result<Vec<Parameters>, String> {
    match content {
        Some(one @ (Value::Object(_) | Value::Null)) => Ok(vec![into_map(one)]),
        Some(Value::Array(list)) if list.iter().all(Value::is_object) => Ok(list.into_iter().map(into_map).collect()),
        _ => Err("a file that the ApplicationSet's git generator reads is neither a map nor a list of maps".to_owned()),
    }
}

struct GitGenerator<'g> {
    git: &'g Value,
    templates: &'g Templates,
}

impl GitGenerator<'_> {
    fn parameters(&self, content: Parameters, folder: &str, file_name: Option<&str>) -> Result<Parameters, String> {
        let basename = folder.rsplit('/').next().unwrap_or(folder);
        let mut names = json!({ "basename": basename, "basenameNormalized": normalized(basename) });
        if let Some(file_name) = file_name {
            names["filename"] = file_name.into();
            names["filenameNormalized"] = normalized(file_name).into();
        }
        let prefix = filled(&self.git["pathParamPrefix"]);
        let mut parameters = if self.templates.are_go { content } else { flattened(&content) };
        if self.templates.are_go {
            names["path"] = folder.into();
            names["segments"] = folder.split('/').collect();
            match prefix {
                Some(prefix) => parameters.insert(prefix.to_owned(), json!({ "path": names })),
                None => parameters.insert("path".to_owned(), names),
            };
        } else {
            let key = prefix.map_or_else(|| "path".to_owned(), |prefix| format!("{prefix}.path"));
            parameters.extend(members(&names).map(|(name, value)| (format!("{key}.{name}"), value.clone())));
            parameters.extend(folder.split('/').enumerate().map(|(at, it)| (format!("{key}[{at}]"), it.into())));
            parameters.insert(key, folder.into());
        }
        self.with_values(parameters.into())
    }

    /// The generator's `values` are templates over the other parameters.
    fn with_values(&self, parameters: Value) -> Result<Parameters, String> {
        self.templates.spend_on(&parameters)?;
        let mut values = Parameters::new();
        for (key, template) in members(&self.git["values"]) {
            values.insert(key.clone(), self.templates.fill_text(&scalar_text(template), &parameters)?.into());
        }
        let mut parameters = into_map(parameters);
        if !self.templates.are_go {
            parameters.extend(values.into_iter().map(|(key, value)| (format!("values.{key}"), value)));
        } else if !values.is_empty() {
            parameters.insert("values".to_owned(), values.into());
        }
        Ok(parameters)
    }
}

/// Made fit to be an object's name.
fn normalized(name: &str) -> String {
    let fit = |character: char| if character.is_ascii_alphanumeric() || character == '.' { character } else { '-' };
    let name: String = name.to_lowercase().chars().map(fit).take(MAX_NAME_CHARACTERS).collect();
    name.trim_matches(['-', '.']).to_owned()
}
