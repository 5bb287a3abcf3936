//! The page's texts, as the linter's library takes them.

use node_autoscaling_lint::{Pick, Settings, Source, Store};
use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

/// An answer with the notes on the settings, or else the fault in them.
pub(crate) fn under_settings(text: &str, answer: impl FnOnce(&Policy) -> Value) -> String {
    let report = match Settings::read(Source::file("settings", text), Pick::CannotName) {
        Ok(settings) => json!({ "settingsNotes": settings.notes, "answer": answer(&settings.policy) }),
        Err(error) => json!({ "settingsError": error }),
    };
    report.to_string()
}

pub(crate) fn read(manifests: &str, namespace: &str) -> Store {
    read_editor("manifests", manifests, namespace)
}

/// Each file has the name of its editor. An empty namespace means `default`.
pub(crate) fn read_editor(editor: &str, text: &str, namespace: &str) -> Store {
    let mut store = if namespace.is_empty() { Store::default() } else { Store::in_namespace(namespace) };
    store.head.add(editor, text);
    store
}
