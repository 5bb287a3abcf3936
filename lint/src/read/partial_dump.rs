//! Dumps that parse, and are yet only a part of what was asked for.

use super::node::Node;
use super::source::Span;
use super::text_warning::{TextFault, TextWarning};

/// kubectl prints a list's kind last, and nothing else shows that YAML was cut off between two lines.
pub(super) const CUT_OFF: &str = "this list has no kind; was the dump cut off?";
pub(super) const ONE_PAGE: &str =
    "this list has metadata.continue, so it is only one page. Dump it with kubectl get, which reads every page";
pub(super) const APPENDED: &str = "a second dump starts here, so --- is probably missing, and one of the two would be \
                                   lost. Put a line of --- between them, or give each a file";
const REFUSAL: &str = "this is an API server's error, and not the objects that were asked for";

/// The fault, with its place if that is not the document's start.
pub(super) fn find(document: &Node, warnings: &[TextWarning]) -> Option<(Option<Span>, &'static str)> {
    let (api_version, kind) = (document.text_at(&["apiVersion"]), document.text_at(&["kind"]));
    let items = document.at(&["items"]).filter(|items| matches!(items, Node::List(_)) || items.is_null());
    let is_object = |item: &Node| item.at(&["apiVersion"]).is_some() && item.at(&["kind"]).is_some();
    let is_list =
        items.is_some_and(|items| !api_version.is_empty() || !kind.is_empty() || items.items().any(is_object));
    let is_dump = is_list || !document.text_at(&["metadata", "uid"]).is_empty();

    if let Some(second) = warnings.iter().find(|warning| is_dump && starts_second_object(warning)) {
        Some((Some(second.span), APPENDED))
    } else if is_list && kind.is_empty() {
        Some((None, CUT_OFF))
    } else if is_list && !document.text_at(&["metadata", "continue"]).is_empty() {
        Some((None, ONE_PAGE))
    } else if (api_version, kind, document.text_at(&["status"])) == ("v1", "Status", "Failure") {
        Some((None, REFUSAL))
    } else {
        None
    }
}

fn starts_second_object(warning: &TextWarning) -> bool {
    match &warning.cause {
        TextFault::MissingSeparator { .. } => true,
        TextFault::RepeatedKey { key, .. } => warning.is_top_level && key == "items",
        _ => false,
    }
}

/// For a list whose items have been cut out.
pub(super) fn is_one_page(list: &serde_json::Value) -> bool {
    list["metadata"]["continue"].as_str().is_some_and(|token| !token.is_empty())
}
