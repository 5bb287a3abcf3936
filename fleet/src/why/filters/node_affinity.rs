//! The pod's node selector and required node affinity, against the Node's labels and name.

use std::rc::Rc;

use super::filter::{Filter, Misfit, Objection};
use super::node_info::NodeInfo;
use super::pod_info::PodInfo;
use crate::scheduling::{Expression, HOSTNAME, LabelValue, NodeAffinity, PodConstraints};
use crate::why::workload_cluster::WorkloadCluster;

pub(super) fn prepare<'c>(pod: &PodInfo<'c>, _: &'c WorkloadCluster<'c>) -> Option<Box<dyn Filter + 'c>> {
    Some(Box::new(NodeAffinityFilter { constraints: Rc::clone(&pod.constraints) }))
}

struct NodeAffinityFilter {
    constraints: Rc<PodConstraints>,
}

impl Filter for NodeAffinityFilter {
    fn check<'a>(&'a self, node: &NodeInfo<'a>, raise: &mut dyn FnMut(Objection<'a>)) {
        mismatches(&self.constraints.affinity, node, |asked, is_certain| {
            raise(Objection { misfit: Misfit::Label(asked), is_certain })
        });
    }

    fn required(&self) -> Vec<&Expression> {
        self.constraints.affinity.required().collect()
    }
}

/// Reports as certain all that fails in the selector and in the nearest term. If nothing does, the first that may.
pub(super) fn mismatches<'a>(
    affinity: &'a NodeAffinity,
    node: &NodeInfo<'_>,
    mut report: impl FnMut(&'a Expression, bool),
) {
    let Some(labels) = node.labels else { return };
    let name = || node.running.map_or_else(|| labels.label(HOSTNAME), |running| LabelValue::Is(running.name()));
    let matches = |asked: &Expression| asked.matches(if asked.is_field { name() } else { labels.label(&asked.key) });

    let (mut has_failed, mut first_unknown) = (false, None);
    for asked in affinity.selector.iter().chain(nearest_term(&affinity.terms, matches)) {
        match matches(asked) {
            Some(true) => {}
            Some(false) => {
                has_failed = true;
                report(asked, true);
            }
            None => first_unknown = first_unknown.or(Some(asked)),
        }
    }
    if !has_failed && let Some(asked) = first_unknown {
        report(asked, false);
    }
}

/// The one in which the fewest expressions fail, and of those one in which none is unknown.
fn nearest_term(terms: &[Vec<Expression>], matches: impl Fn(&Expression) -> Option<bool>) -> &[Expression] {
    if let [only] = terms {
        return only;
    }
    let distance = |term: &&Vec<Expression>| {
        let failing = term.iter().filter(|asked| matches(asked) == Some(false)).count();
        let has_unknown = term.iter().any(|asked| matches(asked).is_none());
        (failing, has_unknown)
    };
    terms.iter().min_by_key(distance).map_or(&[], Vec::as_slice)
}
