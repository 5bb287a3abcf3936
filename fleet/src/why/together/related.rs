//! Which workloads bear on each other's places, by anti-affinity or by spread.

use super::contender::Contender;
use crate::scheduling::{PeerSelector, SelectorIndex};
use crate::why::replicas::MAX_PLACED_SINGLY;

/// For each contender, the positions of the others that it selects or that select it.
///
/// A list of [`MAX_PLACED_SINGLY`] or more may be incomplete.
pub(super) fn of_each(contenders: &[Contender<'_>]) -> Vec<Vec<usize>> {
    let mut index = SelectorIndex::new();
    for (position, contender) in contenders.iter().enumerate() {
        let rules = contender.waiting.filters.pod.peers;
        for term in rules.anti_affinity.iter().chain(rules.spreads.iter().map(|spread| &spread.term)) {
            let PeerSelector { labels: Some(labels), namespaces, namespace_selector } = &term.peers else { continue };
            let namespace =
                if let ([only], None) = (&namespaces[..], namespace_selector) { Some(&**only) } else { None };
            index.add(namespace, labels, position);
        }
    }
    let mut related = vec![Vec::new(); contenders.len()];
    for (position, contender) in contenders.iter().enumerate() {
        let metadata = &contender.waiting.pod.metadata;
        let selecting = index.matching(&metadata.namespace, &metadata.labels).filter(|other| *other != position);
        for other in selecting {
            if related[position].len() >= MAX_PLACED_SINGLY {
                break;
            }
            if related[position].last() != Some(&other) {
                related[position].push(other);
                related[other].push(position);
            }
        }
    }
    for others in &mut related {
        // A list that was cut short keeps its length.
        if others.len() < MAX_PLACED_SINGLY {
            others.sort_unstable();
            others.dedup();
        }
    }
    related
}
