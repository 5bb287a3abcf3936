//! A file's documents.

use std::rc::Rc;

use super::input_error::InputError;
use super::lookalike::{self, Lookalike};
use super::lost_text;
use super::node::{AsWritten, Node};
use super::origin;
use super::source::{Location, MAX_FILE_BYTES, Place, Source, Span};
use super::split::{self, Piece};
use super::template::{self, YttCode};
use super::text_warning::{TextFault, TextWarning};
use super::tree::{self, Fault, ParseAllowance, Tree};
use super::{failed_command, partial_dump};

/// A document, or an item of a list.
pub(crate) struct Parsed {
    pub location: Location,
    pub content: Result<Node, Unreadable>,
    pub warnings: Vec<TextWarning>,
    /// It has ytt's code, or an action such as `{{ }}` that is no YAML.
    pub is_template: bool,
}

pub(crate) struct Unreadable {
    /// `None` if the whole file is refused.
    span: Option<Span>,
    message: String,
}

impl Unreadable {
    pub(crate) fn at(self, location: &Location) -> InputError {
        let place = self
            .span
            .map_or_else(|| Place::whole_file(&location.source.name), |span| location.place_without_excerpt(span));
        InputError { place, message: self.message }
    }
}

impl Parsed {
    fn unreadable(location: Location, span: Option<Span>, message: String, is_template: bool) -> Self {
        Self { location, content: Err(Unreadable { span, message }), warnings: Vec::new(), is_template }
    }
}

/// The documents that are not empty, with each list replaced by its items.
pub(crate) fn documents(source: Source) -> Vec<Parsed> {
    let source = Rc::new(source);
    if source.is_too_large {
        let message = format!("is larger than {} MiB; split it", MAX_FILE_BYTES >> 20);
        let extent = 0..source.text.floor_char_boundary(MAX_FILE_BYTES) as u32;
        let location = Location { source, start: Span::START, extent, origin: None };
        return vec![Parsed::unreadable(location, None, message, false)];
    }
    let (mut documents, mut budget, mut ytt_above) = (Vec::new(), ParseAllowance::default(), YttCode::default());
    for piece in split::pieces(&source.text, source.start) {
        let (start, origin) = (piece.start, origin::from_helm(piece.text, &source));
        let extent = start.offset..start.offset + piece.text.len() as u32;
        let location = Location { source: Rc::clone(&source), start, extent, origin };
        let ytt = YttCode::find(piece.text);
        let is_ytt = ytt_above.is_after_document || ytt.is_in_document;
        ytt_above = ytt;
        if let Some((span, message)) = stray_line(&piece) {
            documents.push(Parsed::unreadable(location, Some(span), message, false));
            continue;
        }
        match parse(&piece, &mut budget) {
            Ok(trees) => {
                for tree in trees.into_iter().filter(|tree| !tree.node.is_null()) {
                    unpack(location.clone(), tree, is_ytt, &mut documents);
                }
            }
            Err(fault) => {
                let is_template = template::is_template(piece.text);
                let message = fault.message + &likely_cause(&piece, fault.span, is_template).unwrap_or_default();
                documents.push(Parsed::unreadable(location, Some(fault.span), message, is_template || is_ytt));
            }
        }
        if budget.is_spent() {
            break;
        }
    }
    documents
}

/// The value of a text that is no manifest, and holds one document at most.
pub(crate) fn value(text: &str) -> Option<serde_json::Value> {
    match &tree::parse(&Piece::of_yaml(text, Span::START), &mut ParseAllowance::default()).ok()?[..] {
        [] => Some(serde_json::Value::Null),
        [tree] => serde_json::to_value(AsWritten(&tree.node)).ok(),
        _ => None,
    }
}

/// A pipe whose first command failed must not look like a pass.
pub(crate) fn refuse_empty_pipe(source: &Source) -> Result<(), InputError> {
    let says_nothing = |line: &str| matches!(line.split('#').next().unwrap_or_default().trim(), "" | "---" | "...");
    if source.is_piped() && !source.is_too_large && source.text.lines().all(says_nothing) {
        let message = "standard input holds no document; did the command that writes to it fail?";
        return Err(InputError::in_file(&source.name, message));
    }
    Ok(())
}

fn stray_line(piece: &Piece<'_>) -> Option<(Span, String)> {
    let mut start = piece.start;
    for line in piece.text.split_inclusive('\n').take_while(|_| !piece.is_json) {
        if let Some(message) = failed_command::stray_line(line.as_bytes()) {
            return Some((start, message));
        }
        start =
            Span { line: start.line.saturating_add(1), column: 1, offset: start.offset + line.len() as u32, ..start };
    }
    None
}

