//! Why an empty group does not grow for a pod. What the autoscaler expects decides, and the real Node may differ.

use model::objects::keys::capacity::LABELS;
use model::syntax::resource::{CPU, MEMORY};

use super::group::ClusterApiGroup;
use super::template_at_zero::TemplateAtZero;
use crate::scheduling::{Expression, LabelValue, Taint};
use crate::why::filters::{Fit, Misfit, NodeInfo, NodeLabels, Objection, Shortage};
use crate::why::obstacles::{Obstacle, Obstacles};
use crate::why::reasons::{AtZeroReason, FitReason, Reason, WhenEmpty};
use crate::why::scalers::added_labels::may_be_added;
use crate::why::scalers::cluster_autoscaler::NodeTemplate;
use crate::why::waiting::WaitingPod;

/// The first Node of an empty group, seen in two ways.
pub(super) struct FirstNode<'c> {
    /// As the autoscaler expects it.
    pub expected: TemplateAtZero<'c>,
    /// As the group's manifests say that it will be.
    pub real: NodeTemplate<'c>,
}

/// The check of one pod against an empty group.
pub(super) struct ScaleFromZero<'a> {
    pub group: ClusterApiGroup<'a>,
    pub node: &'a FirstNode<'a>,
    pub waiting: &'a WaitingPod<'a>,
    pub when: WhenEmpty,
}

impl<'a> ScaleFromZero<'a> {
    pub(super) fn obstacles(&self) -> Obstacles<'a> {
        let on_real_node = self.node.real.obstacles(self.waiting).certain;
        let is_wrong_label = |it: &&Obstacle<'_>| matches!(it.reason, Reason::Fit(FitReason::WrongLabel { .. }));
        let wrong_on_real_node: Vec<_> = on_real_node.iter().filter(is_wrong_label).cloned().collect();

        let objections = self.waiting.filters.objections(&self.node.expected.info());
        let mut obstacles = self.about_labels(&objections, wrong_on_real_node);
        let no_capacity = self.no_capacity();
        for Objection { misfit, is_certain } in objections {
            match misfit {
                Misfit::Label(_) => {}
                Misfit::Taint(taint) => obstacles.add(self.untolerated(taint, is_certain)),
                Misfit::Resource { .. } if no_capacity.is_some() => {}
                Misfit::Resource { name, shortage } => obstacles.add(self.short_of(name, shortage)),
                Misfit::Other(reason) => obstacles.add(self.waiting.obstacle(reason, is_certain)),
            }
        }
        obstacles.extend(no_capacity);

