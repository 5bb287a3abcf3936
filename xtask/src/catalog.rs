//! What Artifact Hub and Rancher's form show.

use anyhow::Result;
use serde_json::{Value, json};

use crate::file::{File, NOTICE, to_unfolded_yaml, to_yaml};
use crate::metadata::Metadata;
use crate::settings::Setting;

const PACKAGE: &str = "artifacthub/artifacthub-pkg.yml";

pub(crate) fn files(metadata: &Metadata) -> Result<Vec<File>> {
    let questions = questions()?;
    Ok(vec![File::yaml("policy-metadata/questions-ui.yml", &questions), package(metadata, &questions)])
}

/// Rancher's form, as YAML.
fn questions() -> Result<String> {
    let mut settings = Setting::all();
    // A form cannot hold a list of maps, so overrides are left to YAML.
    settings.retain(|setting| setting.path != "overrides");
    let questions: Value = settings.iter().map(question).collect::<Result<_>>()?;
    Ok(to_yaml(&json!({ "questions": questions })))
}

fn question(setting: &Setting) -> Result<Value> {
    let mut question = match setting.rule_id() {
        Some(id) => json!({ "group": "Rules", "label": id, "type": "enum", "options": setting.schema["enum"] }),
        None => json!({ "group": "Settings", "label": setting.path, "type": form_type(setting)? }),
    };
    // A merge leaves out a default of null.
    let common = json!({
        "variable": setting.path,
        "tooltip": setting.description()?,
        "required": false,
        "default": setting.schema["default"],
    });
    json_patch::merge(&mut question, &common);
    Ok(question)
}

fn form_type(setting: &Setting) -> Result<&str> {
    Ok(match setting.json_types()?[0] {
        "array" => "array[",
        "object" => "map[",
        "integer" => "int",
        other => other,
    })
}

fn package(metadata: &Metadata, questions: &str) -> File {
    let (annotations, module) = (&metadata.annotations, metadata.module());
    let install = format!(
        "Use the Helm chart in `charts/` beside the module. Or, to try the policy, make a manifest with kwctl and apply \
         it. That covers no Machine, MachineSet or scale, so it holds no tenant to a bound.\n\n\
         ```console\nkwctl scaffold manifest -t ClusterAdmissionPolicy registry://{module}\n```\n"
    );
    let package = json!({
        "version": annotations.version,
        "name": annotations.title,
        "displayName": annotations.display_name,
        "description": annotations.description,
        "license": annotations.license,
        "keywords": metadata.keywords(),
        "createdAt": corpus::read_yaml(PACKAGE)["createdAt"],
        "containersImages": [{ "name": "policy", "image": module }],
        "install": install,
        "annotations": {
            "kubewarden/mutation": metadata.mutating.to_string(),
            "kubewarden/resources": annotations.resources,
            "kubewarden/rules": to_yaml(&metadata.rules),
            "kubewarden/questions-ui": questions,
        },
    });
    let content = format!("# {NOTICE} Only createdAt is set here.\n{}", to_unfolded_yaml(&package));
    File { path: PACKAGE.to_owned(), content }
}
