//! What a node group or pool entry comes to, for lists of them.

use std::collections::BTreeMap;

use super::counts::{cluster_api_default, policy_default};
use super::forecast::Forecast;
use super::start_up_taints::is_dropped_by_autoscaler;
use super::{Context, replica_fixes, scale_from_zero};
use crate::objects::keys::{GroupKind, capacity};
use crate::objects::marker::List;
use crate::objects::scalable::Scalable;
use crate::syntax::label;
use crate::syntax::taint::Taint;

pub(crate) struct Outlook<'c, 'a> {
    pub cx: Context<'c, 'a>,
    pub scalable: &'c Scalable<'a>,
}

impl Outlook<'_, '_> {
    /// The declared count, or else the one that a new group gets, if enough is known to say.
    pub(crate) fn count(&self) -> Option<i32> {
        let Self { cx, scalable } = self;
        let is_known =
            !scalable.replicas.is_set && cx.is_readable && (scalable.is_complete || scalable.limits.are_both_set());
        let default = || {
            let fixed = policy_default(cx, scalable).filter(|_| cx.applies(&replica_fixes::DEFAULT));
            fixed.map(|(count, _)| count).or(cluster_api_default(&scalable.limits, None))
        };
        scalable.replicas.value.or_else(|| default().filter(|_| is_known))
    }

    pub(crate) fn capacity(&self) -> Vec<(String, String)> {
        let named = self
            .scalable
            .annotations()
            .iter()
            .filter_map(|(key, value)| Some((label::name_under(key, capacity::DOMAIN)?, value)));
        let sizes = named.filter(|(name, value)| {
            capacity::NAMES.contains(name) && !matches!(*name, "labels" | "taints") && !value.is_empty()
        });
        sizes.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    /// What the autoscaler will take the first Node to have.
    pub(crate) fn items(&self, list: List) -> Vec<String> {
        let Self { cx, scalable } = self;
        // A group has been fixed by now, and an entry's group will be.
        let generate = || Forecast::new(cx.object, list, cx.fix_settings, None).whole().to_annotation();
        let is_generated_later = cx.object.entry.is_some() && cx.applies(&scale_from_zero::SYNC);
        let text =
            scalable.annotations().get(list.key()).map(str::to_owned).or_else(|| is_generated_later.then(generate));
        let mut items: Vec<_> =
            text.unwrap_or_default().split(',').filter(|it| !it.is_empty()).map(str::to_owned).collect();
        if list == List::Taints {
            items = self.with_template_taints(&items);
        }
        items.sort();
        items.dedup();
        items
    }

    /// The autoscaler reads the template's taints by itself. The annotation's replace those of the same key and effect.
    fn with_template_taints(&self, annotated: &[String]) -> Vec<String> {
        let template = self.scalable.taints.iter().filter(|_| self.scalable.kind != GroupKind::MachinePool);
        let taints = template.map(|it| it.taint).chain(annotated.iter().filter_map(|it| Taint::parse(it).ok()));
        let kept = taints.filter(|taint| !is_dropped_by_autoscaler(taint.key));
        let by_identity: BTreeMap<_, _> = kept.map(|taint| ((taint.key, taint.effect), taint.to_string())).collect();
        by_identity.into_values().collect()
    }
}
