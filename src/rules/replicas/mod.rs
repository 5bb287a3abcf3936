//! Replica counts: the default, the fixes, and counts that will surprise someone.

pub(crate) mod checks;
pub(crate) mod default_count;
pub(crate) mod fixes;
mod frozen_counts;
pub(crate) mod removed;
pub(crate) mod shrinking;
