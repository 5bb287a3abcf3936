//! Whether Karpenter launches a Node from a NodePool for a pod.

use std::rc::Rc;

use model::objects::node_pool::cloud::{OS, POOL_LABEL};
use model::syntax::quantity::Quantity;
use model::syntax::resource::NODES;
use model::syntax::template::is_templated;

use super::catalogue::{self, InstanceTypeSearch};
use super::labels::{Compatibility, PoolLabels};
use super::limits::PoolUsage;
use super::new_node::NewNodeLabels;
use super::pool::KarpenterPool;
use super::term_result::TermResult;
use crate::cluster::Node;
use crate::scheduling::{Expression, LabelValue, Resources, Taint};
use crate::why::daemon_sets::{CountedRequests, DaemonSetLoad, Landing};
use crate::why::filters::{Misfit, NodeInfo, NodeLabels, Objection};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{FitReason, NodePoolReason};
use crate::why::scalers::supply::{Estimate, NewNode, Supply};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::DaemonSet;

/// All that is worked out once for a NodePool, whatever the pod.
pub(super) struct Provisioner<'c> {
    pool: KarpenterPool<'c>,
    /// Why it launches nothing at all, or may not.
    unusable: Obstacles<'c>,
    /// `None` if its requirements are among those reasons.
    labels: Option<Rc<PoolLabels<'c>>>,
    taints: Vec<Taint>,
    usage: PoolUsage<'c>,
    catalogue: Vec<&'c Node>,
    /// The labels of a new Node like each of those.
    seen: Vec<NewNodeLabels<'c>>,
    possible: Vec<NewNodeLabels<'c>>,
    daemon_sets: DaemonSetLoad<'c>,
}

impl<'c> Provisioner<'c> {
    pub(super) fn new(pool: KarpenterPool<'c>) -> Self {
        let mut unusable = passed_over(pool);
        let labels = if has_placeholder(pool) {
            unusable.add(Obstacle::possible(NodePoolReason::HasPlaceholder).at(pool.place("")));
            None
        } else {
            PoolLabels::new(pool).map_err(|flawed| unusable.add(*flawed)).ok().map(Rc::new)
        };
        let (class, cluster) = (pool.view.node_class(), pool.cluster);
        let catalogue = cluster.census.catalogues.of_class(class, cluster.state, || catalogue::seen_by(pool));
        let seen = labels
            .iter()
            .flat_map(|labels| catalogue.iter().map(|node| NewNodeLabels::like(node, pool, labels)))
            .collect();
        let possible = labels.iter().flat_map(|labels| NewNodeLabels::all(pool, labels)).collect();
        let bare = Self {
            pool,
            unusable,
            labels,
            taints: pool.declared().taints.iter().map(|taint| taint.value.clone()).collect(),
            usage: PoolUsage::new(pool),
            catalogue,
            seen,
            possible,
            daemon_sets: DaemonSetLoad::default(),
        };
        let daemon_sets = DaemonSetLoad::new(pool.cluster, CountedRequests::OfItsPods, |it| bare.landing_of(it));
        Self { daemon_sets, ..bare }
    }

