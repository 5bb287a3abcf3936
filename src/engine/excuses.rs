//! Reasons to turn a denial into a warning that lie in the stored object.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::decision::Excuse;
use crate::rules::{Observation, Report};

/// What one rule finds in the stored object. It is worked out at the first denial, so a sound update never pays for it.
#[derive(Default)]
pub(super) struct OldFaults(OnceCell<Faults>);

#[derive(Default)]
struct Faults {
    fingerprints: HashSet<u64>,
    /// How far past its bound each number was, by its place.
    excesses: HashMap<u64, i64>,
}

impl OldFaults {
    pub(super) fn excuse(&self, seen: &Observation<'_>, judge_stored: impl FnOnce(&mut Report<'_>)) -> Option<Excuse> {
        if seen.is_worse {
            return None;
        }
        let faults = self.0.get_or_init(|| {
            let mut faults = Faults::default();
            judge_stored(&mut Report(&mut |old| {
                faults.fingerprints.insert(fingerprint(&old));
                faults.excesses.extend(old.excess.map(|excess| (place_of_bound(&old), excess)));
            }));
            faults
        });
        if !faults.fingerprints.is_empty() && faults.fingerprints.contains(&fingerprint(seen)) {
            return Some(Excuse::AlreadyStored);
        }
        let (excess, old_excess) = (seen.excess?, *faults.excesses.get(&place_of_bound(seen))?);
        (excess.signum() == old_excess.signum() && excess.abs() < old_excess.abs()).then_some(Excuse::StepTowardBound)
    }
}

/// A hash, so that a request full of faults does not have to be held twice.
pub(super) fn fingerprint(seen: &Observation<'_>) -> u64 {
    hash(&(seen.path, seen.judged, seen.details))
}

/// One count can be held to two bounds, which lie in different places or have different names.
fn place_of_bound(seen: &Observation<'_>) -> u64 {
    hash(&(seen.path, seen.other_paths, seen.bound))
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
