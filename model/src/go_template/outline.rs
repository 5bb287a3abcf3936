//! The Go templates of a ClusterClass's patches, as far as they can be read without their variables.

use crate::syntax::template::UNKNOWN;

const CONTROL_WORDS: [&str; 7] = ["if", "end", "range", "with", "define", "block", "/*"];

#[derive(Debug, PartialEq)]
pub struct TemplateOutline {
    /// The text of every branch, with each printed value as [`UNKNOWN`], which YAML reads as text.
    pub text: String,
    /// False if some action decides what is printed.
    pub is_exact: bool,
}

/// `None` if an action is not closed.
pub fn outline(template: &str, between_branches: &str) -> Option<TemplateOutline> {
    let mut pieces = template.split("{{");
    let mut outline = TemplateOutline { text: pieces.next()?.to_owned(), is_exact: true };
    for piece in pieces {
        let (mut action, mut rest) = piece.split_once("}}")?;
        // A hyphen trims the whitespace on its side.
        if let Some(inner) = action.strip_prefix('-') {
            outline.text.truncate(outline.text.trim_end().len());
            action = inner;
        }
        if let Some(inner) = action.strip_suffix('-') {
            (action, rest) = (inner, rest.trim_start());
        }
        let printed = match action.split_whitespace().next().unwrap_or_default() {
            "else" => between_branches,
            word if CONTROL_WORDS.contains(&word) || action.contains(":=") => "",
            _ => UNKNOWN,
        };
        outline.is_exact &= printed == UNKNOWN;
        outline.text.extend([printed, rest]);
    }
    Some(outline)
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn an_outline_is_never_longer_than_its_template() {
        let pieces = r"(\{\{|\}\}|-| |else|if|:=|\PC){0,12}";
        let check = |text: String| {
            proptest::prop_assert!(outline(&text, ",").is_none_or(|outline| outline.text.len() <= text.len()));
            Ok(())
        };
        TestRunner::deterministic().run(&pieces, check).unwrap();
    }

    #[test]
    fn a_go_template_is_exact_only_if_it_just_prints_values() {
        for (template, text, is_exact) in [
            ("a: {{ .b | quote }}c", "a: ${_}c", true),
            ("a \n{{- .b -}}\n c", "a${_}c", true),
            ("{{ if .a }}b{{ else }}c{{ end }}", "b,c", false),
            ("{{ $a := 1 }}b", "b", false),
            ("{{/* a */}}b", "b", false),
        ] {
            assert_eq!(outline(template, ","), Some(TemplateOutline { text: text.to_owned(), is_exact }));
        }
        assert_eq!(outline("{{ .a", ""), None);
    }
}
