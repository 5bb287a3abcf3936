//! What the policy concludes about a request.

use std::collections::BTreeSet;

use model::document::{Members, Path, splice};
use model::objects::edit::Edit;
use model::objects::identity::Identity;
use model::text::{Escaped, keep_words};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::rules::Observation;

/// Room for a few sentences and a link.
const REASON_LENGTH: usize = 500;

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

/// Why a denial became a warning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Excuse {
    ExemptAccount,
    AlreadyStored,
    StepTowardBound,
    WriterUnknown,
    Unconfirmed,
    NotEnforced,
}

impl Excuse {
    fn words(self) -> &'static str {
        match self {
            Self::ExemptAccount => "exempt account",
            Self::AlreadyStored => "already stored",
            Self::StepTowardBound => "a step toward the right value",
            Self::WriterUnknown => "some users may write it",
            Self::Unconfirmed => "a related object was not read",
            Self::NotEnforced => "it would be denied if enforce were true",
        }
    }

    /// For where there is little room.
    pub(crate) fn in_short(self) -> &'static str {
        if self == Self::NotEnforced { "It would be denied" } else { "Not denied" }
    }
}

/// The object, or the pool entry in it, that something is about. Its names are users' text, unescaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subject {
    /// The object's kind.
    pub kind: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    /// The object's name.
    pub name: String,
    /// The Cluster that it is, or belongs to.
    pub cluster: Option<String>,
    /// A pool entry's name, also for what was made from that entry; else a node group's own name.
    pub pool: Option<String>,
}

impl From<Identity<'_>> for Subject {
    fn from(identity: Identity<'_>) -> Self {
        // No valid name is longer, and a huge one would be copied into every finding.
        let bounded = |name: &str| name[..name.floor_char_boundary(253)].to_owned();
        Self {
            kind: bounded(identity.kind),
            namespace: bounded(identity.namespace.unwrap_or_default()),
            name: bounded(identity.name),
            cluster: identity.cluster.map(bounded),
            pool: identity.pool.map(bounded),
        }
    }
}

/// A field of an object that was looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The group and version in which the object was asked for.
    pub api_version: String,
    /// The object's kind.
    pub kind: String,
    /// The object's namespace.
    pub namespace: String,
    /// The object's name.
    pub name: String,
    /// The field as a JSON pointer.
    pub pointer: String,
}

impl Source {
    fn of(path: &Path<'_>) -> Option<Self> {
        let (object, pointer) = path.source()?;
        let [api_version, kind, namespace, name] =
            [object.api_version, object.kind, object.namespace, object.name].map(str::to_owned);
        Some(Self { api_version, kind, namespace, name, pointer })
    }
}

/// One thing that a rule found. Its path and its words are printable ASCII, with users' text escaped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: &'static str,
    /// What the finding does to the request.
    pub outcome: Outcome,
    /// What it was found in.
    pub subject: Subject,
    /// The field, for people.
    pub path: String,
    /// The field as a JSON pointer. It may lead to a field that is absent.
    pub pointer: String,
    /// A second place that the verdict rests on, such as the line of a class that a pool entry inherits.
    pub source: Option<Source>,
    /// The values that the verdict rests on, as they were written.
    pub values: Vec<String>,
    /// What is wrong, and what will come of it.
    pub problem: String,
    /// What to write instead.
    pub remedy: String,
    /// Why a denial became a warning, if it did.
    pub excuse: Option<&'static str>,
    /// The override without which this finding would be absent or different: by its reason, else by its position.
    pub changed_by: Option<String>,
    /// What a fix writes to the field. `None` if it removes the field, or is no fix.
    pub new_value: Option<Value>,
    pub(crate) short_path: String,
    pub(crate) why_excused: Option<Excuse>,
}

