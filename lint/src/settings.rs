//! The policy's settings, from a file of their own or from a ClusterAdmissionPolicy.

use node_autoscaling_policy::Policy;
use serde_json::Value;

use crate::report::InputError;
use crate::source::Source;
use crate::yaml::{self, Node};

pub fn read_policy(name: &str, text: &str) -> Result<Policy, InputError> {
    Policy::new(&read_settings(name, text)?).map_err(|error| InputError::in_file(name, error))
}

/// The settings as JSON; null if the file has none.
pub fn read_settings(name: &str, text: &str) -> Result<Value, InputError> {
    let source = Source::new(name, text);
    let documents = yaml::parse(&source)?;
    let mut found = documents.iter().filter_map(|(start, document)| Some((*start, settings_in(document)?)));
    let Some((_, settings)) = found.next() else {
        if documents.is_empty() {
            return Ok(Value::Null);
        }
        return Err(InputError::in_file(name, "holds neither bare settings nor a ClusterAdmissionPolicy"));
    };
    match found.find(|(_, other)| *other != settings) {
        None => Ok(settings),
        Some((start, _)) => Err(InputError {
            place: source.place(start),
            message: "these settings differ from the first in the file; give a file with one policy".to_owned(),
        }),
    }
}

/// `None` for another kind of object, such as the RBAC beside a policy.
fn settings_in(document: &Node) -> Option<Value> {
    match document.get("kind").map(Node::as_str) {
        None => Some(document.to_json()),
        Some(Some("ClusterAdmissionPolicy" | "AdmissionPolicy")) => {
            Some(document.get("spec").and_then(|spec| spec.get("settings")).map_or(Value::Null, Node::to_json))
        }
        Some(_) => None,
    }
}
