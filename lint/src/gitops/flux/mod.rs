//! Flux's Kustomizations and HelmReleases.

// Each module uses only those above it.

mod data;
mod expression;
mod target_path;

mod kustomization;
mod release;
mod variables;

pub use data::Lookup;
pub use kustomization::{kustomization_for, without_missing_components};
pub use release::{ReleaseValues, release_name, release_namespace, release_values};
pub use variables::{Variables, is_substituted};
