//! What a group's next Node will carry, from all that is known of the group.

use super::Conventions;
use super::items::Items;
use super::synced::is_synced;
use super::template_labels::{TemplateLabels, template_labels};
use crate::objects::Object;
use crate::objects::keys::GroupKind;
use crate::objects::kubelet::Kubelet;
use crate::objects::marker::{List, Record};
use crate::objects::reference::Answer;

pub struct NextNode<'f> {
    pub from_config: Items<'f>,
    pub from_pool: Items<'f>,
    pub from_template: Items<'f>,
}

impl<'f> NextNode<'f> {
    /// What cannot be known now is taken from `remembered`.
    pub fn new(
        object: &'f Object<'_>,
        list: List,
        conventions: &dyn Conventions,
        remembered: Option<&'f Record>,
    ) -> Self {
        let recorded = |part: fn(&Record) -> &str| Items::of_annotation(list, remembered.map_or("", part), conventions);
        let items_of = |source: &Answer<&'f Kubelet<'_>>, part| match source {
            Answer::Found(kubelet) => Items::of_kubelet(list, kubelet, conventions),
            Answer::Missing | Answer::Failed => recorded(part),
            Answer::NotAsked => Items::default(),
        };
        let KubeletSources { bootstrap_config: config, pool } = sources(object, list, conventions);
        // Only the pool can say whether it uses the config.
        let config = if matches!((&config, &pool), (Answer::NotAsked, Answer::Missing | Answer::Failed)) {
            &pool
        } else {
            &config
        };
        let from_template = match template_labels(object) {
            TemplateLabels::ReachNodes => on_template(object, list, conventions),
            TemplateLabels::Unknown => {
                recorded(|it| &it.value).without(&recorded(|it| &it.looked_up)).without(&recorded(|it| &it.from_pool))
            }
            TemplateLabels::StayBehind(_) => Items::default(),
        };
        Self {
            from_config: items_of(config, |it| &it.looked_up),
            from_pool: items_of(&pool, |it| &it.from_pool),
            from_template,
        }
    }

    /// Cluster API overwrites what kubelet registered, so the template goes on top.
    pub fn whole(self) -> Items<'f> {
        self.from_config.overlaid_with(self.from_pool).overlaid_with(self.from_template)
    }
}

/// The two objects beside a group that can give its kubelet flags.
pub struct KubeletSources<'o, 'a> {
    bootstrap_config: Answer<&'o Kubelet<'a>>,
    /// The provider's own pool.
    pool: Answer<&'o Kubelet<'a>>,
}

impl<'o, 'a> KubeletSources<'o, 'a> {
    pub fn found(&self) -> impl Iterator<Item = &'o Kubelet<'a>> {
        [&self.bootstrap_config, &self.pool].into_iter().filter_map(|answer| answer.found().copied())
    }

    /// Whether one was found, and none that was asked for is out of sight.
    pub fn are_all_seen(&self) -> bool {
        let is_lacking = |answer: &Answer<_>| matches!(answer, Answer::Missing | Answer::Failed);
        self.found().next().is_some() && !is_lacking(&self.bootstrap_config) && !is_lacking(&self.pool)
    }
}

pub fn sources<'o, 'a>(object: &'o Object<'a>, list: List, conventions: &dyn Conventions) -> KubeletSources<'o, 'a> {
    let pool_kind = object.scalable.as_ref().and_then(|it| it.infrastructure.pool);
    let is_managed = pool_kind.is_some_and(|kind| kind.labels_field.is_some());
    let uses_config = object.pool.found().map_or(!is_managed, |pool| pool.uses_bootstrap_config);
    let is_config_wanted = uses_config && (list == List::Labels || conventions.keeps_bootstrap_taints());
    // Only a provider's own pool entry has a kubelet of its own.
    if let Some(kubelet) = object.kubelets.last() {
        return KubeletSources { bootstrap_config: Answer::NotAsked, pool: Answer::Found(kubelet) };
    }
    let has_own_labels = pool_kind.is_none() || is_managed;
    KubeletSources {
        bootstrap_config: if is_config_wanted {
            object.bootstrap.as_ref().map(|kubelet| &**kubelet)
        } else {
            Answer::NotAsked
        },
        pool: if has_own_labels { object.pool.as_ref().map(|pool| &pool.kubelet) } else { Answer::NotAsked },
    }
}

/// What the machine template would put on a Node, if it had a way there.
pub fn on_template<'o>(object: &'o Object<'_>, list: List, conventions: &dyn Conventions) -> Items<'o> {
    match list {
        List::Labels => {
            let labels = object.machine_labels().into_iter().flat_map(|labels| labels.iter());
            Items::labels(labels.filter(|(key, _)| is_synced(key, conventions)))
        }
        List::Taints => {
            // Cluster API refuses taints on a MachinePool's template.
            let taints =
                object.scalable.iter().filter(|it| it.kind != GroupKind::MachinePool).flat_map(|it| &it.taints);
            Items::taints(taints.filter(|it| it.is_lasting).filter_map(|it| it.taint.checked().ok()), conventions)
        }
    }
}
