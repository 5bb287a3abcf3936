//! The chart's values in Argo CD's Application.

use super::document::{Block, Document};
use super::values;
use crate::read::{InputError, Node, bounded};

/// The sources that install a chart; none if the document is no Application. With `sources`, Argo CD ignores `source`.
pub(super) fn chart_sources(document: &Document) -> Vec<&Node> {
    let Some(spec) = document.node.at(&["spec"]).filter(|_| document.is("argoproj.io", "Application")) else {
        return Vec::new();
    };
    let mut sources: Vec<_> = spec.at(&["sources"]).into_iter().flat_map(Node::items).collect();
    sources.extend(spec.at(&["source"]).filter(|_| sources.is_empty()));
    sources.retain(|source| source.at(&["chart"]).or(source.at(&["helm"])).is_some());
    sources
}

pub(super) fn names_our_chart(source: &Node) -> bool {
    // An OCI address ends in the chart's name, and its path is ".".
    let name = ["chart", "path", "repoURL"].iter().map(|it| source.text_at(&[it])).find(|it| !matches!(*it, "" | "."));
    name.is_some_and(values::is_our_name)
}

pub(super) fn may_have_our_values(source: &Node) -> bool {
    source.at(&["helm", "valuesObject"]).is_some_and(values::may_be_ours)
        || source.text_at(&["helm", "values"]).lines().any(|line| line.starts_with("settings:"))
}

pub(super) fn settings(application: &Document, source: &Node) -> Result<Block, InputError> {
    let mut block = application.block();
    let helm = source.at(&["helm"]).unwrap_or(&Node::NULL);
    note_what_is_not_read(helm, &mut block);
    let text = helm.child("values").and_then(|(span, text)| Some((span, text.as_str().filter(|it| !it.is_empty())?)));
    let values = match (helm.child("valuesObject").filter(|(_, object)| !object.is_null()), text) {
        (Some((span, object)), text) => {
            if let Some((ignored, _)) = text {
                block
                    .note(ignored, "Argo CD ignores values beside valuesObject, and so does the linter. Keep only one");
            }
            block.start = span;
            object.clone()
        }
        (None, Some((span, text))) => {
            block.start = span;
            block.read_embedded(span, text)?
        }
        (None, None) => match helm.child("values").filter(|(_, it)| matches!(it, Node::Map(_))) {
            Some((span, _)) => return Err(block.error(span, "values must be a string. Write valuesObject for a map")),
            None => Node::NULL,
        },
    };
    values::settings(&values, block)
}

fn note_what_is_not_read(helm: &Node, block: &mut Block) {
    if let Some((span, _)) = helm.child("valueFiles").filter(|(_, files)| files.items().next().is_some()) {
        let note = "valueFiles were not read, so any settings in them are not applied. Give the values file itself, \
                    or the rendered chart";
        block.note(span, note);
    }
    for (span, parameters) in ["parameters", "fileParameters"].iter().filter_map(|list| helm.child(list)) {
        if let Some(name) = parameters.items().map(|it| it.text_at(&["name"])).find(|it| values::is_in_settings(it)) {
            let name = bounded(name);
            block.note(span, format!("parameters such as {name} are not applied. Move them to valuesObject"));
        }
    }
}
