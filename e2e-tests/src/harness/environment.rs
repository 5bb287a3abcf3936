//! What chooses a random test's cases. With nothing set, each run is short and the same. `make soak` sets these.

use fastrand::Rng;

pub fn number_from(variable: &str) -> Option<u64> {
    let text = std::env::var(variable).ok().filter(|text| !text.is_empty())?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} must be a whole number; got {text:?}")))
}

pub fn seed() -> u64 {
    number_from("SEED").unwrap_or(1)
}

pub fn seeded() -> Rng {
    Rng::with_seed(seed())
}

/// How many cases to try: `CASES`, or else the usual number.
pub fn case_count(usual: usize) -> usize {
    number_from("CASES").map_or(usual, |count| count as usize)
}
