//! What Artifact Hub and Rancher's form show.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::file::{File, NOTICE, to_unfolded_yaml, to_yaml};
use crate::metadata::Metadata;
use crate::settings::Setting;

const PACKAGE: &str = "artifacthub/artifacthub-pkg.yml";

pub(crate) fn files(metadata: &Metadata) -> Result<Vec<File>> {
    let questions = questions()?;
    Ok(vec![File::yaml("policy-metadata/questions-ui.yml", &questions), package(metadata, &questions)?])
}

/// The settings that people set, by the tab that shows them. A form cannot hold a list of maps, so `nodes` and `overrides`
/// are left to YAML, with the rules' actions.
const FORM: [(&str, &[&str]); 3] = [
    ("Settings", &["enforce", "lookups", "replicas.default", "karpenterVersion", "exempt.groups"]),
    (
        "Limits",
        &[
            "limits.required",
            "limits.minNodes",
            "limits.maxNodes",
            "limits.maxResources",
            "limits.total",
            "limits.maxDisruption",
            "limits.maxNodeAge",
        ],
    ),
    ("Node labels", &["nodeLabels.allowedDomains", "nodeLabels.deniedDomains"]),
];

/// Rancher's form, as YAML.
fn questions() -> Result<String> {
    let (settings, mut questions) = (Setting::all(), Vec::new());
    for (group, paths) in FORM {
        for path in paths {
            let setting =
                settings.iter().find(|it| it.path == *path).with_context(|| format!("{path} is no setting"))?;
            questions.push(question(group, setting)?);
        }
    }
    Ok(to_yaml(&json!({ "questions": questions })))
}

fn question(group: &str, setting: &Setting) -> Result<Value> {
    let mut question = json!({ "group": group, "label": setting.path, "type": form_type(setting)? });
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

fn package(metadata: &Metadata, questions: &str) -> Result<File> {
    let (annotations, module) = (&metadata.annotations, metadata.module());
    let install = format!(
        "Use the Helm chart in `charts/` beside the module. Or, to try the policy, make a manifest with kwctl and apply \
         it. That covers no Machine, MachineSet or scale, so it holds no tenant to a bound.\n\n\
         ```console\nkwctl scaffold manifest -t ClusterAdmissionPolicy registry://{module}\n```\n"
    );
    let mut package = json!({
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
    if let Some(source) = &annotations.source {
        package["homeURL"] = annotations.url.as_ref().unwrap_or(source).as_str().into();
        package["links"] = json!([{ "name": "source", "url": source }]);
    }
    if let Some((name, email)) = metadata.author()? {
        package["maintainers"] = json!([{ "name": name, "email": email }]);
        package["provider"] = json!({ "name": name });
    }
    let content = format!("# {NOTICE} Only createdAt is set here.\n{}", to_unfolded_yaml(&package));
    Ok(File { path: PACKAGE.to_owned(), content })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn artifact_hub_gets_the_publisher_from_the_metadata() {
        let mut written = corpus::read_yaml("policy-metadata/metadata.yml");
        written["annotations"]["io.kubewarden.policy.author"] = "A Team <team@example.com>".into();
        written["annotations"]["io.kubewarden.policy.source"] = "https://git.example/a".into();
        written["annotations"]["io.kubewarden.policy.url"] = "https://docs.example".into();
        let file = package(&serde_json::from_value(written).unwrap(), "").unwrap();
        let package: Value = serde_saphyr::from_str(&file.content).unwrap();
        assert_eq!(package["maintainers"], json!([{ "name": "A Team", "email": "team@example.com" }]));
        assert_eq!(package["links"], json!([{ "name": "source", "url": "https://git.example/a" }]));
        assert_eq!(package["homeURL"], "https://docs.example");
    }
}
