//! The two questions that every kind of group answers.

use crate::why::drain::Drain;
use crate::why::obstacles::Obstacles;
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::RunningNode;

/// What grows and shrinks one group.
pub(in crate::why) trait Scaler {
    fn controller(&self) -> Controller;

    /// Why the group does not grow for the pod. With no obstacle it does, and the new Node takes the pod.
    fn obstacles_to_growth<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a>;

    /// What holds one of the group's Nodes. `drain` tells whether its pods have room elsewhere.
    fn obstacles_to_removal<'a>(&'a self, running: &'a RunningNode<'a>, drain: &Drain<'a>) -> Obstacles<'a>;
}

/// The program that does the scaling. Several kinds of group may share one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::why) enum Controller {
    ClusterAutoscaler,
    Karpenter,
}
