//! Runs the policy over plain manifests.
//!
//! This library serves the command line, the playground and the demo. It is not a public interface:
//! programs should use the command's `--format json`, or the `node-autoscaling-policy` crate.

#![doc(hidden)]

// Each module uses only those above it.

mod read;

mod report;

mod manifests;

mod base;
mod lookups;
mod settings;

mod judge;

mod class_changes;
mod plan;

mod check;
mod list;
mod why;

pub use check::{Options, check, check_with};
pub use list::list;
pub use manifests::{FluxKustomization, Kinds, Kustomization, Manifest, Manifests, User};
pub use plan::{Line, Outline, PlanOptions, Section, Unrendered};
pub use read::{Dump, Excerpt, InputError, MAX_DUMP_BYTES, MAX_FILE_BYTES, Place, Source, WHOLE_FILE_BYTES, too_large};
pub use report::{
    Added, Cause, Change, Diagnostic, Document, Group, Inventory, Level, Numbers, Object, PassedOver, PlacedObject,
    Plan, Prediction, Report, Rule, Total, UnreadKind, Verdict, counted, rules, some_of,
};
pub use settings::{Settings, read_policy, read_settings};
pub use why::{Dumps, kinds_for_why, why};
