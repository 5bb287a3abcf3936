//! The one table behind the chart and `deploy/`: which kinds each policy is sent, and which are looked up.

pub(crate) mod conditions;
mod cover;
mod resource;

use model::objects::providers::{PROVIDERS, ProvidedKind, Provider, Role};
use serde_json::json;

use self::conditions::{Condition, OWNS_A_CONFIG, OWNS_A_MACHINE, OWNS_A_MACHINE_SET, is_copy};
pub use self::cover::Cover;
pub use self::resource::Resource;

pub const CLUSTER_API: &str = "cluster-api";
pub const SCALE: &str = "scale";
pub(crate) const DELETIONS: &str = "deletions";

const NODE_GROUPS: [&str; 3] = ["MachineDeployment", "MachineSet", "MachinePool"];

pub fn all() -> Vec<Cover> {
    let mut covers = Vec::new();
    for provider in PROVIDERS.iter().filter(|provider| !provider.kinds.is_empty()) {
        covers.push(if name_for(provider) == CLUSTER_API { cluster_api(provider) } else { of_provider(provider) });
    }
    let node_pools = || vec![Resource::node_pool()];
    covers.push(Cover { listed: node_pools(), ..Cover::failing_closed("karpenter", node_pools()) });
    let deletions = deletions(&covers);
    covers.extend([workloads(), scale(), deletions]);
    covers
}

/// The name of the cover that has a provider's kinds.
pub(crate) fn name_for(provider: &Provider) -> &'static str {
    if provider.folder == "base" { CLUSTER_API } else { provider.folder }
}

/// Cluster API's own kinds, with kubeadm's.
fn cluster_api(kubeadm: &Provider) -> Cover {
    let own_kinds = NODE_GROUPS.into_iter().chain(["Machine", "Cluster", "ClusterClass"]).map(Resource::of_cluster_api);
    let mut cover = Cover::failing_closed(CLUSTER_API, own_kinds.collect());
    cover.looked_up.push(Resource::of_cluster_api("ClusterClass"));
    cover.listed = counted_together();
    add_kinds(&mut cover, kubeadm);
    cover.spec.mutating = true;
    cover.skip_copies(is_copy(&[OWNS_A_CONFIG, OWNS_A_MACHINE_SET, OWNS_A_MACHINE]));
    cover.spec.match_conditions.push(Condition::not_a_machine_that_keeps_its_labels());
    cover
}

/// Each provider has a policy of its own, as the audit scanner fails a whole policy if one resource is not served.
fn of_provider(provider: &Provider) -> Cover {
    let mut cover = Cover::failing_closed(name_for(provider), Vec::new());
    add_kinds(&mut cover, provider);
    if provider.kinds.iter().any(|kind| kind.role == Role::Bootstrap) {
        cover.skip_copies(is_copy(&[OWNS_A_CONFIG]));
    }
    cover
}

fn add_kinds(cover: &mut Cover, provider: &Provider) {
    for kind in provider.kinds {
        let resource = |name: String| Resource::new(&kind.group(), &name, kind.versions);
        cover.kinds.extend(kind.names().map(resource));
        cover.looked_up.extend(names_that_groups_refer_to(kind).into_iter().map(resource));
        match kind.role {
            Role::InfrastructurePool => cover.listed = counted_together(),
            Role::Cluster(_) => cover.listed = [vec![resource(kind.name.to_owned())], counted_together()].concat(),
            Role::Bootstrap | Role::ControlPlane => {}
        }
    }
}

/// The kinds of Cluster API that hold groups.
fn counted_together() -> Vec<Resource> {
    NODE_GROUPS.into_iter().chain(["Cluster"]).map(Resource::of_cluster_api).collect()
}

fn names_that_groups_refer_to(kind: &ProvidedKind) -> Vec<String> {
    match kind.role {
        Role::Bootstrap if kind.has_template => kind.names().collect(),
        // A class refers to the pool's template.
        Role::InfrastructurePool => kind.names().collect(),
        // A config that has no template is for control planes.
        Role::Bootstrap | Role::ControlPlane | Role::Cluster(_) => Vec::new(),
    }
}

fn workloads() -> Cover {
    let mut kinds = vec![Resource::new("", "Pod", &["v1"]).only_on(&["CREATE"])];
    kinds.extend(["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].map(|it| Resource::new("apps", it, &["v1"])));
    kinds.extend(["Job", "CronJob"].map(|it| Resource::new("batch", it, &["v1"])));
    let outside_the_system = json!({
        "key": "kubernetes.io/metadata.name",
        "operator": "NotIn",
        "values": ["kube-system", "kube-public", "kube-node-lease"],
    });

    let mut cover = Cover::failing_open("workloads", kinds);
    cover.spec.mutating = true;
    cover.spec.namespace_selector = Some(json!({ "matchExpressions": [outside_the_system] }));
    cover.spec.match_conditions.push(Condition::has_a_disruption_key());
    cover
}

fn scale() -> Cover {
    let mut groups = NODE_GROUPS.map(Resource::of_cluster_api).to_vec();
    groups.push(Resource::node_pool());

    let mut cover = Cover::failing_open(SCALE, groups.iter().cloned().map(Resource::scale_subresource).collect());
    cover.needed_for = Some("counts");
    cover.looked_up = groups;
    cover.listed = [counted_together(), vec![Resource::node_pool()]].concat();
    cover.spec.settings = json!({ "lookups": true, "rules": { "replicas-outside-limits": "deny" } });
    cover
}

/// The deletion of each kind that takes machines with it.
fn deletions(others: &[Cover]) -> Cover {
    let has_machines = |kind: &str| {
        NODE_GROUPS.contains(&kind) || matches!(kind, "Cluster" | "NodePool") || kind.ends_with("ControlPlane")
    };
    let kinds = others.iter().flat_map(|cover| &cover.kinds).filter(|resource| has_machines(&resource.kind));

    let mut cover = Cover::failing_open(DELETIONS, kinds.map(|it| it.clone().only_on(&["DELETE"])).collect());
    cover.needed_for = Some("freeze");
    cover
}
