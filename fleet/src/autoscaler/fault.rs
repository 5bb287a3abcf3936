//! What keeps an autoscaler from running.

use super::flag_history::Absence;
use super::known_flags::FlagType;
use super::release::Release;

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
    NotInRelease {
        name: String,
        release: Release,
        absence: Absence,
    },
    /// The flag is still there, and no longer takes this value.
    Locked {
        written: String,
        since: Release,
    },
    /// It takes either flag, but not both.
    RuledOut {
        name: String,
        by: String,
    },
    /// It names no provider and no group, and the provider that it then takes is GCE.
    NoProvider,
}

impl AutoscalerFault {
    /// Whether a fork, or a release that is not known, may run all the same.
    pub(super) fn depends_on_the_build(&self) -> bool {
        match self {
            Self::Misspelled { .. }
            | Self::NotInRelease { .. }
            | Self::Locked { .. }
            | Self::RuledOut { .. }
            | Self::NoProvider => true,
            Self::NoReplicas { .. }
            | Self::NoValue { .. }
            | Self::UnparsableValue { .. }
            | Self::ValueAfterSpace { .. }
            | Self::OneDash { .. } => false,
        }
    }
}
