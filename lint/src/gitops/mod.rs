//! What Argo CD and Flux make of their own objects, before they render anything. Nothing here reads a file or runs a program.

// Each module uses only those above it.

pub(crate) mod digest;
pub(crate) mod json;
mod pattern;

pub(crate) mod argo;
pub(crate) mod flux;
