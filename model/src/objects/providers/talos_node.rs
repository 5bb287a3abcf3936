//! What becomes of Talos's own labels and taints, which it sets in one update once kubelet has registered the Node.

use std::collections::HashMap;

use crate::objects::kubelet::{Flag, Kubelet, ReachesNode};
use crate::syntax::kubelet::{self, LabelError};
use crate::syntax::taint::Taint;
use crate::syntax::template;

pub(super) struct NodeUpdate<'a> {
    pub labels: Vec<Flag<'a>>,
    pub taints: Vec<Flag<'a>>,
    /// A worker makes the update as kubelet, which may neither set a reserved label nor change a taint. One refusal
    /// loses the whole update.
    pub is_worker: bool,
    /// Since 1.14, Talos has kubelet register its taints, so that the update need not add them.
    pub needs_talos_1_14: bool,
    /// It does not if `register-with-taints` is among kubelet's arguments.
    pub has_taints_flag: bool,
}

impl<'a> NodeUpdate<'a> {
    pub(super) fn add_to(mut self, kubelet: &mut Kubelet<'a>) {
        self.skip_keys_that_kubelet_sets(kubelet);
        let taints_arrive = self.note_refused_taints(kubelet);
        let labels_arrive = if self.note_refused_labels(kubelet) { ReachesNode::No } else { taints_arrive };
        for (flags, reaches_node) in [(&mut self.labels, labels_arrive), (&mut self.taints, taints_arrive)] {
            in_update(flags).for_each(|flag| flag.reaches_node = reaches_node);
        }
        kubelet.labels.append(&mut self.labels);
        kubelet.later_taints = self.taints;
    }

    /// Talos leaves a label or taint alone if the Node already has its key.
    fn skip_keys_that_kubelet_sets(&mut self, kubelet: &mut Kubelet<'a>) {
        let labels: HashMap<_, _> = kubelet.labels.iter().flat_map(Flag::labels).collect();
        let taints = kubelet.taints.last().into_iter().flatten().flat_map(Flag::taints);
        let taints: HashMap<_, _> = taints.map(|taint| (key_of(taint), taint)).collect();
        let mut overridden = Vec::new();
        let mut skip = |flag: &mut Flag<'a>, registered: &str, is_same: bool| {
            flag.reaches_node = ReachesNode::No;
            if !is_same && !template::is_templated(registered) && !template::is_templated(&flag.value) {
                overridden.push((flag.path, flag.value.clone()));
            }
        };
        for label in &mut self.labels {
            let Some(registered) = labels.get(key_of(&label.value)) else { continue };
            let is_same = label.value.split_once('=').is_some_and(|(_, value)| value == *registered);
            skip(label, registered, is_same);
        }
        for taint in &mut self.taints {
            let Some(registered) = taints.get(key_of(&taint.value)) else { continue };
            let is_same = Taint::parse(&taint.value) == Taint::parse(registered);
            skip(taint, registered, is_same);
        }
        for (path, value) in overridden {
            let problem = "never reaches the Node, as Talos keeps what kubelet registers under that key.";
            kubelet.note_ignored(path, value, problem, "Set the key in one place.");
        }
    }

    /// Says whether the taints get through.
    fn note_refused_taints(&mut self, kubelet: &mut Kubelet<'a>) -> ReachesNode {
        let has_new_taints = in_update(&mut self.taints).next().is_some();
        let (reaches_node, problem, remedy) = if !self.is_worker || !has_new_taints {
            return ReachesNode::Yes;
        } else if self.has_taints_flag {
            let problem = "is lost, with all nodeLabels, on a worker whose kubelet has register-with-taints.";
            (ReachesNode::No, problem, "Add it to that flag.")
        } else if self.needs_talos_1_14 {
            return ReachesNode::Yes;
        } else {
            let problem = "is lost, with all nodeLabels, if the worker boots an image from before Talos 1.14.";
            (ReachesNode::Maybe, problem, "Use kubelet.extraConfig.registerWithTaints, which works on every version.")
        };
        for taint in in_update(&mut self.taints) {
            kubelet.note_ignored(taint.path, key_of(&taint.value).to_owned(), problem, remedy);
        }
        reaches_node
    }

    /// Says whether there are any.
    fn note_refused_labels(&mut self, kubelet: &mut Kubelet<'a>) -> bool {
        let mut is_refused = false;
        for label in in_update(&mut self.labels).filter(|_| self.is_worker) {
            let key = key_of(&label.value);
            if kubelet::label_error(key, "") == Some(LabelError::Reserved) {
                let problem = "is a label that a Talos worker may not set, so it joins with none of its nodeLabels.";
                kubelet.note_ignored(label.path, key.to_owned(), problem, "Use a domain of your own.");
                is_refused = true;
            }
        }
        is_refused
    }
}

fn in_update<'f, 'a>(flags: &'f mut [Flag<'a>]) -> impl Iterator<Item = &'f mut Flag<'a>> {
    flags.iter_mut().filter(|flag| flag.reaches_node == ReachesNode::Yes)
}

fn key_of(item: &str) -> &str {
    item.split(['=', ':']).next().unwrap_or_default()
}
