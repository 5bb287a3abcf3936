//! The chart's values in Flux's HelmRelease.

use super::document::{Block, Document};
use super::values;
use crate::read::{InputError, Node, Span, bounded};

pub(super) fn is_one(document: &Document) -> bool {
    document.is("helm.toolkit.fluxcd.io", "HelmRelease")
}

/// The best name that the file gives for the release's chart.
pub(super) fn chart<'d>(release: &'d Document, file: &'d [Document]) -> &'d str {
    let Some(reference) = release.node.at(&["spec", "chartRef"]) else {
        return release.node.text_at(&["spec", "chart", "spec", "chart"]);
    };
    let spec = find(reference, release, file).and_then(|source| source.node.at(&["spec"]));
    let name = spec.and_then(|spec| spec.at(&["url"]).or(spec.at(&["chart"]))?.as_str());
    name.unwrap_or(reference.text_at(&["name"]))
}

/// Flux merges `valuesFrom` in order, and then `values`.
pub(super) fn settings(release: &Document, file: &[Document]) -> Result<Block, InputError> {
    let (mut block, mut layers) = (release.block(), Vec::new());
    let spec = release.node.at(&["spec"]).unwrap_or(&Node::NULL);
    if let Some(Node::List(references)) = spec.at(&["valuesFrom"]) {
        for (span, reference) in references {
            layers.extend(referenced_values(*span, reference, release, file, &mut block)?);
        }
    }
    if let Some((span, inline)) = spec.child("values") {
        block.start = span;
        layers.push(inline.clone());
    }
    if let Some((span, renderers)) = spec.child("postRenderers")
        && renderers.to_json().to_string().contains("settings")
    {
        block.note(span, "what these postRenderers do to the settings was not applied. Give the rendered chart");
    }
    let merged = layers.into_iter().filter(|layer| !layer.is_null()).fold(Node::NULL, Node::merge);
    values::settings(&merged, block)
}

/// Only a ConfigMap in the same file can be read.
fn referenced_values(
    span: Span,
    reference: &Node,
    release: &Document,
    file: &[Document],
    block: &mut Block,
) -> Result<Option<Node>, InputError> {
    let target = reference.text_at(&["targetPath"]);
    if !target.is_empty() && !values::is_in_settings(target) {
        return Ok(None);
    }
    let key = reference.at(&["valuesKey"]).and_then(Node::as_str).unwrap_or("values.yaml");
    let config_map = find(reference, release, file).filter(|it| it.kind() == "ConfigMap" && target.is_empty());
    if let Some(config_map) = config_map
        && let Some((key, text)) = config_map.node.at(&["data"]).and_then(|data| data.child(key))
    {
        block.warnings.extend(config_map.warnings.iter().cloned());
        return block.read_embedded(key, text.as_str().unwrap_or_default()).map(Some);
    }
    let [kind, name] = ["kind", "name"].map(|field| bounded(reference.text_at(&[field])));
    let note = format!(
        "valuesFrom {kind} {name} was not read, so any settings in it are not applied. Give the values file itself, \
         or the rendered chart"
    );
    block.note(span, note);
    Ok(None)
}

/// An object that names no namespace is taken to be in any.
fn find<'d>(reference: &Node, release: &Document, file: &'d [Document]) -> Option<&'d Document> {
    let own = release.node.text_at(&["metadata", "namespace"]);
    let wanted = reference.at(&["namespace"]).and_then(Node::as_str).unwrap_or(own);
    file.iter().find(|it| {
        let namespace = it.node.text_at(&["metadata", "namespace"]);
        (it.kind(), it.name()) == (reference.text_at(&["kind"]), reference.text_at(&["name"]))
            && (namespace == wanted || namespace.is_empty() || wanted.is_empty())
    })
}
