//! What a run found. Its JSON form is the command's `--format json`, and so a public interface.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Level};
use crate::groups::Inventory;
use crate::kinds::Kinds;
use crate::manifest::Manifest;
use crate::manifests::Manifests;
use crate::read::Place;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How many objects the rules ran on.
    pub checked: usize,
    pub findings: Vec<Diagnostic>,
    pub errors: Vec<InputError>,
    /// What the verdict could not take into account. A note never fails a run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<InputError>,
    /// How many of the files in folders were not read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub passed_over: BTreeMap<PassedOver, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread_kinds: Vec<UnreadKind>,
    /// Why no object was checked, if none was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nothing_checked: Option<String>,
    #[serde(flatten)]
    pub inventory: Option<Inventory>,
    /// In the order of the input.
    #[serde(skip)]
    pub documents: Vec<Document>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PassedOver {
    Template,
    Patch,
    NothingToJudge,
    TooLarge,
    BrokenLink,
    Excluded,
    Previous,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Object {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// A kind of Cluster API's or Karpenter's that is not read, or a near miss of one that is.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnreadKind {
    pub group: String,
    pub kind: String,
    pub count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near_miss_of: Option<String>,
    /// The first of them.
    #[serde(flatten)]
    pub place: Place,
}

/// A YAML document, or an item of a list.
#[derive(Clone, Serialize)]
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
    /// The object printed the same way without them.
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

/// Input that could not be checked.
#[derive(Serialize)]
pub struct InputError {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

impl InputError {
    pub fn in_file(name: &str, message: impl ToString) -> Self {
        Self { place: Place::whole_file(name), message: message.to_string() }
    }
}

impl From<InputError> for Report {
    fn from(error: InputError) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

impl Report {
    /// Starts with all that reading the manifests has shown.
    pub(crate) fn on(manifests: &mut Manifests, kinds: &Kinds) -> Self {
        let mut errors = std::mem::take(&mut manifests.errors);
        let untyped = manifests.iter().filter_map(|it| kinds.fault_in_type(it).map(|fault| (it.place("/kind"), fault)));
        errors.extend(untyped.map(|(place, fault)| InputError { place, message: fault.into() }));
        let (passed_over, unread_kinds) = (manifests.passed_over.clone(), kinds.unread(manifests.iter()));
        Self { errors, passed_over, unread_kinds, ..Self::default() }
    }

    /// Notes with the same words become one, at the first place.
    pub(crate) fn add_notes(&mut self, notes: impl IntoIterator<Item = (Place, String)>) {
        let mut seen: HashMap<String, (usize, usize)> = HashMap::new();
        for (place, message) in notes {
            let (_, repeats) = seen.entry(message.clone()).or_insert((self.notes.len(), 0));
            if *repeats == 0 {
                self.notes.push(InputError { place, message });
            }
            *repeats += 1;
        }
        for (at, repeats) in seen.into_values().filter(|(_, repeats)| *repeats > 1) {
            self.notes[at].message += &format!(" (here, and in {} more)", repeats - 1);
        }
    }

    pub(crate) fn why_nothing(&self) -> String {
        let mut reasons: Vec<&str> = Vec::new();
        for document in self.documents.iter().filter(|document| document.verdict == Verdict::NotJudged) {
            reasons.extend(document.reason.as_deref().filter(|reason| reasons.len() < 4 && !reasons.contains(reason)));
        }
        if !self.errors.is_empty() {
            "the input could not be read".to_owned()
        } else if self.passed_over.contains_key(&PassedOver::Template) {
            "no file but the templates holds a kind that the rules read. Render them, and pipe the output in".to_owned()
        } else if !reasons.is_empty() {
            format!("each document was left alone, as {}", reasons.join(", or "))
        } else if !self.passed_over.is_empty() {
            "every file was passed over".to_owned()
        } else {
            "the input holds no documents. In a folder, only .yaml, .yml and .json files are read".to_owned()
        }
    }

    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}

impl Document {
    pub(crate) fn new(place: Place, object: Object, verdict: Verdict) -> Self {
        let place = Place { excerpt: None, ..place };
        Self { place, object, verdict, reason: None, findings: vec![], notes: vec![], fixed: None, unfixed: None }
    }

    pub(crate) fn of(manifest: &Manifest, verdict: Verdict) -> Self {
        Self::new(manifest.place(""), manifest.object(), verdict)
    }

    pub(crate) fn because(self, reason: &str) -> Self {
        Self { reason: Some(reason.to_owned()), ..self }
    }
}

impl UnreadKind {
    /// As kubectl writes it, such as `NodePool.karpenter.sh`.
    pub fn full_name(group: &str, kind: &str) -> String {
        if group.is_empty() { kind.to_owned() } else { format!("{kind}.{group}") }
    }
}

impl Object {
    /// As in `default/workers`.
    pub fn full_name(&self) -> String {
        let name = if self.name.is_empty() { "(no name)" } else { &self.name };
        if self.namespace.is_empty() { name.to_owned() } else { format!("{}/{name}", self.namespace) }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.full_name())
    }
}
