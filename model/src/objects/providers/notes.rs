//! JSON that a manager notes in the annotations of a machine template, for its own use on the Node.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::objects::kubelet::{Flag, Validator};
use crate::objects::metadata::Metadata;
use crate::syntax::taint::Taint;

/// Empty if the note is absent or does not parse.
pub(super) fn read<T: DeserializeOwned + Default>(template: &Metadata<'_>, key: &str) -> T {
    // Kubernetes stores no more than this in all of an object's annotations.
    let json = template.annotations.get(key).filter(|json| json.len() <= 256 << 10);
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

pub(super) fn taints<'a>(template: &Metadata<'a>, key: &'static str, reader: &'static Validator) -> Vec<Flag<'a>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct NotedTaint {
        key: String,
        value: String,
        effect: String,
    }
    let path = template.annotations.path_of(key);
    let flag =
        |NotedTaint { key, value, effect }: &_| Flag::new(path, Taint { key, value, effect }.to_string(), reader);
    read::<Vec<NotedTaint>>(template, key).iter().map(flag).collect()
}
