//! An empty group: what the autoscaler sees decides, and what its Nodes will have may differ.

use model::objects::keys::capacity::{LABELS, TAINTS};
use model::syntax::template::is_templated;

use super::daemons::{Daemons, lands_on};
use super::next_node::{HOSTNAME, NextNode};
use super::waiting::Waiting;
use super::wording::{self, capacity_annotation};
use crate::Sourced;
use crate::autoscaler::Autoscaler;
use crate::scheduling::{CPU, Expression, Label, LabelFit, MEMORY, PODS, Resources, Taint, amount_text};
use crate::why::groups::{AtZero, Scalable};
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::Scene;

const ARCH: &str = "kubernetes.io/arch";
const OS: &str = "kubernetes.io/os";
/// From this version on, it takes those two from the infrastructure template, even where that has none.
const PLATFORM_FROM_TEMPLATE: u32 = 35;
/// It copies each label on the right to the deprecated one on the left.
const COPIED_LABELS: [(&str, &str); 3] = [
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
];

/// The Node that the autoscaler imagines.
pub(super) struct Imagined<'s> {
    scalable: &'s Scalable,
    seen: &'s AtZero,
    autoscaler: &'s Autoscaler,
    taints: Vec<&'s Sourced<Taint>>,
    pub capacity: Resources,
    daemons: Daemons<'s>,
}

impl<'s> Imagined<'s> {
    pub(super) fn new(scene: &'s Scene<'s>, scalable: &'s Scalable) -> Self {
        let (seen, autoscaler) = (&scalable.at_zero, &scene.autoscaler);
        let taints = seen.shape.taints.iter().filter(|taint| !autoscaler.ignores_taint(&taint.value.key)).collect();
        let mut imagined =
            Self { scalable, seen, autoscaler, taints, capacity: seen.resources(), daemons: Daemons::default() };
        let lands = |_, pod| lands_on(pod, |key| imagined.label(key), imagined.taints.iter().map(|it| &it.value));
        let mut daemons = Daemons::new(scene, lands, |workload, _| &workload.written_requests);
        let mut kube_proxy = Resources::default();
        kube_proxy.set(CPU, 100);
        kube_proxy.set(PODS, 1000);
        daemons.add_to_both(&kube_proxy);
        imagined.daemons = daemons;
        imagined
    }

