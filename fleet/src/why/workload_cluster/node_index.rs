//! The Nodes in classes of those that are alike, so that a pod need not try each.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use model::syntax::resource::CPU;

use super::running_node::RunningNode;
use crate::scheduling::{Expression, HOSTNAME, Operator, Resources};

/// A label with more values than this names Nodes, and does not sort them.
const MAX_CLASS_VALUES: usize = 32;

/// It has only the Nodes that are not leaving, each by its position.
pub(crate) struct NodeIndex<'c> {
    pub classes: Vec<NodeClass>,
    /// By the position of each Node, what the pods leave free that are not ending.
    pub left: Vec<Resources>,
    /// For each label that may differ within a class, the Nodes by its value.
    by_label: HashMap<&'c str, HashMap<&'c str, Vec<usize>>>,
    by_name: HashMap<&'c str, Vec<usize>>,
}

/// Nodes with the same taints, and the same labels but for those that name them.
pub(crate) struct NodeClass {
    /// Never empty. The one with the most CPU left comes first.
    pub members: Vec<usize>,
    /// The most that any member has left of each resource.
    pub most_left: Resources,
    /// Of all the members' pods.
    pub lowest_priority: i32,
}

impl<'c> NodeIndex<'c> {
    pub(super) fn new(nodes: &[RunningNode<'c>]) -> Self {
        let staying = || nodes.iter().filter(|running| !running.is_leaving);
        let mut by_label = HashMap::<&str, HashMap<&str, Vec<usize>>>::from([(HOSTNAME, HashMap::new())]);
        for running in staying() {
            for (key, value) in &running.node.metadata.labels {
                by_label.entry(key).or_default().entry(value).or_default().push(running.position);
            }
        }
        by_label.retain(|key, values| *key == HOSTNAME || values.len() > MAX_CLASS_VALUES);

        let left: Vec<_> = nodes.iter().map(left_by_lasting_pods).collect();
        let (mut classes, mut positions) = (Vec::<NodeClass>::new(), HashMap::new());
        for running in staying() {
            let node = running.node;
            let labels = Vec::from_iter(node.metadata.labels.iter().filter(|(key, _)| !by_label.contains_key(&***key)));
            let kind_of_group = std::mem::discriminant(&running.membership);
            let position = *positions
                .entry((labels, &node.spec.taints, node.spec.unschedulable, kind_of_group))
                .or_insert(classes.len());
            if position == classes.len() {
                classes.push(NodeClass {
                    members: Vec::new(),
                    most_left: Resources::default(),
                    lowest_priority: i32::MAX,
                });
            }
            let class = &mut classes[position];
            class.members.push(running.position);
            class.most_left.raise_to(&left[running.position]);
            class.lowest_priority =
                running.pods.iter().map(|pod| pod.priority.unwrap_or(0)).fold(class.lowest_priority, i32::min);
        }
        for class in &mut classes {
            class.members.sort_by_cached_key(|position| Reverse(left[*position].of(CPU)));
        }
        let by_name = staying().map(|running| (running.name(), vec![running.position])).collect();
        Self { classes, left, by_label, by_name }
    }

    pub(crate) fn may_differ_in_a_class(&self, key: &str) -> bool {
        self.by_label.contains_key(key)
    }

    /// The Nodes that match, if the expression lists them by a name or by a label that names them.
    pub(crate) fn named_by(&self, asked: &Expression) -> Option<Vec<usize>> {
        let by_value = if asked.is_field { &self.by_name } else { self.by_label.get(&*asked.key)? };
        let mut seen = HashSet::new();
        let values = asked.values.iter().filter(|value| seen.insert(*value));
        (asked.operator == Operator::In)
            .then(|| values.filter_map(|value| by_value.get(&**value)).flatten().copied().collect())
    }
}

fn left_by_lasting_pods(running: &RunningNode<'_>) -> Resources {
    let has_ending_pod = running.pods.iter().any(|pod| pod.metadata.is_being_deleted());
    let lasting = has_ending_pod.then(|| running.used_by(|pod| !pod.metadata.is_being_deleted()));
    let used = lasting.as_ref().unwrap_or(&running.used);
    running.node.status.allocatable.iter().map(|(resource, has)| (resource, has - used.of(resource))).collect()
}
