//! One label or taint on every Node of a Cluster API group, and where it comes from.

use super::Conventions;
use super::synced::is_synced;
use super::template_labels::{TemplateLabels, template_labels_given};
use crate::document::Path;
use crate::objects::Object;
use crate::objects::keys::GroupKind;
use crate::objects::kubelet::{Flag, Kubelet, ReachesNode};
use crate::objects::node_sources::Source;
use crate::syntax::placeholder;
use crate::syntax::taint::Taint;
use crate::syntax::template;

/// The view of a node group, a pool entry, a bootstrap config or a cloud's own pool.
pub struct GroupNodes<'o, 'a> {
    object: &'o Object<'a>,
    pub template_labels: TemplateLabels,
    kubelets: Vec<&'o Kubelet<'a>>,
    /// Of two values for one key, the Node gets the later.
    kubelet_labels: Vec<(&'o str, Given<'o, 'a>)>,
}

/// The value of a label or a taint.
#[derive(Clone, Copy)]
pub struct Given<'o, 'a> {
    pub value: &'o str,
    pub path: Path<'a>,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    ForLife,
    /// Whether it gets to the Node depends on something that no object shows.
    Perhaps,
    /// A taint that is there to be removed.
    AtStartUp,
}

impl<'o, 'a> GroupNodes<'o, 'a> {
    pub fn of(object: &'o Object<'a>) -> Self {
        let sources = object.node_sources.as_deref();
        let looked_up = sources.into_iter().flat_map(|it| it.objects.iter().filter_map(Source::kubelet));
        let kubelets: Vec<_> =
            looked_up.chain(sources.and_then(|it| it.noted.as_ref())).chain(object.kubelets.last()).collect();
        let mut kubelet_labels = Vec::new();
        for flag in kubelets.iter().flat_map(|kubelet| &kubelet.labels) {
            for (key, value) in flag.labels() {
                if let Some(given) = Given::by(flag, value).filter(|_| flag.label_error(key, value).is_none()) {
                    kubelet_labels.push((key, given));
                }
            }
        }
        let template_labels = template_labels_given(object, || sources?.has_machines);
        Self { object, template_labels, kubelets, kubelet_labels }
    }

    /// Cluster API overwrites what kubelet registered, so the machine template goes first.
    pub fn label(&self, key: &'a str, conventions: &dyn Conventions) -> Option<Given<'o, 'a>> {
        let on_template = |reach| {
            let labels = self.object.machine_labels().filter(|_| is_synced(key, conventions))?;
            Some(Given { value: labels.get(key)?, path: labels.path_of(key), reach })
        };
        let of_kubelet = self.label_from_kubelet(key);
        match self.template_labels {
            TemplateLabels::ReachNodes => on_template(Reach::ForLife).or(of_kubelet),
            TemplateLabels::StayBehind(_) => of_kubelet,
            TemplateLabels::Unknown => match (on_template(Reach::Perhaps), of_kubelet) {
                (Some(first), Some(second)) if first.value == second.value => of_kubelet,
                (first, second) => first.or(second),
            },
        }
    }

    /// What the Node has if the machine template gives it nothing else.
    pub fn label_from_kubelet(&self, key: &str) -> Option<Given<'o, 'a>> {
        self.kubelet_labels.iter().rfind(|(other, _)| *other == key).map(|(_, given)| *given)
    }

    /// Cluster API refuses taints on a MachinePool's template.
    pub fn template_takes_taints(&self) -> bool {
        self.object.machines.is_some()
            && self.object.scalable.as_ref().is_some_and(|it| it.kind != GroupKind::MachinePool)
    }

    pub fn taint(&self, key: &str, effect: &str) -> Option<Given<'o, 'a>> {
        let is_it = |taint: &Taint<'_>| taint.key == key && taint.effect == effect;
        let mut listed = self.object.scalable.iter().flat_map(|it| &it.taints).filter(|_| self.template_takes_taints());
        if let Some(listed) = listed.rfind(|it| is_it(&it.taint)) {
            let reach = if listed.is_lasting { Reach::ForLife } else { Reach::AtStartUp };
            return Some(Given { value: listed.taint.value, path: listed.path, reach });
        }
        let items = self.taint_flags().flat_map(|flag| flag.taints().map(move |item| (flag, Taint::split(item))));
        items.filter(|(_, taint)| is_it(taint)).find_map(|(flag, taint)| Given::by(flag, taint.value))
    }

    /// Those that are in force.
    fn taint_flags(&self) -> impl Iterator<Item = &'o Flag<'a>> {
        self.kubelets.iter().flat_map(|it| it.taints.last().into_iter().flatten().chain(&it.later_taints))
    }

    /// A key that holds a `${VAR}`, and so may turn out to be any label's.
    pub fn placeholder_in_labels(&self) -> Option<&'o str> {
        let on_template = self.object.machine_labels().into_iter().flat_map(|labels| labels.keys());
        self.kubelet_labels.iter().map(|(key, _)| *key).chain(on_template).find(|key| placeholder::is_in(key))
    }

    /// The same for taints.
    pub fn placeholder_in_taints(&self) -> Option<&'o str> {
        let listed = self.object.scalable.iter().flat_map(|it| &it.taints).map(|it| it.taint);
        let taints = listed.chain(self.taint_flags().flat_map(Flag::taints).map(Taint::split));
        taints.flat_map(|taint| [taint.key, taint.effect]).find(|text| placeholder::is_in(text))
    }
}

impl<'o, 'a> Given<'o, 'a> {
    fn by(flag: &Flag<'a>, value: &'o str) -> Option<Self> {
        let reach = match flag.reaches_node {
            ReachesNode::Yes => Reach::ForLife,
            ReachesNode::Maybe | ReachesNode::Unknown => Reach::Perhaps,
            ReachesNode::No => return None,
        };
        Some(Self { value, path: flag.path, reach })
    }

    /// Whether something fills the value in later, as cloud-init does on the machine.
    pub fn is_filled_in_later(&self) -> bool {
        template::is_templated(self.value)
    }
}
