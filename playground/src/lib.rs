//! The page's functions. `app/types.js` describes the JSON that they return.

mod input;
mod plan;
mod why;

use std::collections::HashSet;

use node_autoscaling_lint::{InputError, Options, Report};
use node_autoscaling_policy::User;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::input::{read, under_settings};
pub use crate::plan::plan;
pub use crate::why::why;

/// The linter's verdict on each document. An empty namespace means `default`.
#[wasm_bindgen]
pub fn check(manifests: &str, settings: &str, namespace: &str, username: String, groups: Vec<String>) -> String {
    under_settings(settings, |policy| {
        let user = User::impersonating(username, groups);
        let options = Options { user, wants_fixed_objects: true, ..Options::default() };
        let report = node_autoscaling_lint::check(policy, read(manifests, namespace), &options);
        json!({ "documents": report.documents, "findings": report.findings, "notes": notes_on_no_document(&report) })
    })
}

/// Every rule, with its explanation.
#[wasm_bindgen]
pub fn rules() -> String {
    node_autoscaling_lint::rules().map(|rule| json!(rule)).collect::<Value>().to_string()
}

/// The report also repeats each document's notes, at that document's place.
fn notes_on_no_document(report: &Report) -> Vec<&InputError> {
    let noted = report.documents.iter().filter(|document| !document.notes.is_empty());
    let places: HashSet<_> = noted.map(|document| (document.place.line, document.place.column)).collect();
    report.notes.iter().filter(|note| !places.contains(&(note.place.line, note.place.column))).collect()
}
