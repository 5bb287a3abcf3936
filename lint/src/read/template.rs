//! Tells a Go, Jinja, Terraform, ERB or ytt template from a plain manifest with a fault.
//!
//! Plain manifests hold actions too, in quotes as in `'{{ ds.meta_data.hostname }}'`, or in a block of text as in a
//! ClusterClass's patches. So only an action that keeps its own line from being YAML counts.

use super::source::Span;
use super::split::Piece;
use super::tree::{self, ParseAllowance};

const MAX_LINE_BYTES: usize = 4096;
/// cloud-init and Cluster API fill these in after the manifest is applied, so it must be YAML with them in it.
const LATE_VARIABLES: [&str; 5] = ["ds.meta_data", "v1.", "local_hostname", "instance_id", ".builtin."];
/// The packages of ytt's annotations, as in `#@overlay/match`.
const YTT_PACKAGES: [&str; 7] = ["assert/", "data/", "library/", "overlay/", "schema/", "template/", "yaml/"];

/// For text that does not parse.
pub(super) fn is_template(text: &str) -> bool {
    lines_outside_blocks(text).any(|line| {
        let has_action = line.len() <= MAX_LINE_BYTES && action_start(line).is_some_and(|at| !is_late(&line[at..]));
        is_directive(line.trim()) || (has_action && !is_yaml(line) && is_yaml(&without_actions(line)))
    })
}

/// For a document in a file that is known to be a template. There an action counts even in quotes.
pub(crate) fn has_action(text: &str) -> bool {
    let has = |opener| text.match_indices(opener).any(|(at, _)| !is_late(&text[at..]));
    ["{{", "{%", "{#", "<%", "%{"].into_iter().any(has)
}

/// ytt's code is in comments, so its templates parse.
#[derive(Default)]
pub(super) struct YttCode {
    pub is_in_document: bool,
    /// What stands just above a `---` is about the document below it.
    pub is_after_document: bool,
}

impl YttCode {
    pub(super) fn find(text: &str) -> Self {
        let mut found = Self::default();
        for line in lines_outside_blocks(if text.contains("#@") { text } else { "" }) {
            let is_comment = line.trim_start().starts_with('#');
            let code = if is_comment { line.trim_start().strip_prefix("#@") } else { code_after_value(line) };
            found.is_after_document |= code.is_some_and(is_ytt_code);
            found.is_in_document |= !is_comment && std::mem::take(&mut found.is_after_document);
        }
        found
    }
}

/// A `#@` in quotes is text.
fn code_after_value(line: &str) -> Option<&str> {
    let (value, code) = line.split_once(" #@")?;
    (value.len() <= MAX_LINE_BYTES && is_yaml(value)).then_some(code)
}

/// Not a comment such as `#@author`, nor the `#@ end` that closes what came before.
fn is_ytt_code(code: &str) -> bool {
    (code.starts_with(' ') && !matches!(code.trim(), "" | "end")) || YTT_PACKAGES.iter().any(|it| code.starts_with(it))
}

fn lines_outside_blocks(text: &str) -> impl Iterator<Item = &str> {
    let mut block_indent = None;
    text.lines().filter(|line| !line.trim().is_empty()).filter(move |line| {
        let indent = line.len() - line.trim_start().len();
        let is_inside = block_indent.is_some_and(|outer| indent > outer);
        if !is_inside {
            block_indent = opens_block(line).then_some(indent);
        }
        !is_inside
    })
}

fn is_late(action: &str) -> bool {
    let variable = action.trim_start_matches(['{', '-', ' ']);
    LATE_VARIABLES.iter().any(|late| variable.starts_with(late))
}

/// A line of Terraform's or ERB's own, or a placeholder that stands for whole lines.
fn is_directive(line: &str) -> bool {
    line.starts_with("%{")
        || line.starts_with("<%")
        || (line.starts_with("${") && line.ends_with('}') && !line.contains(": "))
}

/// As in `a: |` or `- >2-`.
fn opens_block(line: &str) -> bool {
    let line = line.split(" #").next().unwrap_or(line);
    let line = line.trim_end().trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-'));
    line.ends_with(" |") || line.ends_with(" >")
}

fn action_start(text: &str) -> Option<usize> {
    text.as_bytes().windows(2).position(|pair| matches!(pair, b"{{" | b"{%"))
}

/// With a word in the place of each.
fn without_actions(line: &str) -> String {
    let (mut result, mut rest) = (String::new(), line);
    while let Some(start) = action_start(rest) {
        result.extend([&rest[..start], "x"]);
        let closer = if rest[start..].starts_with("{{") { "}}" } else { "%}" };
        rest = rest[start..].split_once(closer).map_or("", |(_, after)| after);
    }
    result + rest
}

fn is_yaml(line: &str) -> bool {
    let alone = Piece::of_yaml(line.trim().trim_end_matches(','), Span::START);
    tree::parse(&alone, &mut ParseAllowance::default()).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_action_that_is_no_yaml_makes_a_template() {
        for text in ["{{- if .a }}", "{% if a %}", "a: {{ .b }}", r#"a: "{{ f "b" }}""#, "a: |\n{{ b }}", "{{- f (dict"]
        {
            assert!(is_template(text), "{text}");
        }
        for text in
            ["a: '{{ b }}'", "a: {b: '{{ c }}'", r#""a": "{{ b }}","#, "a: |-\n  {{ if b }}\n\n  {{ end }}", "# {{"]
        {
            assert!(!is_template(text), "{text}");
        }
    }
}
