//! The name and the values that Flux gives Helm for a HelmRelease.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};

use super::data::{Lookup, Reference};
use super::target_path;
use crate::gitops::json::{filled, items, merge, text};
use crate::read;

/// Helm refuses a longer one.
const MAX_NAME_BYTES: usize = 53;
const KEPT_NAME_BYTES: usize = 40;

pub(crate) struct ReleaseValues {
    pub values: Value,
    /// The sources that are not in the repository, are encrypted or cannot be read, such as `Secret "settings"`.
    pub missing: Vec<String>,
}

/// Flux merges `valuesFrom` in order, then `values`, and sets each `targetPath` last.
pub(crate) fn release_values(release: &Value, find: Lookup<'_>) -> ReleaseValues {
    let mut result = ReleaseValues { values: json!({}), missing: Vec::new() };
    let entries = items(&release["spec"]["valuesFrom"]).iter();
    let (targeted, whole): (Vec<_>, Vec<_>) = entries.partition(|it| filled(&it["targetPath"]).is_some());
    whole.into_iter().for_each(|entry| result.add(entry, find));
    if release["spec"]["values"].is_object() {
        merge(&mut result.values, &release["spec"]["values"]);
    }
    targeted.into_iter().for_each(|entry| result.add(entry, find));
    result
}

impl ReleaseValues {
    fn add(&mut self, entry: &Value, find: Lookup<'_>) {
        let reference = Reference(entry);
        let key = filled(&entry["valuesKey"]).unwrap_or("values.yaml");
        let added = match reference.data(find).and_then(|mut data| data.remove(key)) {
            None if entry["optional"] == true => return,
            Some(datum) if datum.is_readable => self.add_text(entry, &datum.text),
            _ => None,
        };
        if added.is_none() && !self.missing.contains(&reference.label()) {
            self.missing.push(reference.label());
        }
    }

    /// `None` if Flux could not read it so.
    fn add_text(&mut self, entry: &Value, text: &str) -> Option<()> {
        if let Some(path) = filled(&entry["targetPath"]) {
            let value = if entry["literal"] == true { text.into() } else { target_path::value(text)? };
            *target_path::slot(&mut self.values, path)? = value;
            return Some(());
        }
        let values = read::value(text).filter(|it| it.is_object() || it.is_null())?;
        if values.is_object() {
            merge(&mut self.values, &values);
        }
        Some(())
    }
}

/// A name that is too long is cut as Flux cuts it. Its suffix is not Flux's, but changes when that would.
pub(crate) fn release_name(release: &Value) -> String {
    let (spec, own_name) = (&release["spec"], text(&release["metadata"]["name"]));
    let name = match (filled(&spec["releaseName"]), filled(&spec["targetNamespace"])) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{own_name}"),
        (None, None) => own_name.to_owned(),
    };
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let digest = format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(&name));
    format!(
        "{}-{}",
        &name[..name.floor_char_boundary(KEPT_NAME_BYTES)],
        &digest[..MAX_NAME_BYTES - KEPT_NAME_BYTES - 1]
    )
}

pub(crate) fn release_namespace(release: &Value) -> String {
    let namespace = filled(&release["spec"]["targetNamespace"]).or(filled(&release["metadata"]["namespace"]));
    namespace.unwrap_or("default").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values_of(spec: Value) -> ReleaseValues {
        let stored = json!({
            "base": { "data": { "values.yaml": "{a: 1, b: {c: 1, d: 1}}", "count": "7", "quoted": "'7'", "list": "{x,2}" } },
            "private": { "stringData": { "values.yaml": "{b: {d: hunter2}}" } },
            "encrypted": { "stringData": { "values.yaml": "ENC[AES256_GCM,data:a]" } },
            "broken": { "data": { "values.yaml": "[" } },
        });
        release_values(&json!({ "spec": spec }), &|_, name| stored.get(name).cloned())
    }

    #[test]
    fn a_target_path_wins_over_values_and_they_win_over_the_sources() {
        let at = |path: &str, key: &str| json!({ "kind": "ConfigMap", "name": "base", "valuesKey": key, "targetPath": path });
        let result = values_of(json!({
            "valuesFrom": [
                at("a", "count"),
                at("pools[1].example\\.com/size", "quoted"),
                at("zones", "list"),
                { "kind": "ConfigMap", "name": "base" },
                { "kind": "Secret", "name": "private" },
            ],
            "values": { "a": 2, "b": { "c": null } },
        }));
        let pools = json!([null, { "example.com/size": "7" }]);
        assert_eq!(
            result.values,
            json!({ "a": 7, "b": { "c": null, "d": "hunter2" }, "pools": pools, "zones": ["x", 2] })
        );
        assert_eq!(result.missing, [""; 0]);
    }

    #[test]
    fn what_cannot_be_read_is_missing() {
        let result = values_of(json!({ "valuesFrom": [
            { "kind": "Secret", "name": "elsewhere" },
            { "kind": "Secret", "name": "spare", "optional": true },
            { "kind": "Secret", "name": "encrypted", "optional": true },
            { "kind": "ConfigMap", "name": "broken" },
        ] }));
        assert_eq!(result.missing, ["Secret \"elsewhere\"", "Secret \"encrypted\"", "ConfigMap \"broken\""]);
    }

    #[test]
    fn a_target_namespace_is_part_of_the_default_name() {
        let release = |spec: Value| json!({ "metadata": { "name": "pools", "namespace": "flux" }, "spec": spec });
        let names = |spec| [release_name, release_namespace].map(|name_of| name_of(&release(Value::clone(spec))));
        let (plain, targeted) = (json!({}), json!({ "targetNamespace": "prod" }));
        assert_eq!(names(&plain), ["pools", "flux"]);
        assert_eq!(names(&targeted), ["prod-pools", "prod"]);
        assert_eq!(release_name(&release(json!({ "targetNamespace": "prod", "releaseName": "own" }))), "own");
        assert_eq!(release_name(&release(json!({ "targetNamespace": "n".repeat(60) }))).len(), MAX_NAME_BYTES);
    }
}
