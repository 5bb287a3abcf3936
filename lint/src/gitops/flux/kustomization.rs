//! The kustomization.yaml that Flux writes before it builds a folder.

use serde_json::{Map, Value, json};

use crate::gitops::json::{filled, into_map, items, list_at, merge, text};

/// `existing` is the folder's own, or else one that lists its manifests.
pub(crate) fn kustomization_for(flux: &Value, existing: Value) -> Value {
    let (spec, mut kustomization) = (&flux["spec"], into_map(existing));
    if kustomization.get("resources").is_none_or(|it| items(it).is_empty()) {
        // kustomize refuses one that sets nothing.
        kustomization.insert("buildMetadata".to_owned(), json!(["originAnnotations"]));
    }
    for (from, to) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")] {
        if let Some(value) = filled(&spec[from]) {
            kustomization.insert(to.to_owned(), value.into());
        }
    }
    let mut append = |field: &str, entry_for: fn(&Value) -> Value| {
        for entry in items(&spec[field]) {
            list_at(&mut kustomization, field).push(entry_for(entry));
        }
    };
    append("patches", |it| patch(it["patch"].clone(), &it["target"]));
    append("components", Value::clone);
    // Only the beta versions of the API have these two, which hold objects where kustomize wants text.
    append("patchesStrategicMerge", |it| it.to_string().into());
    append("patchesJson6902", |it| patch(it["patch"].to_string().into(), &it["target"]));
    for image in items(&spec["images"]) {
        set_image(list_at(&mut kustomization, "images"), image);
    }
    add_common_metadata(&mut kustomization, &spec["commonMetadata"]);
    kustomization.into()
}

/// The Flux Kustomization without the components that it lets be missing, and that are. `exists` is asked about paths
/// relative to its folder.
pub(crate) fn without_missing_components(flux: &Value, exists: &dyn Fn(&str) -> bool) -> Value {
    let mut flux = flux.clone();
    if flux["spec"]["ignoreMissingComponents"] == true
        && let Some(Value::Array(components)) = flux.pointer_mut("/spec/components")
    {
        components.retain(|it| exists(text(it)));
    }
    flux
}

fn patch(text: Value, target: &Value) -> Value {
    if target.is_null() { json!({ "patch": text }) } else { json!({ "patch": text, "target": target }) }
}

/// An image that is already there keeps the fields that are not set, but a tag and a digest go together.
fn set_image(images: &mut Vec<Value>, image: &Value) {
    let Some(existing) = images.iter_mut().find(|it| it["name"] == image["name"]).and_then(Value::as_object_mut) else {
        return images.push(image.clone());
    };
    if filled(&image["newTag"]).or(filled(&image["digest"])).is_some() {
        existing.retain(|key, _| key != "newTag" && key != "digest");
    }
    for field in ["newName", "newTag", "digest"] {
        existing.extend(filled(&image[field]).map(|value| (field.to_owned(), value.into())));
    }
}

/// Flux sets these after the build. On a custom resource, kustomize's own fields do the same.
fn add_common_metadata(kustomization: &mut Map<String, Value>, metadata: &Value) {
    if metadata["labels"].is_object() {
        list_at(kustomization, "labels").push(json!({ "pairs": metadata["labels"] }));
    }
    if metadata["annotations"].is_object() {
        merge(kustomization.entry("commonAnnotations").or_insert(Value::Null), &metadata["annotations"]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_replaced_and_lists_grow() {
        let flux = json!({ "spec": {
            "targetNamespace": "prod",
            "nameSuffix": "-b",
            "patches": [{ "patch": "second", "target": { "kind": "NodePool" } }],
            "components": ["here", "gone"],
            "ignoreMissingComponents": true,
            "images": [{ "name": "a", "newTag": "2" }, { "name": "b", "newName": "c" }],
            "commonMetadata": { "labels": { "team": "x" } },
        } });
        let existing = json!({
            "resources": ["pool.yaml"],
            "namespace": "dev",
            "namePrefix": "a-",
            "patches": [{ "path": "first.yaml" }],
            "images": [{ "name": "a", "newName": "kept", "digest": "sha256:1" }],
        });
        let expected = json!({
            "resources": ["pool.yaml"],
            "namespace": "prod",
            "namePrefix": "a-",
            "nameSuffix": "-b",
            "patches": [{ "path": "first.yaml" }, { "patch": "second", "target": { "kind": "NodePool" } }],
            "components": ["here"],
            "images": [{ "name": "a", "newName": "kept", "newTag": "2" }, { "name": "b", "newName": "c" }],
            "labels": [{ "pairs": { "team": "x" } }],
        });
        assert_eq!(kustomization_for(&without_missing_components(&flux, &|it| it == "here"), existing), expected);
    }

    #[test]
    fn an_empty_folder_still_builds() {
        assert_eq!(kustomization_for(&json!({}), Value::Null), json!({ "buildMetadata": ["originAnnotations"] }));
    }
}
