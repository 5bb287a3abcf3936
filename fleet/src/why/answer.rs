//! The answer. Its JSON form is that of `--why --format json`, and so a public interface.

use serde::Serialize;

use super::reason::Reason;
use crate::Place;

#[derive(Serialize)]
pub struct WhyAnswer<P = Place> {
    /// Those that are blocked come first.
    pub pods: Vec<PodAnswer<P>>,
    pub nodes: Vec<NodeAnswer<P>>,
    /// What was assumed, since the input does not say.
    pub assumptions: Vec<String>,
}

/// The pods of one owner that have the same needs.
#[derive(Serialize)]
pub struct PodAnswer<P = Place> {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    #[serde(flatten)]
    pub place: P,
    pub count: usize,
    pub verdict: PodVerdict,
    /// A running Node that has room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    pub reasons: Vec<Reason<P>>,
    /// The nearest miss comes first.
    pub groups: Vec<GroupAnswer<P>>,
}

#[derive(Serialize)]
pub struct GroupAnswer<P = Place> {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub verdict: PodVerdict,
    pub reasons: Vec<Reason<P>>,
}

#[derive(Serialize)]
pub struct NodeAnswer<P = Place> {
    pub name: String,
    pub group: Option<String>,
    /// The share of it that its pods request, in percent.
    pub used: Option<u32>,
    pub verdict: NodeVerdict,
    pub reasons: Vec<Reason<P>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PodVerdict {
    Blocked,
    Unknown,
    Fits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeVerdict {
    Stays,
    Unknown,
    Free,
}

impl PodVerdict {
    pub(super) const ALL: [Self; 3] = [Self::Blocked, Self::Unknown, Self::Fits];
}

impl NodeVerdict {
    pub(super) const ALL: [Self; 3] = [Self::Stays, Self::Unknown, Self::Free];
}

impl WhyAnswer {
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let of_pods = self.pods.iter().flat_map(|pod| pod.groups.iter().flat_map(|it| &it.reasons).chain(&pod.reasons));
        let reasons = of_pods.chain(self.nodes.iter().flat_map(|node| &node.reasons));
        reasons.filter_map(|reason| reason.place.as_ref()).chain(self.pods.iter().map(|pod| &pod.place))
    }

    /// The same answer, with each place as `locate` gives it.
    pub fn located<P>(self, locate: &impl Fn(&Place) -> P) -> WhyAnswer<P> {
        let locate_all = |reasons: Vec<Reason>| -> Vec<Reason<P>> {
            let one = |Reason { code, message, remedy, place, label }| Reason {
                code,
                message,
                remedy,
                place: place.as_ref().map(locate),
                label,
            };
            reasons.into_iter().map(one).collect()
        };
        let group = |GroupAnswer { kind, namespace, name, verdict, reasons }| GroupAnswer {
            kind,
            namespace,
            name,
            verdict,
            reasons: locate_all(reasons),
        };
        let pod = |PodAnswer { kind, namespace, name, place, count, verdict, node, reasons, groups }| {
            let (place, reasons, groups) =
                (locate(&place), locate_all(reasons), groups.into_iter().map(group).collect());
            PodAnswer { kind, namespace, name, place, count, verdict, node, reasons, groups }
        };
        let node = |NodeAnswer { name, group, used, verdict, reasons }| NodeAnswer {
            name,
            group,
            used,
            verdict,
            reasons: locate_all(reasons),
        };
        let Self { pods, nodes, assumptions } = self;
        WhyAnswer {
            pods: pods.into_iter().map(pod).collect(),
            nodes: nodes.into_iter().map(node).collect(),
            assumptions,
        }
    }
}
