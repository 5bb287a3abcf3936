//! One row of the table. The chart reads it from `kinds.yaml`, under these field names.

use serde::Serialize;
use serde_json::{Value, json};

use super::conditions::Condition;
use super::resource::Resource;

/// One item of the chart's `covers`, one folder of `deploy/`, and one ClusterAdmissionPolicy.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cover {
    pub name: &'static str,
    /// Whether it is left out unless it is asked for by name.
    pub(crate) opt_in: bool,
    /// What the chart's `needs` must hold for it to be installed unasked. Such a cover takes only kinds that another has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) needed_for: Option<&'static str>,
    pub(crate) spec: Spec,
    /// What the policy is sent.
    pub kinds: Vec<Resource>,
    /// What is looked up: by the `scale` policy for itself, and else by the `cluster-api` policy.
    pub looked_up: Vec<Resource>,
    /// What it lists once `limits.total` is set. Empty if no write that it is sent can raise a total.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub listed: Vec<Resource>,
    /// In CEL: a controller stamped the object out of another. `None` if no kind here can be a copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) is_copy: Option<String>,
}

/// The fields of the policy's `spec` that follow from nothing else. For one that is left out, Kubewarden's default holds.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Spec {
    pub mutating: bool,
    pub failure_policy: &'static str,
    pub settings: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub match_conditions: Vec<Condition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background_audit: Option<bool>,
}

impl Cover {
    /// A policy that refuses writes while its server is down.
    pub(super) fn failing_closed(name: &'static str, kinds: Vec<Resource>) -> Self {
        let spec = Spec {
            mutating: false,
            failure_policy: "Fail",
            settings: json!({}),
            match_conditions: vec![Condition::not_being_deleted()],
            namespace_selector: None,
            timeout_seconds: None,
            background_audit: None,
        };
        Self {
            name,
            opt_in: false,
            needed_for: None,
            spec,
            kinds,
            looked_up: Vec::new(),
            listed: Vec::new(),
            is_copy: None,
        }
    }

    /// A policy that is never in the way: pods must start, and the autoscaler must scale, while its server is down.
    pub(super) fn failing_open(name: &'static str, kinds: Vec<Resource>) -> Self {
        let spec = Spec {
            mutating: false,
            failure_policy: "Ignore",
            settings: json!({}),
            match_conditions: Vec::new(),
            namespace_selector: None,
            timeout_seconds: Some(3),
            // The audit scanner reports neither fixes nor warnings, and sends no update.
            background_audit: Some(false),
        };
        Self { opt_in: true, spec, ..Self::failing_closed(name, kinds) }
    }

    pub(super) fn skip_copies(&mut self, is_copy: String) {
        self.spec.match_conditions.push(Condition::not_a_copy(&is_copy));
        self.is_copy = Some(is_copy);
    }

    pub(crate) fn is_audited(&self) -> bool {
        self.spec.background_audit != Some(false)
    }
}