fn parse(piece: &Piece<'_>, budget: &mut ParseAllowance) -> Result<Vec<Tree>, Fault> {
    if piece.is_beside_separator {
        return Err(Fault { span: piece.start, message: "kubectl allows only a comment after ---".to_owned() });
    }
    tree::parse(piece, budget)
}

fn unpack(location: Location, tree: Tree, is_template: bool, documents: &mut Vec<Parsed>) {
    let Tree { start, mut node, warnings } = tree;
    let mut location = Location { start, ..location };
    // A key with a lookalike is no field, and what was indented below or beside it has lost its parent.
    let is_fatal = |it: &&TextWarning| matches!(it.cause, TextFault::LookalikeInKey(_)) || it.hides_machines(&node);
    if let Some(fault) = warnings.iter().find(is_fatal) {
        return documents.push(Parsed::unreadable(location, Some(fault.span), fault.message(), is_template));
    }
    if let Some(entry) = lost_text::entry_without_dash(&node, &location.source.text) {
        let message = "this entry has no dash, so its list is read as a map. Start the entry with a dash".to_owned();
        return documents.push(Parsed::unreadable(location, Some(entry), message, is_template));
    }
    if let Some((span, message)) = partial_dump::find(&node, &warnings) {
        return documents.push(Parsed::unreadable(location, span.or(Some(start)), message.to_owned(), is_template));
    }
    let (api_version, kind) = (node.text_at(&["apiVersion"]).to_owned(), node.text_at(&["kind"]).to_owned());
    // kubectl takes any object with items for a list. One with no items stays, to carry its warnings.
    let is_list = |items: &Vec<_>| !kind.is_empty() && (!items.is_empty() || warnings.is_empty());
    if matches!(node.at(&["items"]), Some(Node::List(items)) if is_list(items)) {
        node = node.remove(&["items"]).unwrap_or(node);
    }
    let items = match node {
        Node::List(items) if !kind.is_empty() || items.iter().any(|(_, item)| item.at(&["kind"]).is_some()) => items,
        node => {
            location.origin = origin::from_kustomize(&node, &location.source).or(location.origin);
            return documents.push(Parsed { location, content: Ok(node), warnings, is_template });
        }
    };
    // The API server leaves the type off the items of a list such as a DeploymentList. kubectl gives them the
    // list's, whether or not its kind ends in List.
    let item_kind = kind.strip_suffix("List").unwrap_or(&kind);
    let item_kind = Some(item_kind).filter(|it| !it.is_empty() && kind.len() + api_version.len() < 512);
    let (mut items, mut warnings) = (items.into_iter().peekable(), warnings.into_iter().peekable());
    while let Some((start, mut node)) = items.next() {
        let has_no_type = node.text_at(&["kind"]).is_empty() && node.text_at(&["apiVersion"]).is_empty();
        if let (Some(kind), Node::Map(_), true) = (item_kind, &node, has_no_type) {
            node.set(&["apiVersion"], api_version.as_str().into(), start);
            node.set(&["kind"], kind.into(), start);
        }
        let end = items.peek().map_or(u32::MAX, |(next, _)| next.offset);
        let warnings = std::iter::from_fn(|| warnings.next_if(|it| it.span.offset < end)).collect();
        unpack(location.clone(), Tree { start, node, warnings }, is_template, documents);
    }
}

/// What to add to the parser's own words.
fn likely_cause(piece: &Piece<'_>, fault: Span, is_template: bool) -> Option<String> {
    let numbered = || piece.text.lines().zip(piece.start.line..);
    let space = numbered().find_map(|(line, number)| Some((line.chars().find(|c| lookalike::is_space(*c))?, number)));
    let cause = if is_template {
        "if this is a Helm template, check the output of `helm template`".to_owned()
    } else if let Some((space, line)) = space {
        format!("line {line} holds {}, which YAML does not take for a space", lookalike::space_name(space))
    } else if numbered().any(|(line, number)| number == fault.line && line.contains(lookalike::is_curly_quote)) {
        Lookalike::CurlyQuote.problem("line")
    } else if piece.text.trim_start().starts_with("```") {
        "remove the Markdown fence around the manifest".to_owned()
    } else if piece.text.lines().any(|line| line.trim_start().starts_with("//")) {
        "neither JSON nor YAML has // comments".to_owned()
    } else {
        return None;
    };
    Some(format!("; {cause}"))
}
