//! What a run found. Its JSON form is the command's `--format json`, and so a public interface.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::read::Place;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How many objects the rules ran on.
    pub checked: usize,
    pub findings: Vec<Diagnostic>,
    pub errors: Vec<InputError>,
    /// What the verdict could not take into account. A note never fails a run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<InputError>,
    /// How many of the files in folders were not read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub passed_over: BTreeMap<PassedOver, usize>,
    /// In the order of the input.
    #[serde(skip)]
    pub documents: Vec<Document>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PassedOver {
    Template,
    Patch,
    NothingToJudge,
    TooLarge,
    BrokenLink,
    Excluded,
    Previous,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Object {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

#[derive(Clone, Serialize)]
pub struct PlacedObject {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub object: Object,
}

/// A YAML document, or an item of a list.
#[derive(Clone, Serialize)]
pub struct Document {
    /// Where it starts or, if it is unreadable, where its fault is.
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub object: Object,
    pub verdict: Verdict,
    /// Why it was not judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Positions among the report's findings.
    pub findings: Vec<usize>,
    pub notes: Vec<String>,
    /// The object as YAML, with its fixes applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<String>,
    /// The object printed the same way without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfixed: Option<String>,
}

/// The first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Unreadable,
    NotJudged,
    Denied,
    Warned,
    Fixed,
    Accepted,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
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
    #[serde(flatten)]
    pub object: Object,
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
    /// The fix will be made to a workload's Pods, and not to the workload.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_pods: bool,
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

impl Document {
    pub(crate) fn new(place: Place, object: Object, verdict: Verdict) -> Self {
        let place = Place { excerpt: None, ..place };
        Self { place, object, verdict, reason: None, findings: vec![], notes: vec![], fixed: None, unfixed: None }
    }

    pub(crate) fn because(self, reason: &str) -> Self {
        Self { reason: Some(reason.to_owned()), ..self }
    }
}

impl Diagnostic {
    /// What to do, or what the policy will do.
    pub fn advice(&self) -> String {
        let on_pods = if self.on_pods { " on each Pod" } else { "" };
        match (&self.new_value, self.excuse) {
            (Some(Value::Null), _) => format!("The policy will remove it{on_pods}."),
            (Some(value), _) => format!("The policy will set it to {value}{on_pods}."),
            (None, Some(excuse)) => format!("{} (Not denied: {excuse}.)", self.remedy),
            (None, None) => self.remedy.clone(),
        }
    }
}

impl Object {
    /// As in `default/workers`.
    pub fn full_name(&self) -> String {
        let name = if self.name.is_empty() { "(no name)" } else { &self.name };
        if self.namespace.is_empty() { name.to_owned() } else { format!("{}/{name}", self.namespace) }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.full_name())
    }
}
