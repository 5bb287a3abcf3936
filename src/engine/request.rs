//! The parts of an `AdmissionRequest` that matter, and the requests that do not.

use std::fmt;

use model::document::{Arena, Entries, Field, Json, Keep, Path, WrongTypes, member};
use model::objects::identity::Identity;
use model::objects::kind::{Kind, is_being_deleted, was_stored};
use model::text::printable;
use serde::de::{DeserializeSeed, Deserializer};
use serde_json::Value;

use super::policy::Policy;
use super::write::Write;
use super::writer::Writer;

/// Why a request could not be read. It never quotes the request.
#[derive(Debug)]
pub struct RequestError(pub(crate) String);

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read the admission request: {}", self.0)
    }
}

impl std::error::Error for RequestError {}

impl From<serde_json::Error> for RequestError {
    fn from(error: serde_json::Error) -> Self {
        Self(printable(&error.to_string(), 200))
    }
}

/// An `AdmissionRequest`, with as much of its objects as their kind's view may read.
pub(crate) struct RequestJson<'a> {
    json: &'a Json<'a>,
    arena: &'a Arena,
}

impl<'a> RequestJson<'a> {
    pub(super) fn parse(text: &'a str, arena: &'a Arena) -> Result<Self, RequestError> {
        let mut input = serde_json::Deserializer::from_str(text);
        let request = RequestReader(arena).deserialize(&mut input)?;
        input.end()?;
        Ok(request)
    }
}

pub(crate) struct RequestReader<'a>(pub &'a Arena);

impl<'a> DeserializeSeed<'a> for RequestReader<'a> {
    type Value = RequestJson<'a>;

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<Self::Value, D::Error> {
        let Self(arena) = self;
        Ok(RequestJson { json: arena.alloc(Json::read_choosing(input, what_to_keep, arena)?), arena })
    }
}

fn what_to_keep(name: &str, earlier: &Entries<'_>) -> Option<Keep> {
    if !matches!(name, "object" | "oldObject") {
        return Keep::KnownFields.of_member(name);
    }
    // Hosts write the kind first, but JSON does not promise that.
    let kind = member(earlier, "kind");
    let group = kind.get("group").as_str().unwrap_or_default();
    Some(kind.get("kind").as_str().map_or(Keep::WholeSpec, |kind| Kind::fields_to_keep(group, kind)))
}

pub(super) struct Request<'a> {
    pub kind: Kind,
    pub identity: Identity<'a>,
    /// The version in which the API server sent the object, or a Scale's group.
    pub version: &'a str,
    /// Whether its owners say that a controller stamped it out of another.
    pub is_copy: bool,
    pub is_deletion: bool,
    /// Whether the API server will store nothing.
    pub is_dry_run: bool,
    pub writer: Writer<'a>,
    /// For a deletion, the stored object.
    pub object: &'a Json<'a>,
    /// Set on an UPDATE.
    pub old_object: Option<&'a Json<'a>>,
    pub arena: &'a Arena,
}

impl<'a> Request<'a> {
    /// `None` for a request that is accepted untouched and in silence.
    pub(super) fn read(
        RequestJson { json, arena }: &RequestJson<'a>,
        policy: &'a Policy,
    ) -> Result<Option<Self>, RequestError> {
        let wrong_types = WrongTypes::default();
        let request = Self::read_fields(&Field::root(Path::root(arena), json, Keep::KnownFields, &wrong_types), policy);
        match wrong_types.into_vec().first() {
            Some(wrong) => Err(error_at(&wrong.path.to_string(), format_args!("must be {}", wrong.expected))),
            None => request,
        }
    }

    /// Whether it is this write that makes the object look like a copy.
    pub(super) fn claims_owner(&self) -> bool {
        self.is_copy && !self.writer.is_unknown && !self.old_object.is_some_and(|old| self.kind.is_copy(old))
    }

