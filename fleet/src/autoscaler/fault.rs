//! What keeps an autoscaler from running.

use super::known_flags::FlagType;

/// `written` is the text on the command line, and `name` a flag's name without its dashes.
#[derive(Clone)]
pub(crate) enum AutoscalerFault {
    NoReplicas {
        name: String,
    },
    /// The last word is a flag that takes a value.
    NoValue {
        written: String,
        name: String,
    },
    UnparsableValue {
        written: String,
        expected: FlagType,
    },
    /// The flag and its value are one item of the list, with a space between them.
    ValueAfterSpace {
        written: String,
        name: String,
    },
    Misspelled {
        written: String,
        meant: &'static str,
    },
    /// One dash starts a list of one-letter flags.
    OneDash {
        written: String,
    },
}
