//! The Kubernetes object that a resource manages, on one side of the plan.

use fleet::cluster::drop_nulls;
use serde_json::Value;

use super::marks::{self, hide_sensitive};
use crate::gitops::json::{filled, items, text};
use crate::read::lost_text::{is_deployer, may_take_machines};
use crate::read::{self, AsWritten, Source};

/// The starts of the labels and annotations by which other tools would keep an object, or make it anew.
const OTHER_TOOLS_MARKS: [&str; 3] =
    ["kustomize.toolkit.fluxcd.io/", "argocd.argoproj.io/sync-options", "helm.sh/resource-policy"];

#[derive(Clone)]
pub(super) struct Body {
    /// Null if the text does not parse.
    pub object: Value,
    /// As its author wrote it, unless the object has been changed since.
    written: Option<String>,
}

impl Body {
    /// From the attributes of a `kubectl_manifest`, whose provider reads only the first document.
    pub(super) fn of_yaml(attributes: &Value) -> Option<Self> {
        let yaml = attributes["yaml_body"].as_str()?;
        let first = read::documents(Source::file("", yaml)).into_iter().next()?;
        let written = Some(first.location.source.text()[..first.location.extent.end as usize].to_owned());
        let object = first.content.ok().and_then(|node| serde_json::to_value(AsWritten(&node)).ok());
        let mut body = Self { object: object.unwrap_or_default(), written };
        if let Some(namespace) = filled(&attributes["override_namespace"]) {
            body.edit(|object| {
                if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
                    metadata.insert("namespace".to_owned(), namespace.into());
                }
            });
        }
        Some(body)
    }

    /// From the `manifest` or the `object` of a `kubernetes_manifest`.
    pub(super) fn of_value(mut object: Value) -> Option<Self> {
        drop_nulls(&mut object);
        object.is_object().then_some(Self { object, written: None })
    }

    pub(super) fn text(&self) -> String {
        self.written.clone().unwrap_or_else(|| format!("{:#}", self.object))
    }

    /// What does not parse may.
    pub(super) fn may_take_machines(&self) -> bool {
        self.object.is_null() || may_take_machines(text(&self.object["apiVersion"]), self.kind())
    }

    pub(super) fn is_deployer(&self) -> bool {
        is_deployer(text(&self.object["apiVersion"]), self.kind())
    }

    pub(super) fn kind(&self) -> &str {
        text(&self.object["kind"])
    }

    /// Its kind, its namespace and its name.
    pub(super) fn identity(&self) -> [&str; 3] {
        [self.kind(), text(&self.object["metadata"]["namespace"]), text(&self.object["metadata"]["name"])]
    }

    /// Each list is a `sensitive_fields`, with paths such as `spec.userData`.
    pub(super) fn hide_fields(&mut self, lists: &[&Value]) {
        self.edit(|object| {
            for field in lists.iter().flat_map(|list| items(list)) {
                let found = text(field).split('.').try_fold(&mut *object, |value, key| value.get_mut(key));
                found.into_iter().for_each(marks::hide);
            }
        });
    }

    /// The type is kept, as nothing could be said of the object without it.
    pub(super) fn hide_marked(&mut self, all_marks: &[&Value]) {
        self.edit(|object| {
            let members = object.as_object_mut().into_iter().flatten();
            for (key, member) in members.filter(|(key, _)| !matches!(key.as_str(), "apiVersion" | "kind")) {
                for &marks in all_marks {
                    hide_sensitive(member, if *marks == true { marks } else { &marks[key] });
                }
            }
        });
    }

    /// Terraform heeds none of them.
    pub(super) fn drop_other_tools_marks(&mut self) {
        self.edit(|object| {
            for pointer in ["/metadata/labels", "/metadata/annotations"] {
                if let Some(Value::Object(map)) = object.pointer_mut(pointer) {
                    map.retain(|key, _| !OTHER_TOOLS_MARKS.iter().any(|mark| key.starts_with(mark)));
                }
            }
        });
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Value)) {
        let before = self.written.as_ref().map(|_| self.object.clone());
        edit(&mut self.object);
        self.written.take_if(|_| before.as_ref() != Some(&self.object));
    }
}
