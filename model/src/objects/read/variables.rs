//! The variables that a class's patches see, for a control plane or for one pool entry.

use serde_json::{Map, Value, json};

use crate::document::{Json, Path};
use crate::go_template::Allowance;
use crate::objects::Object;
use crate::objects::keys::GroupKind;
use crate::objects::pool_entry::PoolEntry;
use crate::patches::builtin::{self, ClusterFacts, HolderFacts};
use crate::patches::{PatchSelector, TemplateHolder};

/// What a patch is applied for: the control plane of a Cluster, or one of its pool entries.
#[derive(Clone, Copy)]
pub(super) struct PatchTarget<'a> {
    cluster: &'a Json<'a>,
    pub class_path: Path<'a>,
    shared: VariableList<'a>,
    overrides: VariableList<'a>,
    /// The pool entry, or the topology's `controlPlane`.
    json: &'a Json<'a>,
    /// `None` for the control plane.
    entry: Option<PoolEntry<'a>>,
}

/// A list whose items have a `name` and a `value`.
#[derive(Clone, Copy)]
struct VariableList<'a> {
    path: Path<'a>,
    items: &'a [Json<'a>],
}

impl<'a> VariableList<'a> {
    fn overrides_of(holder: &'a Json<'a>, path: Path<'a>) -> Self {
        Self {
            path: path.field("variables").field("overrides"),
            items: holder.get("variables").key("overrides").items(),
        }
    }

    /// The name and the value of each variable among `names`.
    fn used(self, names: &[String]) -> impl Iterator<Item = (&'a str, &'a Json<'a>)> {
        let named = self.items.iter().filter_map(|it| Some((it.key("name").as_str()?, it.key("value"))));
        named.filter(|(name, _)| is_among(name, names))
    }
}

/// An empty name in the list stands for every variable.
fn is_among(variable: &str, names: &[String]) -> bool {
    names.iter().any(|name| name.is_empty() || name == variable)
}

impl<'a> PatchTarget<'a> {
    pub(super) fn control_plane(cluster: &Object<'a>) -> Option<Self> {
        let (root, json) = cluster.source?;
        let path = root.field("spec").field("topology");
        let topology = json.get("spec").get("topology");
        Some(Self {
            cluster: json,
            class_path: cluster.class?.path,
            shared: VariableList { path: path.field("variables"), items: topology.get("variables").items() },
            overrides: VariableList::overrides_of(topology.get("controlPlane"), path.field("controlPlane")),
            json: topology.get("controlPlane"),
            entry: None,
        })
    }

    /// A pool entry of the same Cluster.
    pub(super) fn for_entry(&self, entry: &Object<'a>) -> Option<Self> {
        let (path, json) = entry.source?;
        Some(Self { overrides: VariableList::overrides_of(json, path), json, entry: entry.entry, ..*self })
    }

    pub(super) fn holder(&self) -> TemplateHolder {
        match self.entry {
            None => TemplateHolder::ControlPlane,
            Some(entry) if entry.kind == GroupKind::MachinePool => TemplateHolder::MachinePool,
            Some(_) => TemplateHolder::MachineDeployment,
        }
    }

    pub(super) fn is_selected_by(&self, selector: &PatchSelector<'a, &'a Json<'a>>) -> bool {
        selector.selects(self.holder(), self.entry.map_or("", |entry| entry.class))
    }

    /// Where the Cluster's writer can change what a patch that uses these variables gives.
    pub(super) fn place_of(&self, names: &[String]) -> Path<'a> {
        let is_used = |variables: &VariableList<'a>| variables.used(names).next().is_some();
        [self.overrides, self.shared].into_iter().find(is_used).map_or(self.class_path, |it| it.path)
    }

    /// These variables, and as much of `builtin` as the Cluster shows. `None` if that is past the allowance.
    pub(super) fn data(&self, names: &[String], allowance: &Allowance) -> Option<Value> {
        let comparisons = (self.shared.items.len() + self.overrides.items.len()).saturating_mul(names.len());
        allowance.spend(comparisons).ok()?;
        let mut data = Map::new();
        for (name, value) in self.shared.used(names).chain(self.overrides.used(names)) {
            data.insert(name.to_owned(), value.to_value());
        }
        if is_among(builtin::NAME, names) {
            data.insert(builtin::NAME.to_owned(), self.builtin());
        }
        Some(data.into()).filter(|data| allowance.spend_on(data).is_ok())
    }

    fn builtin(&self) -> Value {
        let metadata = self.cluster.get("metadata");
        let cluster = ClusterFacts {
            name: metadata.get("name").as_str().unwrap_or_default(),
            namespace: metadata.get("namespace").as_str().unwrap_or_default(),
            metadata: labels_and_annotations(self.cluster),
        };
        let holder = HolderFacts {
            version: self.cluster.get("spec").get("topology").get("version").as_str().unwrap_or_default(),
            metadata: labels_and_annotations(self.json),
            worker_class: self.entry.map(|entry| entry.class),
            name: self.entry.map(|entry| entry.name),
        };
        builtin::assemble(cluster.into_value(), self.holder(), holder.into_value())
    }
}

fn labels_and_annotations(holder: &Json<'_>) -> Value {
    let metadata = holder.get("metadata");
    json!({ "labels": metadata.get("labels").to_value(), "annotations": metadata.get("annotations").to_value() })
}
