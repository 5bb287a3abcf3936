//! What Artifact Hub and Rancher's form show.

use corpus::read_yaml;
use serde_json::{Value, json};

use crate::agreement::{annotation, module_reference};
use crate::{NOTICE, Setting, keep_current, unfolded_yaml, yaml};

/// A form cannot hold a list of maps, so overrides are left to YAML.
fn questions() -> String {
    let question = |setting: &Setting| {
        let mut question = json!({ "variable": setting.path, "label": setting.path, "required": false });
        let details = match setting.rule_id() {
            Some(id) => {
                json!({ "group": "Rules", "label": id, "type": "enum", "options": setting.schema["enum"], "tooltip": setting.description() })
            }
            None => json!({ "group": "Settings", "type": form_type(setting), "tooltip": setting.description() }),
        };
        json_patch::merge(&mut question, &details);
        json_patch::merge(&mut question, &json!({ "default": setting.schema["default"] }));
        question
    };
    yaml(
        &json!({ "questions": Setting::all().iter().filter(|it| it.path != "overrides").map(question).collect::<Value>() }),
    )
}

fn form_type(setting: &Setting) -> &str {
    match setting.json_types()[0] {
        "array" => "array[",
        "object" => "map[",
        "integer" => "int",
        other => other,
    }
}

#[test]
fn the_questions_are_current() {
    keep_current("policy-metadata/questions-ui.yml", &format!("# {NOTICE}\n{}", questions()));
}

#[test]
fn the_package_file_is_current() {
    const PATH: &str = "artifacthub/artifacthub-pkg.yml";
    let metadata = read_yaml("policy-metadata/metadata.yml");
    let image = module_reference();
    let package = json!({
        "version": annotation("io.kubewarden.policy.version"),
        "name": annotation("io.kubewarden.policy.title"),
        "displayName": annotation("io.artifacthub.displayName"),
        "description": annotation("io.kubewarden.policy.description"),
        "license": annotation("io.kubewarden.policy.license"),
        "keywords": annotation("io.artifacthub.keywords").split(", ").collect::<Value>(),
        "createdAt": read_yaml(PATH)["createdAt"],
        "containersImages": [{ "name": "policy", "image": image }],
        "install": format!("Use the Helm chart in `charts/` beside the module. Or, to try the policy, make a manifest with kwctl and apply it. That covers no Machine, MachineSet or scale, so it holds no tenant to a bound.\n\n```console\nkwctl scaffold manifest -t ClusterAdmissionPolicy registry://{image}\n```\n"),
        "annotations": {
            "kubewarden/mutation": metadata["mutating"].to_string(),
            "kubewarden/resources": annotation("io.artifacthub.resources"),
            "kubewarden/rules": yaml(&metadata["rules"]),
            "kubewarden/questions-ui": questions(),
        },
    });
    keep_current(PATH, &format!("# {NOTICE} Only createdAt is set here.\n{}", unfolded_yaml(&package)));
}
