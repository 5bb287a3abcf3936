//! Which version of a group counts, where dumps and manifests overlap.

use std::collections::{HashMap, HashSet};

use crate::why::reasons::Assumption;
use crate::{DetailedGroup, Made, ScaledKind};

/// What all versions of one group share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GroupIdentity<'g> {
    namespace: &'g str,
    cluster: Option<&'g str>,
    kind: ScaledKind,
    /// A group that was made of a pool entry goes by that entry's name.
    name: &'g str,
}

/// How much a version says of what the autoscaler sees. Each says more than those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Authority {
    Manifest,
    EntryOfStoredCluster,
    Live,
}

pub(super) fn groups_that_count<'c>(
    all: &'c [DetailedGroup<'c>],
    assumptions: &mut Vec<Assumption<'_>>,
) -> Vec<&'c DetailedGroup<'c>> {
    let mut highest = HashMap::new();
    for group in all {
        let authority = highest.entry(identity(group)).or_insert(Authority::Manifest);
        *authority = authority_of(group).max(*authority);
    }
    let (mut counting, outranked): (Vec<_>, Vec<_>) =
        all.iter().partition(|group| authority_of(group) == highest[&identity(group)]);
    if outranked.iter().any(|group| !group.is_stored) {
        assumptions.push(Assumption::DumpCountsOverManifest);
    }
    // Two dumps may hold the same object. Two manifests of one name are two environments, which the caller refuses.
    let mut seen = HashSet::new();
    counting.retain(|group| !group.is_stored || seen.insert((identity(group), &group.id.name)));
    counting
}

fn identity<'g>(group: &'g DetailedGroup<'_>) -> GroupIdentity<'g> {
    let entry = group.subject.pool.as_deref().filter(|_| group.made != Made::Directly);
    GroupIdentity {
        namespace: &group.id.namespace,
        cluster: group.id.cluster.as_deref(),
        kind: group.id.kind,
        name: entry.unwrap_or(&group.id.name),
    }
}

fn authority_of(group: &DetailedGroup<'_>) -> Authority {
    if group.is_live() {
        Authority::Live
    } else if group.is_stored {
        Authority::EntryOfStoredCluster
    } else {
        Authority::Manifest
    }
}
