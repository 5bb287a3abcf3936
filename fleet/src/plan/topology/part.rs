//! One part of a topology: a pool entry, or the control plane.

use model::rollout::node_group;
use serde_json::{Value, json};

use super::class::{self, Class};
use super::patches::Holder;
use crate::Place;
use crate::plan::documents::{Document, items, text};

pub(super) const DEFER: &str = "topology.cluster.x-k8s.io/defer-upgrade";
pub(super) const HOLD_SEQUENCE: &str = "topology.cluster.x-k8s.io/hold-upgrade-sequence";

pub(super) struct Part<'p> {
    pub cluster: &'p Document,
    pub holder: Holder,
    pub pointer: String,
    pub json: &'p Value,
    /// Its half in the class, if that was found.
    pub class: Option<&'p class::Part>,
    /// Whether an annotation on it, or on an entry above it, keeps it from a new version.
    pub is_deferred: bool,
}

impl<'p> Part<'p> {
    pub(super) fn control_plane(cluster: &'p Document, class: Option<&'p Class>) -> Option<Self> {
        let (pointer, holder) = ("/spec/topology/controlPlane", Holder::ControlPlane);
        let (json, class) = (cluster.at(pointer), class.and_then(|it| it.part(holder, "")));
        let part = Self { cluster, holder, pointer: pointer.to_owned(), json, class, is_deferred: false };
        (!cluster.spec()["topology"].is_null()).then_some(part)
    }

    pub(super) fn entries(cluster: &'p Document, class: Option<&'p Class>, holder: Holder, list: &str) -> Vec<Self> {
        let mut is_held = false;
        let entry = |(at, json): (usize, &'p Value)| {
            let has = |key: &str| !json["metadata"]["annotations"][key].is_null();
            is_held |= has(HOLD_SEQUENCE);
            let class = class.and_then(|it| it.part(holder, text(&json["class"])));
            let pointer = format!("/spec/topology/workers/{list}/{at}");
            Self { cluster, holder, pointer, json, class, is_deferred: is_held || has(DEFER) }
        };
        items(&cluster.at("/spec/topology/workers")[list]).iter().enumerate().map(entry).collect()
    }

    pub(super) fn name(&self) -> &'p str {
        text(&self.json["name"])
    }

    pub(super) fn place(&self, field: &str) -> Place {
        self.cluster.place([&self.pointer, field].concat())
    }

    /// A hosted control plane has none.
    pub(super) fn has_machines(&self) -> bool {
        self.class.map_or(!self.json["replicas"].is_null(), |it| !it.recipes[1].reference.is_null())
    }

    /// The fields that reach the machine template, with the class's where the entry has none.
    pub(super) fn with_inherited(&self) -> Value {
        let inherited = self.class.map_or(&Value::Null, |it| &it.json);
        let field = |name: &str| {
            if self.json[name].is_null() || self.json[name] == "" { &inherited[name] } else { &self.json[name] }
        };
        let after = &self.json["rollout"]["after"];
        json!({ "failureDomain": field("failureDomain"), "failureDomains": field("failureDomains"), "rollout": { "after": after } })
    }

    /// Anything under an entry's `rollout` replaces all of the class's.
    pub(super) fn strategy(&self) -> (&'static str, &'p Value) {
        let own = node_group::strategy(self.json);
        self.class
            .filter(|_| own.1.is_null() && self.json["rollout"].is_null())
            .map_or(own, |it| node_group::strategy(&it.json))
    }
}
