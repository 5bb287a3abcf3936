//! Paths inside a repository. They are text with `/`, from its top, and the top itself is empty.

/// `None` if it leaves the repository, or is absolute.
pub(super) fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// For a path that a GitOps tool takes from the top, with or without a leading `/`.
pub(super) fn from_top(path: &str) -> Option<String> {
    join("", path.trim_start_matches('/'))
}

pub(super) fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The rest of a path that is the folder itself or lies in it.
pub(super) fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub(super) fn is_within(folder: &str, path: &str) -> bool {
    below(folder, path).is_some()
}

/// The folders above a path, from the nearest to the top.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder_of(path))).skip(1)
}

pub(super) fn ends_in(path: &str, endings: &[&str]) -> bool {
    let ending = name_of(path).rsplit_once('.').map_or("", |(_, ending)| ending);
    endings.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The settings of a tool, or of CI. Some keep their manifests in a folder such as `.deploy`, so not every dot counts.
pub(super) fn is_hidden(path: &str) -> bool {
    name_of(path).starts_with('.') || path.split('/').any(|part| part.starts_with(".git") || part == ".circleci")
}
pub(super) fn is_yaml_or_json(path: &str) -> bool {
    ends_in(path, &["yaml", "yml", "json"])
}

pub(super) fn is_picture(path: &str) -> bool {
    ends_in(path, &["pdf", "png", "jpg", "jpeg", "gif", "webp", "ico", "mp4"])
}

/// Prose and pictures, from which no tool makes manifests.
pub(super) fn is_for_people(path: &str) -> bool {
    let endings = ["md", "mdx", "rst", "adoc", "svg", "drawio"];
    let names = ["LICENSE", "NOTICE", "COPYRIGHT", "CODEOWNERS", "OWNERS", "README"];
    is_picture(path)
        || ends_in(path, &endings)
        || name_of(path).split(['.', '-']).next().is_some_and(|stem| names.contains(&stem))
}

/// The folders that a path with a variable or a wildcard is sure to lie in.
pub(super) fn fixed_part(path: &str) -> &str {
    path.find(['{', '$', '*']).map_or(path, |at| folder_of(&path[..at]))
}

/// As a report names a folder.
pub(super) fn shown(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}
