//! Written files that repeat the version, the address or the resources.

use corpus::{files_below, project_path, read_text, read_yaml};
use node_autoscaling_policy::{ObjectRef, Policy};
use serde_json::{Value, json};

const METADATA: &str = "policy-metadata/metadata.yml";

pub(crate) fn annotation(key: &str) -> String {
    read_yaml(METADATA)["annotations"][key].as_str().unwrap().to_owned()
}

pub(crate) fn module_reference() -> String {
    format!("{}:v{}", annotation("io.kubewarden.policy.ociUrl"), env!("CARGO_PKG_VERSION"))
}

/// The metadata can hold no match condition, so it leaves out each kind that controllers stamp out.
#[test]
fn the_metadata_has_the_crates_version_and_the_base_policys_rules_without_copies() {
    let metadata = read_yaml(METADATA);
    assert_eq!(metadata["annotations"]["io.kubewarden.policy.version"], env!("CARGO_PKG_VERSION"));
    let mut rules = read_yaml("deploy/base/policy.yaml")["spec"]["rules"].take();
    for rule in rules.as_array_mut().unwrap() {
        let may_be_copy =
            |resource: &Value| ["machines", "machinesets", "kubeadmconfigs"].iter().any(|it| resource == it);
        rule["resources"].as_array_mut().unwrap().retain(|resource| !may_be_copy(resource));
    }
    assert_eq!(metadata["rules"], rules);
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
fn the_guides_and_the_changelog_name_this_version() {
    for (page, before) in [
        ("docs/deployment.md", "--version "),
        ("docs/deployment.md", "tag: "),
        ("docs/deployment.md", "targetRevision: "),
        ("deploy/README.md", "node-autoscaling-policy:v"),
    ] {
        let text = read_text(page);
        let is_current: Vec<_> =
            text.split(before).skip(1).map(|it| it.starts_with(env!("CARGO_PKG_VERSION"))).collect();
        assert!(!is_current.is_empty() && !is_current.contains(&false), "{page} has another version after {before:?}");
    }
    assert!(read_text("CHANGELOG.md").contains(concat!("\n## ", env!("CARGO_PKG_VERSION"), "\n")));
}

#[test]
fn the_settings_on_artifact_hub_are_valid() {
    let page = read_text("artifacthub/README.md");
    let example = page.split_once("```yaml\n").unwrap().1.split_once("```").unwrap().0;
    Policy::new(&serde_saphyr::from_str(example).unwrap()).unwrap();
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let others = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "deploy/README.md"];
    for page in files_below("docs").into_iter().chain(others.map(Into::into)) {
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
