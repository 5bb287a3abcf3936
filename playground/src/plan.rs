//! The page's plan.

use node_autoscaling_lint::{Options, check};
use node_autoscaling_policy::User;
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
        let options = Options { user: User::impersonating(username, groups), wants_plan: true, ..Options::default() };
        let mut store = read(after, namespace);
        store.base.add("before", before);
        let base_errors = store.base.errors.clone();
        let report = check(policy, store, &options);
        let errors: Vec<_> = base_errors.iter().chain(&report.errors).collect();
        let outline = report.plan.as_ref().map(|it| it.outline());
        json!({ "outline": outline, "errors": errors, "findings": report.findings.len() })
    })
}
