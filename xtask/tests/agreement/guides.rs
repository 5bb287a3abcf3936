//! The written pages: their versions, their examples and their links.

use corpus::{files_below, project_path, read_text};
use node_autoscaling_policy::Policy;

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
fn the_settings_that_the_pages_show_are_valid() {
    for page in ["README.md", "artifacthub/README.md", "docs/settings.md"].map(read_text) {
        let examples: Vec<_> = page.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            Policy::new(&serde_saphyr::from_str(example).unwrap()).unwrap();
        }
    }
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