    fn label(&self, key: &str) -> Label<'s> {
        let labels = &self.seen.shape.labels;
        let original =
            COPIED_LABELS.iter().find(|(copy, _)| *copy == key).and_then(|(_, original)| labels.get(*original));
        let is_default = self.autoscaler.minor() < PLATFORM_FROM_TEMPLATE;
        match (key, original.or_else(|| labels.get(key)), &self.seen.platform) {
            (HOSTNAME, ..) => Label::Unique,
            (_, Some(label), _) if is_templated(&label.value) => Label::Unknown,
            (_, Some(label), _) => Label::Is(&label.value),
            _ if self.seen.shape.missing.is_some() => Label::Unknown,
            (ARCH, ..) if is_default => Label::Is(self.autoscaler.default_architecture()),
            (OS, ..) if is_default => Label::Is("linux"),
            (ARCH, _, Some([arch, _])) => Label::Is(arch),
            (OS, _, Some([_, os])) => Label::Is(os),
            (ARCH | OS, _, None) => Label::Unknown,
            _ => Label::Absent,
        }
    }

    /// `real` is the Node as it will be.
    pub(super) fn check(&self, scene: &Scene<'_>, waiting: &Waiting<'_>, real: &NextNode<'_>) -> Findings {
        let mut findings = Findings::default();
        let as_it_will_be = real.check(scene, waiting);
        let wrong_labels = || as_it_will_be.certain.iter().filter(|it| it.code == Code::Label).cloned();
        match waiting.needs.affinity.fit(|key| self.label(key)) {
            LabelFit::Yes => {}
            // Where neither fits, telling the autoscaler more would not help.
            LabelFit::No(_) if wrong_labels().next().is_some() => findings.extend(wrong_labels()),
            LabelFit::No(failed) => {
                findings.extend(failed.into_iter().map(|asked| self.unseen(scene, waiting, asked, real)))
            }
            LabelFit::Unknown(asked) => {
                let message =
                    format!("It is at 0, and whether the autoscaler sees {asked} depends on {}.", self.missing());
                let remedy = format!(
                    "Add that to the input, or add {} to {LABELS}.",
                    asked.example().unwrap_or_else(|| asked.key.clone())
                );
                findings.add(Reason::unknown(message, remedy).at(waiting.place_of(asked)));
                findings.possible.extend(wrong_labels());
            }
        }
        for taint in self.taints.iter().filter(|taint| !waiting.needs.tolerates(&taint.value)) {
            let mut reason = wording::taint(waiting, &taint.value, taint.place.clone());
            if real.group.node.missing.is_none() && !real.taints.iter().any(|it| *it.value == taint.value) {
                reason.message = format!(
                    "It is at 0, and the autoscaler expects the taint {}, which the pod does not tolerate.",
                    taint.value
                );
                reason.remedy += &format!(
                    " If a Node loses it once it is up, give the autoscaler --startup-taint={}.",
                    taint.value.key
                );
            }
            findings.add_if_sure(reason.code != Code::Unknown && self.autoscaler.is_known(), reason);
        }
        match self.no_capacity() {
            Some(reason) => findings.add(reason),
            None => findings.extend(self.check_size(waiting)),
        }
        if findings.is_clear() {
            findings.extend(as_it_will_be.certain.into_iter().map(in_vain));
            findings.extend(self.may_gain_label(scene, waiting, real).map(in_vain));
        }
        findings
    }

    /// A pod that asks for a label's absence suits the imagined Node, which lacks what kubelet or the cloud will add.
    fn may_gain_label(&self, scene: &Scene<'_>, waiting: &Waiting<'_>, real: &NextNode<'_>) -> Option<Reason> {
        let label = |key: &str| match (real.label(scene, key), self.label(key)) {
            (Label::Unknown, Label::Is(told)) if !told.is_empty() => Label::Is(told),
            (will_have, _) => will_have,
        };
        let LabelFit::Unknown(asked) = waiting.needs.affinity.fit(label) else { return None };
        let message = format!("The pod asks for {asked}, and a Node gets that label only once it runs.");
        let remedy = format!("Add the value that its Nodes have for {} to its annotation {LABELS}.", asked.key);
        Some(Reason::unknown(message, remedy).at(waiting.place_of(asked)))
    }

    fn missing(&self) -> String {
        let template = || "the status of its infrastructure template, which is not in the input".to_owned();
        self.seen.shape.missing.clone().unwrap_or_else(template)
    }

    fn unseen(&self, scene: &Scene<'_>, waiting: &Waiting<'_>, asked: &Expression, real: &NextNode<'_>) -> Reason {
        let (key, will_have) = (&asked.key, real.label(scene, &asked.key));
        let (message, remedy) = match (will_have, asked.example()) {
            _ if asked.matches(will_have) == Some(false) => return real.wrong_label(scene, waiting, asked),
            (Label::Is(value), _) => (
                format!("It is at 0, and the autoscaler cannot see its label {key}={value}."),
                format!(
                    "Add {key}={value} to its annotation {LABELS}, or {}.",
                    match scene.is_synced(key) {
                        true => "let the policy generate that",
                        false => "turn on the policy's lookups",
                    }
                ),
            ),
            (_, Some(example)) if !self.seen.shape.labels.contains_key(key) => {
                if !super::next_node::may_be_added(scene, key) {
                    let mut reason = real.wrong_label(scene, waiting, asked);
                    reason.message = format!(
                        "It is at 0, and nothing in the input gives it the label {key}. The pod asks for {asked}."
                    );
                    reason.remedy = format!("If its Nodes do get {example}, add that to its annotation {LABELS}.");
                    return reason;
                }
                (
                    format!(
                        "It is at 0, and the autoscaler sees no value for {key}, which a Node gets only once it runs."
                    ),
                    format!("If its Nodes will have {example}, add that to its annotation {LABELS}."),
                )
            }
            _ => {
                let seen = if let Label::Is(value) = self.label(key) { Some(value) } else { None };
                let reason = wording::label(waiting, asked, seen, |example| format!("Add {example} to {LABELS}"));
                let message = reason.message.replacen("Its Nodes have", "It is at 0, the autoscaler expects", 1);
                return Reason { message, ..reason }.at(self
                    .seen
                    .shape
                    .labels
                    .get(key)
                    .map(|label| label.place.clone())
                    .or_else(|| Some(waiting.place_of(asked))));
            }
        };
        Reason::new(Code::LabelUnseen, message, remedy).at(self.scalable.annotations.child(LABELS))
    }

    /// The autoscaler passes over a group at 0 whose CPU and memory it cannot tell.
    pub(super) fn no_capacity(&self) -> Option<Reason> {
        if let Some(invalid) = &self.seen.invalid {
            let message = format!(
                "It is at 0, and the autoscaler cannot parse its {}, so it passes the group over.",
                invalid.value
            );
            let remedy = "Write a quantity such as \"4\" or \"16Gi\"; a count must be a whole number.";
            return Some(Reason::new(Code::NoCapacity, message, remedy).at(invalid.place.clone()));
        }
        let lacking: Vec<_> = [CPU, MEMORY].into_iter().filter(|it| self.capacity.get(it).is_none()).collect();
        let annotations: Vec<_> =
            lacking.iter().map(|it| capacity_annotation(it, if *it == CPU { "4" } else { "16Gi" })).collect();
        let remedy = format!("Annotate it with its machines' size, as in {}.", annotations.join(" and "));
        let lacking = Some(lacking.join(" and ")).filter(|it| !it.is_empty())?;
        let reason = if self.is_whole() {
            Reason::new(
                Code::NoCapacity,
                format!("It is at 0, and nothing tells the autoscaler its {lacking}."),
                remedy,
            )
        } else {
            Reason::unknown(
                format!("It is at 0, and whether the autoscaler knows its {lacking} depends on {}.", self.missing()),
                remedy,
            )
        };
        Some(reason.at(self.scalable.annotations.clone()))
    }

    fn is_whole(&self) -> bool {
        self.seen.platform.is_some() && self.seen.shape.missing.is_none()
    }

    fn check_size(&self, waiting: &Waiting<'_>) -> Vec<Reason> {
        let requests = &waiting.needs.requests;
        let reason = |resource: &str| {
            let (wanted, taken) = (requests.of(resource), self.daemons.least.of(resource));
            let Some(has) = self.seen.capacity.get(resource) else {
                let wanted = amount_text(resource, wanted);
                let remedy = format!(
                    "If its Nodes have that, annotate it with their amount, as in {}.",
                    capacity_annotation(resource, &wanted)
                );
                let (code, sees) = match self.is_whole() {
                    true => (Code::TooSmall, "the autoscaler sees none".to_owned()),
                    false => (Code::Unknown, format!("what the autoscaler sees depends on {}", self.missing())),
                };
                let message = format!("The pod asks for {wanted} {resource}. The group is at 0, and {sees}.");
                return Reason::new(code, message, remedy).at(self.scalable.annotations.clone());
            };
            if wanted <= has.value.saturating_sub(taken) {
                let message = format!(
                    "Whether enough {resource} is left depends on DaemonSets, and those on {}.",
                    self.missing()
                );
                return Reason::unknown(message, "Add that to the input.").at(has.place.clone());
            }
            let kube_proxy =
                matches!(resource, CPU | PODS).then(|| "the kube-proxy that the autoscaler assumes".to_owned());
            let others: Vec<_> = self.daemons.named(resource).into_iter().chain(kube_proxy).collect();
            wording::too_small(waiting, resource, has.value, taken, &others.join(" and ")).at(has.place.clone())
        };
        requests.exceeding(&self.capacity, &self.daemons.most).map(reason).collect()
    }
}

/// The group grows, but the pod may not land: an agent could still mend a label or a taint, and the size is only a claim.
fn in_vain(reason: Reason) -> Reason {
    let hint = match reason.code {
        Code::Taint => format!(" If it is to stay, add it to {TAINTS}."),
        _ => String::new(),
    };
    let message = format!("The autoscaler will add a Node that may not take the pod. {}", reason.message);
    Reason { code: Code::Unknown, message, remedy: reason.remedy + &hint, ..reason }
}
