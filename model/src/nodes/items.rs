//! Lists of labels or taints, as the capacity annotations hold them.

use std::collections::BTreeMap;

use super::Conventions;
use super::start_up_taints::is_start_up_taint;
use crate::objects::kubelet::{Flag, Kubelet, ReachesNode};
use crate::objects::marker::List;
use crate::sort::sorted_by;
use crate::syntax::kubelet::TaintReader;
use crate::syntax::label;
use crate::syntax::taint::Taint;

/// A Node has one label per key, and one taint per key and effect.
type ItemKey<'a> = (&'a str, &'a str);

/// Items of a `labels` or `taints` annotation, sorted and with one of each identity.
#[derive(Default)]
pub struct Items<'a>(Vec<(ItemKey<'a>, String)>);

impl<'a> Items<'a> {
    pub fn of_kubelet(list: List, kubelet: &'a Kubelet<'_>, conventions: &dyn Conventions) -> Self {
        match list {
            List::Labels => {
                let flags = kubelet.labels.iter().filter(|flag| flag.reaches_node == ReachesNode::Yes);
                // A value that is not known still replaces an earlier one.
                let mut last_values = BTreeMap::new();
                for flag in flags {
                    for (key, value) in flag.labels() {
                        last_values.insert(key, flag.label_error(key, value).is_none().then_some(value));
                    }
                }
                Self::labels(last_values.into_iter().filter_map(|(key, value)| Some((key, value?))))
            }
            List::Taints => {
                let mut reader = TaintReader::default();
                let flags = kubelet.taints.last().into_iter().flatten().chain(&kubelet.later_taints);
                let items = flags.filter(|flag| flag.reaches_node == ReachesNode::Yes).flat_map(Flag::taints);
                Self::taints(items.filter_map(|item| reader.read(item)?.ok()), conventions)
            }
        }
    }

    pub fn of_annotation(list: List, text: &'a str, conventions: &dyn Conventions) -> Self {
        let items = text.split(',');
        match list {
            List::Labels => Self::labels(items.filter_map(|item| item.split_once('='))),
            List::Taints => Self::taints(items.filter_map(|item| Taint::parse(item).ok()), conventions),
        }
    }

    /// Templated labels are malformed too, so this leaves them out.
    pub fn labels(labels: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let valid = labels.filter(|(key, value)| label::is_key(key) && label::is_value(value));
        Self::new(valid.map(|(key, value)| ((key, ""), [key, "=", value].concat())).collect())
    }

    pub fn taints(taints: impl Iterator<Item = Taint<'a>>, conventions: &dyn Conventions) -> Self {
        let lasting = taints.filter(|taint| !is_start_up_taint(taint.key, conventions));
        Self::new(lasting.map(|taint| ((taint.key, taint.effect), taint.to_string())).collect())
    }

    /// The last item of an identity wins.
    fn new(mut items: Vec<(ItemKey<'a>, String)>) -> Self {
        items.reverse();
        let mut items = sorted_by(items, |(a, _), (b, _)| a.cmp(b));
        items.dedup_by_key(|(identity, _)| *identity);
        Self(items)
    }

    pub fn overlaid_with(mut self, top: Self) -> Self {
        self.0.extend(top.0);
        Self::new(self.0)
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|(identity, item)| other.get(identity) != Some(item));
        self
    }

    /// Each item with its key.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.0.iter().map(|((key, _), item)| (*key, item.as_str()))
    }

    /// Each item that `written` lacks, with what it has in its place.
    pub fn missing_from<'s>(&'s self, written: &'s Self) -> impl Iterator<Item = (&'s str, Option<&'s str>)> {
        let pairs = self.0.iter().map(|(identity, item)| (item.as_str(), written.get(identity)));
        pairs.filter(|(item, written)| Some(*item) != *written)
    }

    fn get(&self, wanted: &ItemKey<'_>) -> Option<&str> {
        Some(&self.0[self.0.binary_search_by(|(identity, _)| identity.cmp(wanted)).ok()?].1)
    }

    pub fn to_annotation(&self) -> String {
        self.0.iter().map(|(_, item)| item.as_str()).collect::<Vec<_>>().join(",")
    }
}
