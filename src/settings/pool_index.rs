//! Finds the overrides that name a pool. Trying each of them on each of a Cluster's entries would take quadratic time.

use std::collections::HashMap;

use model::sort::sorted;

use super::name_pattern::split;
use super::overrides::Override;

/// Overrides by position, under the literal start of each of their pool patterns, or else under its literal end.
pub(crate) struct PoolIndex<'s> {
    overrides: &'s [Override],
    by_start: ByText<'s>,
    by_end: ByText<'s>,
}

#[derive(Default)]
struct ByText<'s> {
    positions: HashMap<&'s str, Vec<usize>>,
    /// The lengths of the keys, each once.
    lengths: Vec<usize>,
}

impl<'s> PoolIndex<'s> {
    pub(crate) fn new(overrides: &'s [Override], positions: &[usize]) -> Self {
        let (mut by_start, mut by_end) = (ByText::default(), ByText::default());
        for at in positions {
            for pattern in &overrides[*at].selector.pools {
                let (start, _, end) = split(&pattern.0).unwrap_or((&pattern.0, "", ""));
                if start.len() >= end.len() { by_start.add(start, *at) } else { by_end.add(end, *at) }
            }
        }
        Self { overrides, by_start, by_end }
    }

    /// The positions of those that match, in order.
    pub(crate) fn matching(&self, pool: Option<&str>) -> Vec<usize> {
        let Some(name) = pool else { return Vec::new() };
        let mut found = Vec::new();
        self.by_start.find(|length| name.get(..length), &mut found);
        self.by_end.find(|length| name.get(name.len().checked_sub(length)?..), &mut found);
        let mut found = sorted(found);
        found.dedup();
        found.retain(|at| self.overrides[*at].selector.matches_pool(pool));
        found
    }
}

impl<'s> ByText<'s> {
    fn add(&mut self, text: &'s str, position: usize) {
        self.positions.entry(text).or_default().push(position);
        if !self.lengths.contains(&text.len()) {
            self.lengths.push(text.len());
        }
    }

    /// `part` gives the start or the end of a name, of a given length.
    fn find<'n>(&self, part: impl Fn(usize) -> Option<&'n str>, found: &mut Vec<usize>) {
        found.extend(self.lengths.iter().filter_map(|length| self.positions.get(part(*length)?)).flatten());
    }
}
