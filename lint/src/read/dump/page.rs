//! One page of a list, as an API server sends it.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::leading;

pub struct Page {
    pub objects: Vec<ServedObject>,
    /// The token for the next page. It is empty on the last.
    pub next: String,
}

pub struct ServedObject {
    /// As in `Pod/shop/api-0` or `Node/a`.
    pub name: String,
    pub(super) json: String,
}

#[derive(Deserialize)]
struct ListJson<'j> {
    metadata: ListMetadata,
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'j RawValue>>,
}

#[derive(Deserialize)]
struct ListMetadata {
    #[serde(default, rename = "continue")]
    next: String,
}

#[derive(Deserialize)]
struct Identity {
    #[serde(default)]
    namespace: String,
    name: String,
}

impl Page {
    /// `None` unless the text is a whole list of named objects.
    pub fn read(kind: &str, json: &[u8]) -> Option<Self> {
        let list: ListJson<'_> = serde_json::from_slice(json).ok()?;
        let object = |item: &RawValue| {
            let Identity { namespace, name } = identity_in(item.get())?;
            let name =
                if namespace.is_empty() { format!("{kind}/{name}") } else { format!("{kind}/{namespace}/{name}") };
            Some(ServedObject { name, json: item.get().to_owned() })
        };
        let objects = list.items.into_iter().flatten().map(object).collect::<Option<_>>()?;
        Some(Self { objects, next: list.metadata.next })
    }
}

/// Stops after the metadata, which comes before the spec and the status.
fn identity_in(json: &str) -> Option<Identity> {
    let [metadata] = leading::members(json.as_bytes(), ["metadata"]);
    serde_json::from_str(metadata?).ok()
}
