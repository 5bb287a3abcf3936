//! The questions that every kind of group answers.

use super::supply::{Estimate, Supply};
use crate::cluster::Controller;
use crate::why::drain::Drain;
use crate::why::obstacles::Obstacles;
use crate::why::waiting::WaitingPod;
use crate::why::workload_cluster::RunningNode;

/// What grows and shrinks one group, by its spec.
pub(in crate::why) trait Scaler {
    /// `None` if nothing scales it.
    fn controller(&self) -> Option<Controller>;

    /// Why the group does not grow for the pod. With no obstacle it does, and the new Node takes the pod.
    fn obstacles_to_growth<'a>(&'a self, waiting: &'a WaitingPod<'a>) -> Obstacles<'a>;

    /// What it adds for many such pods, if nothing else stands in the way.
    fn supply<'a>(&'a self, waiting: &'a WaitingPod<'a>, estimate: Estimate) -> Supply<'a>;

    /// What holds one of the group's Nodes. `drain` tells whether its pods have room elsewhere.
    fn obstacles_to_removal<'a>(&'a self, running: &'a RunningNode<'a>, drain: &Drain<'a>) -> Obstacles<'a>;
}
