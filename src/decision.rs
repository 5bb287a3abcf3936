//! What the policy concludes about a request.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::document::{Members, splice};
use crate::objects::edit::Edit;
use crate::rules::Observation;

/// What a finding does to the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The request is refused.
    Denied,
    /// The request passes with a warning.
    Warned,
    /// The policy mends the object.
    Fixed,
}

/// One thing that a rule found. Its path and its words are printable ASCII, with users' text escaped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: &'static str,
    /// What the finding does to the request.
    pub outcome: Outcome,
    /// The field, for people.
    pub path: String,
    /// The field as a JSON pointer. It may lead to a field that is absent.
    pub pointer: String,
    /// The values that the verdict rests on, as they were written.
    pub values: Vec<String>,
    /// What is wrong, and what will come of it.
    pub problem: String,
    /// What to write instead.
    pub remedy: String,
    /// Why a denial became a warning, if it did.
    pub excuse: Option<&'static str>,
    /// What a fix writes to the field. `None` if it removes the field, or is no fix.
    pub new_value: Option<Value>,
    pub(crate) short_path: String,
}

impl Finding {
    pub(crate) fn new(
        rule: &'static str,
        outcome: Outcome,
        excuse: Option<&'static str>,
        seen: &Observation<'_>,
    ) -> Self {
        Self {
            rule,
            outcome,
            path: seen.path.to_string(),
            pointer: seen.path.pointer(),
            values: seen.judged.iter().map(|value| (*value).to_owned()).collect(),
            problem: seen.problem.to_string(),
            remedy: seen.remedy.to_string(),
            excuse,
            new_value: seen.edit.and_then(Edit::value),
            short_path: format!("{:#}", seen.path),
        }
    }
}

/// The findings on one request.
#[derive(Default)]
pub struct Decision {
    pub(crate) is_judged: bool,
    pub(crate) denials: Tally,
    pub(crate) warnings: Tally,
    pub(crate) fixes: Vec<(Finding, Edit)>,
    pub(crate) lookup_failure: Option<String>,
}

/// The first findings of a kind, and a count of the rest.
#[derive(Default)]
pub(crate) struct Tally {
    pub kept: Vec<Finding>,
    pub left_out: usize,
}

impl Decision {
    /// False if no rule ran, as for an unknown kind or an object that is being deleted.
    pub fn is_judged(&self) -> bool {
        self.is_judged
    }

    /// Denials, then warnings, then fixes, each in the order of the rules.
    ///
    /// A denied request is not patched, so its fixes are those that would follow once it is mended.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.denials.kept.iter().chain(&self.warnings.kept).chain(self.fixes.iter().map(|(finding, _)| finding))
    }

    pub(crate) fn patch(&self, object: Members<'_>) -> serde_json::Result<Box<RawValue>> {
        let edits: Vec<_> =
            self.fixes.iter().map(|(finding, edit)| (edit.names(), finding.new_value.as_ref())).collect();
        splice(object, &edits.iter().map(|(names, value)| (names.as_slice(), *value)).collect::<Vec<_>>())
    }
}

impl Tally {
    pub(crate) fn add(&mut self, most: usize, finding: impl FnOnce() -> Finding) {
        if self.kept.len() < most {
            self.kept.push(finding());
        } else {
            self.left_out += 1;
        }
    }
}
