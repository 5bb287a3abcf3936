//! The answer. Its JSON form is that of `--why --format json`, and so a public interface.
//!
//! Throughout, `P` is a [`Place`] in an object, until the caller has found it in a file.

use serde::Serialize;

use crate::Place;

#[derive(Serialize)]
pub struct WhyAnswer<P = Place> {
    /// Those that are blocked come first.
    pub pods: Vec<PodAnswer<P>>,
    pub nodes: Vec<NodeAnswer<P>>,
    /// What was assumed, since the input does not say.
    pub assumptions: Vec<String>,
}

/// The answer for the pods of one owner that ask for the same.
#[derive(Serialize)]
pub struct PodAnswer<P = Place> {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    #[serde(flatten)]
    pub place: P,
    pub count: usize,
    pub verdict: PodVerdict,
    /// Whether none of its pods needs a Node. Such an answer is given only for what was asked about by name or by file.
    #[serde(rename = "placed", skip_serializing_if = "is_default")]
    pub is_placed: bool,
    /// A running Node that has room, or that has one of the placed pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// The reasons that are no one group's.
    pub reasons: Vec<WordedReason<P>>,
    /// The nearest miss comes first.
    pub groups: Vec<GroupAnswer<P>>,
}

/// Whether one group grows for a pod.
#[derive(Serialize)]
pub struct GroupAnswer<P = Place> {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub verdict: PodVerdict,
    /// How many of its machines are on their way.
    #[serde(skip_serializing_if = "is_default")]
    pub coming: usize,
    pub reasons: Vec<WordedReason<P>>,
}

#[derive(Serialize)]
pub struct NodeAnswer<P = Place> {
    pub name: String,
    pub group: Option<String>,
    /// The share of it that its pods request, in percent.
    pub used: Option<u32>,
    pub verdict: NodeVerdict,
    /// Whether it is simply well used, so that a report need not say more.
    #[serde(rename = "busy", skip_serializing_if = "is_default")]
    pub is_busy: bool,
    pub reasons: Vec<WordedReason<P>>,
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

/// Why something does not happen, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WordedReason<P = Place> {
    pub code: Code,
    pub message: String,
    /// Empty where there is nothing to do.
    pub remedy: String,
    #[serde(flatten)]
    pub place: Option<P>,
    /// The key of the label that does not match, by which a report folds groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

/// The sort of a reason, as docs/why.md lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Label,
    LabelUnseen,
    Taint,
    TooSmall,
    AtMax,
    NotAutoscaled,
    NoCapacity,
    Broken,
    Ignored,
    Failing,
    Volume,
    Affinity,
    Spread,
    Port,
    AtMin,
    Disabled,
    Busy,
    PodProtected,
    PodUnmanaged,
    LocalStorage,
    SystemPod,
    Pdb,
    NoRoom,
    Budget,
    /// What the input does not tell, or what is not simulated.
    Unknown,
}

impl WhyAnswer {
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let of_groups = self.pods.iter().flat_map(|pod| &pod.groups).flat_map(|group| &group.reasons);
        let of_pods = self.pods.iter().flat_map(|pod| &pod.reasons);
        let of_nodes = self.nodes.iter().flat_map(|node| &node.reasons);
        let of_reasons = of_groups.chain(of_pods).chain(of_nodes).filter_map(|reason| reason.place.as_ref());
        of_reasons.chain(self.pods.iter().map(|pod| &pod.place))
    }

    /// The same answer, with each place as `locate` gives it.
    pub fn located<P>(self, locate: &impl Fn(&Place) -> P) -> WhyAnswer<P> {
        WhyAnswer {
            pods: self.pods.into_iter().map(|pod| pod.located(locate)).collect(),
            nodes: self.nodes.into_iter().map(|node| node.located(locate)).collect(),
            assumptions: self.assumptions,
        }
    }
}

impl PodAnswer {
    fn located<P>(self, locate: &impl Fn(&Place) -> P) -> PodAnswer<P> {
        PodAnswer {
            kind: self.kind,
            namespace: self.namespace,
            name: self.name,
            place: locate(&self.place),
            count: self.count,
            verdict: self.verdict,
            is_placed: self.is_placed,
            node: self.node,
            reasons: located(self.reasons, locate),
            groups: self.groups.into_iter().map(|group| group.located(locate)).collect(),
        }
    }
}

impl GroupAnswer {
    fn located<P>(self, locate: &impl Fn(&Place) -> P) -> GroupAnswer<P> {
        let Self { kind, namespace, name, verdict, coming, reasons } = self;
        GroupAnswer { kind, namespace, name, verdict, coming, reasons: located(reasons, locate) }
    }
}

impl NodeAnswer {
    fn located<P>(self, locate: &impl Fn(&Place) -> P) -> NodeAnswer<P> {
        let Self { name, group, used, verdict, is_busy, reasons } = self;
        NodeAnswer { name, group, used, verdict, is_busy, reasons: located(reasons, locate) }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn located<P>(reasons: Vec<WordedReason>, locate: &impl Fn(&Place) -> P) -> Vec<WordedReason<P>> {
    let one = |reason: WordedReason| {
        let WordedReason { code, message, remedy, place, label } = reason;
        WordedReason { code, message, remedy, place: place.as_ref().map(locate), label }
    };
    reasons.into_iter().map(one).collect()
}
