//! The items of `nodes.require` and `nodes.taints`.

use std::fmt;

use model::document::PlainValue;
use model::objects::node_pool::cloud;
use model::syntax::requirement::Allowed;
use model::syntax::{label, taint};
use model::text::Quoted;
use serde::Deserialize;
use serde_json::Value;

const OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
/// Any number this long fits the 64 bits that kube-scheduler compares.
const MOST_DIGITS: usize = 18;

/// One of a fixed list. Under its own name, serde would try to borrow it from the input.
type Keyword = &'static str;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(serde::Serialize))]
#[serde(try_from = "PlainValue")]
pub(crate) struct NodeRequirement {
    pub key: String,
    pub operator: Keyword,
    pub values: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(serde::Serialize))]
#[serde(try_from = "PlainValue")]
pub(crate) struct RequiredTaint {
    pub key: String,
    /// `None` for any.
    pub value: Option<String>,
    pub effect: Keyword,
}

/// All that `nodes.require` says of one key.
pub(crate) struct RequiredLabel<'s> {
    pub key: &'s str,
    pub allowed: Allowed<'s>,
    pub requirements: Vec<&'s NodeRequirement>,
    /// Where the last of those is in the list.
    pub position: usize,
}

impl<'s> RequiredLabel<'s> {
    pub(super) fn all_of(requirements: &'s [NodeRequirement]) -> Vec<Self> {
        let mut labels: Vec<Self> = Vec::new();
        for (position, requirement) in requirements.iter().enumerate() {
            let at = labels.iter().position(|it| it.key == requirement.key).unwrap_or(labels.len());
            if at == labels.len() {
                let key = &requirement.key;
                labels.push(Self { key, allowed: Allowed::default(), requirements: Vec::new(), position });
            }
            let values: Vec<_> = requirement.values.iter().map(String::as_str).collect();
            let allowed = Allowed::new(requirement.operator, &values).expect("it was checked as it was read");
            let label = &mut labels[at];
            label.allowed = allowed.intersection(&label.allowed);
            label.requirements.push(requirement);
            label.position = position;
        }
        labels
    }

    /// False if no Node of any provider matches.
    pub(super) fn can_be_met(&self) -> bool {
        match cloud::real_values(self.key) {
            // Kubelet gives these labels to every Node.
            Some(real) => real.iter().any(|value| self.allowed.allows(value)),
            None => self.allowed.allows_absence() || self.allowed.count() != Some(0),
        }
    }
}

/// As in `example.com/size Exists and NotIn [a, b]`.
impl fmt::Display for RequiredLabel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key)?;
        for (position, NodeRequirement { operator, values, .. }) in self.requirements.iter().enumerate() {
            write!(f, "{} {operator}", if position > 0 { " and" } else { "" })?;
            if !values.is_empty() {
                write!(f, " [{}]", values.join(", "))?;
            }
        }
        Ok(())
    }
}

impl TryFrom<PlainValue> for NodeRequirement {
    type Error = String;

    fn try_from(PlainValue(item): PlainValue) -> Result<Self, String> {
        let key = key_of(&item, ["key", "operator", "values"])?;
        let operator = one_of(&item, "operator", &OPERATORS)?;
        let values: Vec<_> = match &item["values"] {
            Value::Null => Vec::new(),
            Value::Array(values) => values.iter().map(label_value).collect::<Result<_, _>>()?,
            other => return Err(format!("values must be a list, as in [{other}]")),
        };
        let is_number =
            |text: &str| (1..=MOST_DIGITS).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit());
        let needed = match operator {
            "In" | "NotIn" if values.is_empty() => "at least one value",
            "Exists" | "DoesNotExist" if !values.is_empty() => "no values",
            "Gt" | "Lt" if values.len() != 1 || !is_number(&values[0]) => {
                "one whole number of 0 or more, as in [\"4\"]"
            }
            _ => return Ok(Self { key, operator, values }),
        };
        Err(format!("the operator {operator} takes {needed}"))
    }
}

impl TryFrom<PlainValue> for RequiredTaint {
    type Error = String;

    fn try_from(PlainValue(item): PlainValue) -> Result<Self, String> {
        Ok(Self {
            key: key_of(&item, ["key", "value", "effect"])?,
            value: Some(&item["value"]).filter(|value| !value.is_null()).map(label_value).transpose()?,
            effect: one_of(&item, "effect", &taint::EFFECTS)?,
        })
    }
}

/// The `key` of a map that may have only these fields.
fn key_of(item: &Value, fields: [&str; 3]) -> Result<String, String> {
    let all = fields.join(", ");
    let members = item.as_object().ok_or_else(|| format!("write a map, with the keys {all}"))?;
    if let Some(unknown) = members.keys().find(|name| !fields.contains(&name.as_str())) {
        return Err(format!("{} is not a key here; the keys are {all}", Quoted(unknown)));
    }
    let key = item["key"].as_str().filter(|key| label::is_key(key));
    key.map(str::to_owned).ok_or_else(|| format!("key is {}; write a valid key, as in example.com/name", item["key"]))
}

fn one_of(item: &Value, field: &str, choices: &[&'static str]) -> Result<&'static str, String> {
    let chosen = choices.iter().copied().find(|choice| item[field] == *choice);
    chosen.ok_or_else(|| format!("{field} is {}; write one of {}", item[field], choices.join(", ")))
}

/// A number or a boolean is refused because YAML has lost its spelling: `1.10` reads as 1.1, and `on` as true.
fn label_value(value: &Value) -> Result<String, String> {
    match value.as_str() {
        Some(text) if label::is_value(text) => Ok(text.to_owned()),
        Some(text) => Err(format!("{} is not a valid value, which has {}", Quoted(text), label::FORM)),
        None => Err(format!("{value} is not text; write the value in quotes")),
    }
}

#[cfg(feature = "schema")]
mod schema {
    use std::borrow::Cow;

    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

    use super::{NodeRequirement, OPERATORS, RequiredTaint, taint};

    const VALUE: &str = "^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$";

    impl JsonSchema for NodeRequirement {
        fn schema_name() -> Cow<'static, str> {
            "NodeRequirement".into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            json_schema!({
                "type": "object",
                "additionalProperties": false,
                "required": ["key", "operator"],
                "properties": {
                    "key": { "type": "string" },
                    "operator": { "enum": OPERATORS },
                    "values": { "type": ["array", "null"], "items": { "type": "string", "pattern": VALUE } },
                },
            })
        }
    }

    impl JsonSchema for RequiredTaint {
        fn schema_name() -> Cow<'static, str> {
            "RequiredTaint".into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            json_schema!({
                "type": "object",
                "additionalProperties": false,
                "required": ["key", "effect"],
                "properties": {
                    "key": { "type": "string" },
                    "value": { "type": ["string", "null"], "pattern": VALUE },
                    "effect": { "enum": taint::EFFECTS },
                },
            })
        }
    }
}
