//! Views of the objects that the rules judge. They carry field paths and hide API versions.
//!
//! The small views make up an [`Object`]. `providers` and `read` fill one in from a document.

mod class_merge;
pub(crate) mod edit;
pub(crate) mod identity;
pub(crate) mod infrastructure;
pub(crate) mod keys;
pub(crate) mod kind;
pub(crate) mod kubelet;
pub(crate) mod limits;
pub(crate) mod marker;
pub(crate) mod metadata;
pub(crate) mod node_group;
pub(crate) mod node_pool;
mod object;
pub(crate) mod patched;
pub(crate) mod pool_entry;
pub(crate) mod providers;
mod read;
pub(crate) mod reference;
pub(crate) mod replicas;
pub(crate) mod scalable;
pub(crate) mod taints;
pub(crate) mod workload;

pub(crate) use class_merge::StoredEntries;
pub(crate) use object::{Object, ScaledGroup, UnreadableText};
pub(crate) use read::may_shape_nodes;
