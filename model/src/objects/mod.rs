//! Views of the objects that the rules judge. They carry field paths and hide API versions.
//!
//! The small views make up an [`Object`]. `providers` and `read` fill one in from a document.

mod class_merge;
pub mod edit;
pub mod identity;
pub mod infrastructure;
pub mod keys;
pub mod kind;
pub mod kubelet;
pub mod limits;
pub mod marker;
pub mod metadata;
pub mod node_group;
pub mod node_pool;
pub mod node_sources;
mod object;
pub mod patched;
pub mod pool_entry;
pub mod providers;
mod read;
pub mod reference;
pub mod replicas;
pub mod scalable;
pub mod taints;
pub mod workload;

pub use class_merge::StoredEntries;
pub use object::{Object, ScaledGroup, UnreadableText};
pub use read::{PatchedTemplate, TemplatePatches, may_shape_nodes};
