//! How many of the pods that a term selects run in each domain. Many pods ask the same, so each count is kept.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::running_node::RunningNode;
use crate::cluster::{ClusterState, Node, Pod};
use crate::scheduling::{LabelMark, Labels, NodeAffinity, PeerSelector, PeerTerm, SelectorIndex, Toleration};

/// The API server gives every Namespace its name under this key.
const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";

/// The pods that have a Node. Those that are ending are left out, as they will not be in the way for long.
pub(crate) struct Residents<'c> {
    state: &'c ClusterState,
    /// By namespace. It has only the marks that some term looks for.
    by_mark: BTreeMap<&'c str, HashMap<LabelMark<'c>, Vec<Resident>>>,
    /// Each term of anti-affinity that some pod has, with where those pods are.
    repellents: Vec<(&'c PeerTerm, Rc<Tally>)>,
    /// Positions among those.
    repellent_index: SelectorIndex<'c, usize>,
    tallies: RefCell<HashMap<TallyQuery, Rc<Tally>>>,
    scopes: RefCell<HashMap<SpreadScope, Rc<Domains>>>,
}

/// The positions of a Node, and of a pod on it.
#[derive(Clone, Copy)]
pub(crate) struct Resident {
    node: usize,
    pod: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TallyQuery {
    /// A pod counts if all of these select it.
    pub selectors: Vec<PeerSelector>,
    pub topology_key: String,
    /// `None` if every Node counts.
    pub scope: Option<SpreadScope>,
}

/// The Nodes that a spread constraint counts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SpreadScope {
    /// Those of all the pod's constraints. A Node must have each.
    pub keys: Vec<String>,
    pub affinity: Option<NodeAffinity>,
    pub tolerations: Option<Vec<Toleration>>,
}

pub(crate) struct Domains {
    /// By the position of each Node.
    pub is_in_scope: Vec<bool>,
    /// By key.
    values: HashMap<String, HashSet<String>>,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// Only the domains that have some.
    pub occupied: HashMap<String, Occupants>,
    /// How many domains have each count. Empty domains are known only in a scope.
    pub domains_by_count: BTreeMap<usize, usize>,
    pub scope: Option<Rc<Domains>>,
}

pub(crate) struct Occupants {
    pub count: usize,
    pub first: Resident,
}

impl Resident {
    pub(crate) fn pod<'c>(self, nodes: &[RunningNode<'c>]) -> &'c Pod {
        nodes[self.node].pods[self.pod]
    }
}

