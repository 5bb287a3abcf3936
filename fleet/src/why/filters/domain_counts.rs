//! A count of pods for each domain, to which pods can be added without changing the cluster's own.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::node_info::NodeInfo;
use crate::cluster::Pod;
use crate::why::workload_cluster::{Tally, WorkloadCluster};

#[derive(Clone)]
pub(super) struct DomainCounts<'c> {
    pub key: &'c str,
    base: Rc<Tally>,
    changed: HashMap<String, usize>,
    /// How many domains have each count.
    domains_by_count: BTreeMap<usize, usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    Arrives,
    Leaves,
}

impl<'c> DomainCounts<'c> {
    pub(super) fn new(key: &'c str, base: Rc<Tally>) -> Self {
        Self { key, domains_by_count: base.domains_by_count.clone(), base, changed: HashMap::new() }
    }

    pub(super) fn of(&self, domain: &str) -> usize {
        self.known(domain).unwrap_or(0)
    }

    pub(super) fn total(&self) -> usize {
        self.domains_by_count.iter().map(|(count, domains)| count * domains).sum()
    }

    pub(super) fn domains(&self) -> usize {
        self.domains_by_count.values().sum()
    }

    /// The count of the emptiest domain.
    pub(super) fn least(&self) -> usize {
        self.domains_by_count.keys().next().copied().unwrap_or(0)
    }

    /// One of the running pods that were counted there.
    pub(super) fn example<'a>(&self, domain: &str, cluster: &WorkloadCluster<'a>) -> Option<&'a Pod> {
        self.base.occupied.get(domain).map(|occupants| occupants.first.pod(&cluster.nodes))
    }

    /// A Node that is out of scope, or has no domain that is known, changes nothing.
    pub(super) fn count(&mut self, node: &NodeInfo<'_>, movement: Move) {
        let is_out_of_scope =
            self.base.scope.as_ref().zip(node.running).is_some_and(|(scope, it)| !scope.is_in_scope[it.position]);
        let domain = node.labels.and_then(|labels| labels.label(self.key).known());
        let Some(domain) = domain.filter(|_| !is_out_of_scope) else { return };
        let before = self.known(domain);
        if let Some(count) = before
            && let Some(domains) = self.domains_by_count.remove(&count).filter(|domains| *domains > 1)
        {
            self.domains_by_count.insert(count, domains - 1);
        }
        let after = match movement {
            Move::Arrives => before.unwrap_or(0) + 1,
            Move::Leaves => before.unwrap_or(0).saturating_sub(1),
        };
        *self.domains_by_count.entry(after).or_default() += 1;
        self.changed.insert(domain.to_owned(), after);
    }

    /// `None` for a domain that is new to it.
    fn known(&self, domain: &str) -> Option<usize> {
        let in_base = || self.base.occupied.get(domain).map(|occupants| occupants.count);
        let in_scope = || self.base.scope.as_ref().filter(|scope| scope.has(self.key, domain)).map(|_| 0);
        self.changed.get(domain).copied().or_else(in_base).or_else(in_scope)
    }
}
