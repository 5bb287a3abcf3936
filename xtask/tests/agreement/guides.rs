//! The written pages: their versions, their examples and their links.

use corpus::{files_below, project_path, read_text};
use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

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

#[test]
fn the_steps_of_the_fleet_guide_add_up_to_its_examples() {
    let guide = corpus::read_text("docs/fleet.md");
    let (first, second) = guide.split_once("## Bound Karpenter's NodePools").unwrap();
    assert_eq!(sum_of_steps(first), corpus::read_yaml("examples/settings/fleet.yaml"));
    assert_eq!(sum_of_steps(second), corpus::read_yaml("examples/settings/resources-ceiling.yaml"));
}

fn sum_of_steps(guide: &str) -> Value {
    let mut settings = json!({ "overrides": [] });
    for block in guide.split("```yaml\n").skip(1) {
        let mut step: Value = serde_saphyr::from_str(block.split("```").next().unwrap()).unwrap();
        let overrides = step.as_object_mut().unwrap().remove("overrides").unwrap_or(json!([]));
        settings["overrides"].as_array_mut().unwrap().extend(overrides.as_array().unwrap().clone());
        json_patch::merge(&mut settings, &step);
    }
    settings
}
