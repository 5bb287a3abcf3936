//! Why something does not happen, and what to do about it.

use model::text::keep_start;
use serde::Serialize;

use crate::Place;

/// No valid names and labels make a longer sentence.
const MAX_SENTENCE_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Label,
    LabelUnseen,
    Taint,
    TooSmall,
    AtMax,
    NotAutoscaled,
    NoCapacity,
    Broken,
    Ignored,
    AtMin,
    Disabled,
    Busy,
    PodProtected,
    PodUnmanaged,
    LocalStorage,
    SystemPod,
    Pdb,
    NoRoom,
    Budget,
    /// What the input does not tell, or what is not simulated.
    Unknown,
}

/// `P` is a [`Place`] in an object, until the caller has found it in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason<P = Place> {
    pub code: Code,
    pub message: String,
    pub remedy: String,
    #[serde(flatten)]
    pub place: Option<P>,
    /// For [`Code::Label`], the label's key, by which a report folds groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl Reason {
    pub(crate) fn new(code: Code, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Self {
        let [message, remedy] = [message.as_ref(), remedy.as_ref()].map(|it| keep_start(it, MAX_SENTENCE_BYTES));
        Self { code, message, remedy, place: None, label: None }
    }

    pub(crate) fn unknown(message: impl AsRef<str>, remedy: impl AsRef<str>) -> Self {
        Self::new(Code::Unknown, message, remedy)
    }

    pub(crate) fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }
}

/// What the checks have found about one group, pod or Node.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// Each holds whatever else is true.
    pub certain: Vec<Reason>,
    /// Each may hold.
    pub possible: Vec<Reason>,
    /// These decide nothing.
    pub remarks: Vec<Reason>,
}

impl Findings {
    pub(crate) fn add(&mut self, reason: Reason) {
        self.add_if_sure(reason.code != Code::Unknown, reason);
    }

    pub(crate) fn add_if_sure(&mut self, is_sure: bool, reason: Reason) {
        if is_sure { self.certain.push(reason) } else { self.possible.push(reason) }
    }

    /// What seemed certain is now only possible, for this reason.
    pub(crate) fn cast_doubt(&mut self, reason: Reason) {
        self.possible.append(&mut self.certain);
        self.possible.push(reason);
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.certain.extend(other.certain);
        self.possible.extend(other.possible);
        self.remarks.extend(other.remarks);
    }

    pub(crate) fn is_clear(&self) -> bool {
        self.certain.is_empty() && self.possible.is_empty()
    }

    /// One of the three verdicts, with the reasons that lead to it.
    pub(crate) fn decide<V>(self, [held, unknown, clear]: [V; 3]) -> (V, Vec<Reason>) {
        if !self.certain.is_empty() {
            (held, self.certain)
        } else if !self.possible.is_empty() {
            (unknown, self.possible)
        } else {
            (clear, self.remarks)
        }
    }
}

impl Extend<Reason> for Findings {
    fn extend<T: IntoIterator<Item = Reason>>(&mut self, reasons: T) {
        reasons.into_iter().for_each(|reason| self.add(reason));
    }
}