impl<'c> Residents<'c> {
    pub(super) fn new(state: &'c ClusterState, nodes: &[RunningNode<'c>]) -> Self {
        let selectors =
            state.constraints.iter().flat_map(|it| it.peers.terms()).filter_map(|it| it.peers.labels.as_ref());
        let wanted: HashSet<_> = selectors.flat_map(|selector| selector.lookups()).flatten().collect();
        let mut by_mark = BTreeMap::<_, HashMap<_, Vec<_>>>::new();
        let mut holders = HashMap::<&PeerTerm, Vec<Resident>>::new();
        let mut terms = Vec::new();
        for running in nodes.iter().filter(|_| !wanted.is_empty()) {
            for (at, pod) in running.pods.iter().enumerate().filter(|(_, pod)| !pod.metadata.is_being_deleted()) {
                let resident = Resident { node: running.position, pod: at };
                let in_namespace = by_mark.entry(&*pod.metadata.namespace).or_default();
                for mark in LabelMark::all_of(&pod.metadata.labels).filter(|mark| wanted.contains(mark)) {
                    in_namespace.entry(mark).or_default().push(resident);
                }
                for term in &pod.constraints.peers.anti_affinity {
                    let of_term = holders.entry(term).or_default();
                    terms.extend(of_term.is_empty().then_some(term));
                    of_term.push(resident);
                }
            }
        }

        let mut repellent_index = SelectorIndex::new();
        let mut repellents = Vec::new();
        for term in terms {
            let PeerSelector { labels: Some(labels), namespaces, namespace_selector } = &term.peers else { continue };
            let namespace =
                if let ([only], None) = (&namespaces[..], namespace_selector) { Some(&**only) } else { None };
            repellent_index.add(namespace, labels, repellents.len());
            repellents.push((term, Rc::new(Tally::of(holders[term].iter().copied(), &term.topology_key, None, nodes))));
        }
        Self { state, by_mark, repellents, repellent_index, tallies: RefCell::default(), scopes: RefCell::default() }
    }

    pub(crate) fn selects(&self, selector: &PeerSelector, pod: &Pod) -> bool {
        selector.labels.as_ref().is_some_and(|labels| labels.matches(&pod.metadata.labels))
            && self.reaches(selector, &pod.metadata.namespace)
    }

    /// Whether it selects namespaces by labels that the input does not give.
    pub(crate) fn lacks_namespaces_for(&self, selector: &PeerSelector) -> bool {
        let mut keys = selector.namespace_selector.iter().flat_map(|selector| selector.keys());
        self.state.namespaces.is_empty() && keys.any(|key| key != NAMESPACE_NAME)
    }

    /// The terms by which running pods keep this one away, or may, each with where those pods are.
    pub(crate) fn repellents_of(&self, pod: &'c Pod) -> impl Iterator<Item = &(&'c PeerTerm, Rc<Tally>)> {
        let by_labels = self.repellent_index.matching(&pod.metadata.namespace, &pod.metadata.labels);
        by_labels.map(|at| &self.repellents[at]).filter(|(term, _)| {
            self.reaches(&term.peers, &pod.metadata.namespace) || self.lacks_namespaces_for(&term.peers)
        })
    }

    pub(crate) fn tally(&self, query: TallyQuery, nodes: &[RunningNode<'_>]) -> Rc<Tally> {
        let count = |query: &TallyQuery| {
            let scope = query.scope.as_ref().map(|scope| self.domains(scope, nodes));
            let is_selected =
                |it: &Resident| query.selectors.iter().all(|selector| self.selects(selector, it.pod(nodes)));
            let selected = self.candidates(&query.selectors[0]).into_iter().filter(is_selected);
            Rc::new(Tally::of(selected, &query.topology_key, scope, nodes))
        };
        Rc::clone(self.tallies.borrow_mut().entry(query).or_insert_with_key(count))
    }

    fn reaches(&self, selector: &PeerSelector, namespace: &str) -> bool {
        selector.namespaces.iter().any(|listed| listed == namespace)
            || selector.namespace_selector.as_ref().is_some_and(|selector| {
                let mut labels: Labels = self.state.namespaces.get(namespace).cloned().unwrap_or_default();
                labels.insert(NAMESPACE_NAME.to_owned(), namespace.to_owned());
                selector.matches(&labels)
            })
    }

    /// The fewest pods among which are all that it selects.
    fn candidates(&self, selector: &PeerSelector) -> Vec<Resident> {
        let Some(labels) = &selector.labels else { return Vec::new() };
        let in_reach: Vec<_> = match (&selector.namespaces[..], &selector.namespace_selector) {
            ([only], None) => self.by_mark.get(&**only).into_iter().collect(),
            _ => self.by_mark.values().collect(),
        };
        let ways = labels.lookups();
        let mut candidates = Vec::new();
        for by_mark in in_reach {
            let found = ways.iter().map(|marks| Vec::from_iter(marks.iter().filter_map(|mark| by_mark.get(mark))));
            let fewest = found.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
            candidates.extend(fewest.into_iter().flatten().flatten());
        }
        candidates
    }

    fn domains(&self, scope: &SpreadScope, nodes: &[RunningNode<'_>]) -> Rc<Domains> {
        let find = |scope: &SpreadScope| {
            let is_in_scope: Vec<_> = nodes.iter().map(|running| scope.has(running.node)).collect();
            let values_of = |key: &String| {
                let counted = nodes.iter().filter(|running| is_in_scope[running.position]);
                (key.clone(), counted.filter_map(|running| running.node.metadata.labels.get(key).cloned()).collect())
            };
            let values = scope.keys.iter().map(values_of).collect();
            Rc::new(Domains { is_in_scope, values })
        };
        Rc::clone(self.scopes.borrow_mut().entry(scope.clone()).or_insert_with_key(find))
    }
}

impl SpreadScope {
    fn has(&self, node: &Node) -> bool {
        let labels = &node.metadata.labels;
        let tolerates = |tolerations: &Vec<_>| node.spec.taints.iter().all(|taint| taint.admits(tolerations));
        self.keys.iter().all(|key| labels.contains_key(key))
            && self.affinity.as_ref().is_none_or(|affinity| affinity.allows(node.name(), labels))
            && self.tolerations.as_ref().is_none_or(tolerates)
    }
}

impl Domains {
    pub(crate) fn has(&self, key: &str, value: &str) -> bool {
        self.values[key].contains(value)
    }
}

impl Tally {
    fn of(
        pods: impl Iterator<Item = Resident>,
        key: &str,
        scope: Option<Rc<Domains>>,
        nodes: &[RunningNode<'_>],
    ) -> Self {
        let mut occupied = HashMap::<String, Occupants>::new();
        for resident in pods.filter(|it| scope.as_ref().is_none_or(|scope| scope.is_in_scope[it.node])) {
            if let Some(domain) = nodes[resident.node].node.metadata.label(key) {
                occupied.entry(domain.to_owned()).or_insert(Occupants { count: 0, first: resident }).count += 1;
            }
        }
        let empty = scope.as_ref().map_or(0, |scope| scope.values[key].len() - occupied.len());
        let mut domains_by_count = BTreeMap::from_iter((empty > 0).then_some((0, empty)));
        for occupants in occupied.values() {
            *domains_by_count.entry(occupants.count).or_default() += 1;
        }
        Self { occupied, domains_by_count, scope }
    }
}
