//! Whether Karpenter has an instance type for a pod.
//!
//! Its catalogue is not in the input. Each running Node of the same NodeClass shows one entry of it.

use std::collections::HashSet;

use model::objects::node_pool::cloud::{CAPACITY_TYPE, INSTANCE_TYPE, ZONE};
use model::syntax::quantity::Quantity;
use model::syntax::requirement::Allowed;
use model::syntax::resource::{CPU, MEMORY, NODES};

use super::labels::{AllowedLabels, PoolLabels};
use super::limits::PoolUsage;
use super::new_node::NewNodeLabels;
use super::pool::KarpenterPool;
use super::term_result::TermResult;
use crate::cluster::Node;
use crate::scheduling::Resources;
use crate::why::daemon_sets::DaemonSetLoad;
use crate::why::filters::{Allocatable, Fit, Misfit, NodeInfo, NodeResources};
use crate::why::obstacles::Obstacle;
use crate::why::reasons::{FitReason, NodePoolReason};
use crate::why::scalers::supply::{Estimate, NewNode};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::ClusterGroup;

/// What tells one entry of the catalogue from another.
#[derive(PartialEq, Eq, Hash)]
struct Offering<'n> {
    instance_type: Option<&'n str>,
    zone: Option<&'n str>,
    capacity_type: Option<&'n str>,
    allocatable: &'n Resources,
}

/// One Node for each entry that has been seen.
pub(super) fn seen_by(pool: KarpenterPool<'_>) -> Vec<&Node> {
    let own = pool.view.node_class();
    let shares_class = |other: &&ClusterGroup<'_>| {
        let class = other.group.details.node_pool().map(|view| view.node_class());
        class.is_some_and(|class| class.group == own.group && class.name == own.name)
    };
    let pools = pool.cluster.groups.iter().filter(shares_class);
    let nodes = pools.flat_map(|other| pool.cluster.nodes_of(other)).map(|running| running.node);
    let mut seen = HashSet::new();
    // A Node that is still starting may not have reported its devices.
    nodes.filter(|node| !node.is_unready() && seen.insert(Offering::of(node))).collect()
}

impl<'n> Offering<'n> {
    fn of(node: &'n Node) -> Self {
        Self {
            instance_type: node.metadata.label(INSTANCE_TYPE),
            zone: node.metadata.label(ZONE),
            capacity_type: node.metadata.label(CAPACITY_TYPE),
            allocatable: &node.status.allocatable,
        }
    }
}

/// The search for an instance type for one pod.
pub(super) struct InstanceTypeSearch<'a> {
    pub pool: KarpenterPool<'a>,
    pub catalogue: &'a [&'a Node],
    /// For each of those, the labels of a new Node like it.
    pub seen: &'a [NewNodeLabels<'a>],
    /// Every new Node has labels like one of these.
    pub possible: &'a [NewNodeLabels<'a>],
    pub labels: &'a PoolLabels<'a>,
    pub usage: &'a PoolUsage<'a>,
    pub daemon_sets: &'a DaemonSetLoad<'a>,
    pub waiting: &'a WaitingPod<'a>,
}

