//! What an Application renders, and with which options.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::build_variables::BuildVariables;
use super::kustomize;
use crate::gitops::json::{filled, items, scalar_text, text};
use crate::gitops::pattern::{Dialect, Pattern};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub repo_url: String,
    pub revision: String,
    pub path: Option<String>,
    pub chart: Option<String>,
    /// The name by which another source's value files reach this one, as `$name/…`.
    pub reference: Option<String>,
    pub plugin: bool,
    /// The tool whose options the source has. Only without one does Argo CD look at the folder to choose.
    pub tool: Option<Tool>,
    pub helm: Helm,
    /// In the form of kustomization.yaml. [`Self::kustomization_for`] merges them.
    pub kustomize: Map<String, Value>,
    ignores_missing_components: bool,
    pub directory: Directory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tool {
    Helm,
    Kustomize,
    Directory,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Helm {
    pub release_name: String,
    pub namespace: String,
    /// Each is relative to the source's path, or to the repository if it starts with `/` or `$name/`. It may be a glob.
    pub value_files: Vec<String>,
    pub ignores_missing_value_files: bool,
    /// YAML, which comes after the value files.
    pub values: Option<String>,
    pub set_flags: Vec<String>,
    /// The name and the path of each `--set-file`.
    pub file_parameters: Vec<(String, String)>,
    pub kube_version: Option<String>,
    pub api_versions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Directory {
    pub recurse: bool,
    include: Option<String>,
    exclude: Option<String>,
}

pub(crate) fn sources(application: &Value) -> Vec<Source> {
    let written: Vec<_> = source_pointers(application).iter().filter_map(|it| application.pointer(it)).collect();
    let references: Vec<_> = written.iter().filter_map(|source| filled(&source["ref"])).collect();
    written.iter().map(|source| Source::read(&BuildVariables { application, source }, &references)).collect()
}

/// The Application with a `.argocd-source.yaml` merged into each source. That file cannot say where a source is.
pub(crate) fn with_overrides(application: &Value, override_file: &Value) -> Value {
    let mut overrides = override_file.as_object().cloned().unwrap_or_default();
    overrides.retain(|key, _| !matches!(key.as_str(), "repoURL" | "path" | "chart" | "targetRevision" | "ref"));
    let (mut merged, overrides) = (application.clone(), overrides.into());
    for pointer in source_pointers(application) {
        if let Some(source) = merged.pointer_mut(&pointer) {
            json_patch::merge(source, &overrides);
        }
    }
    merged
}

/// Replaces each glob among value files by the `files` that it matches. Both are relative to the repository.
///
/// A file is given once, and one that is also named outright keeps that place. A glob that matches nothing stays, and so
/// is a missing file.
pub(crate) fn without_globs(value_files: &[String], files: &[String]) -> Vec<String> {
    let mut expanded = Vec::new();
    for value_file in value_files {
        let pattern = value_file.contains(['*', '?', '[']).then(|| Pattern::new(value_file, Dialect::DoubleStar));
        let mut found: Vec<_> = pattern.iter().flat_map(|it| files.iter().filter(|file| it.matches(file))).collect();
        if found.is_empty() {
            found.push(value_file);
        } else {
            found.retain(|file| !value_files.contains(file));
        }
        found.retain(|file| !expanded.contains(*file));
        expanded.extend(found.into_iter().cloned());
    }
    expanded
}

/// A hydrator's dry source is the one that people edit. With `sources`, Argo CD ignores `source`.
fn source_pointers(application: &Value) -> Vec<String> {
    let spec = &application["spec"];
    match items(&spec["sources"]).len() {
        _ if spec["sourceHydrator"].is_object() => vec!["/spec/sourceHydrator/drySource".to_owned()],
        0 if spec["source"].is_object() => vec!["/spec/source".to_owned()],
        count => (0..count).map(|at| format!("/spec/sources/{at}")).collect(),
    }
}

fn owned(value: &Value) -> Option<String> {
    Some(scalar_text(value)).filter(|it| !it.is_empty())
}

impl Source {
    fn read(variables: &BuildVariables<'_>, references: &[&str]) -> Self {
        let (source, directory) = (variables.source, &variables.source["directory"]);
        let tools = [("helm", Tool::Helm), ("kustomize", Tool::Kustomize), ("directory", Tool::Directory)];
        Self {
            repo_url: text(&source["repoURL"]).to_owned(),
            revision: scalar_text(&source["targetRevision"]),
            path: owned(&source["path"]),
            chart: owned(&source["chart"]),
            reference: owned(&source["ref"]),
            plugin: source["plugin"].is_object(),
            tool: tools.into_iter().find(|(field, _)| has_options(&source[field])).map(|(_, tool)| tool),
            helm: Helm::read(variables, references),
            kustomize: kustomize::fields(&source["kustomize"], variables),
            ignores_missing_components: source["kustomize"]["ignoreMissingComponents"] == true,
            directory: Directory {
                recurse: directory["recurse"] == true,
                include: owned(&directory["include"]),
                exclude: owned(&directory["exclude"]),
            },
        }
    }

    /// The folder's kustomization as Argo CD leaves it. `exists` is asked about paths relative to that folder.
    pub(crate) fn kustomization_for(&self, existing: Value, exists: &dyn Fn(&str) -> bool) -> Value {
        let mut fields = self.kustomize.clone();
        if let Some(Value::Array(components)) = fields.get_mut("components") {
            components.retain(|it| !self.ignores_missing_components || exists(text(it)));
        }
        kustomize::edited(existing, &fields)
    }
}

/// Argo CD drops a tool's options if they are all empty, as in `directory: {recurse: false}`.
fn has_options(options: &Value) -> bool {
    match options {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => members.values().any(has_options),
        Value::Bool(true) | Value::Number(_) => true,
    }
}

impl Helm {
    fn read(variables: &BuildVariables<'_>, references: &[&str]) -> Self {
        let (application, helm) = (variables.application, &variables.source["helm"]);
        let path = |written: &Value| match text(written).strip_prefix('$').and_then(|it| it.split_once('/')) {
            Some((name, rest)) if references.contains(&name) => format!("${name}/{}", variables.expand(rest)),
            _ => variables.expand(text(written)),
        };
        let or_else = |own: &Value, fallback: &Value| filled(own).unwrap_or(text(fallback)).to_owned();
        let file_parameters = items(&helm["fileParameters"]).iter();
        Self {
            release_name: or_else(&helm["releaseName"], &application["metadata"]["name"]),
            namespace: or_else(&helm["namespace"], &application["spec"]["destination"]["namespace"]),
            value_files: items(&helm["valueFiles"]).iter().map(path).collect(),
            ignores_missing_value_files: helm["ignoreMissingValueFiles"] == true,
            // JSON is YAML.
            values: match &helm["valuesObject"] {
                Value::Null => owned(&helm["values"]),
                object => Some(object.to_string()),
            },
            set_flags: set_flags(items(&helm["parameters"]), variables),
            file_parameters: file_parameters.map(|it| (text(&it["name"]).to_owned(), path(&it["path"]))).collect(),
            kube_version: owned(&helm["kubeVersion"]),
            api_versions: items(&helm["apiVersions"]).iter().map(scalar_text).collect(),
        }
    }
}

/// Of two parameters with one name and one flag, the later is kept.
fn set_flags(parameters: &[Value], variables: &BuildVariables<'_>) -> Vec<String> {
    let flag = |parameter: &Value| if parameter["forceString"] == true { "--set-string" } else { "--set" };
    let values: BTreeMap<_, _> = parameters.iter().map(|it| ((flag(it), text(&it["name"])), &it["value"])).collect();
    let escaped = |value| with_commas_escaped(&variables.expand(&scalar_text(value)));
    values.into_iter().map(|((flag, name), value)| format!("{flag}={name}={}", escaped(value))).collect()
}

/// Helm takes a bare comma for the start of another parameter, except in a list such as `{a,b}`.
fn with_commas_escaped(value: &str) -> String {
    let is_list = value.starts_with('{') && value.ends_with('}');
    if is_list { value.to_owned() } else { value.replace("\\,", ",").replace(',', "\\,") }
}

impl Directory {
    /// Whether Argo CD reads the file at this path below the source's folder. That may be Jsonnet.
    pub(crate) fn takes(&self, relative_path: &str) -> bool {
        let matches = |pattern: &String| Pattern::new(pattern, Dialect::GreedyWithBraces).matches(relative_path);
        [".yaml", ".yml", ".json", ".jsonnet"].iter().any(|extension| relative_path.ends_with(extension))
            && (self.recurse || !relative_path.contains('/'))
            && !self.exclude.as_ref().is_some_and(matches)
            && self.include.as_ref().is_none_or(matches)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn application(source: Value) -> Value {
        json!({ "metadata": { "name": "web" }, "spec": { "destination": { "namespace": "shop" }, "source": source } })
    }

    fn source(source: Value) -> Source {
        sources(&application(source)).remove(0)
    }

    #[test]
    fn a_release_is_named_after_its_application_and_values_object_hides_values() {
        let helm = source(json!({ "helm": { "values": "a: 1", "valuesObject": { "b": 2 } } })).helm;
        assert_eq!((&*helm.release_name, &*helm.namespace, helm.values.as_deref()), ("web", "shop", Some("{\"b\":2}")));
        let helm = source(json!({ "helm": { "values": "a: 1", "releaseName": "r", "namespace": "n" } })).helm;
        assert_eq!((&*helm.release_name, &*helm.namespace, helm.values.as_deref()), ("r", "n", Some("a: 1")));
    }

    #[test]
    fn parameters_are_expanded_and_escaped() {
        let parameters = json!([
            { "name": "zones", "value": "a,b\\,c", "forceString": true },
            { "name": "list", "value": "{a,b}" },
            { "name": "name", "value": "lost" },
            { "name": "name", "value": "$ARGOCD_APP_NAME" },
        ]);
        let flags = source(json!({ "helm": { "parameters": parameters } })).helm.set_flags;
        assert_eq!(flags, ["--set=list={a,b}", "--set=name=web", "--set-string=zones=a\\,b\\,c"]);
    }

    #[test]
    fn sources_hide_source_and_may_refer_to_each_other() {
        let mut application = application(json!({ "path": "ignored" }));
        let value_files = ["$values/$ARGOCD_APP_NAME.yaml", "$ARGOCD_APP_NAMESPACE/values.yaml"];
        application["spec"]["sources"] =
            json!([{ "chart": "pools", "helm": { "valueFiles": value_files } }, { "ref": "values" }]);
        let [chart, values] = &sources(&application)[..] else { panic!("there are two sources") };
        assert_eq!(chart.helm.value_files, ["$values/web.yaml", "shop/values.yaml"]);
        assert_eq!((chart.path.as_deref(), values.reference.as_deref()), (None, Some("values")));
    }

    #[test]
    fn an_override_file_changes_options_but_not_the_place() {
        let application = application(json!({ "path": "a", "helm": { "releaseName": "r", "values": "a: 1" } }));
        let overrides = json!({ "path": "b", "helm": { "releaseName": null, "valueFiles": ["v.yaml"] } });
        let merged = sources(&with_overrides(&application, &overrides)).remove(0);
        assert_eq!(merged, source(json!({ "path": "a", "helm": { "values": "a: 1", "valueFiles": ["v.yaml"] } })));
    }

    #[test]
    fn a_glob_leaves_a_named_value_file_in_its_place() {
        let files = ["v/a.yaml", "v/b.yaml", "v/c.yaml", "v/deep/d.yaml"].map(String::from);
        let value_files = ["v/*.yaml", "v/a.yaml", "none/*.yaml"].map(String::from);
        assert_eq!(without_globs(&value_files, &files), ["v/b.yaml", "v/c.yaml", "v/a.yaml", "none/*.yaml"]);
    }

    #[test]
    fn a_directory_takes_what_its_patterns_allow() {
        let taken = |options: Value| {
            let directory = source(json!({ "directory": options })).directory;
            ["a.yaml", "b.json", "old/c.yaml", "README.md"].map(|path| directory.takes(path))
        };
        assert_eq!(taken(json!({})), [true, true, false, false]);
        assert_eq!(taken(json!({ "recurse": true, "include": "*.yaml" })), [true, false, true, false]);
        assert_eq!(taken(json!({ "recurse": true, "exclude": "{b.json,old/*}" })), [true, false, false, false]);
    }

    #[test]
    fn empty_options_choose_no_tool() {
        assert_eq!(source(json!({ "directory": { "recurse": false, "jsonnet": {} } })).tool, None);
        assert_eq!(source(json!({ "directory": { "recurse": true } })).tool, Some(Tool::Directory));
    }

    #[test]
    fn a_kustomization_is_edited_as_by_kustomize() {
        let source = source(json!({ "kustomize": {
            "namePrefix": "prod-",
            "images": ["a=host:5000/b:*", "c@sha256:1"],
            "replicas": [{ "name": "workers", "count": "3" }],
            "commonLabels": { "app": "$ARGOCD_APP_NAME" },
            "commonAnnotations": { "note": "$ARGOCD_APP_NAME" },
            "patches": [{ "path": "second.yaml" }],
            "components": ["here", "gone"],
            "ignoreMissingComponents": true,
        } }));
        let existing = json!({
            "namePrefix": "dev-",
            "images": [{ "name": "a", "newTag": "1" }],
            "replicas": [{ "name": "workers", "count": 1 }],
            "commonLabels": { "team": "x" },
            "patches": [{ "path": "first.yaml" }],
        });
        let expected = json!({
            "namePrefix": "prod-",
            "images": [{ "name": "a", "newName": "host:5000/b", "newTag": "1" }, { "name": "c", "digest": "sha256:1" }],
            "replicas": [{ "name": "workers", "count": 3 }],
            "commonLabels": { "team": "x", "app": "web" },
            "commonAnnotations": { "note": "$ARGOCD_APP_NAME" },
            "patches": [{ "path": "first.yaml" }, { "path": "second.yaml" }],
            "components": ["here"],
        });
        assert_eq!(source.kustomization_for(existing, &|path| path == "here"), expected);
    }
}
