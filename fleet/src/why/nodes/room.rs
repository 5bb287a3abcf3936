//! Whether a Node's pods have room on the others.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::eviction::is_expendable;
use crate::cluster::Pod;
use crate::scheduling::{CPU, Needs, Resources};
use crate::why::reason::{Code, Reason};
use crate::why::scene::{RunningNode, Scene};

/// More than a Node has pods by default, so that each of them could get a Node of its own.
const MAX_CANDIDATES: usize = 112;

pub(super) struct Room<'s> {
    /// For each Node, what the pods take that will stay on it.
    used: Vec<Resources>,
    /// The first Nodes with room for such a pod.
    candidates: RefCell<HashMap<&'s Needs, Rc<[usize]>>>,
}

impl<'s> Room<'s> {
    pub(super) fn new(scene: &Scene<'s>) -> Self {
        let has_autoscaler = scene.members.iter().any(|member| member.group.scalable().is_some());
        let stays = |pod: &&&Pod| !(pod.metadata.is_being_deleted() || (has_autoscaler && is_expendable(scene, pod)));
        let used =
            |running: &RunningNode<'_>| running.pods.iter().filter(stays).map(|pod| &pod.needs.requests).collect();
        Self { used: scene.nodes.iter().map(used).collect(), candidates: RefCell::default() }
    }

    /// `None` if all of them can leave the Node at `from`.
    pub(super) fn for_pods(
        &self,
        scene: &Scene<'s>,
        from: usize,
        pods: impl Iterator<Item = &'s Pod>,
    ) -> Option<Reason> {
        let mut pods: Vec<_> = pods.map(|pod| (pod, self.candidates(scene, &pod.needs))).collect();
        if let Some((pod, _)) = pods.iter().find(|(_, candidates)| candidates.iter().all(|at| *at == from)) {
            let mut others = scene.nodes.iter().enumerate().filter(|(at, it)| *at != from && !it.node.is_leaving());
            let (cause, remedy) = if others.any(|(_, it)| it.admits(&pod.needs)) {
                ("no other Node that it may run on has room for it", "Lower its requests, or those of other pods.")
            } else {
                (
                    "its selector, affinity and tolerations allow no other Node",
                    "Widen them, so that another group's Nodes match.",
                )
            };
            let message = format!("Pod {} cannot move: {cause}.", pod.metadata.full_name());
            return Some(Reason::new(Code::NoRoom, message, remedy).at(scene.owners.place_of(pod, "/spec")));
        }
        let see_log = "See the autoscaler's log or events for this Node.";
        for (pod, _) in &pods {
            let is_repelled =
                || scene.repelled.matching(&pod.metadata.namespace, &pod.metadata.labels).next().is_some();
            let part = pod.needs.unjudged.first().copied();
            if let Some((part, pointer)) =
                part.or_else(|| is_repelled().then_some(("another pod's anti-affinity against it", "")))
            {
                let message = format!(
                    "Pod {} has {part}, so only the scheduler can tell whether it fits elsewhere.",
                    pod.metadata.full_name()
                );
                return Some(
                    Reason::unknown(message, see_log).at(scene.owners.place_of(pod, &format!("/spec{pointer}"))),
                );
            }
        }
        // One order that works shows that there is room. None is tried after it.
        pods.sort_by_key(|(pod, candidates)| (candidates.len(), -pod.needs.requests.of(CPU)));
        let mut filled = HashMap::<usize, Resources>::new();
        let all_fit = pods.iter().all(|(pod, candidates)| {
            let has_room = |at: &&usize| {
                **at != from && scene.nodes[**at].has_room(&pod.needs, filled.get(at).unwrap_or(&self.used[**at]))
            };
            let found = candidates.iter().find(has_room);
            found
                .map(|at| filled.entry(*at).or_insert_with(|| self.used[*at].clone()).add(&pod.needs.requests))
                .is_some()
        });
        (!all_fit).then(|| {
            Reason::unknown("Each of its pods fits on another Node, but perhaps not all of them at once.", see_log)
        })
    }

    fn candidates(&self, scene: &Scene<'s>, needs: &'s Needs) -> Rc<[usize]> {
        let takes = |at: &usize| {
            let running = &scene.nodes[*at];
            running.admits(needs) && running.has_room(needs, &self.used[*at]) && !running.node.is_leaving()
        };
        let find = || (0..scene.nodes.len()).filter(takes).take(MAX_CANDIDATES).collect();
        Rc::clone(self.candidates.borrow_mut().entry(needs).or_insert_with(find))
    }
}
