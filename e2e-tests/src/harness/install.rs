//! A choice from `deploy/`, as a user's own kustomization.

use serde_json::{Value, json};

use super::deploy_folders::from_outside;
use crate::policy_path;

#[derive(Default)]
pub struct Install {
    resources: Vec<String>,
    components: Vec<String>,
    operations: Vec<Value>,
}

impl Install {
    pub fn base() -> Self {
        Self::default().and("deploy/base")
    }

    pub fn and(mut self, folder: &str) -> Self {
        self.resources.push(from_outside(folder));
        self
    }

    pub fn with_component(self, name: &str) -> Self {
        self.with_component_at(&format!("deploy/components/{name}"))
    }

    pub fn with_component_at(mut self, folder: &str) -> Self {
        self.components.push(from_outside(folder));
        self
    }

    pub fn with_settings(self, settings: Value) -> Self {
        let Value::Object(settings) = settings else { panic!("settings are a map") };
        settings.into_iter().fold(self, |install, (key, value)| install.with_field(&format!("settings/{key}"), value))
    }

    /// Sets a field below `spec` in every policy.
    pub fn with_field(mut self, path: &str, value: Value) -> Self {
        self.operations.push(json!({ "op": "add", "path": format!("/spec/{path}"), "value": value }));
        self
    }

    pub fn kustomization(&self) -> Value {
        let module = format!("file://{}", policy_path().display());
        let mut operations = vec![json!({ "op": "replace", "path": "/spec/module", "value": module })];
        operations.extend(self.operations.iter().cloned());
        let patch = json!({ "target": { "kind": "ClusterAdmissionPolicy" }, "patch": json!(operations).to_string() });
        json!({ "resources": self.resources, "components": self.components, "patches": [patch] })
    }
}
