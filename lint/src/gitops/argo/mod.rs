//! Argo CD's Applications and ApplicationSets.

// Each module uses only those above it.

mod build_variables;
mod kustomize;
mod source;

mod parameters;
mod template;

mod git;

mod generators;

mod set;

pub(crate) use git::Repository;
pub(crate) use set::{applications, template_sources};
pub(crate) use source::{Source, Tool, sources, with_overrides, without_globs};
