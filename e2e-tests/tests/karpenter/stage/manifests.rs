//! The objects that scenarios write.

use serde_json::{Value, json};

use super::{NAMESPACE, POOL_LABEL};

/// A NodePool. As it starts out, it launches any instance type without limit, and disrupts nothing.
#[derive(Clone)]
pub(crate) struct Pool {
    pub manifest: Value,
}

impl Pool {
    pub(crate) fn new(name: &str) -> Self {
        let class = json!({ "group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "default" });
        let spec = json!({
            "template": { "spec": { "nodeClassRef": class, "requirements": [] } },
            "disruption": { "consolidateAfter": "Never", "budgets": [{ "nodes": "0" }] },
        });
        Self {
            manifest: json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": { "name": name }, "spec": spec }),
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.manifest["metadata"]["name"].as_str().unwrap()
    }

    pub(crate) fn renamed(mut self, name: &str) -> Self {
        self.manifest["metadata"]["name"] = name.into();
        self
    }

    /// Changes `spec` with a merge patch.
    pub(crate) fn with(mut self, patch: &Value) -> Self {
        json_patch::merge(&mut self.manifest["spec"], patch);
        self
    }

    pub(crate) fn limit(self, resource: &str, amount: &str) -> Self {
        self.with(&json!({ "limits": { resource: amount } }))
    }

    pub(crate) fn label(self, key: &str, value: &str) -> Self {
        self.with(&json!({ "template": { "metadata": { "labels": { key: value } } } }))
    }

    pub(crate) fn require(mut self, key: &str, operator: &str, values: &[&str]) -> Self {
        self.requirements().push(json!({ "key": key, "operator": operator, "values": values }));
        self
    }

    /// Of the last requirement.
    pub(crate) fn min_values(mut self, count: usize) -> Self {
        self.requirements().last_mut().unwrap()["minValues"] = count.into();
        self
    }

    fn requirements(&mut self) -> &mut Vec<Value> {
        self.manifest["spec"]["template"]["spec"]["requirements"].as_array_mut().unwrap()
    }

    /// Only Nodes of 4 CPUs. kwok cannot launch for a static pool that names no instance type.
    pub(crate) fn of_four_cpus(self) -> Self {
        self.require("node.kubernetes.io/instance-type", "In", &["c-4x-amd64-linux"])
    }

    /// Consolidates at once, as far as the budgets let it.
    pub(crate) fn consolidating(self, budgets: &Value) -> Self {
        self.with(&json!({ "disruption": { "consolidateAfter": "0s", "budgets": budgets } }))
    }
}

/// A pod that only one pool can serve.
pub(crate) fn pod_for(pool: &str, name: &str, cpu: &str) -> Value {
    let spec = json!({
        "nodeSelector": { POOL_LABEL: pool },
        "containers": [{ "name": "any", "image": "never-pulled", "resources": { "requests": { "cpu": cpu } } }],
        "terminationGracePeriodSeconds": 0,
    });
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "namespace": NAMESPACE }, "spec": spec })
}

pub(crate) fn node_class(name: &str) -> Value {
    json!({ "apiVersion": "karpenter.kwok.sh/v1alpha1", "kind": "KWOKNodeClass", "metadata": { "name": name } })
}