        if obstacles.is_clear() {
            obstacles.extend(on_real_node.into_iter().chain(self.label_may_be_gained()).map(may_grow_in_vain));
        }
        obstacles
    }

    fn about_labels(&self, objections: &[Objection<'a>], wrong_on_real_node: Vec<Obstacle<'a>>) -> Obstacles<'a> {
        let mut obstacles = Obstacles::default();
        for objection in objections {
            let Misfit::Label(asked) = objection.misfit else { continue };
            if !objection.is_certain {
                let reason = AtZeroReason::LabelMayBeUnseen { asked, missing: self.node.expected.missing_input() };
                obstacles.add(Obstacle::possible(reason).at(self.waiting.place_of(asked)));
                obstacles.extend(wrong_on_real_node.iter().cloned().map(Obstacle::only_possible));
            } else if wrong_on_real_node.is_empty() {
                obstacles.add(self.label_not_expected(asked));
            } else {
                // Where neither Node fits, telling the autoscaler more would not help.
                return Obstacles::from_iter(wrong_on_real_node);
            }
        }
        obstacles
    }

    /// For an expression that the expected Node fails.
    fn label_not_expected(&self, asked: &'a Expression) -> Obstacle<'a> {
        let (cluster, details, when) = (self.group.cluster, self.group.details, self.when);
        let key = &*asked.key;
        let will_have = self.node.real.label(key);
        if asked.matches(will_have) == Some(false) {
            return self.node.real.wrong_label(self.waiting, asked);
        }
        if let LabelValue::Is(value) = will_have {
            let (is_on_machine_template, policy_may_help) = (cluster.syncs_label(key), details.policy_writes_labels);
            let reason = AtZeroReason::LabelUnseen { key, value, is_on_machine_template, policy_may_help, when };
            return Obstacle::certain(reason).at(details.annotations.child(LABELS));
        }

        // It is not known what the real Node has.
        let told = details.at_zero.shape.labels.get(key);
        if told.is_some() || asked.example().is_none() {
            let reason =
                AtZeroReason::WrongLabelExpected { asked, expected: self.node.expected.label(key).known(), when };
            let place = told.map_or_else(|| self.waiting.place_of(asked), |label| label.place.clone());
            Obstacle::certain(reason).at(place)
        } else if may_be_added(cluster, key) {
            Obstacle::certain(AtZeroReason::LabelUnseenUntilRunning { asked, when })
                .at(details.annotations.child(LABELS))
        } else {
            let place = self.node.real.wrong_label(self.waiting, asked).place;
            Obstacle::certain(AtZeroReason::LabelNotGiven { asked, when }).at(place)
        }
    }

    fn untolerated(&self, taint: &'a Taint, is_certain: bool) -> Obstacle<'a> {
        let may_come_to_tolerate = !is_certain;
        let real_node_lacks_it = !self.group.declared().is_partial && !self.node.real.taints.contains(taint);
        let reason: Reason<'a> = if real_node_lacks_it {
            AtZeroReason::TaintExpected { taint, may_come_to_tolerate, when: self.when }.into()
        } else {
            FitReason::Untolerated { taint, may_come_to_tolerate }.into()
        };
        // A flag that is not known may tell the autoscaler to ignore the taint.
        let holds = is_certain && self.group.cluster.autoscaler.has_known_flags();
        Obstacle::certain_if(holds, reason).at(self.group.details.at_zero.shape.place_of(taint))
    }

    /// The autoscaler passes over an empty group whose CPU and memory it cannot tell.
    fn no_capacity(&self) -> Option<Obstacle<'a>> {
        let (details, when) = (self.group.details, self.when);
        if let Some(annotation) = &details.at_zero.unparsable_annotation {
            let reason = AtZeroReason::CapacityUnparsable { name: annotation.value, when };
            return Some(Obstacle::certain(reason).at(annotation.place.clone()));
        }
        let resources: Vec<_> =
            [CPU, MEMORY].into_iter().filter(|it| self.node.expected.capacity.get(it).is_none()).collect();
        if resources.is_empty() {
            return None;
        }
        let obstacle = if self.node.expected.is_fully_known() {
            Obstacle::certain(AtZeroReason::CapacityNotTold { resources, when })
        } else {
            Obstacle::possible(AtZeroReason::CapacityMayNotBeTold {
                resources,
                missing: self.node.expected.missing_input(),
            })
        };
        Some(obstacle.at(details.annotations.clone()))
    }

    fn short_of(&self, resource: &'a str, shortage: Shortage) -> Obstacle<'a> {
        let wanted = self.waiting.constraints.requests.of(resource);
        let missing = self.node.expected.missing_input();
        let obstacle = match shortage {
            Shortage::TooLittle { has } => Obstacle::certain(FitReason::TooSmall {
                resource,
                wanted,
                has,
                overhead: self.node.expected.overhead(resource),
            }),
            Shortage::NoneAtAll => {
                Obstacle::certain(AtZeroReason::ResourceUnseen { resource, wanted, when: self.when })
            }
            Shortage::AmountUnknown => {
                Obstacle::possible(AtZeroReason::ResourceMayBeUnseen { resource, wanted, missing })
            }
            Shortage::UsageUnknown => Obstacle::possible(AtZeroReason::DependsOnDaemonSets { resource, missing }),
        };
        let details = self.group.details;
        obstacle.at(details.at_zero.capacity.get(resource).map_or(&details.annotations, |amount| &amount.place).clone())
    }

    /// A pod that asks for a label's absence suits the expected Node, which lacks what kubelet or the cloud will add.
    fn label_may_be_gained(&self) -> Option<Obstacle<'a>> {
        let likely = NodeInfo { labels: Some(self.node), ..NodeInfo::default() };
        match self.waiting.filters.fit(&likely) {
            Fit::Unknown(Misfit::Label(asked)) => {
                Some(Obstacle::possible(AtZeroReason::LabelMayBeGained { asked }).at(self.waiting.place_of(asked)))
            }
            // So does one whose anti-affinity goes by such a label.
            Fit::Unknown(Misfit::Other(reason)) => Some(self.waiting.obstacle(reason, false)),
            _ => None,
        }
    }
}

/// The real Node's labels. Where one is not known, what the autoscaler has been told is believed.
impl NodeLabels for FirstNode<'_> {
    fn label(&self, key: &str) -> LabelValue<'_> {
        let will_have = self.real.label(key);
        match self.expected.label(key) {
            LabelValue::Is(told) if will_have == LabelValue::Unknown && !told.is_empty() => LabelValue::Is(told),
            _ => will_have,
        }
    }
}

/// The group grows, and the pod may not land. That is not certain: an agent could still mend a label or a taint, and
/// the size is only a claim.
fn may_grow_in_vain(cause: Obstacle<'_>) -> Obstacle<'_> {
    Obstacle::possible(AtZeroReason::MayGrowInVain(Box::new(cause.reason))).at(cause.place)
}
