//! What the objects of Cluster API and Karpenter mean.
//!
//! The admission policy, the plan and `--why` all read objects through this crate, so that they hold one opinion. It
//! serves this project's own crates, and may change in any release.

// Each module uses only those above it.
mod change;

pub mod sort;

pub mod text;

pub mod syntax;

pub mod document;

pub mod go_template;

pub mod patches;

pub mod objects;

pub mod nodes;

pub mod manifest;

pub mod rollout;

pub use change::Change;
