//! A repository as it is: finds what its GitOps tools would render, renders what a change reaches, and accounts for
//! every changed file.

// Each module uses only those above it.
mod kinds;
mod path;

mod tree;

mod facts;
mod mentions;

mod edits;
mod files;

mod recipe;

mod deployers;
mod inputs;

mod build;
mod each;
mod render;

mod comparison;
mod outputs;

mod discovery;
mod selection;

mod evidence;
mod roots;

mod filling;
mod variables;

mod since_base;
mod since_previous;

pub use each::Each;
pub use render::Limits;
pub use since_base::SinceBase;
pub use since_previous::add_unread;
