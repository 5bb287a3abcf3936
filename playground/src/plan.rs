//! The page's plan.

use node_autoscaling_lint::{Options, PlanOptions, User, check_with};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::input::{read, under_settings};

/// What the change from `before` to `after` does to machines. Each place's `file` is the name of its editor.
#[wasm_bindgen]
pub fn plan(
    before: &str,
    after: &str,
    settings: &str,
    namespace: &str,
    username: String,
    groups: Vec<String>,
) -> String {
    under_settings(settings, |policy| {
        let options = Options {
            user: User::impersonating(username, groups),
            plan: Some(PlanOptions::default()),
            ..Options::default()
        };
        let base = read("before", before, namespace);
        let base_errors = base.errors.clone();
        let report = check_with(policy, read("manifests", after, namespace), base, &options);
        let errors: Vec<_> = base_errors.iter().chain(&report.errors).collect();
        let outline = report.plan.as_ref().map(|it| it.outline());
        json!({ "outline": outline, "errors": errors, "findings": report.findings.len() })
    })
}
