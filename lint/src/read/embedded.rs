//! YAML inside a string, as a ConfigMap or an Argo CD Application holds a chart's values.

use super::input_error::InputError;
use super::node::Node;
use super::source::{Location, Span};
use super::split::Piece;
use super::text_warning::{TextFault, TextWarning};
use super::tree::{self, ParseAllowance};

/// `text` is the value of the key at `key`. In a `|` block each part keeps its own line; otherwise all are at the key.
pub(crate) fn parse(text: &str, key: Span, outer: &Location) -> Result<(Node, Vec<TextWarning>), InputError> {
    let block = literal_block(text, key, &outer.source.text);
    let (is_in_place, piece) = (block.is_some(), block.unwrap_or_else(|| Piece::of_yaml(text, key)));
    let trees = tree::parse(&piece, &mut ParseAllowance::default()).map_err(|fault| InputError {
        place: outer.place_without_excerpt(if is_in_place { fault.span } else { key }),
        message: fault.message,
    })?;
    let (mut node, mut warnings) = (Node::NULL, Vec::new());
    for tree in trees.into_iter().filter(|tree| !tree.node.is_null()) {
        node = node.merge(tree.node);
        warnings.extend(tree.warnings);
    }
    if !is_in_place {
        node.move_to(key);
        for warning in &mut warnings {
            warning.span = key;
            if let TextFault::RepeatedKey { earlier, .. }
            | TextFault::MissingSeparator { earlier, .. }
            | TextFault::MissingDash { earlier, .. } = &mut warning.cause
            {
                *earlier = key;
            }
        }
    }
    Ok((node, warnings))
}

/// The lines below the key, if they are `text` indented. YAML means the same at any indentation, but for its `---`.
fn literal_block<'f>(text: &str, key: Span, file: &'f str) -> Option<Piece<'f>> {
    let (_, below) = file.get(key.offset as usize..)?.split_once('\n')?;
    let (mut written, mut length) = (below.split_inclusive('\n'), 0);
    for line in text.lines() {
        length += written.next().filter(|it| it.trim() == line.trim() && !line.starts_with("---"))?.len();
    }
    let start = Span { line: key.line + 1, column: 1, offset: (file.len() - below.len()) as u32, length: 1 };
    Some(Piece::of_yaml(&below[..length], start))
}
