//! The waPC entry: the only file that uses Kubewarden's SDK.

use kubewarden_policy_sdk::host_capabilities::kubernetes::{GetResourceRequest, get_resource};
use kubewarden_policy_sdk::{protocol_version_guest, wapc_guest};
use model::document::PlainValue;
use model::objects::kind::COUNTED_FIELDS;
use serde_json::{Value, json};

use crate::{ObjectRef, validate, validate_settings};

const METADATA_JSON: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/metadata.json"));

/// policy-server refuses a module without this section. Linking it in saves a `kwctl annotate` step.
#[cfg_attr(target_arch = "wasm32", unsafe(link_section = "io.kubewarden.metadata"))]
#[used]
static METADATA: [u8; METADATA_JSON.len()] = *METADATA_JSON.first_chunk().unwrap();

#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    wapc_guest::register_function("validate", |payload| Ok(validate(payload, &ask_host)));
    wapc_guest::register_function("validate_settings", |payload| Ok(validate_settings(payload)));
    wapc_guest::register_function("protocol_version", protocol_version_guest);
}

fn ask_host(object: ObjectRef<'_>) -> Result<Option<Value>, String> {
    if object.name.is_empty() { list(object).map(Some) } else { get(object) }
}

/// The SDK's own functions take only kinds that have a Rust type.
fn list(ObjectRef { api_version, kind, namespace, .. }: ObjectRef<'_>) -> Result<Value, String> {
    let operation = if namespace.is_empty() { "list_resources_all" } else { "list_resources_by_namespace" };
    let request =
        json!({ "api_version": api_version, "kind": kind, "namespace": namespace, "field_masks": COUNTED_FIELDS });
    match wapc_guest::host_call("kubewarden", "kubernetes", operation, request.to_string().as_bytes()) {
        Ok(list) => serde_json::from_slice(&list).map(|PlainValue(list)| list).map_err(|error| error.to_string()),
        // The API group is served, and has no such kind.
        Err(error) if error.to_string().contains("Cannot find resource") => Ok(json!({ "items": [] })),
        Err(error) => Err(hosts_words(&error.to_string())),
    }
}

fn get(object: ObjectRef<'_>) -> Result<Option<Value>, String> {
    let request = GetResourceRequest {
        api_version: object.api_version.to_owned(),
        kind: object.kind.to_owned(),
        name: object.name.to_owned(),
        namespace: (!object.namespace.is_empty()).then(|| object.namespace.to_owned()),
        disable_cache: false,
        field_masks: None,
    };
    get_resource(&request).map(|PlainValue(object)| Some(object)).or_else(|error| {
        // The host reports a missing object only in words.
        let (error, not_found) =
            (error.to_string(), format!("Cannot find {}/{} named", object.api_version, object.kind));
        if error.contains(&not_found) { Ok(None) } else { Err(hosts_words(&error)) }
    })
}

/// The preambles of the SDK and the host would crowd the cause out of a warning.
fn hosts_words(error: &str) -> String {
    let words = error.split_once("Host error: ").map_or(error, |(_, words)| words);
    words.strip_prefix("Callback evaluation failure: ").unwrap_or(words).to_owned()
}
