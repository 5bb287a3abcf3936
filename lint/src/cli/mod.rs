//! What the two commands share: the output formats, and how a run ends.

mod ending;
mod output;

pub use ending::{Status, finish};
pub use output::{Format, explain, print};
