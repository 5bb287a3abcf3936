//! The file that a rendered document came from.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::node::Node;
use super::source::Source;

/// No real path is longer, and it is copied into every finding.
const MAX_PATH_BYTES: usize = 1024;

/// From the `# Source:` line that `helm template` puts above a document.
pub(super) fn from_helm(document: &str, source: &Source) -> Option<Rc<str>> {
    let mut heading = document.lines().take_while(|line| line.starts_with('#') || line.trim().is_empty());
    let path = heading.find_map(|line| line.strip_prefix("# Source: "))?.trim();
    // The path starts with the chart's name, which need not be its folder's.
    let (_, inside_chart) = path.split_once('/').filter(|_| path.contains("/templates/") || path.contains("/crds/"))?;
    bounded(source.folder.as_ref().map_or_else(|| path.to_owned(), |chart| joined(chart, inside_chart)))
}

/// From the annotation that kustomize writes under `buildMetadata: [originAnnotations]`.
pub(super) fn from_kustomize(object: &Node, source: &Source) -> Option<Rc<str>> {
    let origin = object.text_at(&["metadata", "annotations", "config.kubernetes.io/origin"]);
    let field = |name| origin.lines().find_map(|line| line.strip_prefix(name)).map(|it| it.trim_matches(['\'', '"']));
    let path = field("path: ").or_else(|| field("configuredIn: "))?;
    bounded(match (field("repo: "), &source.folder) {
        (Some(repository), _) => format!("{}//{path}", without_credentials(repository)),
        // Kustomize has taken an address for a path, and dropped one of its slashes.
        _ if path.contains(":/") => without_credentials(&path.replacen("://", ":/", 1).replacen(":/", "://", 1)),
        (None, Some(folder)) => joined(folder, path),
        (None, None) => path.to_owned(),
    })
}

/// An address without its user, its password and its query, any of which may be a token.
pub(crate) fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let rest = rest.split('?').next().unwrap_or(rest);
    format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest))
}

fn bounded(path: String) -> Option<Rc<str>> {
    (path.len() <= MAX_PATH_BYTES).then(|| path.into())
}

/// Without `..`, which a pull request's annotations cannot follow.
fn joined(folder: &Path, relative: &str) -> String {
    let mut path = PathBuf::new();
    for part in folder.join(relative).components() {
        match part {
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            Component::CurDir => {}
            _ => path.push(part),
        }
    }
    path.display().to_string()
}
