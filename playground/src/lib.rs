//! The page's one function.

use node_autoscaling_lint::{Manifests, Report, read_policy};
use wasm_bindgen::prelude::wasm_bindgen;

/// The linter's JSON report, fixes included. Its files are named `manifests` and `settings`.
#[wasm_bindgen]
pub fn check(manifests: &str, settings: &str) -> String {
    let report = match read_policy("settings", settings) {
        Ok(policy) => {
            let mut objects = Manifests::default();
            objects.add("manifests", manifests);
            node_autoscaling_lint::check(&policy, objects, Manifests::default())
        }
        Err(error) => Report::from(error),
    };
    serde_json::to_string(&report).expect("a report always serialises")
}