    pub(super) fn obstacles<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let mut to_this_pod = self.by_filters(waiting);
        to_this_pod.extend(super::resources::not_in_catalogue(self.pool, waiting));
        let mut to_any_node: Obstacles<'a> = self.unusable.clone();
        to_any_node.extend(self.usage.limit_passed_by_any_node_for(&waiting.constraints.requests));
        match self.nearest_term(waiting) {
            None | Some(TermResult::Launches) => {}
            Some(TermResult::PastLimit(_)) if to_any_node.has_certain() => {}
            Some(TermResult::PastLimit(obstacle)) => to_any_node.add(obstacle),
            Some(TermResult::Unknown(obstacle) | TermResult::TooSmall(obstacle) | TermResult::WrongLabel(obstacle)) => {
                to_this_pod.add(obstacle);
            }
        }
        if !to_this_pod.has_certain()
            && to_any_node.has_certain()
            && let Some(doubt) = self.nodes_out_of_sight(waiting)
        {
            to_any_node.cast_doubt(doubt);
        }
        to_this_pod.append(to_any_node);
        to_this_pod
    }

    pub(super) fn supply<'a>(&'a self, waiting: &'a WaitingPod<'a>, estimate: Estimate) -> Supply<'a> {
        let unlimited = |kinds| Supply { kinds, most_pods: usize::MAX, shared_headroom: usize::MAX };
        let Some(search) = self.search(waiting) else { return unlimited(vec![NewNode::of_any_kind(usize::MAX)]) };
        if estimate == Estimate::Most {
            // The catalogue may have an instance type of just the right size.
            let headroom = self.usage.times_left(&Resources::from_iter([(NODES, Quantity::ONE)]), estimate);
            let room = if waiting.constraints.ports.is_empty() { usize::MAX } else { 1 };
            let kinds =
                self.possible.iter().map(|labels| NewNode { labels, sizes: Vec::new(), room, headroom }).collect();
            return Supply {
                most_pods: self.usage.times_left(&waiting.constraints.requests, estimate),
                ..unlimited(kinds)
            };
        }
        let mut kinds = Vec::new();
        for term in search.labels.compare(&waiting.constraints.affinity) {
            if let Compatibility::Compatible(wanted) = term {
                kinds.extend(search.sure_nodes(&wanted));
            }
        }
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.room.saturating_mul(kind.headroom)));
        unlimited(kinds)
    }

    /// What all of the pool's Nodes have. Karpenter chooses their labels and their size for the pod.
    fn template_node(&self) -> NodeInfo<'_> {
        NodeInfo { taints: &self.taints, daemons: &self.daemon_sets.pods, ..NodeInfo::default() }
    }

    fn by_filters<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let explain = |Objection { misfit, is_certain }| match misfit {
            Misfit::Taint(taint) => {
                let reason = FitReason::Untolerated { taint, may_come_to_tolerate: !is_certain };
                Some(Obstacle::certain_if(is_certain, reason).at(self.pool.declared().place_of(taint)))
            }
            Misfit::Other(reason) => Some(waiting.obstacle(reason, is_certain)),
            Misfit::Label(_) | Misfit::Resource { .. } => None,
        };
        waiting.filters.objections(&self.template_node()).into_iter().filter_map(explain).collect()
    }

    /// `None` if the pool's requirements cannot be used.
    fn search<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Option<InstanceTypeSearch<'a>> {
        Some(InstanceTypeSearch {
            pool: self.pool,
            catalogue: &self.catalogue,
            seen: &self.seen,
            possible: &self.possible,
            labels: self.labels.as_deref()?,
            usage: &self.usage,
            daemon_sets: &self.daemon_sets,
            waiting,
        })
    }

    fn nearest_term<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Option<TermResult<'a>> {
        let search = self.search(waiting)?;
        let labels = search.labels;
        let result_of = |compatibility| match compatibility {
            Compatibility::Compatible(wanted) => search.among(&wanted),
            Compatibility::Incompatible(asked) => TermResult::WrongLabel(labels.wrong_label(waiting, asked)),
            Compatibility::Unclear(asked) => TermResult::Unknown(
                Obstacle::possible(NodePoolReason::LabelReadDifferently { asked }).at(waiting.place_of(asked)),
            ),
        };
        labels.compare(&waiting.constraints.affinity).map(result_of).min_by_key(TermResult::distance)
    }

    /// A pool that cannot grow may yet have a Node for the pod, which the input does not show.
    fn nodes_out_of_sight(&self, waiting: &WaitingPod<'_>) -> Option<Obstacle<'c>> {
        // If the input has no Node at all, those are not new ones, and the scheduler has seen them.
        let is_ruled_out = !self.pool.cluster.shows_nodes() && waiting.pod.is_unschedulable;
        let count = self.usage.unseen_nodes;
        (count > 0 && !is_ruled_out)
            .then(|| Obstacle::possible(NodePoolReason::NodesNotShown { count }).at(self.pool.place("")))
    }

    /// A DaemonSet is sure to land only if it selects by nothing that differs between the pool's Nodes.
    fn landing_of(&self, daemon_set: DaemonSet<'_>) -> Landing {
        let affinity = &daemon_set.template.constraints.affinity;
        let is_incompatible = |term| matches!(term, Compatibility::Incompatible(_));
        if self.labels.as_ref().is_some_and(|labels| labels.compare_terms(affinity).all(is_incompatible)) {
            return Landing::Never;
        }
        let is_linux = || {
            let system = self.possible.first().map_or(LabelValue::Unknown, |labels| labels.label(OS));
            let is_open = self.labels.as_ref().is_some_and(|labels| !labels.allowed.contains_key(OS));
            (if is_open { self.pool.cluster.assume_linux() } else { system }) == LabelValue::Is("linux")
        };
        let is_fixed = |asked: &Expression| match &*asked.key {
            POOL_LABEL => true,
            OS => asked.matches(LabelValue::Is("linux")) == Some(true) && is_linux(),
            key => self.pool.declared().labels.contains_key(key),
        };
        match Landing::on(self.template_node(), daemon_set, self.pool.cluster) {
            Landing::Sure if !affinity.expressions().all(is_fixed) => Landing::Possible,
            landing => landing,
        }
    }
}

/// Why Karpenter does not even try the pool.
fn passed_over(pool: KarpenterPool<'_>) -> Obstacles<'_> {
    let mut obstacles = Obstacles::default();
    if pool.view.is_static() {
        obstacles.add(Obstacle::certain(NodePoolReason::StaticDoesNotGrow).at(pool.place("/spec/replicas")));
    }
    if let Some(cause) = pool.view.status().not_ready {
        let reason = NodePoolReason::NotReady { cause, node_class: pool.view.node_class().name };
        obstacles.add(Obstacle::certain(reason).at(pool.place("/spec/template/spec/nodeClassRef")));
    }
    obstacles
}

/// Whether its labels, its taints or its limits cannot be known.
fn has_placeholder(pool: KarpenterPool<'_>) -> bool {
    let view = pool.view;
    let in_requirements = view.requirements.iter().flat_map(|it| it.values.iter().copied().chain([it.key]));
    let in_labels = view.template.labels.iter().map(|(_, value)| value);
    in_requirements.chain(in_labels).chain([pool.name()]).any(is_templated)
        || pool.declared().is_partial
        || view.limits.iter().any(|limit| limit.amount.is_none())
}
