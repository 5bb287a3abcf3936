//! What Kubewarden's hosts put between a module and Kubernetes.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use corpus::Answer;
use serde_json::{Value, json};

/// The `AdmissionResponse` for a module's answer.
pub fn admission_response(request: &Value, answer: &Answer) -> Value {
    let mut response = json!({
        "uid": request["uid"],
        "allowed": answer.accepted,
        "status": { "message": answer.message },
        "warnings": answer.warnings,
        "auditAnnotations": answer.audit_annotations,
    });
    if let Some(fixed) = &answer.mutated_object {
        response["patchType"] = "JSONPatch".into();
        response["patch"] = BASE64.encode(json_patch::diff(&request["object"], fixed).to_string()).into();
    }
    response
}

/// The module's answer behind an `AdmissionResponse`.
pub fn answer_of(request: &Value, response: &Value) -> Result<Answer> {
    let patched = |patch: &str| -> Result<Value> {
        let mut object = request["object"].clone();
        json_patch::patch(&mut object, &serde_json::from_slice::<json_patch::Patch>(&BASE64.decode(patch)?)?)?;
        Ok(object)
    };
    Ok(Answer {
        accepted: response["allowed"] == true,
        message: response["status"]["message"].as_str().map(str::to_owned),
        mutated_object: response["patch"].as_str().map(patched).transpose()?,
        audit_annotations: serde_json::from_value::<Option<_>>(response["auditAnnotations"].clone())?
            .unwrap_or_default(),
        warnings: serde_json::from_value::<Option<_>>(response["warnings"].clone())?.unwrap_or_default(),
    })
}
