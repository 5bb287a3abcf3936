//! Fields that a NodePool does not have. The API server refuses or drops them before the policy could see them.

use model::document::pointer::join;
use model::objects::node_pool::fields::{SECTIONS, Section, Version};
use model::rollout::shown_key;
use model::syntax::placeholder;
use model::syntax::spelling::nearest;

use crate::read::{Node, Span, bounded};

/// The sections whose fields have names that mean nothing elsewhere, unlike `name` or `key`.
const DISTINCTIVE: [&str; 4] = ["spec", "disruption", "template", "metadata"];

pub(crate) struct UnknownField<'n> {
    pub span: Span,
    pub pointer: String,
    key: &'n str,
    /// `None` at the top of the object.
    section: Option<&'static Section>,
    version: Version,
}

/// In the order in which they are written. Empty for any other kind, and for an API version that is not known.
pub(super) fn find(object: &Node) -> Vec<UnknownField<'_>> {
    let Some(version) = Version::of(object.text_at(&["apiVersion"])) else { return Vec::new() };
    // What a cluster has stored has passed its CRD, which may be newer than this list.
    if object.text_at(&["kind"]) != "NodePool" || object.at(&["metadata", "uid"]).is_some() {
        return Vec::new();
    }
    let mut found = Vec::new();
    // Tools keep keys of their own at the top, as SOPS does, so there only a field that lost its indentation counts.
    for (key, span) in keys(object).filter(|(key, _)| !matches!(*key, "metadata" | "spec")) {
        let field = UnknownField { span, pointer: join("", key), key, section: None, version };
        found.extend(field.right_section().is_some().then_some(field));
    }
    for section in &SECTIONS {
        let Some(node) = object.at(section.path) else { continue };
        let pointer = format!("/{}", section.path.join("/"));
        let items = node.items().enumerate().map(|(position, item)| (format!("{pointer}/{position}"), item));
        for (pointer, map) in items.chain([(pointer.clone(), node)]) {
            for (key, span) in keys(map).filter(|(key, _)| !section.has(key, version)) {
                found.push(UnknownField { span, pointer: join(&pointer, key), key, section: Some(section), version });
            }
        }
    }
    found.sort_by_key(|field| field.span.offset);
    found
}

/// Those that reach the API server as they are written, unlike a null, a `${VAR}` or kustomize's `$patch`.
fn keys(map: &Node) -> impl Iterator<Item = (&str, Span)> {
    let members = map.members().iter().filter(|(_, _, value)| !value.is_null());
    members.map(|(key, span, _)| (&**key, *span)).filter(|(key, _)| !key.starts_with('$') && !placeholder::is_in(key))
}

impl UnknownField<'_> {
    pub(super) fn problem(&self) -> String {
        let place = self.section.map_or("at its top".to_owned(), |section| format!("in {}", section.path.join(".")));
        format!("a NodePool has no field {:?} {place}, so it would be refused or dropped", bounded(shown_key(self.key)))
    }

    pub(super) fn remedy(&self) -> String {
        let fields: Vec<_> = self.section.iter().flat_map(|section| section.fields(self.version)).collect();
        if let Some(section) = self.right_section() {
            format!("Move it to {}", section.path.join("."))
        } else if let Some(meant) = nearest(self.key, fields.iter().copied()) {
            format!("Write {meant:?}")
        } else if self.key == "kubelet" && self.version == Version::V1 {
            "Move it to the spec of the NodeClass".to_owned()
        } else {
            format!("Remove it, or write one of {}", fields.join(", "))
        }
    }

    fn right_section(&self) -> Option<&'static Section> {
        let is_distinctive = |section: &Section| section.path.iter().all(|name| DISTINCTIVE.contains(name));
        SECTIONS.iter().find(|section| is_distinctive(section) && section.has(self.key, self.version))
    }
}
