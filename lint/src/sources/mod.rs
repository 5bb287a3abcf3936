//! Where objects come from. Each source fills one side of the store.

// Each module uses only those above it.
mod file;

mod dump;
mod kustomize;

mod flux;
mod walk;

mod live;
mod paths;
mod terraform;

pub use file::{is_stdin, read_named};
pub(crate) use kustomize::KUSTOMIZATIONS;
pub use live::LiveDumps;
pub use paths::{Paths, refuse_own_base};
pub use terraform::TerraformPlan;
pub(crate) use terraform::is_cloud_group;

use crate::store::Manifests;

pub trait ObjectSource {
    /// What it cannot read goes among the side's errors, so that a snapshot knows what it lacks.
    fn add_to(&self, side: &mut Manifests);
}
