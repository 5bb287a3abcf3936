//! The variables that a class's patches see, for a control plane or for one pool entry.

use serde_json::{Map, Value, json};

use crate::document::{Json, Path};
use crate::go_template::{Budget, selects_class};
use crate::objects::Object;
use crate::objects::keys::GroupKind;
use crate::objects::pool_entry::PoolEntry;

/// What a patch is applied for.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    cluster: &'a Json<'a>,
    pub class_path: Path<'a>,
    shared: Variables<'a>,
    overrides: Variables<'a>,
    /// The pool entry, or the topology's `controlPlane`.
    holder: &'a Json<'a>,
    /// `None` for the control plane.
    entry: Option<PoolEntry<'a>>,
}

#[derive(Clone, Copy)]
struct Variables<'a> {
    path: Path<'a>,
    items: &'a [Json<'a>],
}

impl<'a> Variables<'a> {
    fn overriding(holder: &'a Json<'a>, path: Path<'a>) -> Self {
        Self {
            path: path.field("variables").field("overrides"),
            items: holder.get("variables").key("overrides").items(),
        }
    }

    fn used(self, names: &[String]) -> impl Iterator<Item = (&'a str, &'a Json<'a>)> {
        let named = self.items.iter().filter_map(|it| Some((it.key("name").as_str()?, it.key("value"))));
        named.filter(|(name, _)| names.iter().any(|used| used.is_empty() || used == name))
    }
}

impl<'a> Target<'a> {
    pub(super) fn control_plane(cluster: &Object<'a>) -> Option<Self> {
        let (root, json) = cluster.source?;
        let (path, topology) = (root.field("spec").field("topology"), json.get("spec").get("topology"));
        Some(Self {
            cluster: json,
            class_path: cluster.class?.path,
            shared: Variables { path: path.field("variables"), items: topology.get("variables").items() },
            overrides: Variables::overriding(topology.get("controlPlane"), path.field("controlPlane")),
            holder: topology.get("controlPlane"),
            entry: None,
        })
    }

    pub(super) fn for_entry(&self, entry: &Object<'a>) -> Option<Self> {
        let (path, json) = entry.source?;
        Some(Self { overrides: Variables::overriding(json, path), holder: json, entry: entry.entry, ..*self })
    }

    pub(super) fn is_machine_pool(&self) -> bool {
        self.entry.is_some_and(|entry| entry.kind == GroupKind::MachinePool)
    }

    pub(super) fn is_among(&self, match_resources: &Json<'_>) -> bool {
        let Some(entry) = self.entry else { return matches!(match_resources.key("controlPlane"), Json::Bool(true)) };
        let list = if self.is_machine_pool() { "machinePoolClass" } else { "machineDeploymentClass" };
        let mut patterns = match_resources.key(list).key("names").items().iter().filter_map(Json::as_str);
        patterns.any(|pattern| selects_class(pattern, entry.class))
    }

    /// Where the Cluster's writer can change what a patch that uses these variables gives.
    pub(super) fn place_of(&self, names: &[String]) -> Path<'a> {
        let is_used = |variables: &Variables<'a>| variables.used(names).next().is_some();
        [self.overrides, self.shared].into_iter().find(is_used).map_or(self.class_path, |it| it.path)
    }

    /// These variables, and as much of `builtin` as the Cluster shows. `None` if that is past the budget.
    pub(super) fn data(&self, names: &[String], budget: &Budget) -> Option<Value> {
        budget.spend((self.shared.items.len() + self.overrides.items.len()).saturating_mul(names.len())).ok()?;
        let mut data = Map::new();
        for (name, value) in self.shared.used(names).chain(self.overrides.used(names)) {
            data.insert(name.to_owned(), value.to_value());
        }
        if names.iter().any(|name| name.is_empty() || name == "builtin") {
            data.insert("builtin".to_owned(), self.builtin());
        }
        Some(data.into()).filter(|data| budget.spend_on(data).is_ok())
    }

    fn builtin(&self) -> Value {
        let text = |json: &Json<'_>| json.as_str().unwrap_or_default().to_owned();
        let maps = |holder: &Json<'_>| {
            let [labels, annotations] = ["labels", "annotations"].map(|it| holder.get("metadata").get(it).to_value());
            json!({ "labels": labels, "annotations": annotations })
        };
        let (metadata, version) =
            (self.cluster.get("metadata"), text(self.cluster.get("spec").get("topology").get("version")));
        let mut facts = json!({ "version": version, "metadata": maps(self.holder) });
        let holder = match self.entry {
            None => "controlPlane",
            Some(entry) => {
                (facts["class"], facts["topologyName"]) = (entry.class.into(), entry.name.into());
                if self.is_machine_pool() { "machinePool" } else { "machineDeployment" }
            }
        };
        let (name, namespace) = (text(metadata.get("name")), text(metadata.get("namespace")));
        json!({ "cluster": { "name": name, "namespace": namespace, "metadata": maps(self.cluster) }, holder: facts })
    }
}

/// Whether [`Target::data`] gives this chain of fields the value that Cluster API will.
pub(super) fn is_known(chain: &[String]) -> bool {
    match chain {
        [first, ..] if first != "builtin" => true,
        [_, holder, field, ..] if holder == "cluster" => matches!(field.as_str(), "name" | "namespace"),
        [_, _, field, ..] => matches!(field.as_str(), "version" | "class" | "topologyName"),
        _ => false,
    }
}
