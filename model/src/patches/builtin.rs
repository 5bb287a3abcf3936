//! The variable `builtin`, as far as a Cluster alone shows it. The plan adds what it knows from the class.

use serde_json::{Map, Value};

use super::holder::TemplateHolder;

pub const NAME: &str = "builtin";

/// What `builtin.cluster` is made of.
pub struct ClusterFacts<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    /// Its `labels` and `annotations`.
    pub metadata: Value,
}

/// What `builtin.controlPlane`, `builtin.machineDeployment` or `builtin.machinePool` is made of.
pub struct HolderFacts<'a> {
    /// The topology's, as it is written.
    pub version: &'a str,
    /// Its `labels` and `annotations`.
    pub metadata: Value,
    /// `None` for a control plane, as is `name`.
    pub worker_class: Option<&'a str>,
    pub name: Option<&'a str>,
}

impl ClusterFacts<'_> {
    pub fn into_value(self) -> Value {
        let mut cluster = Value::Null;
        cluster["name"] = self.name.into();
        cluster["namespace"] = self.namespace.into();
        cluster["metadata"] = self.metadata;
        cluster
    }
}

impl HolderFacts<'_> {
    pub fn into_value(self) -> Value {
        let mut holder = Value::Null;
        holder["version"] = stored_version(self.version).into();
        holder["metadata"] = self.metadata;
        if let Some(worker_class) = self.worker_class {
            holder["class"] = worker_class.into();
        }
        if let Some(name) = self.name {
            holder["topologyName"] = name.into();
        }
        holder
    }
}

/// The whole variable, from its two members.
pub fn assemble(cluster: Value, holder: TemplateHolder, of_holder: Value) -> Value {
    let mut builtin = Map::new();
    builtin.insert("cluster".to_owned(), cluster);
    builtin.insert(holder.builtin_name().to_owned(), of_holder);
    builtin.into()
}

/// Cluster API's webhook puts a `v` before a version that has none.
pub fn stored_version(written: &str) -> String {
    ["v", written.trim_start_matches('v')].concat()
}

/// Whether the facts here give a chain of fields the value that Cluster API will. A Cluster's own variables always do.
pub fn is_known(chain: &[String]) -> bool {
    match chain {
        [variable, ..] if variable != NAME => true,
        [_, member, field, ..] if member == "cluster" => matches!(field.as_str(), "name" | "namespace"),
        [_, _, field, ..] => matches!(field.as_str(), "version" | "class" | "topologyName"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_sees_the_version_as_the_webhook_stores_it() {
        for version in ["1.34.1", "v1.34.1"] {
            let facts = HolderFacts { version, metadata: Value::Null, worker_class: None, name: None };
            assert_eq!(facts.into_value()["version"], "v1.34.1");
        }
    }
}
