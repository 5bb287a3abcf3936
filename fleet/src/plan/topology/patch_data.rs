//! The data that patches read for one entry: the Cluster's variables, the entry's overrides, and `builtin`.

use std::borrow::Cow;

use model::Change;
use model::manifest::{TOPOLOGY_OWNED_LABEL, text};
use model::objects::keys::CLUSTER_NAME_LABEL;
use model::patches::builtin::{self, ClusterFacts, HolderFacts};
use serde_json::{Map, Value, json};

use super::cluster::{ResolvedCluster, ResolvedEntry};
use super::variables::{fill_in_defaults, property};
use crate::Place;

/// Stands for each name that Cluster API makes up. It is the same before and after, as the real one is.
const GENERATED: &str = "generated";

/// The Cluster's `variables` with the entry's overrides. Few patches read `builtin`, and it costs more than the rest of
/// a comparison, so it is left out.
pub(super) fn without_builtin<'v>(entry: &ResolvedEntry<'_>, variables: &'v Value) -> Cow<'v, Value> {
    let mut data = Cow::Borrowed(variables);
    for (name, value) in entry.view.overrides().iter() {
        let mut value = value.clone();
        fill_in_defaults(&mut value, property(entry.cluster.schema(), name));
        data.to_mut()[name] = value;
    }
    data
}

/// All of the data.
pub(super) fn with_builtin(entry: &ResolvedEntry<'_>, variables: &Value) -> Value {
    let mut data = without_builtin(entry, variables).into_owned();
    let cluster = entry.cluster.builtin.get_or_init(|| builtin_of_cluster(entry.cluster));
    data[builtin::NAME] = builtin::assemble(cluster.clone(), entry.view.holder, builtin_of_entry(entry));
    data
}

/// Where the Cluster sets a variable for this entry, or did. `None` for one that only the class gives a value.
pub(super) fn place_of_variable(entries: Change<&ResolvedEntry<'_>>, chain: &[String]) -> Option<Place> {
    let Change { before: old, after: new } = entries;
    if chain.first()? == builtin::NAME {
        let version = || new.cluster.declared.place(new.cluster.spec.version().pointer);
        return Some(if chain.last()? == "version" { version() } else { new.whole() });
    }
    let in_overrides = |entry: &ResolvedEntry<'_>| {
        let pointer = entry.view.overrides().pointer_to(chain)?;
        Some(entry.cluster.declared.place(pointer))
    };
    let in_topology = |entry: &ResolvedEntry<'_>| {
        let pointer = entry.cluster.spec.variables().pointer_to(chain)?;
        Some(entry.cluster.declared.place(pointer))
    };
    in_overrides(new).or_else(|| in_overrides(old)).or_else(|| in_topology(new)).or_else(|| in_topology(old))
}

fn builtin_of_cluster(cluster: &ResolvedCluster<'_>) -> Value {
    let declared = cluster.declared;
    let metadata = stored_metadata(declared.metadata(), &Value::Null, declared.name());
    let mut facts = ClusterFacts { name: declared.name(), namespace: declared.namespace(), metadata }.into_value();
    facts["uid"] = GENERATED.into();
    let network = cluster.spec.network();
    if !network.is_empty() {
        facts["network"] = network.into();
    }
    let class = cluster.spec.class();
    let class_namespace = class.namespace.unwrap_or(declared.namespace());
    facts["topology"] = json!({
        "version": builtin::stored_version(text(cluster.spec.version().value)),
        "class": class.name,
        "classNamespace": class_namespace,
        "classRef": { "name": class.name, "namespace": class_namespace },
    });
    facts
}

fn builtin_of_entry(entry: &ResolvedEntry<'_>) -> Value {
    let inherited = entry.class_view().map_or(&Value::Null, |class| class.metadata().value);
    let facts = HolderFacts {
        version: text(entry.cluster.spec.version().value),
        metadata: stored_metadata(entry.view.metadata(), inherited, entry.cluster.declared.name()),
        worker_class: entry.view.worker_class(),
        name: entry.view.name(),
    };
    let mut facts = facts.into_value();
    let replicas = entry.view.replicas().value;
    if !replicas.is_null() {
        facts["replicas"] = replicas.clone();
    }
    let reference = json!({ "name": GENERATED });
    facts["name"] = GENERATED.into();
    facts["bootstrap"] = json!({ "configRef": reference });
    facts["machineTemplate"] = json!({ "infrastructureRef": reference });
    facts["infrastructureRef"] = reference;
    facts
}

/// The labels and annotations that an object of the topology gets: its own over its class's, and Cluster API's.
fn stored_metadata(own: &Value, inherited: &Value, cluster: &str) -> Value {
    let merged = |name: &str| -> Map<_, _> {
        [inherited, own].iter().flat_map(|layer| layer[name].as_object().cloned().unwrap_or_default()).collect()
    };
    let mut labels = merged("labels");
    labels.insert(CLUSTER_NAME_LABEL.to_owned(), cluster.into());
    labels.insert(TOPOLOGY_OWNED_LABEL.to_owned(), "".into());
    let mut metadata = json!({ "labels": labels });
    let annotations = merged("annotations");
    if !annotations.is_empty() {
        metadata["annotations"] = annotations.into();
    }
    metadata
}
