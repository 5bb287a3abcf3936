//! Flux's Kustomizations and HelmReleases.

// Each module uses only those above it.

mod data;
mod expression;
mod target_path;

mod kustomization;
mod release;
mod variables;

pub(crate) use kustomization::{kustomization_for, without_missing_components};
pub(crate) use release::{release_name, release_namespace, release_values};
pub(crate) use variables::{Variables, is_substituted};
