//! The labels and taints that a group's Nodes will carry.

use super::labels::is_synced;
use crate::objects::Object;
use crate::objects::kubelet::{Fate, Flag, Kubelet};
use crate::objects::marker::List;
use crate::settings::Settings;
use crate::syntax::kubelet::{self, TaintReader};
use crate::syntax::label;
use crate::syntax::taint::Taint;

/// A Node has one label per key, and one taint per key and effect.
type Identity<'a> = (&'a str, &'a str);

/// Items of a `labels` or `taints` annotation, sorted and with one of each identity.
#[derive(Default)]
pub(super) struct Items<'a>(Vec<(Identity<'a>, String)>);

impl<'a> Items<'a> {
    pub(super) fn of_template(list: List, group: &'a Object<'_>, settings: &Settings) -> Self {
        match list {
            List::Labels => {
                let labels = group.machine_labels().into_iter().flat_map(|labels| labels.iter());
                Self::labels(labels.filter(|(key, _)| is_synced(key, &settings.node_labels)))
            }
            List::Taints => {
                let lasting = group.scalable.iter().flat_map(|it| &it.taints).filter(|it| it.is_lasting);
                Self::taints(lasting.filter_map(|it| it.taint.checked().ok()), settings)
            }
        }
    }

    pub(super) fn of_kubelet(list: List, kubelet: &'a Kubelet<'_>, settings: &Settings) -> Self {
        match list {
            List::Labels => {
                let labels = kubelet.labels.iter().filter(|flag| flag.fate == Fate::Arrives).flat_map(Flag::labels);
                Self::labels(labels.filter(|(key, value)| kubelet::label_error(key, value).is_none()))
            }
            List::Taints => {
                let mut reader = TaintReader::default();
                let items = kubelet.taints.last().into_iter().flatten().flat_map(Flag::taints);
                Self::taints(items.filter_map(|item| reader.read(item)?.ok()), settings)
            }
        }
    }

    pub(super) fn of_annotation(list: List, text: &'a str, settings: &Settings) -> Self {
        let items = text.split(',');
        match list {
            List::Labels => Self::labels(items.filter_map(|item| item.split_once('='))),
            List::Taints => Self::taints(items.filter_map(|item| Taint::parse(item).ok()), settings),
        }
    }

    /// Templated labels are malformed too, so this leaves them out.
    fn labels(labels: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let valid = labels.filter(|(key, value)| label::is_key(key) && label::is_value(value));
        Self::new(valid.map(|(key, value)| ((key, ""), [key, "=", value].concat())).collect())
    }

    fn taints(taints: impl Iterator<Item = Taint<'a>>, settings: &Settings) -> Self {
        let lasting = taints.filter(|taint| !is_start_up_taint(taint.key, settings));
        Self::new(lasting.map(|taint| ((taint.key, taint.effect), taint.to_string())).collect())
    }

    /// The last item of an identity wins.
    fn new(mut items: Vec<(Identity<'a>, String)>) -> Self {
        items.reverse();
        items.sort_by_key(|(identity, _)| *identity);
        items.dedup_by_key(|(identity, _)| *identity);
        Self(items)
    }

    /// Cluster API overwrites what kubelet registered, so the template goes on top.
    pub(super) fn overlaid_with(mut self, top: Self) -> Self {
        self.0.extend(top.0);
        Self::new(self.0)
    }

    /// Each item that `written` lacks, with what it has in its place.
    pub(super) fn missing_from<'s>(&'s self, written: &'s Self) -> impl Iterator<Item = (&'s str, Option<&'s str>)> {
        let pairs = self.0.iter().map(|(identity, item)| (item.as_str(), written.get(identity)));
        pairs.filter(|(item, written)| Some(*item) != *written)
    }

    fn get(&self, wanted: &Identity<'_>) -> Option<&str> {
        Some(&self.0[self.0.binary_search_by(|(identity, _)| identity.cmp(wanted)).ok()?].1)
    }

    pub(super) fn to_annotation(&self) -> String {
        self.0.iter().map(|(_, item)| item.as_str()).collect::<Vec<_>>().join(",")
    }
}

/// No pod tolerates these, so predicting one would stop every scale-up.
fn is_start_up_taint(key: &str, settings: &Settings) -> bool {
    const KEYS: [&str; 3] = [
        "node.cloudprovider.kubernetes.io/uninitialized",
        "node.cluster.x-k8s.io/uninitialized",
        "node.kubernetes.io/not-ready",
    ];
    const DOMAINS: [&str; 3] = [
        "startup-taint.cluster-autoscaler.kubernetes.io",
        "status-taint.cluster-autoscaler.kubernetes.io",
        "ignore-taint.cluster-autoscaler.kubernetes.io",
    ];
    KEYS.contains(&key)
        || key.ends_with("/agent-not-ready")
        || DOMAINS.iter().any(|domain| label::is_under(label::prefix(key), domain))
        || settings.scale_from_zero.ignore_taints.iter().any(|ignored| ignored.0 == key)
}
