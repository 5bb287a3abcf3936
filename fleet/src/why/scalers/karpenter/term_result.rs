//! What a NodePool makes of one term of a pod's affinity. The term that comes nearest to a launch counts.

use crate::why::obstacles::Obstacle;

pub(super) enum TermResult<'a> {
    /// A running Node shows an instance type that will do.
    Launches,
    Unknown(Obstacle<'a>),
    TooSmall(Obstacle<'a>),
    /// Each instance type that is large enough would pass a limit.
    PastLimit(Obstacle<'a>),
    WrongLabel(Obstacle<'a>),
}

impl TermResult<'_> {
    /// How far it is from a launch.
    pub(super) fn distance(&self) -> u8 {
        match self {
            Self::Launches => 0,
            Self::Unknown(_) => 1,
            Self::TooSmall(_) | Self::PastLimit(_) => 2,
            Self::WrongLabel(_) => 3,
        }
    }
}
