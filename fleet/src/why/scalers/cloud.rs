//! A group that is no object. cluster-autoscaler's rules are the same for it, and only its Nodes show what it is like.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::LazyLock;

use super::cluster_autoscaler::{ClusterAutoscaler, NodeCopies, TemplateGroup};
use super::scaler::Scaler;
use super::supply::{Estimate, NewNode, Supply};
use crate::NodeShape;
use crate::cluster::Controller;
use crate::scheduling::{HOSTNAME, LabelValue};
use crate::why::drain::Drain;
use crate::why::filters::{Fit, Misfit, NodeInfo, NodeLabels};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{CloudGroupReason, FitReason, LabelFix, NodeReason, ObservedReason};
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::{CloudGroup, CloudScaling, ReportedGroup, RunningNode, WorkloadCluster};

static NOTHING_DECLARED: LazyLock<NodeShape> = LazyLock::new(NodeShape::default);

pub(super) struct CloudScaler<'c> {
    cluster: &'c WorkloadCluster<'c>,
    group: &'c CloudGroup<'c>,
    /// How many machines are on their way.
    coming: usize,
    autoscaler: Rc<ClusterAutoscaler<'c>>,
    /// Made when the first pod asks.
    copies: OnceCell<NodeCopies<'c>>,
}

impl<'c> CloudScaler<'c> {
    pub(super) fn new(
        cluster: &'c WorkloadCluster<'c>,
        group: &'c CloudGroup<'c>,
        coming: usize,
        autoscaler: Rc<ClusterAutoscaler<'c>>,
    ) -> Self {
        Self { cluster, group, coming, autoscaler, copies: OnceCell::new() }
    }

    fn copies(&self) -> &NodeCopies<'c> {
        let group = TemplateGroup { cluster: self.cluster, declared: &NOTHING_DECLARED, place: None };
        self.copies.get_or_init(|| NodeCopies::of(group, &self.group.nodes))
    }

    fn reported(&self) -> Option<&'c ReportedGroup<'c>> {
        if let CloudScaling::Autoscaled(reported) = &self.group.scaling { Some(reported) } else { None }
    }

    /// How many Nodes it is to have.
    fn count(&self) -> usize {
        self.reported().and_then(ReportedGroup::target).unwrap_or(self.group.nodes.len())
    }

    /// What stands in the way of both growing and shrinking, or may.
    fn obstacles_to_scaling(&self) -> Obstacles<'c> {
        let mut obstacles = match self.cluster.has_cluster_api_groups {
            true => Obstacles::from_iter([Obstacle::possible(CloudGroupReason::OfSecondAutoscaler)]),
            false => self.autoscaler.stopped.clone(),
        };
        match self.group.scaling {
            CloudScaling::Autoscaled(_) => {}
            CloudScaling::LimitsUnknown => obstacles.add(Obstacle::possible(CloudGroupReason::LimitsUnknown)),
            CloudScaling::Unknown => obstacles.add(Obstacle::possible(CloudGroupReason::MayNotBeAutoscaled)),
            CloudScaling::NotAutoscaled => {
                return Obstacles::from_iter([Obstacle::certain(CloudGroupReason::NotAutoscaled)]);
            }
        }
        obstacles
    }

    /// Only its name, and the labels of its Nodes that are not Ready, may rule it out.
    fn without_a_copy<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacle<'a> {
        match waiting.filters.fit_but_for_peers(&NodeInfo { labels: Some(self), ..NodeInfo::default() }) {
            Fit::Fail(Misfit::Label(asked)) => {
                let reason =
                    FitReason::WrongLabel { asked, has: self.label(&asked.key).known(), fix: LabelFix::InTheCloud };
                Obstacle::certain(reason).at(waiting.place_of(asked))
            }
            Fit::Fail(Misfit::Other(reason)) => waiting.obstacle(reason, true),
            _ => Obstacle::possible(CloudGroupReason::NoNodeToGoBy),
        }
    }

    fn at_max(&self) -> Option<Obstacle<'c>> {
        let ReportedGroup { name, max, place, .. } = self.reported().filter(|it| self.count() >= it.max)?;
        Some(Obstacle::certain(CloudGroupReason::AtMax { name, max: *max }).at(place.clone()))
    }

    fn at_min(&self) -> Option<Obstacle<'c>> {
        let ReportedGroup { name, min, place, .. } = self.reported().filter(|it| self.count() <= it.min)?;
        Some(Obstacle::certain(CloudGroupReason::AtMin { name, min: *min }).at(place.clone()))
    }
}

