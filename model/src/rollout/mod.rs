//! Which changes to a `spec` replace machines, as each controller compares them.
//!
//! `--plan` and the rule `machines-replaced` both ask here. Every function takes the old and the new `spec`, in any
//! API version, and names fields as the new one spells them.

mod content;
pub mod control_plane;
mod difference;
mod harmless;
pub mod kubeadm;
pub mod node_group;
pub mod node_pool;
pub mod placeholders;

pub use content::{Defaults, compare, compare_below};
pub use difference::{Difference, at, describe, doubt_all, first_set};
pub use harmless::{is_harmless, shown_key};
pub use placeholders::has_placeholder;
