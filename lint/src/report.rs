//! What a run found. Its JSON form is the command's `--format json`, and so a public interface.

use serde::Serialize;
use serde_json::Value;

use crate::source::Place;

#[derive(Default, Serialize)]
pub struct Report {
    /// How many objects the rules ran on.
    pub checked: usize,
    pub findings: Vec<Diagnostic>,
    pub errors: Vec<InputError>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Deny,
    Warn,
    Fix,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    #[serde(flatten)]
    pub place: Place,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub rule: &'static str,
    pub level: Level,
    pub path: String,
    pub problem: String,
    pub remedy: String,
    /// Why a denial became a warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excuse: Option<&'static str>,
    /// What a fix writes; null if it removes the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_value: Option<Value>,
}

/// Input that could not be checked.
#[derive(Serialize)]
pub struct InputError {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

impl InputError {
    pub fn in_file(name: &str, message: impl ToString) -> Self {
        Self { place: Place::whole_file(name), message: message.to_string() }
    }
}

impl From<InputError> for Report {
    fn from(error: InputError) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

impl Report {
    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}