    /// The request that applying a manifest would make.
    pub(super) fn of_write(
        write: Write<'a>,
        policy: &'a Policy,
        arena: &'a Arena,
    ) -> Result<Option<Self>, RequestError> {
        let text = |value: &'a Value| value.as_str().unwrap_or_default();
        let (api_version, kind_name) = (text(&write.object["apiVersion"]), text(&write.object["kind"]));
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let Some(kind) = Kind::of(group, kind_name, policy.api_group()) else { return Ok(None) };

        let (object, old) =
            Json::read_with_old(write.object, write.old, Kind::fields_to_keep(group, kind_name), arena)?;
        let object = &*arena.alloc(object);
        let groups = write.user.groups.iter().map(String::as_str).collect();
        let request = Self {
            kind,
            identity: Identity::read(kind, kind_name, object, write.namespace, ""),
            version,
            is_copy: kind.is_copy(object),
            is_deletion: false,
            is_dry_run: false,
            writer: Writer::new(&write.user.username, groups, policy, || was_stored(object)),
            object,
            old_object: old.map(|old| &*arena.alloc(old)),
            arena,
        };
        Ok(request.unless_left_alone())
    }

    fn read_fields(request: &Field<'a, '_>, policy: &'a Policy) -> Result<Option<Self>, RequestError> {
        let operation = required(&request.get("operation"), Field::string)?;
        let is_deletion = operation == "DELETE" && policy.may_freeze;
        if !matches!(operation, "CREATE" | "UPDATE") && !is_deletion {
            return Ok(None);
        }
        let Some((kind, version)) = kind_and_version(request, policy.api_group())? else { return Ok(None) };
        let object = required(&request.get(if is_deletion { "oldObject" } else { "object" }), Field::map)?;
        let old_object =
            (operation == "UPDATE").then(|| required(&request.get("oldObject"), Field::map)).transpose()?;
        let kind_name = text(&request.get("kind"), "kind");
        // The audit scanner puts the kind where the plural belongs.
        let is_stored = || was_stored(object) || text(&request.get("resource"), "resource") == kind_name;
        let request = Self {
            kind,
            identity: Identity::read(kind, kind_name, object, text(request, "namespace"), text(request, "name")),
            version,
            is_copy: kind.is_copy(object),
            is_deletion,
            is_dry_run: request.get("dryRun").is_true(),
            writer: Writer::read(&request.get("userInfo"), policy, is_stored),
            object,
            old_object,
            arena: request.path.arena,
        };
        Ok(request.unless_left_alone())
    }

    fn unless_left_alone(self) -> Option<Self> {
        // A writer can put the timestamp in a new object or a Scale, and the API server drops it only after admission.
        let is_timestamp_real = self.is_deletion || self.writer.name.is_empty();
        let is_going =
            (is_being_deleted(self.object) && is_timestamp_real) || self.old_object.is_some_and(is_being_deleted);
        let is_controllers_work =
            (self.is_copy && self.writer.may_write_copies()) || (self.is_deletion && self.writer.cleans_up());
        (!is_going && !is_controllers_work).then_some(self)
    }
}

fn kind_and_version<'a>(request: &Field<'a, '_>, api_group: &str) -> Result<Option<(Kind, &'a str)>, RequestError> {
    let (kind, type_of) = match text(request, "subResource") {
        "" => {
            let kind = request.get("kind");
            (Kind::of(text(&kind, "group"), required(&kind.get("kind"), Field::string)?, api_group), kind)
        }
        "scale" => {
            let resource = request.get("resource");
            (Kind::of_scale(text(&resource, "group"), text(&resource, "resource"), api_group), resource)
        }
        _ => return Ok(None),
    };
    Ok(kind.map(|kind| (kind, text(&type_of, "version"))))
}

fn text<'a>(parent: &Field<'a, '_>, name: &'static str) -> &'a str {
    parent.text(name).unwrap_or_default()
}

fn required<'a, 'w, T>(field: &Field<'a, 'w>, read: fn(&Field<'a, 'w>) -> Option<T>) -> Result<T, RequestError> {
    read(field).ok_or_else(|| error_at(&field.path.to_string(), format_args!("is missing")))
}

fn error_at(path: &str, cause: fmt::Arguments<'_>) -> RequestError {
    let dot = if path.is_empty() { "" } else { "." };
    RequestError(format!("request{dot}{path} {cause}"))
}
