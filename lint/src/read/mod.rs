//! YAML and JSON, read as kubectl reads them.

mod node;
mod origin;
pub(crate) mod placeholder;
mod scalar;
mod source;
mod split;
mod template;
mod tree;

use std::rc::Rc;

pub(crate) use node::{AsWritten, Node, steps};
pub use source::{Excerpt, MAX_FILE_BYTES, Place, Source};
pub(crate) use source::{Location, Span};
use split::Piece;
use tree::{Budget, Fault};

use crate::report::InputError;

/// A document, or an item of a list.
pub(crate) struct Parsed {
    pub location: Location,
    pub content: Result<Node, Unreadable>,
}

pub(crate) struct Unreadable {
    /// `None` if the whole file is refused.
    pub span: Option<Span>,
    pub message: String,
    /// It has a template's action, such as `{{ }}`, that is no YAML.
    pub is_template: bool,
}

impl Unreadable {
    pub(crate) fn at(self, location: &Location) -> InputError {
        let place = self.span.map_or_else(|| Place::whole_file(&location.source.name), |span| location.place(span));
        InputError { place, message: self.message }
    }
}

/// The documents that are not empty, with each list replaced by its items.
pub(crate) fn documents(source: Source) -> Vec<Parsed> {
    let source = Rc::new(source);
    let location = |start, origin| Location { source: Rc::clone(&source), start, origin };
    if source.is_too_large {
        let message = format!("is larger than {} MiB; split it", MAX_FILE_BYTES >> 20);
        let content = Err(Unreadable { span: None, message, is_template: false });
        return vec![Parsed { location: location(Span::START, None), content }];
    }
    let (mut documents, mut budget) = (Vec::new(), Budget::default());
    for piece in split::pieces(&source.text) {
        let origin = origin::from_helm(piece.text, &source);
        match parse(&piece, &mut budget) {
            Ok(nodes) => {
                let filled = nodes.into_iter().filter(|(_, node)| !matches!(node, Node::Scalar(it) if it.is_null()));
                filled.for_each(|(start, node)| unpack(location(start, origin.clone()), node, &mut documents));
            }
            Err(fault) => {
                let content = Err(describe(fault, &piece));
                documents.push(Parsed { location: location(piece.start, origin), content });
            }
        }
        if budget.is_spent() {
            break;
        }
    }
    documents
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

fn parse(piece: &Piece<'_>, budget: &mut Budget) -> Result<Vec<(Span, Node)>, Fault> {
    if piece.is_beside_separator {
        return Err(Fault { span: piece.start, message: "kubectl allows only a comment after ---".to_owned() });
    }
    tree::parse(piece, budget)
}

fn unpack(mut location: Location, mut node: Node, documents: &mut Vec<Parsed>) {
    let (api_version, kind) = (node.text_at(&["apiVersion"]).to_owned(), node.text_at(&["kind"]).to_owned());
    // kubectl takes any object with items for a list.
    if !kind.is_empty() && matches!(node.at(&["items"]), Some(Node::List(_))) {
        node = node.remove(&["items"]).unwrap_or(node);
    }
    let items = match node {
        Node::List(items) if !kind.is_empty() || items.iter().any(|(_, item)| item.at(&["kind"]).is_some()) => items,
        node => {
            location.origin = origin::from_kustomize(&node, &location.source).or(location.origin);
            return documents.push(Parsed { location, content: Ok(node) });
        }
    };
    // The API server leaves the type off the items of a list such as a DeploymentList. kubectl gives them the
    // list's, whether or not its kind ends in List.
    let item_kind = kind.strip_suffix("List").unwrap_or(&kind);
    let item_kind = Some(item_kind).filter(|it| !it.is_empty() && kind.len() + api_version.len() < 512);
    for (start, mut item) in items {
        let has_no_type = item.text_at(&["kind"]).is_empty() && item.text_at(&["apiVersion"]).is_empty();
        if let (Some(kind), Node::Map(_), true) = (item_kind, &item, has_no_type) {
            item.set(&["apiVersion"], api_version.as_str().into(), start);
            item.set(&["kind"], kind.into(), start);
        }
        unpack(Location { start, ..location.clone() }, item, documents);
    }
}

fn describe(fault: Fault, piece: &Piece<'_>) -> Unreadable {
    let is_template = template::is_template(piece.text);
    let hint = if is_template {
        "; if this is a Helm template, check the output of `helm template`"
    } else if piece.text.contains('\u{a0}') {
        "; the file holds a no-break space, which YAML does not take for a space"
    } else if piece.text.trim_start().starts_with("```") {
        "; remove the Markdown fence around the manifest"
    } else if piece.text.lines().any(|line| line.trim_start().starts_with("//")) {
        "; neither JSON nor YAML has // comments"
    } else {
        ""
    };
    Unreadable { span: Some(fault.span), message: fault.message + hint, is_template }
}
