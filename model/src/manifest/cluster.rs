//! A Cluster and its topology.

use serde_json::{Map, Value, json};

use super::class::ClassEntry;
use super::fields::{Located, at, first_set, items, text};
use super::object::AnyObject;
use super::strategy::RolloutStrategy;
use crate::document::pointer;
use crate::patches::TemplateHolder;

/// On a pool entry, it keeps a new version from that entry.
pub const DEFER_UPGRADE: &str = "topology.cluster.x-k8s.io/defer-upgrade";
/// On a pool entry, it keeps a new version from that entry and from those below it.
pub const HOLD_UPGRADE_SEQUENCE: &str = "topology.cluster.x-k8s.io/hold-upgrade-sequence";

#[derive(Clone, Copy)]
pub struct ClusterSpec<'v> {
    cluster: &'v Value,
}

/// The ClusterClass that a topology names.
pub struct ClassReference<'v> {
    /// `None` for the Cluster's own.
    pub namespace: Option<&'v str>,
    pub name: &'v str,
    pub pointer_to_name: &'static str,
}

/// A pool entry, or the topology's `controlPlane`.
pub struct TopologyEntry<'v> {
    pub holder: TemplateHolder,
    pub written: Located<'v>,
    /// Whether an annotation on it, or on an entry above it, keeps it from a new version.
    pub is_upgrade_deferred: bool,
}

/// A topology's `variables`, or an entry's overrides of them.
pub struct VariableValues<'v>(Located<'v>);

impl<'v> ClusterSpec<'v> {
    pub fn of(cluster: AnyObject<'v>) -> Self {
        Self { cluster: cluster.json }
    }

    /// Null for a Cluster that has none.
    pub fn topology(self) -> Located<'v> {
        Located::in_object(self.cluster, "/spec/topology")
    }

    pub fn has_topology(self) -> bool {
        !at(self.cluster, "/spec/topology").is_null()
    }

    pub fn version(self) -> Located<'v> {
        Located::in_object(self.cluster, "/spec/topology/version")
    }

    pub fn variables(self) -> VariableValues<'v> {
        VariableValues(Located::in_object(self.cluster, "/spec/topology/variables"))
    }

    pub fn class(self) -> ClassReference<'v> {
        let name = first_set(self.cluster, &["/spec/topology/classRef/name", "/spec/topology/class"]);
        let namespace =
            first_set(self.cluster, &["/spec/topology/classRef/namespace", "/spec/topology/classNamespace"]);
        ClassReference {
            namespace: namespace.value.as_str().filter(|namespace| !namespace.is_empty()),
            name: text(name.value),
            pointer_to_name: name.field,
        }
    }

    /// The fields of its `clusterNetwork` that are set, as `builtin.cluster.network` has them.
    pub fn network(self) -> Map<String, Value> {
        let network = at(self.cluster, "/spec/clusterNetwork");
        let mut fields = Map::new();
        fields.insert("serviceDomain".to_owned(), network["serviceDomain"].clone());
        fields.insert("services".to_owned(), network["services"]["cidrBlocks"].clone());
        fields.insert("pods".to_owned(), network["pods"]["cidrBlocks"].clone());
        fields.retain(|_, value| !value.is_null());
        fields
    }

    /// Every topology has one, even if it leaves the field out.
    pub fn control_plane(self) -> Option<TopologyEntry<'v>> {
        let holder = TemplateHolder::ControlPlane;
        let written = self.topology().at(holder.field());
        self.has_topology().then_some(TopologyEntry { holder, written, is_upgrade_deferred: false })
    }

    /// The pool entries of one of [`TemplateHolder::WORKERS`].
    pub fn workers(self, holder: TemplateHolder) -> impl Iterator<Item = TopologyEntry<'v>> {
        let mut is_sequence_held = false;
        self.topology().at(holder.field()).items().map(move |written| {
            let annotations = &written.value["metadata"]["annotations"];
            is_sequence_held |= !annotations[HOLD_UPGRADE_SEQUENCE].is_null();
            let is_upgrade_deferred = is_sequence_held || !annotations[DEFER_UPGRADE].is_null();
            TopologyEntry { holder, written, is_upgrade_deferred }
        })
    }
}

impl<'v> TopologyEntry<'v> {
    /// `None` for the control plane.
    pub fn name(&self) -> Option<&'v str> {
        self.written.value["name"].as_str()
    }

    /// `None` for the control plane.
    pub fn worker_class(&self) -> Option<&'v str> {
        self.written.value["class"].as_str()
    }

    pub fn pointer_to_worker_class(&self) -> String {
        self.written.pointer_to("/class")
    }

    pub fn replicas(&self) -> Located<'v> {
        self.written.at("/replicas")
    }

    pub fn metadata(&self) -> &'v Value {
        &self.written.value["metadata"]
    }

    pub fn annotations(&self) -> Located<'v> {
        self.written.at("/metadata/annotations")
    }

    pub fn overrides(&self) -> VariableValues<'v> {
        VariableValues(self.written.at("/variables/overrides"))
    }

    /// Whether it sets a field itself, and does not leave it to its class.
    pub fn sets(&self, field: &str) -> bool {
        !at(self.written.value, field).is_null()
    }

    /// Its own strategy, or else its class's. Anything under an entry's `rollout` replaces all of the class's.
    pub fn strategy(&self, class: Option<&ClassEntry<'v>>) -> RolloutStrategy<'v> {
        let own = RolloutStrategy::of(self.written.value);
        match class {
            Some(class) if own.written.value.is_null() && !self.sets("/rollout") => class.strategy(),
            _ => own,
        }
    }

    /// An entry with only the fields that reach its machine template. The class's stand in where it has none.
    pub fn machine_fields(&self, class: Option<&ClassEntry<'_>>) -> Value {
        let own = self.written.value;
        let inherited = class.map_or(&Value::Null, |class| class.written.value);
        let own_or_inherited =
            |name: &str| if own[name].is_null() || own[name] == "" { &inherited[name] } else { &own[name] };
        json!({
            "failureDomain": own_or_inherited("failureDomain"),
            "failureDomains": own_or_inherited("failureDomains"),
            "rollout": { "after": own["rollout"]["after"] },
        })
    }
}

impl<'v> VariableValues<'v> {
    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'v str, &'v Value)> + use<'v> {
        items(self.0.value).iter().map(|variable| (text(&variable["name"]), &variable["value"]))
    }

    /// A map from each name to its value.
    pub fn by_name(&self) -> Value {
        self.iter().map(|(name, value)| (name, value.clone())).collect()
    }

    /// Where a variable, or a field inside it, is written. `None` if the list lacks the variable.
    pub fn pointer_to(&self, chain: &[String]) -> Option<String> {
        let (name, inside) = chain.split_first()?;
        let value = self.0.item_named(name)?.pointer_to("/value");
        Some(inside.iter().fold(value, |parent, field| pointer::join(&parent, field)))
    }
}
