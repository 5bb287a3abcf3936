//! The sums for each cluster.

use std::collections::BTreeMap;

use fleet::Fact;

use crate::report::{GroupRow, TotalRow};

/// The groups are sorted by their cluster, and then by name.
pub(super) fn of(groups: &[GroupRow]) -> Vec<TotalRow> {
    let mut totals = Vec::new();
    for cluster in groups.chunk_by(|a, b| (&a.namespace, &a.cluster) == (&b.namespace, &b.cluster)) {
        let mut environment_of = BTreeMap::new();
        let repeats_names = cluster.iter().any(|group| {
            let earlier = environment_of.insert(group.pool.as_ref().unwrap_or(&group.name), &group.environment);
            earlier.is_some_and(|earlier| *earlier != group.environment)
        });
        let mut by_folder: BTreeMap<_, Vec<&GroupRow>> = BTreeMap::new();
        for group in cluster {
            by_folder.entry(repeats_names.then(|| group.environment.clone())).or_default().push(group);
        }
        totals.extend(by_folder.into_iter().map(|(folder, groups)| total(folder, &groups)));
    }
    totals
}

fn total(folder: Option<String>, groups: &[&GroupRow]) -> TotalRow {
    let sum = |part: fn(&GroupRow) -> Fact<i32>| {
        let of_group = |group: &&GroupRow| if is_fixed(group) { count(group) } else { part(group) };
        groups.iter().map(|group| of_group(group).known().map(i64::from)).sum()
    };
    TotalRow {
        namespace: groups[0].namespace.clone(),
        cluster: groups[0].cluster.clone(),
        folder,
        groups: groups.len(),
        count: sum(count),
        min: sum(|group| group.numbers.min),
        max: sum(|group| group.numbers.max),
    }
}

fn count(group: &GroupRow) -> Fact<i32> {
    group.numbers.count.unwrap_or(Fact::Unset)
}

/// Whether the group stays at its count, as one without limits does, and a static NodePool.
fn is_fixed(group: &GroupRow) -> bool {
    match group.kind.as_str() {
        "NodePool" => !count(group).is_unset(),
        _ => group.numbers.min.is_unset() && group.numbers.max.is_unset(),
    }
}
