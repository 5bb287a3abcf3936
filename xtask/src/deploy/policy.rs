//! A cover's ClusterAdmissionPolicy, with its webhook rules.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::covers::conditions::{COPY_CONDITION, Condition};
use crate::covers::{CLUSTER_API, Cover, Resource, SCALE};
use crate::metadata::Metadata;

pub(super) const API_VERSION: &str = "policies.kubewarden.io/v1";
pub(super) const KIND: &str = "ClusterAdmissionPolicy";
pub(super) const BASE_NAME: &str = "node-autoscaling";

/// This folder was released with one version in its rules. The API server converts the other.
const ONLY_THE_NEWEST_VERSION: &str = "k3s";

pub(super) fn name(cover: &Cover) -> String {
    if cover.name == CLUSTER_API { BASE_NAME.to_owned() } else { format!("{BASE_NAME}-{}", cover.name) }
}

pub(super) fn manifest(cover: &Cover, metadata: &Metadata) -> Value {
    let mut policy = json!({ "apiVersion": API_VERSION, "kind": KIND, "metadata": { "name": name(cover) } });
    let mut spec = cover.spec.clone();
    if let Some(is_copy) = &cover.is_copy {
        for condition in spec.match_conditions.iter_mut().filter(|condition| condition.name == COPY_CONDITION) {
            *condition = Condition::not_a_copy_by_a_default_controller(is_copy);
        }
        policy["metadata"]["labels"] = json!({ "node-autoscaling-policy/has-copies": "" });
    }
    policy["spec"] = json!(spec);
    policy["spec"]["module"] = format!("registry://{}", metadata.module()).into();
    policy["spec"]["rules"] = webhook_rules(cover);
    let looked_up = always_looked_up(cover);
    if !looked_up.is_empty() {
        policy["spec"]["contextAwareResources"] = context_aware_resources(&looked_up).into();
    }
    policy
}

/// What a policy may read without the `lookups` component. The base policy reads classes once a bound is set.
pub(super) fn always_looked_up(cover: &Cover) -> Vec<Resource> {
    let is_always_read = |resource: &&Resource| cover.name == SCALE || resource.kind == "ClusterClass";
    cover.looked_up.iter().filter(is_always_read).cloned().collect()
}

pub(super) fn context_aware_resources(resources: &[Resource]) -> Vec<Value> {
    let mut entries = Vec::new();
    for Resource { group, kind, versions, .. } in resources {
        entries
            .extend(versions.iter().map(|version| json!({ "apiVersion": format!("{group}/{version}"), "kind": kind })));
    }
    entries
}

/// Neighbours with the same group and versions share a rule.
fn webhook_rules(cover: &Cover) -> Value {
    let rule = |alike: &[Resource]| {
        let Resource { group, versions, operations, .. } = &alike[0];
        let versions = if cover.name == ONLY_THE_NEWEST_VERSION { &versions[..1] } else { versions };
        json!({
            "apiGroups": [group],
            "apiVersions": BTreeSet::from_iter(versions),
            "resources": alike.iter().map(|it| it.resource.as_str()).collect::<Value>(),
            "operations": operations,
        })
    };
    cover.kinds.chunk_by(|a, b| a.group == b.group && a.versions == b.versions).map(rule).collect()
}
