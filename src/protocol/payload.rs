//! The payload of a `validate` call.

use std::fmt;

use model::document::{Arena, Members, PlainValue};
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::engine::{RequestError, RequestJson, RequestReader};

/// Twice the most that policy-server takes.
const MAX_PAYLOAD_BYTES: usize = 4 << 20;

/// The SDK's request type would copy the whole payload, and loses the resource of a `/scale` request.
pub(super) struct Payload<'a> {
    pub request: RequestJson<'a>,
    pub settings: Value,
}

impl<'a> Payload<'a> {
    pub(super) fn parse(text: &'a str, arena: &'a Arena) -> serde_json::Result<Self> {
        let mut input = serde_json::Deserializer::from_str(text);
        let payload = input.deserialize_map(PayloadReader(arena))?;
        input.end().map(|()| payload)
    }
}

/// A derived reader could not hand the arena on.
struct PayloadReader<'a>(&'a Arena);

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum PayloadKey {
    Request,
    Settings,
    #[serde(other)]
    Other,
}

impl<'a> Visitor<'a> for PayloadReader<'a> {
    type Value = Payload<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a request and settings")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Payload<'a>, A::Error> {
        let (mut request, mut settings) = (None, None);
        while let Some(part) = map.next_key()? {
            match part {
                PayloadKey::Request if request.is_some() => return Err(Error::duplicate_field("request")),
                PayloadKey::Settings if settings.is_some() => return Err(Error::duplicate_field("settings")),
                PayloadKey::Request => request = Some(map.next_value_seed(RequestReader(self.0))?),
                PayloadKey::Settings => settings = Some(map.next_value::<PlainValue>()?.0),
                PayloadKey::Other => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let request = request.ok_or_else(|| Error::missing_field("request"))?;
        Ok(Payload { request, settings: settings.unwrap_or_default() })
    }
}

pub(super) fn as_json_object(payload: &[u8]) -> Result<&str, RequestError> {
    if payload.len() > MAX_PAYLOAD_BYTES {
        return Err(RequestError(format!("it is larger than {} MiB", MAX_PAYLOAD_BYTES >> 20)));
    }
    // Serde's error for any other value would quote it.
    if !payload.trim_ascii_start().starts_with(b"{") {
        return Err(RequestError("it is not a JSON object".to_owned()));
    }
    str::from_utf8(payload).map_err(|error| RequestError(error.to_string()))
}

/// A second pass over the payload, which only a fixed request pays for.
pub(super) fn original_object(payload: &str) -> serde_json::Result<Members<'_>> {
    #[derive(Deserialize)]
    struct Payload<'a> {
        #[serde(borrow)]
        request: Request<'a>,
    }
    #[derive(Deserialize)]
    struct Request<'a> {
        #[serde(borrow)]
        object: Members<'a>,
    }
    serde_json::from_str(payload).map(|payload: Payload<'_>| payload.request.object)
}
