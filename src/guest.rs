//! The waPC entry: the only file that uses Kubewarden's SDK.

use kubewarden_policy_sdk::host_capabilities::kubernetes::{GetResourceRequest, get_resource};
use kubewarden_policy_sdk::{protocol_version_guest, wapc_guest};
use model::document::PlainValue;
use serde_json::Value;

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
        // The SDK's preamble would crowd the host's own words out of a warning.
        let cause = error.split_once("Host error: ").map_or(&*error, |(_, cause)| cause);
        if error.contains(&not_found) { Ok(None) } else { Err(cause.to_owned()) }
    })
}
