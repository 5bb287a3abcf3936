//! The ConfigMaps and Secrets that Flux's objects refer to.

use std::collections::BTreeMap;

use model::text::Quoted;
use serde_json::Value;

use crate::gitops::json::{members, scalar_text, text};
use crate::read::scalar::from_base64;

/// Finds an object by its kind and name, in the namespace of the one that refers to it.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Option<Value>;

/// How SOPS starts each value that it has encrypted.
const SOPS_MARK: &str = "ENC[AES256_GCM,";

/// An entry of `substituteFrom` or `valuesFrom`.
pub(super) struct Reference<'r>(pub &'r Value);

pub(super) struct Datum {
    pub text: String,
    /// If not, `text` is the value as it is written: encrypted, or not base64.
    pub is_readable: bool,
}

impl Reference<'_> {
    pub(super) fn is_secret(&self) -> bool {
        self.0["kind"] == "Secret"
    }

    /// Such as `Secret "settings"`.
    pub(super) fn label(&self) -> String {
        format!("{} {}", if self.is_secret() { "Secret" } else { "ConfigMap" }, Quoted(text(&self.0["name"])))
    }

    /// The object's data by key, or `None` if it is not in the repository.
    pub(super) fn data(&self, find: Lookup<'_>) -> Option<BTreeMap<String, Datum>> {
        let object = find(text(&self.0["kind"]), text(&self.0["name"]))?;
        let plain = |text: String| Datum { is_readable: !text.contains(SOPS_MARK), text };
        let mut data = BTreeMap::new();
        for (key, value) in members(&object["data"]) {
            let written = scalar_text(value);
            let decoded = if self.is_secret() { from_base64(&written) } else { Some(written.clone()) };
            data.insert(key.clone(), decoded.map_or(Datum { text: written, is_readable: false }, plain));
        }
        data.extend(members(&object["stringData"]).map(|(key, value)| (key.clone(), plain(scalar_text(value)))));
        Some(data)
    }
}
