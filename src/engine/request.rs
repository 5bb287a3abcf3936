//! The parts of an `AdmissionRequest` that matter, and the requests that do not.

use std::cell::OnceCell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer};

use crate::document::{Arena, Entries, Field, Json, Keep, Path, WrongTypes, member};
use crate::objects::identity::Identity;
use crate::objects::keys::GroupKind;
use crate::objects::kind::{Kind, is_being_deleted};
use crate::settings::{Exempt, Settings};
use crate::text::printable;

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
    /// Whether a controller stamped the object out of another.
    pub is_copy: bool,
    exempt: &'a Exempt,
    // Worked out at the first denial.
    is_exempt: OnceCell<bool>,
    is_controller: OnceCell<bool>,
    user: &'a str,
    pub user_groups: Vec<&'a str>,
    pub object: &'a Json<'a>,
    /// Set on an UPDATE.
    pub old_object: Option<&'a Json<'a>>,
    pub arena: &'a Arena,
}

impl<'a> Request<'a> {
    /// `None` for a request that is accepted untouched and in silence.
    pub(super) fn read(
        RequestJson { json, arena }: &RequestJson<'a>,
        settings: &'a Settings,
    ) -> Result<Option<Self>, RequestError> {
        let wrong_types = WrongTypes::default();
        let request =
            Self::read_fields(&Field::root(Path::root(arena), json, Keep::KnownFields, &wrong_types), settings);
        match wrong_types.into_vec().first() {
            Some(wrong) => Err(error_at(&wrong.path.to_string(), format_args!("must be {}", wrong.expected))),
            None => request,
        }
    }

    pub(super) fn is_from_exempt_user(&self) -> bool {
        *self.is_exempt.get_or_init(|| self.exempt.covers(self.user, &self.user_groups))
    }

    pub(super) fn skips_copies(&self) -> bool {
        self.exempt.skips_copies_by(self.user)
    }

    pub(super) fn is_from_controller(&self) -> bool {
        *self.is_controller.get_or_init(|| self.exempt.is_controller(self.user))
    }

    fn read_fields(request: &Field<'a, '_>, settings: &'a Settings) -> Result<Option<Self>, RequestError> {
        let operation = required(&request.get("operation"), Field::string)?;
        if !matches!(operation, "CREATE" | "UPDATE") {
            return Ok(None);
        }
        let Some((kind, version)) = kind_and_version(request, &settings.api_group.0)? else { return Ok(None) };
        let object = required(&request.get("object"), Field::map)?;
        let (exempt, is_copy, user) = (&settings.exempt, kind.is_copy(object), request.get("userInfo"));
        if is_being_deleted(object) || (is_copy && exempt.skips_copies_by(text(&user, "username"))) {
            return Ok(None);
        }
        let old_object =
            (operation == "UPDATE").then(|| required(&request.get("oldObject"), Field::map)).transpose()?;
        // A replacement may leave the timestamp out, and the API server puts it back later.
        if old_object.is_some_and(is_being_deleted) {
            return Ok(None);
        }
        let kind_name = text(&request.get("kind"), "kind");
        Ok(Some(Self {
            kind,
            version,
            is_copy,
            exempt,
            is_exempt: OnceCell::new(),
            is_controller: OnceCell::new(),
            identity: Identity::read(kind, kind_name, object, text(request, "namespace"), text(request, "name")),
            user: text(&user, "username"),
            user_groups: user.get("groups").items().filter_map(|group| group.string()).collect(),
            object,
            old_object,
            arena: request.path.arena,
        }))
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
            let parent = GroupKind::of_resource(text(&resource, "resource"));
            (parent.filter(|_| text(&resource, "group") == api_group).map(Kind::Scale), resource)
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
