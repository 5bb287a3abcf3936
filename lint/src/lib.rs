//! Runs the policy over plain manifests.
//!
//! This library serves the command line, the playground and the demo. It is not a public interface:
//! programs should use the command's `--format json`, or the `node-autoscaling-policy` crate.

#![doc(hidden)]

mod check;
mod fixed;
mod manifest;
mod manifests;
mod read;
mod report;
mod settings;
mod succession;

pub use check::{Options, check, check_with};
pub use manifest::{Manifest, User};
pub use manifests::Manifests;
pub use read::{Excerpt, MAX_FILE_BYTES, Place, Source, too_large};
pub use report::{Diagnostic, Document, InputError, Level, Object, PassedOver, PlacedObject, Report, Verdict};
pub use settings::{read_named_policy, read_policy, read_settings};
