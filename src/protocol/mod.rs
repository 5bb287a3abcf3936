//! Kubewarden's two calls, from bytes to bytes. Neither can fail: to the host an error is a denial
//! that no `failurePolicy` softens.

mod wording;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::document::Members;
use crate::engine::{Lookup, Policy, RequestError, RequestJson, Sources, Task};
use crate::settings::{Settings, SettingsError};

/// Twice the most that policy-server takes.
const MAX_PAYLOAD_BYTES: usize = 4 << 20;

/// The SDK's request type would copy the whole payload, and loses the resource of a `/scale` request.
#[derive(Deserialize)]
struct Payload<'a> {
    #[serde(borrow)]
    request: RequestJson<'a>,
    #[serde(default, deserialize_with = "Settings::from_payload")]
    settings: Settings,
}

/// The SDK's `ValidationResponse`, with the object as text so that no number is rewritten.
#[derive(Default, Serialize)]
struct Response {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mutated_object: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    audit_annotations: BTreeMap<&'static str, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

/// Answers Kubewarden's `validate` call: `{request, settings}` in, a validation response out.
pub fn validate(payload: &[u8], lookup: &dyn Lookup) -> Vec<u8> {
    let refusal =
        |error: Box<dyn std::error::Error>| Response { message: Some(error.to_string()), ..Response::default() };
    serde_json::to_vec(&respond(payload, lookup).unwrap_or_else(refusal)).expect("a response always serialises")
}

/// Answers Kubewarden's `validate_settings` call.
pub fn validate_settings(payload: &[u8]) -> Vec<u8> {
    let settings = if payload.trim_ascii().is_empty() { Ok(Value::Null) } else { serde_json::from_slice(payload) };
    let settings = settings.map_err(|error| SettingsError::new("", &error.to_string()));
    let response = match settings.and_then(|settings| Policy::new(&settings)) {
        Ok(_) => json!({ "valid": true }),
        Err(error) => json!({ "valid": false, "message": error.to_string() }),
    };
    response.to_string().into_bytes()
}

fn respond(payload: &[u8], lookup: &dyn Lookup) -> Result<Response, Box<dyn std::error::Error>> {
    let text = as_json_object(payload)?;
    let Payload { request, settings } = serde_json::from_str(text).map_err(|error| why_unreadable(text, error))?;
    let sources = Sources { current: lookup, previous: None };
    let task = Task { sources, is_manifest: false, most_findings: wording::MOST_FINDINGS };
    let decision = Policy::with(settings)?.decide(&request, task)?;

    let message = wording::denial(&decision);
    let mut response = Response {
        accepted: message.is_none(),
        message,
        warnings: wording::warnings(&decision),
        ..Response::default()
    };
    if response.accepted && !decision.fixes.is_empty() {
        let patched = original_object(text).and_then(|object| decision.patch(object));
        response.mutated_object = Some(patched.map_err(RequestError::from)?);
        response.audit_annotations = wording::audit_annotations(&decision);
    }
    Ok(response)
}

/// Bad settings are worded as `validate_settings` words them.
fn why_unreadable(payload: &str, error: serde_json::Error) -> Box<dyn std::error::Error> {
    let members: Members<'_> = serde_json::from_str(payload).unwrap_or_default();
    match members.get("settings").and_then(|settings| Policy::from_json(settings.get()).err()) {
        Some(error) => error.into(),
        None => RequestError::from(error).into(),
    }
}

fn as_json_object(payload: &[u8]) -> Result<&str, RequestError> {
    if payload.len() > MAX_PAYLOAD_BYTES {
        return Err(RequestError(format!("it is larger than {} MiB", MAX_PAYLOAD_BYTES >> 20)));
    }
    // Serde's error for any other value would quote it.
    if !payload.trim_ascii_start().starts_with(b"{") {
        return Err(RequestError("it is not a JSON object".to_owned()));
    }
    str::from_utf8(payload).map_err(|error| RequestError(error.to_string()))
}

/// A second pass over the payload, which only a fixed request pays for.
fn original_object(payload: &str) -> serde_json::Result<Members<'_>> {
    #[derive(Deserialize)]
    struct Payload<'a> {
        #[serde(borrow)]
        request: Request<'a>,
    }
    #[derive(Deserialize)]
    struct Request<'a> {
        #[serde(borrow)]
        object: Members<'a>,
    }
    serde_json::from_str(payload).map(|payload: Payload<'_>| payload.request.object)
}
