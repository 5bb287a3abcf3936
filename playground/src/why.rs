//! The page's `--why`.

use node_autoscaling_lint::Pick;
use node_autoscaling_policy::User;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::input::{read, under_settings};

/// Why a pod gets no Node, and why a Node stays. Pasted dumps are small enough to be read as manifests.
#[wasm_bindgen]
pub fn why(objects: &str, settings: &str, namespace: &str, username: String, groups: Vec<String>) -> String {
    under_settings(settings, |policy| {
        let user = User::impersonating(username, groups);
        json!(node_autoscaling_lint::why(policy, read(objects, namespace), &user, Pick::CannotName))
    })
}
