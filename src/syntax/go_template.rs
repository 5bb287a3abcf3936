//! The Go templates of a ClusterClass's patches, as far as they can be read without their variables.

use super::template::UNKNOWN;

const CONTROL_WORDS: [&str; 7] = ["if", "end", "range", "with", "define", "block", "/*"];

#[derive(Debug, PartialEq)]
pub(crate) struct Outline {
    /// The text of every branch, with each printed value as [`UNKNOWN`], which YAML reads as text.
    pub text: String,
    /// False if some action decides what is printed.
    pub is_exact: bool,
}

/// `None` if an action is not closed.
pub(crate) fn outline(template: &str, between_branches: &str) -> Option<Outline> {
    let mut pieces = template.split("{{");
    let mut outline = Outline { text: pieces.next()?.to_owned(), is_exact: true };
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
