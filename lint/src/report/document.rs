//! What became of one document.

use serde::Serialize;

use super::object::Object;
use crate::read::Place;

/// A YAML document, or an item of a list.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    /// Where it starts or, if it is unreadable, where its fault is.
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub object: Object,
    pub verdict: Verdict,
    /// Why it was not judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Positions among the report's findings.
    pub findings: Vec<usize>,
    pub notes: Vec<String>,
    /// The object as YAML, with its fixes applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<String>,
    /// The same with only the fixes that draw no finding when a manifest declares them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed_manifest: Option<String>,
    /// The object printed the same way without any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfixed: Option<String>,
}

/// The first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Unreadable,
    NotJudged,
    Denied,
    Warned,
    Fixed,
    Accepted,
}

impl Document {
    pub(crate) fn new(place: Place, object: Object, verdict: Verdict) -> Self {
        let place = Place { excerpt: None, ..place };
        Self {
            place,
            object,
            verdict,
            reason: None,
            findings: vec![],
            notes: vec![],
            fixed: None,
            fixed_manifest: None,
            unfixed: None,
        }
    }

    pub(crate) fn because(self, reason: &str) -> Self {
        Self { reason: Some(reason.to_owned()), ..self }
    }
}