impl Finding {
    pub(crate) fn new(
        rule: &'static str,
        outcome: Outcome,
        excuse: Option<Excuse>,
        identity: Identity<'_>,
        seen: &Observation<'_>,
    ) -> Self {
        Self {
            rule,
            outcome,
            subject: identity.into(),
            path: seen.path.to_string(),
            pointer: seen.path.pointer(),
            source: [seen.path].iter().chain(seen.other_paths).find_map(|path| Source::of(path)),
            values: seen.judged.iter().map(|value| (*value).to_owned()).collect(),
            problem: seen.problem.to_string(),
            remedy: seen.remedy.to_string(),
            excuse: excuse.map(Excuse::words),
            new_value: seen.edit.and_then(Edit::value),
            why_excused: excuse,
            changed_by: None,
            short_path: format!("{:#}", seen.path),
        }
    }

    pub(crate) fn name_override(&mut self, position: usize, reason: Option<&str>) {
        self.changed_by = Some(match reason.filter(|reason| !reason.trim().is_empty()) {
            Some(reason) => {
                // A YAML block ends in a line break, and may hold more.
                let one_line = reason.split_whitespace().collect::<Vec<_>>().join(" ");
                format!("override: {}", keep_words(&Escaped(&one_line, 2 * REASON_LENGTH).to_string(), REASON_LENGTH))
            }
            None => format!("overrides[{position}]"),
        });
    }
}

/// The findings on one request.
#[derive(Default)]
pub struct Decision {
    pub(crate) is_judged: bool,
    pub(crate) denials: Tally,
    pub(crate) warnings: Tally,
    pub(crate) fixes: Vec<(Finding, Edit)>,
    pub(crate) lookup_failures: Vec<String>,
    /// By position, the overrides that match or do not, as a placeholder turns out.
    pub(crate) undetermined_overrides: BTreeSet<usize>,
}

/// The first findings of a kind, and a count of them all.
#[derive(Default)]
pub(crate) struct Tally {
    pub kept: Vec<Finding>,
    pub count: usize,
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

    /// How many denials and warnings were counted but not kept.
    pub fn left_out(&self) -> usize {
        self.denials.left_out() + self.warnings.left_out()
    }

    /// For each related object that could not be read, a sentence that says which and why. The rules ran without it.
    pub fn lookup_failures(&self) -> &[String] {
        &self.lookup_failures
    }

    /// What a manifest left open, and so was not checked.
    pub fn notes(&self) -> Vec<String> {
        let note = |first: &usize| {
            let others = self.undetermined_overrides.len() - 1;
            let others = if others > 0 { format!(" or {others} more") } else { String::new() };
            format!(
                "which override applies is not known, as a name holds a placeholder; what overrides[{first}]{others} would change was not checked"
            )
        };
        self.undetermined_overrides.first().map(note).into_iter().collect()
    }

    /// Takes back [`count_in`](Self::count_in).
    pub(crate) fn count_out(&mut self, outcome: Outcome) {
        self.denials.count -= usize::from(outcome == Outcome::Denied);
        self.warnings.count -= usize::from(outcome == Outcome::Warned);
    }

    /// Counts a finding, and says whether it is among the first `limit` of its kind, which are kept.
    pub(crate) fn count_in(&mut self, outcome: Outcome, limit: usize) -> bool {
        let tally = match outcome {
            Outcome::Denied => &mut self.denials,
            Outcome::Warned => &mut self.warnings,
            Outcome::Fixed => return true,
        };
        tally.count += 1;
        tally.count <= limit
    }

    pub(crate) fn add(&mut self, finding: Finding, edit: Option<Edit>) {
        match (finding.outcome, edit) {
            (Outcome::Fixed, Some(edit)) => self.fixes.push((finding, edit)),
            (Outcome::Denied, _) => self.denials.kept.push(finding),
            _ => self.warnings.kept.push(finding),
        }
    }

    pub(crate) fn patch(&self, object: Members<'_>) -> serde_json::Result<Box<RawValue>> {
        let edits: Vec<_> =
            self.fixes.iter().map(|(finding, edit)| (edit.names(), finding.new_value.as_ref())).collect();
        splice(object, &edits.iter().map(|(names, value)| (names.as_slice(), *value)).collect::<Vec<_>>())
    }
}

impl Tally {
    pub(crate) fn left_out(&self) -> usize {
        self.count - self.kept.len()
    }
}
