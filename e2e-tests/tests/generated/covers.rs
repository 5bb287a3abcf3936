//! The one table behind the chart and `deploy/`: which kinds each policy is sent, and which are looked up.

use std::collections::BTreeSet;

use node_autoscaling_policy::Policy;
use serde::Serialize;
use serde_json::{Value, json};

use crate::providers::{Provider, Role, providers};

pub(crate) const CLUSTER_API: &str = "cluster-api";
pub(crate) const SCALE: &str = "scale";
pub(crate) const DELETIONS: &str = "deletions";
pub(crate) const COPY_CONDITION: &str = "not-a-controllers-copy";
/// It must be able to delete copies while the policy's server is down.
pub(crate) const GARBAGE_COLLECTOR: &str = "system:serviceaccount:kube-system:generic-garbage-collector";

const NODE_GROUPS: [&str; 3] = ["MachineDeployment", "MachineSet", "MachinePool"];

/// One item of the chart's `covers`, one folder of `deploy/`, and one ClusterAdmissionPolicy.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cover {
    pub name: String,
    /// Left out unless it is asked for by name.
    pub opt_in: bool,
    /// What the chart's `needs` must hold for it to be installed unasked. Such a cover takes only kinds that another has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needed_for: Option<&'static str>,
    /// The fields of the policy's `spec` that follow from nothing else.
    pub spec: Value,
    pub kinds: Vec<Resource>,
    /// What is looked up: by the `scale` policy for itself, and else by the `cluster-api` policy.
    pub looked_up: Vec<Resource>,
    /// In CEL: a controller stamped the object out of another. `None` if no kind here can be a copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_copy: Option<String>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Resource {
    pub group: String,
    pub kind: String,
    /// As admission rules and RBAC name it.
    pub resource: String,
    /// In the order in which a lookup tries them.
    pub versions: Vec<String>,
    pub operations: &'static [&'static str],
}

impl Resource {
    fn new(group: &str, kind: &str, versions: &[impl ToString]) -> Self {
        let ending = if kind.ends_with('s') { "es" } else { "s" };
        Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
            resource: kind.to_lowercase() + ending,
            versions: versions.iter().map(ToString::to_string).collect(),
            operations: &["CREATE", "UPDATE"],
        }
    }

    fn of_cluster_api(kind: &str) -> Self {
        Self::new("cluster.x-k8s.io", kind, &["v1beta2", "v1beta1"])
    }
}

pub(crate) fn covers() -> Vec<Cover> {
    let of_providers = providers()
        .into_iter()
        .filter(|provider| !provider.kinds.is_empty())
        .map(|provider| if provider.cover() == CLUSTER_API { cluster_api(&provider) } else { of_provider(&provider) });
    let mut covers: Vec<_> = of_providers.chain([karpenter()]).collect();
    let deletions = deletions(&covers);
    covers.extend([workloads(), scale(), deletions]);
    covers
}

/// The default of `exempt.controllers`.
pub(crate) fn controllers() -> Vec<String> {
    providers().into_iter().flat_map(|provider| provider.accounts).collect()
}

/// The CEL twin of the policy's own test for a copy.
fn is_copy(has_machines: bool) -> String {
    let machines = " ||
  request.kind.kind == 'MachineSet' && owner.kind == 'MachineDeployment' ||
  request.kind.kind == 'Machine' && owner.?controller.orValue(false)";
    format!(
        "object.metadata.?ownerReferences.orValue([]).exists(owner,
  request.kind.kind.endsWith('Config') &&
    (owner.kind in ['Machine', 'MachineSet'] || owner.apiVersion.startsWith('controlplane.')){})",
        if has_machines { machines } else { "" }
    )
}

impl Cover {
    /// The chart and `deploy/` narrow this condition to controllers' writes.
    fn skip_copies(&mut self, has_machines: bool) {
        let is_copy = is_copy(has_machines);
        let conditions = self.spec["matchConditions"].as_array_mut().unwrap();
        conditions.retain(|condition| condition["name"] != COPY_CONDITION);
        conditions.push(json!({ "name": COPY_CONDITION, "expression": format!("!{is_copy}") }));
        self.is_copy = Some(is_copy);
    }
}

fn checking(name: &str, kinds: Vec<Resource>) -> Cover {
    // The policy accepts these untouched. Leaving them out keeps them working while its server is down.
    let stays = "oldObject == null || !has(oldObject.metadata.deletionTimestamp)";
    let condition = json!({ "name": "not-being-deleted", "expression": stays });
    let spec = json!({ "mutating": false, "failurePolicy": "Fail", "settings": {}, "matchConditions": [condition] });
    Cover { name: name.to_owned(), opt_in: false, needed_for: None, spec, kinds, looked_up: Vec::new(), is_copy: None }
}

/// Each provider has a policy of its own, as the audit scanner fails a whole policy if one resource is not served.
fn of_provider(provider: &Provider) -> Cover {
    let mut cover = checking(provider.cover(), Vec::new());
    for kind in &provider.kinds {
        let resources: Vec<_> =
            kind.names.iter().map(|name| Resource::new(&kind.group, name, &kind.versions)).collect();
        match (kind.role, resources.as_slice()) {
            // A config that has no template is for control planes, and no node group refers to it.
            (Role::Bootstrap, both @ [_, _]) => cover.looked_up.extend_from_slice(both),
            (Role::InfrastructurePool, [pool, ..]) => cover.looked_up.push(pool.clone()),
            _ => {}
        }
        if kind.role == Role::Bootstrap {
            cover.skip_copies(false);
        }
        cover.kinds.extend(resources);
    }
    cover
}

