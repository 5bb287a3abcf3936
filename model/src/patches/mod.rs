//! A ClusterClass's patches: what each selects, what it writes, and which variables it reads.
//!
//! Admission and the plan read them alike, and run them differently. Admission runs those that write labels and sizes,
//! each by itself, since it has no templates. The plan applies them all to the class's templates.

pub mod builtin;
mod holder;
mod json_ref;
mod read;
mod variable;

pub use holder::TemplateHolder;
pub use json_ref::JsonRef;
pub use read::{ClassPatch, ExternalPatch, PatchDefinition, PatchOperation, PatchSelector, ValueSource};
pub use variable::{look_up, value_at};
