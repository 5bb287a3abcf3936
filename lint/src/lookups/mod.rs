//! Answers the engine's questions from the manifests.

mod catalog;
mod missing;
mod related;

pub(crate) use catalog::Catalog;
pub(crate) use missing::NotesMissing;
pub(crate) use related::{Related, used_class};
