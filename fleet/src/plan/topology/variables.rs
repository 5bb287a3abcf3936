//! A Cluster's variables as the cluster holds them, with their defaults.

use model::Change;
use model::document::is_same;
use model::go_template::FieldChain;
use model::patches::builtin;
use model::rollout::ValueChange;
use serde_json::Value;

use crate::plan::outcome::cause::PatchInput;

pub(super) struct StoredVariables {
    /// Each is a map from the names to the values.
    pub values: Change<Value>,
    /// The names of those that keep a default which the class no longer has.
    pub kept_defaults: Vec<String>,
}

impl StoredVariables {
    /// `declared` and `in_dump` map names to values. Each schema has the class's variables as its properties.
    ///
    /// Cluster API writes a default into the Cluster, where it stays when the class gets another. It may not have done
    /// so yet for a variable that is new in the class, which only a dump can show.
    pub(super) fn new(declared: Change<Value>, schemas: Change<&Value>, in_dump: Option<&Value>) -> Self {
        let mut before = declared.before.clone();
        keep_undeclared(&mut before, in_dump.unwrap_or(&Value::Null), &declared.before);
        fill_in_defaults(&mut before, schemas.before);

        let mut after = declared.after.clone();
        keep_undeclared(&mut after, in_dump.unwrap_or(&before), &declared.before);
        fill_in_defaults(&mut after, schemas.after);

        let mut in_new_cluster = declared.after;
        fill_in_defaults(&mut in_new_cluster, schemas.after);
        let keeps_default = |name: &&String| {
            !is_same(&after[name], &in_new_cluster[name]) && schemas.map(|schema| property(schema, name)).differs()
        };
        let names = after.as_object().into_iter().flat_map(|variables| variables.keys());
        let kept_defaults = names.filter(keeps_default).cloned().collect();
        Self { values: Change { before, after }, kept_defaults }
    }

    /// Whether patches see what they saw, and there is nothing to say of the defaults.
    pub(super) fn are_untouched(&self) -> bool {
        self.values.is_equal() && self.kept_defaults.is_empty()
    }
}

/// Copies what is `stored` and was not `declared` in the old manifest, since an apply leaves that alone.
fn keep_undeclared(value: &mut Value, stored: &Value, declared: &Value) {
    let (Some(members), Some(stored)) = (value.as_object_mut(), stored.as_object()) else { return };
    for (name, stored) in stored {
        if let Some(inner) = members.get_mut(name) {
            keep_undeclared(inner, stored, &declared[name]);
        } else if declared[name].is_null() {
            members.insert(name.clone(), stored.clone());
        }
    }
}

/// The schema of one member of an object. Null if there is none.
pub(super) fn property<'s>(schema: &'s Value, name: &str) -> &'s Value {
    &schema["properties"][name]
}

/// Kubernetes' structural defaulting.
pub(super) fn fill_in_defaults(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in_defaults(item, &schema["items"])),
        Value::Object(members) => {
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                if members.get(name).is_none_or(Value::is_null) && !property["default"].is_null() {
                    members.insert(name.clone(), property["default"].clone());
                }
            }
            for (name, inner) in members {
                fill_in_defaults(inner, schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]));
            }
        }
        _ => {}
    }
}

/// A variable, or a field of one, that has another value.
///
/// The class's author chooses a variable's name, so that says nothing of whether its value is a secret. Only the
/// fields of `builtin` have names that do.
pub(super) fn as_changed_input(chain: FieldChain, values: Change<&Value>) -> PatchInput {
    let pointer = match &chain[..] {
        [variable, _holder, fields @ ..] if variable == builtin::NAME => {
            fields.iter().fold(String::new(), |parent, field| model::document::pointer::join(&parent, field))
        }
        _ => "/topology/variables/value".to_owned(),
    };
    PatchInput::Variable { chain, change: ValueChange::of(&pointer, values) }
}
