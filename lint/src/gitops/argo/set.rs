//! The Applications of an ApplicationSet.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::generators::{Generators, kind_of};
use super::git::Repository;
use super::source::{Source, sources};
use super::template::Templates;
use crate::gitops::json::{filled, into_map, items, members, text};
use crate::read;

/// With it, the deletion of an Application deletes its objects.
const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

pub(crate) fn applications(set: &Value, repository: &dyn Repository) -> Result<Vec<Value>, String> {
    let templates = Templates::of(set);
    let generators = Generators { repository, templates: &templates };
    let (mut applications, mut names) = (Vec::new(), BTreeSet::new());
    for entry in items(&set["spec"]["generators"]) {
        let template = template_for(entry, set);
        for parameters in generators.run(entry, 0)? {
            let application = application(set, &template, &parameters.into(), &templates)?;
            if !names.insert(text(&application["metadata"]["name"]).to_owned()) {
                return Err("the ApplicationSet gives two Applications one name, which Argo CD refuses".to_owned());
            }
            applications.push(application);
        }
    }
    Ok(applications)
}

/// The sources of the set's templates, with their `{{ }}` left in.
pub(crate) fn template_sources(set: &Value) -> Vec<Source> {
    let templates = items(&set["spec"]["generators"]).iter().map(|entry| template_for(entry, set));
    let mut distinct = Vec::new();
    for source in templates.flat_map(|template| sources(&template)) {
        if !distinct.contains(&source) {
            distinct.push(source);
        }
    }
    distinct
}

/// A generator's own template, with the set's filling what it leaves empty.
fn template_for(entry: &Value, set: &Value) -> Value {
    let mut template = kind_of(entry).map(|(_, generator)| generator["template"].clone()).unwrap_or_default();
    fill_gaps(&mut template, &set["spec"]["template"]);
    template
}

fn fill_gaps(own: &mut Value, fallback: &Value) {
    match own {
        Value::Object(own) => {
            members(fallback).for_each(|(key, value)| fill_gaps(own.entry(key).or_insert(Value::Null), value));
        }
        Value::Null | Value::Bool(false) => *own = fallback.clone(),
        Value::String(text) if text.is_empty() => *own = fallback.clone(),
        Value::Array(items) if items.is_empty() => *own = fallback.clone(),
        _ => {}
    }
}

fn application(set: &Value, template: &Value, parameters: &Value, templates: &Templates) -> Result<Value, String> {
    templates.spend_on(template)?;
    let mut metadata = into_map(template["metadata"].clone());
    for (key, value) in &mut metadata {
        match templates.fill(value, parameters) {
            Ok(filled) => *value = filled,
            // Nothing is rendered from these, so a function that cannot be run here hides nothing.
            Err(_) if key == "labels" || key == "annotations" => {}
            Err(message) => return Err(message),
        }
    }
    let preserves_objects = set["spec"]["syncPolicy"]["preserveResourcesOnDeletion"] == true;
    if !preserves_objects && items(&template["metadata"]["finalizers"]).is_empty() {
        metadata.insert("finalizers".to_owned(), json!([RESOURCES_FINALIZER]));
    }
    let spec = templates.fill(&template["spec"], parameters)?;
    let mut application =
        json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec });
    if let Some(patch) = filled(&set["spec"]["templatePatch"]) {
        json_patch::merge(&mut application, &read_patch(&templates.fill_text(patch, parameters)?)?);
    }
    json_patch::merge(&mut application, &json!({ "metadata": { "namespace": set["metadata"]["namespace"] } }));
    Ok(application)
}

/// It is a strategic merge patch. No list in an Application's spec has a merge key, so only a directive such as
/// `$patch` sets it apart from a plain one.
fn read_patch(patch: &str) -> Result<Value, String> {
    match read::value(patch) {
        Some(Value::Null) => Ok(json!({})),
        Some(patch) if has_directive(&patch) => {
            Err("the ApplicationSet's templatePatch has a directive, which the linter cannot apply".to_owned())
        }
        Some(patch @ Value::Object(_)) => Ok(patch),
        _ => Err("the ApplicationSet's templatePatch does not give a YAML map".to_owned()),
    }
}

