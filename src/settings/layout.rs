//! Which keys may stand where.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};

use super::exempt::Exempt;
use super::overrides::{Override, Selector};
use super::sections::{
    Limits, LimitsChanges, NodeLabels, NodeLabelsChanges, Nodes, NodesChanges, Replicas, ReplicasChanges,
    ScaleFromZero, ScaleFromZeroChanges,
};
use super::top_level::Settings;

pub(super) type Keys = &'static [&'static str];

/// The top level, or an override.
pub(super) struct Level {
    pub keys: Keys,
    pub sections: [(&'static str, Keys); 6],
}

impl Level {
    pub(super) fn top() -> Self {
        let sections = [
            ("replicas", keys_of::<Replicas>()),
            ("limits", keys_of::<Limits>()),
            ("nodes", keys_of::<Nodes>()),
            ("nodeLabels", keys_of::<NodeLabels>()),
            ("scaleFromZero", keys_of::<ScaleFromZero>()),
            ("exempt", keys_of::<Exempt>()),
        ];
        Self { keys: keys_of::<Settings>(), sections }
    }

    pub(super) fn of_override() -> Self {
        let sections = [
            ("match", keys_of::<Selector>()),
            ("replicas", keys_of::<ReplicasChanges>()),
            ("limits", keys_of::<LimitsChanges>()),
            ("nodes", keys_of::<NodesChanges>()),
            ("nodeLabels", keys_of::<NodeLabelsChanges>()),
            ("scaleFromZero", keys_of::<ScaleFromZeroChanges>()),
        ];
        Self { keys: keys_of::<Override>(), sections }
    }

    /// Whether a key of this level, or of one of its sections, has keys under it.
    pub(super) fn holds_map(&self, key: &str) -> bool {
        matches!(key, "rules" | "maxResources" | "total") || self.sections.iter().any(|(name, _)| *name == key)
    }
}

/// A derived reader tells its input which keys it knows.
fn keys_of<T: DeserializeOwned>() -> Keys {
    let mut keys: Keys = &[];
    _ = T::deserialize(NotesKeys(&mut keys));
    keys
}

struct NotesKeys<'k>(&'k mut Keys);

impl<'de> Deserializer<'de> for NotesKeys<'_> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, keys: Keys, visitor: V) -> Result<V::Value, Error> {
        *self.0 = keys;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("there is no value"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
