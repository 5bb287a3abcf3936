//! Which changes to a `spec` replace machines, as each controller compares them.
//!
//! `--plan` and the rule `machines-replaced` both ask here. Every function takes the old and the new `spec`, in any
//! API version, and names fields as the new one spells them.

mod content;
pub(crate) mod control_plane;
mod difference;
mod harmless;
pub(crate) mod kubeadm;
pub(crate) mod node_group;
pub(crate) mod node_pool;
pub(crate) mod placeholders;

pub(crate) use crate::document::is_same;
pub(crate) use content::{Defaults, compare, compare_below};
pub(crate) use difference::{Difference, at, describe, doubt_all, first_set};
pub use harmless::{is_harmless, shown_key};
pub(crate) use placeholders::has_placeholder;
