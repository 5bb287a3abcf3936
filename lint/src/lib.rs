//! Runs the policy over plain manifests.
//!
//! This library serves the command line, the playground and the demo. It is not a public interface:
//! programs should use the command's `--format json`, or the `node-autoscaling-policy` crate.

#![doc(hidden)]

mod check;
mod manifests;
mod placeholder;
mod report;
mod settings;
mod source;
mod yaml;

pub use check::check;
pub use manifests::{Manifest, Manifests};
pub use report::{Diagnostic, InputError, Level, Report};
pub use settings::{read_policy, read_settings};
pub use source::{Excerpt, MAX_FILE_BYTES, Place};
