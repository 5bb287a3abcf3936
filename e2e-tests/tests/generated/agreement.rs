//! Written files that repeat the version, the address or the resources.

use corpus::{files_below, project_path, read_text, read_yaml};
use node_autoscaling_policy::{ObjectRef, Policy};
use serde_json::{Value, json};

const METADATA: &str = "policy-metadata/metadata.yml";

pub(crate) fn module_reference() -> String {
    let metadata = read_yaml(METADATA);
    format!(
        "{}:v{}",
        metadata["annotations"]["io.kubewarden.policy.ociUrl"].as_str().unwrap(),
        env!("CARGO_PKG_VERSION")
    )
}

#[test]
fn the_metadata_has_the_crates_version_and_the_base_policys_rules() {
    let metadata = read_yaml(METADATA);
    assert_eq!(metadata["annotations"]["io.kubewarden.policy.version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(metadata["rules"], read_yaml("deploy/base/policy.yaml")["spec"]["rules"]);
}

#[test]
fn the_metadata_names_each_resource_by_a_kind_that_the_code_judges() {
    let metadata = read_yaml(METADATA);
    let mut kinds = metadata["annotations"]["io.artifacthub.resources"].as_str().unwrap().split(", ");
    for rule in metadata["rules"].as_array().unwrap() {
        for resource in rule["resources"].as_array().unwrap() {
            let kind = kinds.next().unwrap();
            assert!(
                ["s", "es"].iter().any(|ending| *resource == kind.to_lowercase() + ending),
                "{resource} is not {kind}"
            );
            let request =
                json!({ "operation": "CREATE", "kind": { "group": rule["apiGroups"][0], "kind": kind }, "object": {} });
            let decision =
                Policy::new(&Value::Null).unwrap().evaluate(&request.to_string(), &|_: ObjectRef<'_>| Ok(None));
            assert!(decision.unwrap().is_judged(), "{kind}");
        }
    }
    assert_eq!(kinds.next(), None);
}

#[test]
fn each_deployed_policy_has_this_module_and_valid_settings() {
    let policies: Vec<_> = files_below("deploy").into_iter().filter(|file| file.ends_with("policy.yaml")).collect();
    assert!(!policies.is_empty());
    for file in policies {
        let spec = read_yaml(&file)["spec"].take();
        assert_eq!(spec["module"], format!("registry://{}", module_reference()), "{}", file.display());
        Policy::new(&spec["settings"]).unwrap();
    }
}

#[test]
fn the_copies_component_leaves_out_every_default_controller() {
    let condition = read_text("deploy/components/copies/condition-patch.yaml");
    let schema = node_autoscaling_policy::settings_schema();
    let accounts = schema.pointer("/properties/exempt/properties/controllers/default").unwrap().as_array().unwrap();
    assert!(!accounts.is_empty());
    for account in accounts.iter().map(|account| account.as_str().unwrap()) {
        let test = account.strip_suffix('*').map_or(format!("'{account}',"), |start| format!("startsWith('{start}')"));
        assert!(condition.contains(&test), "the match condition lacks {test}");
    }
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_a_heading() {
    for page in files_below("docs").into_iter().chain(["README.md".into(), "CONTRIBUTING.md".into()]) {
        for link in read_text(&page).split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads_there =
                project_path(&target).exists() && (anchor.is_empty() || has_anchor(&read_text(target), anchor));
            assert!(leads_there, "{} links to {link}", page.display());
        }
    }
}

/// Anchors are made from headings as GitHub makes them.
fn has_anchor(page: &str, anchor: &str) -> bool {
    let prose = page.split("```").step_by(2).flat_map(str::lines);
    prose.filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).eq(anchor.chars())
    })
}
