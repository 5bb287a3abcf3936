//! Clusters with a topology: their pool entries and their control plane, through their class.
//!
//! The topology controller makes each group's templates by applying the class's patches to the class's templates. It
//! replaces the machines whenever the result differs from the last one. So the plan makes both results, and compares
//! them. A thousand Clusters may share a class, so whatever rests only on classes is worked out once, and cached.

// Each module uses only those above it.
mod patch_step;
mod variables;

mod class;

mod cluster;

mod class_comparison;
mod patch_data;
mod replica_cache;
mod template_comparison;

mod cache;
mod missing;

mod cluster_update;

mod entry_templates;
mod managed_control_plane;
mod without_class;

mod entry_update;

mod cluster_plan;

mod topologies;

pub(super) use topologies::Topologies;
