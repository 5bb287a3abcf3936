//! The fields that a provider lists are those that its code reads.

use model::objects::providers::{self, ProvidedKind};
use node_autoscaling_policy::{ObjectRef, Policy};
use serde_json::{Value, json};

use crate::spec_path;

/// A field is read if a value of the wrong type in it is reported.
#[test]
fn every_listed_field_is_read() {
    let policy = Policy::new(&Value::Null).unwrap();
    for kind in providers::kinds() {
        for name in kind.names() {
            for field in kind.fields {
                let path = format!("{}.{field}", spec_path(&name));
                let request = corpus::request(&with_a_fraction_at(&path, kind, &name), None);
                let decision = policy.evaluate(&request.to_string(), &|_: ObjectRef<'_>| Ok(None)).unwrap();
                let is_reported =
                    decision.findings().any(|it| it.rule == "field-invalid" && it.path == path.replace("[]", "[0]"));
                assert!(is_reported, "{name} does not read {path}");
            }
        }
    }
}

/// An object that has only this field. No field takes a fraction.
fn with_a_fraction_at(path: &str, kind: &ProvidedKind, name: &str) -> Value {
    let mut object = path.rsplit('.').fold(json!(1.5), |inner, step| match step.strip_suffix("[]") {
        Some(list) => json!({ list: [inner] }),
        None => json!({ step: inner }),
    });
    object["apiVersion"] = format!("{}/{}", kind.group(), kind.versions[0]).into();
    object["kind"] = name.into();
    object
}
