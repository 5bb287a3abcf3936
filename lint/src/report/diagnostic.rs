//! A finding, placed in its file.

use serde::Serialize;
use serde_json::Value;

use super::object::Object;
use crate::read::Place;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// Left out where it is the object's own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// The build that rendered the object. Several may share its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub rule: &'static str,
    pub level: Level,
    pub path: String,
    pub problem: String,
    pub remedy: String,
    /// Why a denial became a warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excuse: Option<&'static str>,
    /// The override that changed the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<String>,
    /// What a fix writes; null if it removes the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_value: Option<Value>,
    /// The fix will be made to a workload's Pods, and not to the workload.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_pods: bool,
    /// A second place that the finding rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Box<PlacedObject>>,
    /// The Clusters that this change to their class breaks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<PlacedObject>,
}

#[derive(Serialize)]
pub struct PlacedObject {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub object: Object,
}

impl Diagnostic {
    /// What to do, or what the policy will do.
    pub fn advice(&self) -> String {
        let on_pods = if self.on_pods { " on each Pod" } else { "" };
        let advice = match (&self.new_value, self.excuse) {
            (Some(Value::Null), _) => format!("The policy will remove it{on_pods}."),
            (Some(value), _) => format!("The policy will set it to {value}{on_pods}."),
            (None, Some(excuse)) => format!("{} (Not denied: {excuse}.)", self.remedy),
            (None, None) => self.remedy.clone(),
        };
        advice + &self.changed_by.as_ref().map(|words| format!(" ({words})")).unwrap_or_default()
    }
}
