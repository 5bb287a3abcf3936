//! The running Nodes that are worth trying for a pod.
//!
//! Of a class that cannot take it, one Node is still given unless its labels are wrong, as it may be a near miss.

use model::syntax::resource::CPU;

use super::filters::{Filters, Fit, Misfit, NodeInfo, NodeLabels};
use super::workload_cluster::{NodeClass, RunningNode, WorkloadCluster};
use crate::scheduling::LabelValue;

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub cluster: &'a WorkloadCluster<'a>,
    pub filters: &'a Filters<'a>,
    /// Pods of a lower priority may give up their room.
    pub displaces_below: i64,
    /// Whether to pass over the Nodes that the pod's peers keep it from, as they are now.
    pub heeds_peers: bool,
}

/// The labels that all Nodes of a class share.
struct ClassLabels<'a> {
    cluster: &'a WorkloadCluster<'a>,
    example: &'a RunningNode<'a>,
}

impl<'a> Search<'a> {
    /// Each Node comes once.
    pub(super) fn nodes(self) -> impl Iterator<Item = &'a RunningNode<'a>> {
        self.runs().flatten()
    }

    /// The same Nodes, in runs. Those of one run are alike, or are so few that each should be tried.
    pub(super) fn runs(self) -> impl Iterator<Item = Box<dyn Iterator<Item = &'a RunningNode<'a>> + 'a>> {
        self.runs_from(0)
    }

    /// The same runs, each begun so many Nodes further on, and continued from its start.
    pub(super) fn runs_from(
        self,
        offset: usize,
    ) -> impl Iterator<Item = Box<dyn Iterator<Item = &'a RunningNode<'a>> + 'a>> {
        let (cluster, gone) = (self.cluster, &self.filters.pod.gone);
        let named = self.filters.required().filter_map(|asked| cluster.node_index.named_by(asked)).min_by_key(Vec::len);
        let classes = if named.is_some() { &[] } else { &cluster.node_index.classes[..] };
        // The index does not know of the room that these will have.
        let alone = named.unwrap_or_else(|| gone.nodes().filter(|at| !cluster.nodes[*at].is_leaving).collect());

        let each_alone =
            alone.into_iter().map(|at| Box::new(std::iter::once(&cluster.nodes[at])) as Box<dyn Iterator<Item = _>>);
        each_alone.chain(classes.iter().map(move |class| {
            let members = &class.members[..self.worth_trying(class)];
            let (skipped, rest) = members.split_at(offset.checked_rem(members.len()).unwrap_or(0));
            let members = rest.iter().chain(skipped).map(|at| &cluster.nodes[*at]);
            Box::new(members.filter(|running| gone.freed_on(running).is_none())) as _
        }))
    }

    /// How many of the class's first members.
    fn worth_trying(self, class: &NodeClass) -> usize {
        let (cluster, example) = (self.cluster, &self.cluster.nodes[class.members[0]]);
        let may_displace = i64::from(class.lowest_priority) < self.displaces_below;
        let labels = ClassLabels { cluster, example };
        let any_member = NodeInfo { labels: Some(&labels), ..NodeInfo::default() };
        let fit = if self.heeds_peers && !may_displace {
            self.filters.fit(&any_member)
        } else {
            self.filters.fit_but_for_peers(&any_member)
        };
        match fit {
            Fit::Fail(Misfit::Label(_)) => return 0,
            Fit::Fail(Misfit::Other(_)) => return 1,
            _ => {}
        }
        let constraints = &self.filters.pod.constraints;
        let lasts = |taint| {
            !constraints.tolerates(taint)
                && !self.filters.pod.may_come_to_tolerate(taint)
                && !cluster.taint_may_pass(example, taint)
        };
        if example.node.spec.taints.iter().any(lasts) {
            return 1;
        }
        if may_displace {
            return class.members.len();
        }
        let mut counted =
            constraints.requests.positive().filter(|(resource, _)| !cluster.state.devices.stands_for_a_class(resource));
        if counted.any(|(resource, wanted)| wanted > class.most_left.of(resource)) {
            return 1;
        }
        let wanted = constraints.requests.of(CPU);
        class.members.partition_point(|at| cluster.node_index.left[*at].of(CPU) >= wanted).max(1)
    }
}

impl NodeLabels for ClassLabels<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        if self.cluster.node_index.may_differ_in_a_class(key) {
            LabelValue::Unknown
        } else {
            self.example.node.label(key)
        }
    }
}
