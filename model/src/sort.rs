//! Sorting for lists that are short or seldom sorted. Each type that `sort_unstable` is called on adds 5 KB to the module.

use std::cmp::Ordering;

/// Items that compare as equal keep their order.
pub fn sorted_by<T>(items: Vec<T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let order = positions_in_order(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut unplaced: Vec<_> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|at| unplaced[at].take()).collect()
}

pub fn sorted<T: Ord>(items: Vec<T>) -> Vec<T> {
    sorted_by(items, T::cmp)
}

fn positions_in_order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<_> = (0..count).collect();
    positions.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
    positions
}
