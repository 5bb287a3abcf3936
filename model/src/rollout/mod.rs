//! Which changes to a `spec` replace machines, as each controller compares them.
//!
//! `--plan` and the rule `machines-replaced` both ask here. A comparison takes the old and the new `spec`, in any API
//! version, and names fields as the new one spells them.

// Each module uses only those above it.
mod doubt;
mod harmless;
mod placeholders;

mod value_change;

mod list_edit;

mod difference;

mod content;

pub mod in_place;
pub mod kubeadm;
pub mod node_group;

pub mod control_plane;
pub mod machine_pool;
pub mod node_class;
pub mod node_pool;
pub mod rancher;
pub mod requirements;

pub mod requirement_edits;
pub mod template;
pub mod upgrade;

pub use content::{FieldDefaults, compare};
pub use difference::{Difference, doubt_all, most_certain, worth_showing};
pub use doubt::Doubt;
pub use harmless::{is_harmless, shown_key};
pub use value_change::{HarmlessValue, ValueChange};