fn cluster_api(kubeadm: &Provider) -> Cover {
    let mut cover = of_provider(kubeadm);
    let own = NODE_GROUPS.into_iter().chain(["Machine", "Cluster", "ClusterClass"]);
    cover.kinds.splice(..0, own.map(Resource::of_cluster_api));
    cover.looked_up.insert(0, Resource::of_cluster_api("ClusterClass"));
    cover.spec["mutating"] = true.into();
    cover.skip_copies(true);
    // An autoscaler marks each Machine that it removes, under an account of any name. Only labels are judged there.
    let changes_labels = "request.kind.kind != 'Machine' || request.operation != 'UPDATE' ||
  object.metadata.?labels.orValue({}) != oldObject.metadata.?labels.orValue({}) ||
  object.metadata.?annotations[?'rke.cattle.io/labels'].orValue('') !=
    oldObject.metadata.?annotations[?'rke.cattle.io/labels'].orValue('')";
    let condition = json!({ "name": "not-a-machine-that-keeps-its-labels", "expression": changes_labels });
    cover.spec["matchConditions"].as_array_mut().unwrap().push(condition);
    cover
}

fn node_pool() -> Resource {
    Resource::new("karpenter.sh", "NodePool", &["v1"])
}

fn karpenter() -> Cover {
    checking("karpenter", vec![node_pool()])
}

/// Pods must start, and the autoscaler must scale, while the policy's server is down. The audit scanner reports
/// neither fixes nor warnings, and sends no update.
fn never_in_the_way(name: &str, kinds: Vec<Resource>, mut spec: Value) -> Cover {
    json_patch::merge(&mut spec, &json!({ "failurePolicy": "Ignore", "timeoutSeconds": 3, "backgroundAudit": false }));
    Cover { opt_in: true, spec, ..checking(name, kinds) }
}

fn workloads() -> Cover {
    let mut kinds = vec![Resource { operations: &["CREATE"], ..Resource::new("", "Pod", &["v1"]) }];
    kinds.extend(["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].map(|it| Resource::new("apps", it, &["v1"])));
    kinds.extend(["Job", "CronJob"].map(|it| Resource::new("batch", it, &["v1"])));
    // Wide enough for a key with a typo in one half of its name.
    let has_a_key = "[
  object.?metadata,
  object.?spec.?template.?metadata,
  object.?spec.?jobTemplate.?metadata,
  object.?spec.?jobTemplate.?spec.?template.?metadata
].exists(metadata, [metadata.?annotations, metadata.?labels].exists(keys,
  keys.orValue({}).exists(key, key.matches('(?i)evict|disrupt|(^|/)(safe.?to|do.?not)'))))";
    let system = ["kube-system", "kube-public", "kube-node-lease"];
    let outside = json!({ "key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": system });
    let spec = json!({
        "mutating": true,
        "settings": {},
        "namespaceSelector": { "matchExpressions": [outside] },
        "matchConditions": [{ "name": "has-a-disruption-key", "expression": has_a_key }],
    });
    never_in_the_way("workloads", kinds, spec)
}

fn scale() -> Cover {
    let groups: Vec<_> = NODE_GROUPS.map(Resource::of_cluster_api).into_iter().chain([node_pool()]).collect();
    let subresource =
        |group: Resource| Resource { resource: format!("{}/scale", group.resource), operations: &["UPDATE"], ..group };
    let settings = json!({ "lookups": true, "rules": { "replicas-outside-limits": "deny" } });
    let spec = json!({ "mutating": false, "settings": settings });
    let kinds = groups.iter().cloned().map(subresource).collect();
    Cover { needed_for: Some("counts"), looked_up: groups, ..never_in_the_way(SCALE, kinds, spec) }
}

/// Of each kind that takes machines with it.
fn deletions(others: &[Cover]) -> Cover {
    let has_machines = |it: &&Resource| {
        NODE_GROUPS.contains(&&*it.kind)
            || matches!(&*it.kind, "Cluster" | "NodePool")
            || it.kind.ends_with("ControlPlane")
    };
    let kinds = others.iter().flat_map(|cover| &cover.kinds).filter(has_machines);
    let kinds = kinds.map(|it| Resource { operations: &["DELETE"], ..it.clone() }).collect();
    let spec = json!({ "mutating": false, "settings": {} });
    Cover { needed_for: Some("freeze"), ..never_in_the_way(DELETIONS, kinds, spec) }
}

#[test]
fn the_table_holds_exactly_the_kinds_that_the_policy_judges() {
    let listed: BTreeSet<_> = covers().into_iter().flat_map(|it| it.kinds).map(|it| (it.group, it.kind)).collect();
    assert_eq!(listed, Policy::new(&Value::Null).unwrap().kinds().into_iter().collect());
}

#[test]
fn each_lookup_in_the_corpus_is_granted_to_the_policy_that_makes_it() {
    let (covers, mut checked) = (covers(), 0);
    for case in corpus::cases() {
        let (is_scale, sent) = (case.request["subResource"] == "scale", &case.request["kind"]);
        for [_, kind, ..] in case.lookups.iter().map(|lookup| &lookup.get) {
            let is_of_cluster_api = covers[0].kinds.iter().any(|it| sent["kind"] == it.kind);
            assert!(is_scale || is_of_cluster_api, "{}: only two policies may look anything up", case.name);
            let mut granted = covers.iter().filter(|it| (it.name == SCALE) == is_scale).flat_map(|it| &it.looked_up);
            assert!(granted.any(|it| it.kind == *kind), "{}: {kind} may not be looked up", case.name);
            checked += 1;
        }
    }
    assert!(checked > 0, "the corpus makes no lookup");
}
