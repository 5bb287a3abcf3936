//! What a run found. Its JSON form is the command's `--format json`, and so a public interface.

mod coverage;
mod diagnostic;
mod document;
mod inventory;
mod object;
mod phrases;
mod plan;
mod rule;

use std::collections::{BTreeMap, HashMap};

pub use coverage::{PassedOver, UnreadKind};
pub use diagnostic::{Diagnostic, Level, PlacedObject};
pub use document::{Document, Verdict};
use fleet::why::WhyAnswer;
pub use inventory::{GroupRow, Inventory, Numbers, PolicyAdditions, PredictedNode, TotalRow};
pub use object::Object;
pub use phrases::{counted, some_of};
pub use plan::{Plan, ReportedCause, ReportedChange};
pub use rule::rules;
pub(crate) use rule::{CHARACTER_LOOKALIKE, FIELD_UNKNOWN, KEY_REPEATED};
use serde::Serialize;

use crate::read::{InputError, Place};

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
    /// How many files and documents were not judged.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub passed_over: BTreeMap<PassedOver, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread_kinds: Vec<UnreadKind>,
    /// Why no object was checked, if none was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nothing_checked: Option<String>,
    #[serde(flatten)]
    pub inventory: Option<Inventory>,
    #[serde(flatten)]
    pub why: Option<WhyAnswer<Place>>,
    #[serde(flatten)]
    pub plan: Option<Plan>,
    /// In the order of the input.
    #[serde(skip)]
    pub documents: Vec<Document>,
}

impl From<InputError> for Report {
    fn from(error: InputError) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

impl Report {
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

    pub(crate) fn pass_over(&mut self, why: PassedOver) {
        *self.passed_over.entry(why).or_default() += 1;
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
        } else if self.passed_over.keys().any(|why| !matches!(why, PassedOver::OtherFile | PassedOver::Hidden)) {
            "every file was passed over".to_owned()
        } else {
            "the input holds no documents. In a folder, only .yaml, .yml and .json files are read".to_owned()
        }
    }

    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}
