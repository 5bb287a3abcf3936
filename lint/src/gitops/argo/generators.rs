//! The generators whose parameters follow from the repository alone.

use serde_json::Value;

use super::git::{self, Repository};
use super::parameters::{Parameters, are_selected, flattened};
use super::template::Templates;
use crate::gitops::json::{filled, into_map, items, members, merge, text};
use crate::read;

/// The generators that ask a cluster or a service, or that are not run here.
const OTHER_GENERATORS: [&str; 6] =
    ["clusters", "clusterDecisionResource", "scmProvider", "pullRequest", "plugin", "merge"];
/// A matrix may hold a matrix, but no deeper.
const MAX_NESTED_MATRICES: usize = 2;

pub(super) struct Generators<'g> {
    pub repository: &'g dyn Repository,
    pub templates: &'g Templates,
}

/// The kind and the settings of an entry of `generators`.
pub(super) fn kind_of(entry: &Value) -> Result<(&str, &Value), String> {
    let mut kinds = members(entry).filter(|(key, settings)| *key != "selector" && !settings.is_null());
    match (kinds.next(), kinds.next()) {
        (Some((kind, settings)), None) => Ok((kind, settings)),
        _ => Err("each entry of the ApplicationSet's generators must hold one generator".to_owned()),
    }
}

impl Generators<'_> {
    /// `depth` is the number of matrices that hold the entry.
    pub(super) fn run(&self, entry: &Value, depth: usize) -> Result<Vec<Parameters>, String> {
        let generated = match kind_of(entry)? {
            ("list", list) => self.list(list)?,
            ("git", git) => git::generate(git, self.repository, self.templates)?,
            ("matrix", matrix) if depth < MAX_NESTED_MATRICES => self.matrix(matrix, depth + 1)?,
            ("matrix", _) => return Err("the ApplicationSet nests matrices deeper than Argo CD allows".to_owned()),
            (kind, _) if OTHER_GENERATORS.contains(&kind) => {
                return Err(format!("the ApplicationSet has a {kind} generator, which the linter cannot run"));
            }
            _ => return Err("the ApplicationSet has a generator that the linter does not know".to_owned()),
        };
        let mut selected = Vec::new();
        for parameters in generated {
            if are_selected(&parameters, &entry["selector"])? {
                selected.push(parameters);
            }
        }
        Ok(selected)
    }

    fn list(&self, list: &Value) -> Result<Vec<Parameters>, String> {
        self.templates.spend_on(list)?;
        let in_yaml = filled(&list["elementsYaml"]).map_or(Some(Value::Null), read::value);
        let in_yaml = in_yaml.filter(|it| it.is_array() || it.is_null());
        let in_yaml = in_yaml.ok_or("the elementsYaml of the ApplicationSet's list generator is no YAML list")?;
        let mut generated = Vec::new();
        for element in items(&list["elements"]) {
            let parameters = as_parameters(element)?;
            generated.push(if self.templates.are_go { parameters } else { plain_element(&parameters)? });
        }
        for element in items(&in_yaml) {
            generated.push(as_parameters(element)?);
        }
        Ok(generated)
    }

    fn matrix(&self, matrix: &Value, depth: usize) -> Result<Vec<Parameters>, String> {
        let [first, second] = items(&matrix["generators"]) else {
            return Err("the ApplicationSet's matrix must have two generators".to_owned());
        };
        let mut combined = Vec::new();
        for outer in self.run(first, depth)? {
            let outer = Value::from(outer);
            for inner in self.run(&self.interpolated(second, &outer)?, depth)? {
                self.templates.spend_on(&outer)?;
                combined.push(self.combine(&outer, inner)?);
            }
        }
        Ok(combined)
    }

    /// The second generator of a matrix may use the parameters of the first.
    fn interpolated(&self, entry: &Value, outer: &Value) -> Result<Value, String> {
        self.templates.spend_on(entry)?;
        let mut entry = entry.clone();
        // These may also use the generator's own parameters, and then wait for them.
        let values = entry.pointer_mut("/git/values").map(Value::take);
        let mut entry = self.templates.fill(&entry, outer)?;
        if let Some(Value::Object(mut values)) = values {
            for value in values.values_mut().filter(|it| it.is_string()) {
                if let Some(filled) = self.templates.fill_text_if_complete(text(value), outer) {
                    *value = filled.into();
                }
            }
            entry["git"]["values"] = values.into();
        }
        Ok(entry)
    }

    /// With Go's templates the first generator wins. Without them the two must agree.
    fn combine(&self, outer: &Value, inner: Parameters) -> Result<Parameters, String> {
        if !self.templates.are_go && members(outer).any(|(key, value)| inner.get(key).is_some_and(|it| it != value)) {
            return Err("the two generators of the ApplicationSet's matrix disagree on a parameter".to_owned());
        }
        let mut combined = inner.into();
        merge(&mut combined, outer);
        let combined = into_map(combined);
        Ok(if self.templates.are_go { combined } else { flattened(&combined) })
    }
}

fn as_parameters(element: &Value) -> Result<Parameters, String> {
    element.as_object().cloned().ok_or_else(|| "an element of the ApplicationSet's list generator is no map".to_owned())
}

/// Without Go's templates an element holds strings, and a map of them named `values`.
fn plain_element(element: &Parameters) -> Result<Parameters, String> {
    let is_plain = |(key, value): (&String, &Value)| match value {
        Value::Object(values) => key == "values" && values.values().all(Value::is_string),
        _ => value.is_string(),
    };
    if element.iter().all(is_plain) {
        Ok(flattened(element))
    } else {
        Err("without goTemplate, the elements of the ApplicationSet's list generator may hold only strings".to_owned())
    }
}
