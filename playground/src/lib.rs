//! The page's two functions. `app/types.js` describes the JSON that they return.

use node_autoscaling_lint::{Manifests, Options, User, check_with, read_policy};
use node_autoscaling_policy::RuleInfo;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// The linter's verdict on each document, or else the fault in the settings. An empty namespace means `default`.
#[wasm_bindgen]
pub fn check(manifests: &str, settings: &str, namespace: &str, username: String, groups: Vec<String>) -> String {
    let policy = match read_policy("settings", settings) {
        Ok(policy) => policy,
        Err(mut error) => {
            // The page has no flags.
            error.message = error.message.replace("pick with --policy from", "keep only one of");
            return json!({ "settingsError": error, "documents": [], "findings": [] }).to_string();
        }
    };
    let mut objects = if namespace.is_empty() { Manifests::default() } else { Manifests::in_namespace(namespace) };
    objects.add("manifests", manifests);
    let user = User::impersonating(username, groups);
    let options = Options { user, wants_fixed_objects: true, ..Options::default() };
    let report = check_with(&policy, objects, Manifests::default(), &options);
    json!({ "documents": report.documents, "findings": report.findings }).to_string()
}

/// Every rule, with its explanation.
#[wasm_bindgen]
pub fn rules() -> String {
    let describe = |rule: RuleInfo| {
        json!({
            "id": rule.id,
            "summary": rule.summary,
            "explanation": rule.explanation,
            "kinds": rule.kinds,
            "defaultAction": rule.default_action,
            "isForManifestsOnly": rule.is_for_manifests_only,
        })
    };
    node_autoscaling_policy::rules().map(describe).collect::<Value>().to_string()
}
