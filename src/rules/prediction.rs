//! The labels and taints that a group's Nodes will carry.

use std::collections::BTreeMap;

use super::labels::is_synced;
use crate::objects::bootstrap::Kubelet;
use crate::objects::marker::List;
use crate::objects::node_group::NodeGroup;
use crate::settings::Settings;
use crate::syntax::kubelet::{self, TaintReader};
use crate::syntax::label;
use crate::syntax::taint::Taint;

/// Items of a `labels` or `taints` annotation. A Node has one label per key, and one taint per key and effect.
#[derive(Default)]
pub(super) struct Items<'a>(BTreeMap<(&'a str, &'a str), String>);

impl<'a> Items<'a> {
    pub(super) fn of_template(list: List, group: &'a NodeGroup<'_>, settings: &Settings) -> Self {
        match list {
            List::Labels => {
                Self::labels(group.template.labels.iter().filter(|(key, _)| is_synced(key, &settings.node_labels)))
            }
            List::Taints => Self::taints(group.lasting_taints.iter().filter_map(|it| it.checked().ok()), settings),
        }
    }

    pub(super) fn of_kubelet(list: List, kubelet: &'a Kubelet<'_>, settings: &Settings) -> Self {
        match list {
            List::Labels => {
                let labels = kubelet.labels.iter().flat_map(|flag| kubelet::labels(&flag.value));
                Self::labels(labels.filter(|(key, value)| kubelet::label_error(key, value).is_none()))
            }
            List::Taints => {
                let mut reader = TaintReader::default();
                let mut taints = Vec::new();
                for flag in &kubelet.taints {
                    taints.extend(reader.read(&flag.value).filter_map(|(_, taint)| taint.ok()));
                }
                Self::taints(taints.into_iter(), settings)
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
        let mut items = Self::default();
        for (key, value) in labels.filter(|(key, value)| label::is_key(key) && label::is_value(value)) {
            items.0.insert((key, ""), format!("{key}={value}"));
        }
        items
    }

    fn taints(taints: impl Iterator<Item = Taint<'a>>, settings: &Settings) -> Self {
        let mut items = Self::default();
        for taint in taints.filter(|taint| !is_start_up_taint(taint.key, settings)) {
            items.0.insert((taint.key, taint.effect), taint.to_string());
        }
        items
    }

    /// Cluster API overwrites what kubelet registered, so the template goes on top.
    pub(super) fn overlaid_with(mut self, top: Self) -> Self {
        self.0.extend(top.0);
        self
    }

    /// Each item that `written` lacks, with what it has in its place.
    pub(super) fn missing_from<'s>(&'s self, written: &'s Self) -> impl Iterator<Item = (&'s str, Option<&'s str>)> {
        let pairs = self.0.iter().map(|(id, item)| (item.as_str(), written.0.get(id).map(String::as_str)));
        pairs.filter(|(item, written)| Some(*item) != *written)
    }

    pub(super) fn to_annotation(&self) -> String {
        self.0.values().map(String::as_str).collect::<Vec<_>>().join(",")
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
