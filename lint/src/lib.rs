//! Runs the policy over plain manifests.
//!
//! This library serves the command line, the playground and the demo. It is not a public interface:
//! programs should use the command's `--format json`, or the `node-autoscaling-policy` crate.

// Each module uses only those above it.

mod read;

mod report;

mod store;

#[cfg(feature = "cli")]
mod gitops;
#[cfg(feature = "cli")]
pub mod sources;

#[cfg(feature = "cli")]
pub mod repository;

mod base;
mod settings;

mod judge;

mod class_changes;
mod plan;

mod check;
mod list;
mod why;

#[cfg(feature = "cli")]
pub mod cli;

pub use check::{Options, check};
pub use fleet::{Content, Pick};
pub use list::list;
pub use plan::{Outline, OutlineLine, OutlineSection};
pub use read::{
    Dump, Excerpt, InputError, MAX_DUMP_BYTES, MAX_FILE_BYTES, Page, Place, ServedObject, Source, WHOLE_FILE_BYTES,
    too_large,
};
pub use report::{
    Diagnostic, Document, GroupRow, Inventory, Level, Numbers, Object, PassedOver, PlacedObject, Plan, PolicyAdditions,
    PredictedNode, Report, ReportedCause, ReportedChange, TotalRow, UnreadKind, Verdict, counted, rules, some_of,
};
pub use settings::{Settings, read_policy, read_settings};
pub use store::{
    Edit, FluxKustomization, Kinds, Kustomization, Manifest, Manifests, Rendering, Store, Unrendered, Wants,
};
pub use why::{is_wanted_for_why, why};
