//! How a rule says what it found.

use std::fmt::Arguments;

use crate::document::Path;
use crate::objects::edit::Edit;

/// The words stay unformatted until someone will read them, since most of a long list is cut.
pub(crate) struct Observation<'o> {
    pub path: &'o Path<'o>,
    /// The values that the verdict rests on. A fault is old only while all of them stay the same.
    pub judged: &'o [&'o str],
    /// What is wrong, and what will come of it.
    pub problem: Arguments<'o>,
    /// What to write instead.
    pub remedy: Arguments<'o>,
    pub edit: Option<&'o Edit>,
}

pub(crate) struct Report<'r>(pub &'r mut dyn FnMut(Observation<'_>));

impl Report<'_> {
    pub(super) fn fault(&mut self, path: &Path<'_>, judged: &[&str], problem: Arguments<'_>, remedy: Arguments<'_>) {
        self.0(Observation { path, judged, problem, remedy, edit: None });
    }

    /// A fault that `edit` mends. The words are shown when fixes are off.
    pub(super) fn fix(&mut self, edit: &Edit, judged: &[&str], problem: Arguments<'_>, remedy: Arguments<'_>) {
        self.0(Observation { path: &edit.path(), judged, problem, remedy, edit: Some(edit) });
    }
}
