//! Kubewarden's two calls, from bytes to bytes. Neither can fail: to the host an error is a denial
//! that no `failurePolicy` softens.

mod payload;
mod wording;

use std::collections::BTreeMap;

use model::document::{Arena, PlainValue};
use payload::{Payload, as_json_object, original_object};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::engine::{Lookup, Policy, RequestError, Sources, Task};
use crate::settings::SettingsError;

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
    let settings =
        if payload.trim_ascii().is_empty() { Ok(PlainValue::default()) } else { serde_json::from_slice(payload) };
    let settings = settings.map_err(|error| SettingsError::new("", &error.to_string()));
    let response = match settings.and_then(|settings| Policy::new(&settings.0)) {
        Ok(_) => json!({ "valid": true }),
        Err(error) => json!({ "valid": false, "message": error.to_string() }),
    };
    response.to_string().into_bytes()
}

fn respond(payload: &[u8], lookup: &dyn Lookup) -> Result<Response, Box<dyn std::error::Error>> {
    let text = as_json_object(payload)?;
    let arena = Arena::with_capacity(text.len());
    let Payload { request, settings } = Payload::parse(text, &arena).map_err(RequestError::from)?;
    let sources = Sources { current: lookup, previous: None };
    let task = Task { sources, is_manifest: false, most_findings: wording::MOST_FINDINGS };
    let decision = Policy::new(&settings)?.decide(&request, task)?;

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
