//! Reads the first members of a JSON object and stops, as the rest of a large dump need not be parsed twice.

use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The text of each member that has one of the keys, in their order. It reads only until it has them all.
pub(super) fn members<'j, const N: usize>(json: &'j [u8], keys: [&str; N]) -> [Option<&'j str>; N] {
    let mut found = [None; N];
    // This fails on the members that were left unread.
    _ = serde_json::Deserializer::from_slice(json).deserialize_map(Finder { keys: &keys, found: &mut found });
    found
}

struct Finder<'f, 'j> {
    keys: &'f [&'f str],
    found: &'f mut [Option<&'j str>],
}

impl<'j> Visitor<'j> for Finder<'_, 'j> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'j>>(self, mut map: A) -> Result<(), A::Error> {
        while self.found.contains(&None)
            && let Some(key) = map.next_key::<String>()?
        {
            match self.keys.iter().position(|wanted| *wanted == key) {
                Some(at) => self.found[at] = Some(map.next_value::<&RawValue>()?.get()),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}
