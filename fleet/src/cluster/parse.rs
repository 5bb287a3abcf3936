//! Reads an object's JSON into one of this module's types.

use model::document::pointer;
use model::text::printable;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

const MAX_MESSAGE_BYTES: usize = 400;

/// A field that Kubernetes would not take.
pub struct FieldError {
    pub pointer: String,
    pub message: String,
}

pub(super) fn parse<T: DeserializeOwned>(json: &str) -> Result<T, FieldError> {
    serde_json::from_str(json).or_else(|_| parse_slowly(json))
}

/// Takes null for a field that is not there, as Kubernetes does, and finds the field that is to blame for an error.
fn parse_slowly<T: DeserializeOwned>(json: &str) -> Result<T, FieldError> {
    let mut value = serde_json::from_str(json)
        .map_err(|error| FieldError { pointer: String::new(), message: format!("this object is not JSON: {error}") })?;
    drop_nulls(&mut value);
    serde_path_to_error::deserialize(value).map_err(|error| {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => format!("/{index}"),
            other => pointer::join("", &other.to_string()),
        };
        let message = format!("Kubernetes would refuse {}: {}", error.path(), error.inner());
        FieldError { pointer: error.path().iter().map(step).collect(), message: printable(&message, MAX_MESSAGE_BYTES) }
    })
}

/// A null is how Go and Terraform leave a field out.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