impl<'a> InstanceTypeSearch<'a> {
    /// `wanted` is what both the pod and the pool allow of an instance type's labels.
    pub(super) fn among(&self, wanted: &AllowedLabels<'a>) -> TermResult<'a> {
        if self.that_will_do(wanted).any(|(_, labels)| labels.obstacles(self.waiting).next().is_none()) {
            return TermResult::Launches;
        }
        if let Some(obstacle) = self.in_no_zone(wanted) {
            return TermResult::WrongLabel(obstacle);
        }
        if let Some(obstacle) = self.too_few_cpus(wanted) {
            return TermResult::TooSmall(obstacle);
        }
        self.rule_out_listed_types(wanted).unwrap_or_else(|| {
            let reason = NodePoolReason::CatalogueUnknown { pod: self.waiting.pod };
            TermResult::Unknown(Obstacle::possible(reason).at(self.pool.place("/spec/template/spec/requirements")))
        })
    }

    /// The Nodes that it surely launches for such pods, where their peers allow.
    pub(super) fn sure_nodes(&self, wanted: &AllowedLabels<'a>) -> Vec<NewNode<'a>> {
        let usable = self
            .that_will_do(wanted)
            .filter(|(_, labels)| labels.obstacles(self.waiting).all(|it| it.reason.may_pass_for_a_later_replica()));
        let new_node = |(node, labels): (&'a Node, &'a NewNodeLabels<'a>)| {
            let mut taken = node.status.capacity.clone();
            taken.set(NODES, Quantity::ONE);
            let room = Estimate::Least.room_on(NodeInfo { labels: Some(labels), ..self.of_size(node) }, self.waiting);
            let sizes = Vec::from_iter(self.of_size(node).resources);
            NewNode { labels, sizes, room, headroom: self.usage.times_left(&taken, Estimate::Least) }
        };
        usable.map(new_node).collect()
    }

    fn that_will_do(&self, wanted: &AllowedLabels<'a>) -> impl Iterator<Item = (&'a Node, &'a NewNodeLabels<'a>)> {
        // One instance type does not show that there are as many as `minValues` asks for.
        let needs_several = self.pool.view.requirements.iter().any(|it| it.min_values.is_some_and(|least| least > 1));
        self.catalogue
            .iter()
            .copied()
            .zip(self.seen)
            .filter(move |(node, _)| !needs_several && self.will_do(node, wanted))
    }

    /// Why the pod's volumes or its peers refuse every Node that may be launched, if they do.
    fn in_no_zone(&self, wanted: &AllowedLabels<'_>) -> Option<Obstacle<'a>> {
        let possible = self.possible.iter().filter(|labels| labels.may_be_in_a_zone_of(wanted));
        let refusals = possible.map(|labels| labels.obstacles(self.waiting).find(|obstacle| obstacle.is_certain));
        refusals.collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    fn will_do(&self, node: &'a Node, wanted: &AllowedLabels<'_>) -> bool {
        let has_label = |(key, allowed): (&&str, &Allowed<'_>)| match node.metadata.label(key) {
            Some(value) => allowed.allows(value),
            None => allowed.allows_absence(),
        };
        self.fit_by_size(node).passes()
            && wanted.iter().all(has_label)
            && self.usage.limit_passed_by(&node.status.capacity).is_none()
    }

    fn fit_by_size(&self, node: &'a Node) -> Fit<'a> {
        self.waiting.filters.fit(&self.of_size(node))
    }

    /// A new Node of this one's size.
    fn of_size(&self, node: &'a Node) -> NodeInfo<'a> {
        let allocatable = Allocatable::Exactly(&node.status.allocatable);
        let resources = NodeResources { allocatable, usage: self.daemon_sets.usage() };
        NodeInfo { resources: Some(resources), ..NodeInfo::default() }
    }

    /// Providers label each instance type with its number of CPUs, so a bound on that label settles the size.
    fn too_few_cpus(&self, wanted: &AllowedLabels<'a>) -> Option<Obstacle<'a>> {
        let requested = self.waiting.constraints.requests.of(CPU);
        let overhead = self.daemon_sets.overhead(CPU);
        let needed = (requested + overhead.amount).in_units_of(Quantity::ONE);
        let bound = needed.to_string();
        let enough = Allowed::new("Gte", &[&bound]).ok()?;

        let mut counts = wanted.iter().filter(|(key, _)| key.ends_with("/instance-cpu") || key.ends_with("/sku-cpu"));
        let (key, _) = counts.find(|(_, allowed)| enough.clone().intersection(allowed).count() == Some(0))?;
        let reason = NodePoolReason::TooFewCpus { key, wanted: requested, needed, daemon_sets: overhead.daemon_sets };
        Some(self.at_requirement(Obstacle::certain(reason), key))
    }

    /// `None` unless the instance types are listed, each has been seen, and none will do.
    fn rule_out_listed_types(&self, wanted: &AllowedLabels<'_>) -> Option<TermResult<'a>> {
        let listed = wanted.get(INSTANCE_TYPE)?.listed()?;
        let seen: Vec<_> = listed.map(|name| self.largest_of_type(name)).collect::<Option<_>>()?;
        let (small, large): (Vec<_>, Vec<_>) = seen.into_iter().partition(|node| self.fit_by_size(node).fails());
        if large.is_empty() {
            let nearest = small.into_iter().max_by_key(|node| node.status.allocatable.of(CPU))?;
            return self.too_small(nearest).map(TermResult::TooSmall);
        }
        let each_past_limit = large.iter().map(|node| self.usage.limit_passed_by(&node.status.capacity));
        each_past_limit.collect::<Option<Vec<_>>>()?.pop().map(TermResult::PastLimit)
    }

    /// Nodes of one type differ a little in their memory.
    fn largest_of_type(&self, name: &str) -> Option<&'a Node> {
        let of_type = self.catalogue.iter().copied().filter(|node| node.metadata.label(INSTANCE_TYPE) == Some(name));
        of_type.max_by_key(|node| node.status.allocatable.of(MEMORY))
    }

    fn too_small(&self, node: &'a Node) -> Option<Obstacle<'a>> {
        let Fit::Fail(Misfit::Resource { name: resource, .. }) = self.fit_by_size(node) else { return None };
        let reason = FitReason::TooSmall {
            resource,
            wanted: self.waiting.constraints.requests.of(resource),
            has: node.status.allocatable.of(resource),
            overhead: self.daemon_sets.overhead(resource),
        };
        Some(self.at_requirement(Obstacle::certain(reason), INSTANCE_TYPE))
    }

    /// Points at the pool's requirement on a label. Without one, it is the pod that has narrowed the choice.
    fn at_requirement(&self, obstacle: Obstacle<'a>, key: &str) -> Obstacle<'a> {
        obstacle.at(self.labels.place_of(key).unwrap_or_else(|| self.waiting.place_of_requests()))
    }
}