fn has_directive(patch: &Value) -> bool {
    members(patch).any(|(key, value)| key.starts_with('$') || has_directive(value))
        || items(patch).iter().any(has_directive)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Files(Vec<String>);

    impl Repository for Files {
        fn is_ours(&self, url: &str) -> bool {
            url == "ours"
        }

        fn files(&self) -> &[String] {
            &self.0
        }

        fn read(&self, path: &str) -> Option<Value> {
            read::value(match path {
                "envs/Dev_1/config.yaml" => "{cluster: {name: dev, account: 123456789012, zones: [a]}}",
                "envs/prod/eu/config.yaml" => "[{cluster: {name: eu1}}, {cluster: {name: eu2}}]",
                _ => "text",
            })
        }
    }

    /// `spec` is YAML. The template is added to it, with this name.
    fn generate(spec: &str, name: &str) -> Result<Vec<Value>, String> {
        let mut set = json!({ "metadata": { "namespace": "argocd" }, "spec": read::value(spec).unwrap() });
        set["spec"]["template"] =
            json!({ "metadata": { "name": name }, "spec": { "source": { "repoURL": "ours", "path": "chart" } } });
        let files = ["envs/.hidden/a", "envs/Dev_1/config.yaml", "envs/old/notes.txt", "envs/prod/eu/config.yaml"];
        applications(&set, &Files(files.map(String::from).into()))
    }

    fn names(spec: &str, name: &str) -> Vec<String> {
        generate(spec, name).unwrap().iter().map(|it| text(&it["metadata"]["name"]).to_owned()).collect()
    }

    #[test]
    fn a_list_fills_the_names_that_it_has() {
        let list = "generators: [{list: {elements: [{env: dev, values: {size: s}}], elementsYaml: '[{env: prod}]'}}]";
        assert_eq!(names(list, "{{ env }}-{{values.size}}"), ["dev-s", "prod-{{values.size}}"]);
    }

    #[test]
    fn folders_match_by_segment_and_are_not_hidden() {
        let git = "generators:
- git: {repoURL: ours, directories: [{path: envs/old, exclude: true}, {path: envs/*}], values: {v: '{{path[0]}}'}}";
        let name = "{{path}} {{path.basenameNormalized}} {{values.v}}";
        assert_eq!(names(git, name), ["envs/Dev_1 dev-1 envs", "envs/prod prod envs"]);
    }

    #[test]
    fn files_match_at_any_depth_and_are_flattened() {
        let git = "generators: [{git: {repoURL: ours, pathParamPrefix: p, files: [{path: envs/*/config.yaml}]}}]";
        assert_eq!(names(git, "{{cluster.name}} {{p.path.basename}}"), ["dev Dev_1", "eu1 eu", "eu2 eu"]);
        let git = "generators: [{git: {repoURL: ours, files: [{path: '**.yaml'}, {path: envs/prod, exclude: true}]}}]";
        let name = "{{cluster.account}} {{cluster.zones.0}} {{path.filename}}";
        assert_eq!(names(git, name), ["1.23456789012e+11 a config.yaml"]);
    }

    #[test]
    fn a_matrix_hands_the_first_generator_s_parameters_to_the_second() {
        let matrix = "goTemplate: true
generators:
- selector: {matchExpressions: [{key: cluster.name, operator: NotIn, values: [eu2]}]}
  matrix:
    generators:
    - list: {elements: [{env: prod, cluster: {tier: gold}}]}
    - git:
        repoURL: ours
        files: [{path: 'envs/{{.env}}/*.yaml'}]
        values: {outer: '{{.env}}', inner: '{{index .path.segments 2}}'}";
        let name = "{{.cluster.name}} {{.cluster.tier}} {{.values.outer | upper}} {{.values.inner}}";
        assert_eq!(names(matrix, name), ["eu1 gold PROD eu"]);
    }

    #[test]
    fn a_generator_s_template_and_the_patch_win_over_the_set_s() {
        let spec = "goTemplate: true
templatePatch: '{{if .big}}spec: {source: {helm: {valueFiles: [big.yaml]}}}{{end}}'
generators:
- list:
    elements: [{name: a, big: true}, {name: b}]
    template: {metadata: {labels: {x: '{{sha1sum .name}}'}}, spec: {source: {repoURL: '', path: 'other/{{.name}}'}}}";
        let [big, small] = &generate(spec, "{{.name}}").unwrap()[..] else { panic!("there are two elements") };
        let helm = json!({ "valueFiles": ["big.yaml"] });
        assert_eq!(big["spec"]["source"], json!({ "repoURL": "ours", "path": "other/a", "helm": helm }));
        assert_eq!(small["spec"]["source"], json!({ "repoURL": "ours", "path": "other/b" }));
        assert_eq!(small["metadata"]["namespace"], "argocd");
        assert_eq!(small["metadata"]["finalizers"], json!([RESOURCES_FINALIZER]));
    }

    #[test]
    fn what_cannot_be_known_is_an_error() {
        let one = "{list: {elements: [{a: x}]}}";
        let many = format!("{{list: {{elements: [{}]}}}}", format!("{{a: {}}},", "x".repeat(1000)).repeat(600));
        for (spec, name, expected) in [
            ("generators: [{clusters: {}}]".to_owned(), "a", "has a clusters generator"),
            ("generators: [{git: {repoURL: theirs}}]".to_owned(), "a", "another repository"),
            ("generators: [{git: {repoURL: ours, files: [{path: envs/old}]}}]".to_owned(), "a", "neither a map"),
            ("generators: [{list: {elements: [{a: 1}]}}]".to_owned(), "a", "only strings"),
            (format!("generators: [{one}, {one}]"), "{{a}}", "one name"),
            (format!("generators: [{{matrix: {{generators: [{one}]}}}}]"), "a", "two generators"),
            (format!("generators: [{{matrix: {{generators: [{one}, {many}]}}}}]"), "a", "disagree"),
            (format!("generators: [{{matrix: {{generators: [{many}, {many}]}}}}]"), "a", "too much"),
            (format!("{{goTemplate: true, generators: [{one}]}}"), "{{sha1sum .a}}", "cannot run"),
            (
                format!("{{goTemplate: true, goTemplateOptions: [missingkey=error], generators: [{one}]}}"),
                "{{.b}}",
                "does not give",
            ),
        ] {
            let message = generate(&spec, name).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn the_sources_of_a_set_that_cannot_be_run_are_still_named() {
        let own = json!({ "template": { "spec": { "source": { "path": "own" } } } });
        let set = json!({ "spec": {
            "generators": [{ "clusters": {} }, { "plugin": {} }, { "clusters": own }],
            "template": { "spec": { "source": { "path": "envs/{{name}}" } } },
        } });
        let paths: Vec<_> = template_sources(&set).into_iter().filter_map(|it| it.path).collect();
        assert_eq!(paths, ["envs/{{name}}", "own"]);
    }
}
