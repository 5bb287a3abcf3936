//! The values of `limits.maxResources`, `limits.total`, `limits.maxDisruption` and `limits.maxNodeAge`.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::document::PlainValue;
use model::syntax::budget::BudgetSize;
use model::syntax::duration::Seconds;
use model::syntax::quantity::Quantity;
use model::syntax::resource;
use model::text::Quoted;
use serde::Deserialize;
use serde_json::Value;

// A null lifts the ceiling that an earlier level gave.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(transparent)]
pub(crate) struct ResourceCeilings(
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, Option<ResourceCeiling>>"))]
    Arc<BTreeMap<ResourceName, Option<ResourceCeiling>>>,
);

impl ResourceCeilings {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.0.iter().filter_map(|(name, ceiling)| Some((name.0.as_str(), ceiling.as_ref()?.0)))
    }

    /// An override changes the resources that it names, and keeps the others.
    pub(super) fn merge(ceilings: &mut Option<Self>, changes: Option<&Self>) {
        match (ceilings, changes) {
            (Some(ceilings), Some(changes)) => {
                Arc::make_mut(&mut ceilings.0).extend(changes.0.iter().map(|(name, it)| (name.clone(), *it)));
            }
            (ceilings, changes) => *ceilings = changes.cloned(),
        }
    }
}

#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "schema", derive(serde::Serialize))]
#[serde(try_from = "String")]
struct ResourceName(String);

impl TryFrom<String> for ResourceName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let Err(unknown) = resource::check_name(&name) else { return Ok(Self(name)) };
        let meant = unknown.meant.unwrap_or("cpu, memory, nodes, or a full name such as nvidia.com/gpu");
        Err(format!("no Node has a resource named {}; write {meant}", Quoted(&name)))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(serde::Serialize), serde(into = "String"))]
#[serde(try_from = "PlainValue")]
struct ResourceCeiling(Quantity);

impl TryFrom<PlainValue> for ResourceCeiling {
    type Error = String;

    fn try_from(PlainValue(value): PlainValue) -> Result<Self, String> {
        let amount = Quantity::parse(&text_of(&value)).filter(|amount| *amount >= Quantity::ZERO);
        amount.map(Self).ok_or_else(|| format!("{value} is not a quantity of 0 or more, such as \"256\" or \"1000Gi\""))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(serde::Serialize), serde(into = "String"))]
#[serde(try_from = "PlainValue")]
pub(crate) struct DisruptionCeiling(pub BudgetSize);

impl TryFrom<PlainValue> for DisruptionCeiling {
    type Error = String;

    fn try_from(PlainValue(value): PlainValue) -> Result<Self, String> {
        let refusal = || format!("{value} is not a count such as 3, or a percentage from \"0%\" to \"100%\"");
        BudgetSize::parse(&text_of(&value)).map(Self).ok_or_else(refusal)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(serde::Serialize), serde(into = "String"))]
#[serde(try_from = "PlainValue")]
pub(crate) struct AgeCeiling(pub Seconds);

impl TryFrom<PlainValue> for AgeCeiling {
    type Error = String;

    fn try_from(PlainValue(value): PlainValue) -> Result<Self, String> {
        let age = value.as_str().and_then(Seconds::parse).filter(|age| age.0 > 0);
        age.map(Self)
            .ok_or_else(|| format!("{value} is not a time above 0 in h, m and s, such as \"720h\" for 30 days"))
    }
}

/// Quotes around a number make no difference here.
fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(feature = "schema")]
mod schema {
    use std::borrow::Cow;

    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

    use super::{AgeCeiling, DisruptionCeiling, ResourceCeiling};

    impl JsonSchema for AgeCeiling {
        fn schema_name() -> Cow<'static, str> {
            "AgeCeiling".into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            let zero = json_schema!({ "type": "string", "pattern": "^[0smh]*$" });
            json_schema!({ "type": "string", "pattern": "^([0-9]{1,9}[smh])+$", "not": zero })
        }
    }

    impl From<AgeCeiling> for String {
        fn from(value: AgeCeiling) -> Self {
            value.0.to_string()
        }
    }

    /// A value that is written as a string of some pattern, or as a number.
    macro_rules! string_or_number {
        ($name:ident, $number:literal, $pattern:literal $(, maximum = $maximum:expr)?) => {
            impl JsonSchema for $name {
                fn schema_name() -> Cow<'static, str> {
                    stringify!($name).into()
                }

                fn json_schema(_: &mut SchemaGenerator) -> Schema {
                    json_schema!({ "type": ["string", $number], "pattern": $pattern, "minimum": 0 $(, "maximum": $maximum)? })
                }
            }

            impl From<$name> for String {
                fn from(value: $name) -> Self {
                    value.0.to_string()
                }
            }
        };
    }

    string_or_number!(ResourceCeiling, "number", r"^\+?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,9})?$");
    // Helm writes a huge integer with an exponent, which is no count.
    string_or_number!(DisruptionCeiling, "integer", r"^((100|\d{1,2})%|\d+)$", maximum = u32::MAX);
}
