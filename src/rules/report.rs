//! How a rule says what it found.

use std::fmt::Arguments;

use model::document::{Arena, Path};
use model::objects::Object;
use model::objects::edit::Edit;
use model::syntax::quantity::Quantity;

/// The words stay unformatted until someone will read them, since most of a long list is cut.
#[derive(Clone, Copy)]
pub(crate) struct Observation<'o> {
    pub path: &'o Path<'o>,
    /// The values that the verdict rests on. A fault is old only while all of them stay the same.
    pub judged: &'o [&'o str],
    /// Values that do not decide the verdict, but make it a new fault when they change.
    pub details: &'o [&'o str],
    /// What is wrong, and what will come of it.
    pub problem: Arguments<'o>,
    /// What to write instead.
    pub remedy: Arguments<'o>,
    /// Other fields that the verdict rests on. The first that lies in another object is shown too.
    pub other_paths: &'o [&'o Path<'o>],
    /// How far a number is above its bound, or if negative below it. A step toward the bound is never denied.
    pub excess: Option<i64>,
    /// Tells apart the bounds that one number is held to, such as those of two resources.
    pub bound: &'o str,
    /// Whether the update makes some part of it worse, which no gain elsewhere makes up for.
    pub is_worse: bool,
    /// Whether an object that was not read could lift the finding. It is then never a denial.
    pub is_unconfirmed: bool,
    /// Whether the fault lies in another object, which is already stored. It is then never a denial.
    pub is_stored_elsewhere: bool,
    /// Whether the harm is too small or too unsure for a denial, whatever action the rule has.
    pub is_only_a_warning: bool,
    /// Whether many pool entries find the same. It is then reported once, for their Cluster.
    pub is_shared: bool,
    pub edit: Option<&'o Edit>,
}

impl<'o> Observation<'o> {
    pub(super) fn new(
        path: &'o Path<'o>,
        judged: &'o [&'o str],
        problem: Arguments<'o>,
        remedy: Arguments<'o>,
    ) -> Self {
        Self {
            path,
            judged,
            details: &[],
            problem,
            remedy,
            other_paths: &[],
            excess: None,
            bound: "",
            is_worse: false,
            is_unconfirmed: false,
            is_stored_elsewhere: false,
            is_only_a_warning: false,
            is_shared: false,
            edit: None,
        }
    }

    pub(super) fn resting_on(self, other_paths: &'o [&'o Path<'o>]) -> Self {
        Self { other_paths, ..self }
    }

    pub(super) fn unconfirmed_if(self, is_unconfirmed: bool) -> Self {
        Self { is_unconfirmed, ..self }
    }

    pub(super) fn stored_if(self, is_stored_elsewhere: bool) -> Self {
        Self { is_stored_elsewhere, ..self }
    }

    pub(super) fn only_a_warning(self) -> Self {
        Self { is_only_a_warning: true, ..self }
    }

    /// For an amount above its bound. `None` is no limit at all, from which any limit is a step toward the bound.
    pub(super) fn above_bound(self, amount: Option<Quantity>) -> Self {
        Self { excess: Some(amount.map_or(i64::MAX, Quantity::rank)), ..self }
    }

    pub(super) fn past_bound(self, number: i32, bound: i32) -> Self {
        Self { excess: Some(i64::from(number) - i64::from(bound)), ..self }
    }
}

pub(crate) struct Report<'r>(pub &'r mut dyn FnMut(Observation<'_>));

impl Report<'_> {
    /// A warning that a Cluster gets once for all its pool entries, at their list.
    pub(super) fn warn_once(&mut self, object: &Object<'_>, seen: Observation<'_>) {
        match object.entry {
            Some(entry) => {
                self.add(Observation { path: &entry.path.parent(), is_shared: true, ..seen }.only_a_warning())
            }
            None => self.add(seen.only_a_warning()),
        }
    }

    pub(super) fn add(&mut self, observation: Observation<'_>) {
        self.0(observation);
    }

    pub(super) fn fault(&mut self, path: &Path<'_>, judged: &[&str], problem: Arguments<'_>, remedy: Arguments<'_>) {
        self.add(Observation::new(path, judged, problem, remedy));
    }

    /// Tells the writer of a setting that the object could not be held to.
    pub(super) fn unchecked(&mut self, path: &Path<'_>, problem: Arguments<'_>, remedy: Arguments<'_>) {
        self.add(Observation::new(path, &[], problem, remedy).only_a_warning());
    }

    /// A fault that `edit` mends. The words are shown when fixes are off.
    pub(super) fn fix(&mut self, edit: &Edit, judged: &[&str], problem: Arguments<'_>, remedy: Arguments<'_>) {
        self.add(Observation {
            edit: Some(edit),
            ..Observation::new(&edit.path(&Arena::new()), judged, problem, remedy)
        });
    }
}
