//! The page's plan.

use std::collections::HashMap;

use node_autoscaling_lint::{Content, Document, Manifest, Options, Outline, Plan, Report, Store, check};
use node_autoscaling_policy::{Policy, User};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::input::{read, read_editor, under_settings};

/// What the change from `before` to `after` does to machines, and the verdicts on each side.
/// Each place's `file` is the name of its editor.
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
        let options = Options { user: User::impersonating(username, groups), ..Options::default() };
        let before_alone = Side::check(policy, read_editor("before", before, namespace), &options);
        let mut store = read(after, namespace);
        store.base.add("before", before);
        let change = Side::check(policy, store, &Options { wants_plan: true, ..options });
        let Report { plan, notes, .. } = &change.report;
        json!({
            "before": before_alone.to_json(),
            "after": change.to_json(),
            "outline": plan.as_ref().map(outline_with_every_cause),
            "changes": plan.as_ref().map(|it| &it.changes),
            "notes": notes,
        })
    })
}

/// The outline cuts a long list of causes short, and refers to a flag for the rest. The page has room, and no flags.
fn outline_with_every_cause(plan: &Plan) -> Outline<'_> {
    // A line borrows the start of its change's list.
    let lists: HashMap<_, _> = plan.changes.iter().map(|it| (it.causes.as_ptr(), &it.causes[..])).collect();
    let mut outline = plan.outline();
    for line in outline.sections.iter_mut().flat_map(|section| &mut section.lines) {
        if let Some(all) = lists.get(&line.causes.as_ptr()).filter(|all| all.len() > line.causes.len()) {
            line.causes = all;
            line.remarks.retain(|remark| !remark.contains("--format"));
        }
    }
    outline
}

/// The verdicts on one editor's text.
struct Side {
    report: Report,
    /// For each object that the text has more than once, its positions among the report's documents.
    repeated: Vec<Vec<usize>>,
}

impl Side {
    fn check(policy: &Policy, store: Store, options: &Options) -> Self {
        // A document does not name its API group, so the keys come from the store.
        let keys: Vec<_> = store.head.iter().map(Manifest::key).cloned().collect();
        let report = check(policy, store, options);
        let objects = report.documents.iter().enumerate().filter(|(_, document)| is_object(document));
        let mut copies: HashMap<_, Vec<usize>> = HashMap::new();
        for (key, (position, _)) in keys.iter().filter(|key| !key.kind.is_empty()).zip(objects) {
            copies.entry(key).or_default().push(position);
        }
        copies.retain(|key, positions| !key.name.is_empty() && positions.len() > 1);
        let mut repeated: Vec<_> = copies.into_values().collect();
        repeated.sort();
        Self { report, repeated }
    }

    fn to_json(&self) -> Value {
        json!({ "documents": self.report.documents, "findings": self.report.findings, "repeated": self.repeated })
    }
}

fn is_object(document: &Document) -> bool {
    !document.object.kind.is_empty()
}
