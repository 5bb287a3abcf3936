//! Stands for a secret value, so that a change to it is seen and the value is not.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// New for each run, so that a digest in a report cannot be checked against guesses.
static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);

pub(crate) fn digest(value: &str) -> u32 {
    KEY.hash_one(value) as u32
}
