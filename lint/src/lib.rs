//! Runs the policy over plain manifests.
//!
//! This library serves the command line, the playground and the demo. It is not a public interface:
//! programs should use the command's `--format json`, or the `node-autoscaling-policy` crate.

#![doc(hidden)]

mod check;
mod class;
mod class_change;
mod diagnostic;
mod fixed;
mod found;
mod groups;
mod kinds;
mod manifest;
mod manifests;
mod read;
mod related;
mod report;
mod settings;
mod succession;

pub use check::{Options, check, check_with};
pub use diagnostic::{Diagnostic, Level, PlacedObject};
pub use found::Kustomization;
pub use groups::{Group, Inventory, Prediction, Total, list};
pub use kinds::Kinds;
pub use manifest::{Manifest, User};
pub use manifests::Manifests;
pub use read::{Excerpt, MAX_FILE_BYTES, Place, Source};
pub use report::{Document, InputError, Object, PassedOver, Report, UnreadKind, Verdict};
pub use settings::{read_named_policy, read_policy, read_settings};
