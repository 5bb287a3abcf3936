//! A JSON tree that borrows from the payload and holds only the fields that the policy reads.
//!
//! It is built in one pass and takes any type in any place, so that a wrong type becomes a finding
//! with a path. What is left out is skipped without recursion, however deep it nests.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

/// Deeper than any field that the policy reads.
const MAX_DEPTH: u8 = 16;
/// Bounds memory. Cluster API allows a Cluster 4,000 pool entries.
const MAX_LIST_ITEMS: usize = 50_000;

#[derive(Debug)]
pub(crate) enum Json<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Map(Vec<(Cow<'a, str>, Json<'a>)>),
}

/// Which members of a map to keep.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    KnownFields,
    Everything,
    Nothing,
}

/// Every field name that the policy reads, at any level, and what to keep inside it.
#[rustfmt::skip]
pub(super) fn known_field(name: &str) -> Option<Keep> {
    match name {
        "annotations" | "labels" | "matchLabels" | "kubeletExtraArgs" => Some(Keep::Everything),
        // The request.
        "operation" | "kind" | "group" | "version" | "resource" | "subResource" | "name" | "namespace"
        | "userInfo" | "username" | "groups" | "object" | "oldObject"
        // Any object.
        | "apiVersion" | "metadata" | "spec" | "template" | "deletionTimestamp" | "ownerReferences"
        | "controller" | "managedFields" | "subresource" | "fieldsV1" | "f:spec" | "f:replicas"
        // Node groups.
        | "replicas" | "selector" | "matchExpressions" | "taints" | "key" | "value" | "effect"
        | "propagation" | "bootstrap" | "configRef" | "apiGroup"
        // Clusters and classes.
        | "topology" | "class" | "classNamespace" | "classRef" | "controlPlane" | "workers"
        | "machineDeployments" | "machinePools"
        // Bootstrap configs and control planes.
        | "machineTemplate" | "kubeadmConfigSpec" | "kthreesConfigSpec" | "initConfiguration"
        | "joinConfiguration" | "nodeRegistration" | "agentConfig" | "nodeLabels" | "nodeTaints"
        // NodePools and workloads.
        | "requirements" | "jobTemplate" => Some(Keep::KnownFields),
        _ => None,
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items_left = &Cell::new(MAX_LIST_ITEMS);
        Reader { keep: Keep::KnownFields, depth: 0, items_left }.deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct Reader<'r> {
    keep: Keep,
    depth: u8,
    items_left: &'r Cell<usize>,
}

impl Reader<'_> {
    fn child(self, keep: Keep) -> Self {
        let keep = if self.depth < MAX_DEPTH { keep } else { Keep::Nothing };
        Self { keep, depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Number::from_f64(value).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::String(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json<'de>, E> {
        Ok(Json::String(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::new();
        if let Keep::Nothing = self.keep {
            IgnoredAny.visit_seq(list)?;
            return Ok(Json::List(items));
        }
        while let Some(item) = list.next_element_seed(self.child(Keep::KnownFields))? {
            let too_many = || de::Error::custom(format_args!("its lists hold more than {MAX_LIST_ITEMS} items"));
            self.items_left.set(self.items_left.get().checked_sub(1).ok_or_else(too_many)?);
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some(Name(name)) = map.next_key()? {
            let inside = match self.keep {
                Keep::KnownFields => known_field(&name),
                Keep::Everything => Some(Keep::Nothing),
                Keep::Nothing => None,
            };
            match inside {
                Some(keep) => members.push((name, map.next_value_seed(self.child(keep))?)),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Json::Map(members))
    }
}

/// A member's name, borrowed unless it holds an escape.
#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);
