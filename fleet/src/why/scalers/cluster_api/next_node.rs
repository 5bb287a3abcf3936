//! Which template Node cluster-autoscaler goes by for a group, and whether that takes a pod.

use model::syntax::quantity::Quantity;

use super::group::ClusterApiGroup;
use super::scale_from_zero::{FirstNode, ScaleFromZero};
use super::template_at_zero::TemplateAtZero;
use crate::scheduling::Resources;
use crate::why::filters::{Allocatable, NodeInfo, NodeResources, Usage};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{GroupReason, WhenEmpty};
use crate::why::scalers::cluster_autoscaler::{NodeCopies, NodeTemplate, TemplateGroup};
use crate::why::scalers::supply::{Estimate, NewNode};
use crate::why::waiting::WaitingPod;

/// All that a group's next Node may be.
pub(super) struct NextNodes<'c> {
    group: ClusterApiGroup<'c>,
    /// Whether the autoscaler may scale the group. If not, what it expects at 0 is beside the point.
    is_scaled: bool,
    copies: NodeCopies<'c>,
    /// What counts where there is none to copy.
    declared: FirstNode<'c>,
}

impl<'c> NextNodes<'c> {
    pub(super) fn new(group: ClusterApiGroup<'c>, is_scaled: bool) -> Self {
        let template_group = TemplateGroup {
            cluster: group.cluster,
            declared: group.declared(),
            place: Some(&group.cluster_group.group.place),
        };
        let real = NodeTemplate::declared_by(template_group, &group.details.at_zero);
        Self {
            group,
            is_scaled,
            copies: NodeCopies::of(template_group, &group.cluster_group.nodes),
            declared: FirstNode { expected: TemplateAtZero::new(group), real },
        }
    }

    /// The least that the next Node adds to the cluster's capacity.
    pub(super) fn least_capacity(&self, resource: &str) -> Quantity {
        self.copies.least_capacity(resource).unwrap_or_else(|| self.declared.expected.capacity.of(resource))
    }

    /// Without a copy, its size is only a claim: the autoscaler's at the least, and the whole machine's at the most.
    pub(super) fn next_node(&'c self, waiting: &WaitingPod<'_>, estimate: Estimate, headroom: usize) -> NewNode<'c> {
        self.copies.next_node(waiting, estimate, headroom).unwrap_or_else(|| {
            let (real, nothing) = (self.declared.real.info(), Resources::default());
            let room = match (estimate, real.resources.map(|it| it.allocatable)) {
                (Estimate::Least, _) => {
                    estimate.room_on(real, waiting).min(estimate.room_on(self.declared.expected.info(), waiting))
                }
                (Estimate::Most, None | Some(Allocatable::Unknown)) => usize::MAX,
                (Estimate::Most, Some(allocatable)) => {
                    let resources = NodeResources { allocatable, usage: Usage { least: &nothing, most: &nothing } };
                    estimate.room_on(NodeInfo { resources: Some(resources), ..real }, waiting)
                }
            };
            let sizes = real.resources.into_iter().chain(self.declared.expected.info().resources).collect();
            NewNode { labels: &self.declared, sizes, room, headroom }
        })
    }

    /// Why the next Node does not take the pod.
    pub(super) fn obstacles<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        if !self.copies.is_empty() {
            let copies: &NodeCopies<'a> = &self.copies;
            copies.obstacles(waiting)
        } else if self.is_scaled && self.group.cluster_group.count == Some(0) {
            self.when_empty(waiting, WhenEmpty::Now)
        } else {
            self.on_declared(waiting)
        }
    }

    /// For a group that is not known to be empty, and of which the input has no Node to copy.
    fn on_declared<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a> {
        let mut obstacles = self.declared.real.obstacles(waiting);
        if !self.group.cluster_group.nodes.is_empty() {
            obstacles.cast_doubt(self.group.doubt(GroupReason::NoNodeToCopy));
        } else if self.is_scaled && !obstacles.has_certain() && self.group.details.min.count() == Some(0) {
            let once_empty = self.when_empty(waiting, WhenEmpty::Later).certain;
            if self.group.cluster.shows_nodes() {
                // The dump has none of its Nodes, so it may have shrunk to 0 already.
                obstacles.extend(once_empty.into_iter().map(Obstacle::only_possible));
            } else {
                obstacles.remarks.extend(once_empty);
            }
        }
        obstacles
    }

    fn when_empty<'a>(&'a self, waiting: &'a WaitingPod<'a>, when: WhenEmpty) -> Obstacles<'a> {
        ScaleFromZero { group: self.group, node: &self.declared, waiting, when }.obstacles()
    }
}
