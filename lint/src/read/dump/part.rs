//! One object's text, cut from a dump.

use std::io;

use super::leading;
use super::page::ServedObject;
use crate::read::source::{MAX_FILE_BYTES, Place, Source, Span};
use crate::read::{Node, Parsed};

/// An API version and a kind.
pub(super) type ObjectType = (String, String);

pub(super) type Emit<'e> = dyn FnMut(Cut) -> Result<(), Stop> + 'e;

pub(super) struct Cut {
    pub bytes: Vec<u8>,
    pub line: u32,
    pub column: u32,
    pub is_json: bool,
    /// Each as far as it is known without parsing.
    pub own_type: ObjectType,
    pub list_type: ObjectType,
}

/// Why the rest of a dump cannot be read.
pub(super) struct Stop {
    pub line: Option<u32>,
    pub message: String,
}

impl Stop {
    pub(super) fn at(line: u32, message: &str) -> Self {
        Self { line: Some(line), message: message.to_owned() }
    }

    pub(super) fn unless_small(bytes: &[u8], line: u32) -> Result<(), Self> {
        if bytes.len() <= MAX_FILE_BYTES {
            return Ok(());
        }
        let limit = MAX_FILE_BYTES >> 20;
        Err(Self::at(line, &format!("this object is larger than {limit} MiB; dump it with kubectl get -o json")))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self { line: None, message: error.to_string() }
    }
}

#[derive(Clone)]
pub(crate) struct DumpPart {
    source: Source,
    is_json: bool,
    object_type: ObjectType,
    /// The API server leaves the type off the items of a list such as a PodList.
    inherits_type: bool,
    is_whole_file: bool,
}

impl DumpPart {
    pub(super) fn whole(file: &Source, bytes: Vec<u8>) -> Self {
        let source = file.part(text_of(bytes), Span::START);
        Self { source, is_json: false, object_type: ObjectType::default(), inherits_type: false, is_whole_file: true }
    }

    pub(super) fn new(file: &Source, cut: Cut) -> Self {
        let Cut { bytes, line, column, is_json, own_type, list_type: (api_version, list_kind) } = cut;
        let item_kind = list_kind.strip_suffix("List").unwrap_or(&list_kind);
        let inherits_type = own_type == ObjectType::default() && !item_kind.is_empty();
        let object_type = if inherits_type { (api_version, item_kind.to_owned()) } else { own_type };
        let source = file.part(text_of(bytes), Span { line, column, ..Span::START });
        Self { source, is_json, object_type, inherits_type, is_whole_file: false }
    }

    pub(crate) fn served(api_version: &str, kind: &str, object: ServedObject) -> Self {
        let (source, object_type) = (Source::served(object.name, object.json), (api_version.into(), kind.into()));
        Self { source, is_json: true, object_type, inherits_type: true, is_whole_file: false }
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn into_source(self) -> Source {
        self.source
    }

    pub(crate) fn is_whole_file(&self) -> bool {
        self.is_whole_file
    }

    /// Only where it was.
    pub(crate) fn without_text(&self) -> Self {
        let source = self.source.part(String::new(), self.source.start);
        Self { source, object_type: ObjectType::default(), ..*self }
    }

    pub(crate) fn place(&self) -> Place {
        if let Some(place) = self.source.served_place() {
            return place;
        }
        let Span { line, column, .. } = self.source.start;
        let file = Place::whole_file(self.source.name());
        Place { line: Some(line), column: Some(column), is_piped: self.source.is_piped(), ..file }
    }

    /// The API version and the kind, if this is one object and they are known without parsing it.
    pub(crate) fn object_type(&self) -> Option<ObjectType> {
        let (api_version, kind) = &self.object_type;
        let is_sure = !kind.is_empty() && !api_version.is_empty() && (self.is_json || !self.inherits_type);
        (is_sure && !kind.ends_with("List")).then(|| self.object_type.clone())
    }

    /// Its text, if that is JSON.
    pub(crate) fn json(&self) -> Option<&str> {
        self.is_json.then(|| self.source.text())
    }

    pub(crate) fn documents(self) -> Vec<Parsed> {
        let mut documents = crate::read::documents(self.source);
        for Parsed { location, content, .. } in documents.iter_mut().filter(|_| self.inherits_type) {
            if let Ok(node @ Node::Map(_)) = content
                && node.text_at(&["kind"]).is_empty()
                && node.text_at(&["apiVersion"]).is_empty()
            {
                node.set(&["apiVersion"], self.object_type.0.as_str().into(), location.start);
                node.set(&["kind"], self.object_type.1.as_str().into(), location.start);
            }
        }
        documents
    }
}

fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Reads only as far as it must: kubectl prints these two fields first. What it does not find is empty.
pub(super) fn type_in_json(json: &[u8]) -> ObjectType {
    let text = |member: Option<&str>| member.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    leading::members(json, ["apiVersion", "kind"]).map(text).into()
}
