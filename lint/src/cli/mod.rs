//! What the two commands share: their files, the output formats, and how a run ends.

mod ending;
mod files_for_why;
mod output;

pub use ending::{Status, finish};
pub use files_for_why::FilesForWhy;
pub use output::{Format, explain, print};
