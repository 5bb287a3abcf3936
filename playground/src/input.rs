//! The page's texts, as the linter's library takes them.

use node_autoscaling_lint::{Manifests, Settings, Source};
use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

/// An answer with the notes on the settings, or else the fault in them.
pub(crate) fn under_settings(text: &str, answer: impl FnOnce(&Policy) -> Value) -> String {
    let report = match Settings::read(Source::file("settings", text), None) {
        Ok(settings) => json!({ "settingsNotes": settings.notes, "answer": answer(&settings.policy) }),
        Err(mut error) => {
            // The page has no flags.
            error.message = error.message.replace("pick with --policy from", "keep only one of");
            json!({ "settingsError": error })
        }
    };
    report.to_string()
}

/// `editor` stands for the name of the file.
pub(crate) fn read(editor: &str, text: &str, namespace: &str) -> Manifests {
    let mut manifests = if namespace.is_empty() { Manifests::default() } else { Manifests::in_namespace(namespace) };
    manifests.add(editor, text);
    manifests
}
