//! YAML and JSON, read as kubectl reads them.

mod document;
mod dump;
pub(crate) mod embedded;
mod excerpt;
pub(crate) mod failed_command;
mod input_error;
pub(crate) mod lookalike;
pub(crate) mod lost_text;
mod node;
mod origin;
mod partial_dump;
pub(crate) mod scalar;
mod source;
mod split;
mod stand_ins;
pub(crate) mod template;
mod text_warning;
mod tree;

pub(crate) use document::{Parsed, documents, refuse_empty_pipe, value};
pub(crate) use dump::DumpPart;
pub use dump::{Dump, MAX_DUMP_BYTES, Page, ServedObject, WHOLE_FILE_BYTES, too_large};
pub use input_error::InputError;
pub(crate) use node::{AsWritten, Node};
#[cfg(feature = "cli")]
pub(crate) use origin::without_credentials;
pub use source::{Excerpt, MAX_FILE_BYTES, Place, Source};
pub(crate) use source::{Location, Span, bounded};
pub(crate) use stand_ins::{StandIns, Template};
pub(crate) use text_warning::{TextFault, TextWarning};
