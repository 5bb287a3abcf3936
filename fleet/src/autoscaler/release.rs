//! The releases of cluster-autoscaler.

use std::fmt;

/// The last one of each minor version whose source has been read.
const LAST_KNOWN: [Release; 9] = [
    Release::new(28, 7),
    Release::new(29, 5),
    Release::new(30, 7),
    Release::new(31, 5),
    Release::new(32, 7),
    Release::new(33, 6),
    Release::new(34, 5),
    Release::new(35, 2),
    Release::LATEST,
];

/// Version `1.minor.patch`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Release {
    pub minor: u32,
    pub patch: u32,
}

impl Release {
    pub(super) const LATEST: Self = Self::new(36, 1);

    pub(crate) const fn new(minor: u32, patch: u32) -> Self {
        Self { minor, patch }
    }

    /// Reads `v1.34.5`, and a fork's `v1.34.5-rc.1`. A tag with no patch, such as `1.34`, stands for the last one.
    pub(super) fn of_tag(tag: &str) -> Option<Self> {
        let version = tag.trim_start_matches('v').strip_prefix("1.")?.split(['-', '+', '_']).next()?;
        let mut numbers = version.split('.').map(|number| number.parse().ok());
        let minor = numbers.next()??;
        let last = || LAST_KNOWN.iter().find(|last| last.minor == minor).map_or(0, |last| last.patch);
        Some(Self { minor, patch: numbers.next().flatten().unwrap_or_else(last) })
    }

    pub(super) fn is_known(self) -> bool {
        LAST_KNOWN.iter().any(|last| last.minor == self.minor && self.patch <= last.patch)
    }

    /// Whether it has a change that came with these releases: each backport, and then the first of all later ones.
    pub(crate) fn has_change_of(self, releases: &[Self]) -> bool {
        releases.iter().any(|first| first.minor == self.minor && *first <= self)
            || releases.last().is_some_and(|first| *first <= self)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}.{}", self.minor, self.patch)
    }
}
