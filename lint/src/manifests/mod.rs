//! The Kubernetes objects in a set of files.

mod flux;
mod found;
mod kinds;
mod kustomization;
mod manifest;
mod misplaced_keys;
mod pairing;
mod set;
mod text_warnings;
mod user;

pub use flux::FluxKustomization;
pub use kinds::Kinds;
pub use kustomization::Kustomization;
pub use manifest::Manifest;
pub(crate) use manifest::{Identity, identity};
pub(crate) use pairing::old_versions;
pub(crate) use set::Entry;
pub use set::Manifests;
pub use user::User;