impl NodeLabels for CloudScaler<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        if key == HOSTNAME {
            return LabelValue::Unique;
        }
        // Such a Node may not have all its labels yet, so one that it lacks is not known.
        let values = self.group.nodes.iter().map(|at| self.cluster.nodes[*at].node.metadata.label(key));
        let on_every_node = values.reduce(|a, b| a.filter(|_| a == b)).flatten();
        on_every_node.or_else(|| self.reported()?.label_by_name(key)).map_or(LabelValue::Unknown, LabelValue::Is)
    }
}

impl Scaler for CloudScaler<'_> {
    fn controller(&self) -> Option<Controller> {
        (!matches!(self.group.scaling, CloudScaling::NotAutoscaled)).then_some(Controller::ClusterAutoscaler)
    }

    fn obstacles_to_growth<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let copies: &NodeCopies<'a> = self.copies();
        let mut obstacles = match copies.is_empty() {
            true => Obstacles::from_iter([self.without_a_copy(waiting)]),
            false => copies.obstacles(waiting),
        };
        let mut to_any_node: Obstacles<'a> = self.obstacles_to_scaling();
        to_any_node.extend(self.at_max());
        if self.controller().is_some() && !self.cluster.has_cluster_api_groups {
            to_any_node
                .append(self.autoscaler.totals_passed_by_one_more(|it| copies.least_capacity(it).unwrap_or_default()));
            to_any_node.extend(self.autoscaler.why_it_passes_over(waiting));
            to_any_node.extend(self.autoscaler.doubt_about_gpu_total(waiting));
        }
        if !obstacles.has_certain() && to_any_node.has_certain() && self.coming > 0 {
            to_any_node.cast_doubt(Obstacle::possible(ObservedReason::OnTheirWay { count: self.coming }));
        }
        obstacles.append(to_any_node);
        obstacles
    }

    fn supply<'a>(&'a self, waiting: &'a WaitingPod<'a>, estimate: Estimate) -> Supply<'a> {
        let copies: &NodeCopies<'a> = self.copies();
        let taken = if estimate == Estimate::Least { self.count() } else { self.group.nodes.len() };
        let headroom = self.reported().map_or(usize::MAX, |it| it.max.max(self.count()).saturating_sub(taken));
        Supply {
            kinds: vec![
                copies.next_node(waiting, estimate, headroom).unwrap_or_else(|| NewNode::of_any_kind(headroom)),
            ],
            most_pods: usize::MAX,
            shared_headroom: self.autoscaler.headroom_under_totals(|it| copies.least_capacity(it).unwrap_or_default()),
        }
    }

    fn obstacles_to_removal<'a>(&'a self, running: &'a RunningNode<'a>, drain: &Drain<'a>) -> Obstacles<'a> {
        if self.controller().is_none() {
            return Obstacles::from_iter([Obstacle::certain(NodeReason::InNoGroup)]);
        }
        let mut of_group = self.obstacles_to_scaling();
        // Beside Karpenter such a group is seldom scaled, and advice on its pods would be about Karpenter's own.

        if matches!(self.group.scaling, CloudScaling::Unknown) && self.cluster.has_node_pools {
            return of_group;
        }
        of_group.extend(self.at_min());
        if self.cluster.has_cluster_api_groups {
            of_group.append(self.autoscaler.obstacles_in_any_group(running));
            return of_group;
        }
        self.autoscaler.obstacles_to_removal(running, of_group, None, drain)
    }
}
