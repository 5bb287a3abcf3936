//! What is read from a cluster. `kubectl-why/role.yaml` allows this and no more, but for a status that a flag renames.

use std::collections::BTreeSet;

use fleet::cluster::{KINDS, STATUS_CONFIG_MAP, Sight};
use model::objects::keys::DEFAULT_API_GROUP as CLUSTER_API;
use model::objects::providers::{self, Wrapping};
use node_autoscaling_lint::{Content, Manifests};
use serde_json::Value;

/// The groups, and the Cluster, which may pause them. A ClusterClass adds nothing once its groups exist.
const KINDS_OF_GROUPS: [(&str, &str); 4] = [
    (CLUSTER_API, "Cluster"),
    (CLUSTER_API, "MachineDeployment"),
    (CLUSTER_API, "MachinePool"),
    ("karpenter.sh", "NodePool"),
];
const KINDS_OF_AUTOSCALERS: [(&str, &str); 2] = [("apps", "Deployment"), ("", "Pod")];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wanted {
    pub group: String,
    pub kind: String,
    /// It is a workload of the management cluster's, and is read only to find cluster-autoscaler.
    pub is_for_autoscaler: bool,
    /// For a ConfigMap, the name that a flag gives the autoscaler's status.
    renamed_to: Option<String>,
}

impl Wanted {
    fn new(&(group, kind): &(&str, &str)) -> Self {
        Self { group: group.to_owned(), kind: kind.to_owned(), is_for_autoscaler: false, renamed_to: None }
    }

    /// Every kind but the providers', which [`referred_to`] gives.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().chain(&KINDS_OF_GROUPS).map(Self::new)
    }

    pub(crate) fn for_autoscaler() -> impl Iterator<Item = Self> {
        KINDS_OF_AUTOSCALERS.iter().map(|kind| Self { is_for_autoscaler: true, ..Self::new(kind) })
    }

    pub(crate) fn renamed_status(name: &str) -> Self {
        Self { renamed_to: Some(name.to_owned()), ..Self::new(&("", "ConfigMap")) }
    }

    pub(crate) fn is_of_cluster_api(&self) -> bool {
        self.group.strip_suffix(CLUSTER_API).is_some_and(|start| start.is_empty() || start.ends_with('.'))
    }

    /// The name by which the answer knows what it has not seen.
    pub(crate) fn name_in_sight(&self) -> &str {
        if self.is_for_autoscaler { Sight::AUTOSCALER } else { &self.kind }
    }

    pub(crate) fn field_selector(&self) -> Option<String> {
        match (&*self.group, &*self.kind) {
            // With this, a role can allow the one name.
            ("", "ConfigMap") => {
                Some(format!("metadata.name={}", self.renamed_to.as_deref().unwrap_or(STATUS_CONFIG_MAP)))
            }
            // Most Events are about pods that have a Node.
            ("", "Event") => Some("source!=kubelet,reason!=Scheduled".to_owned()),
            _ => None,
        }
    }
}

/// The providers' kinds that the groups refer to.
pub(crate) fn referred_to(side: &Manifests) -> Vec<Wanted> {
    let mut kinds = BTreeSet::new();
    for manifest in side.iter() {
        let machine = manifest.field(&["spec", "template", "spec"]);
        kinds.extend(kind_in(&machine["infrastructureRef"]).filter(|it| it.group.contains("infrastructure.")));
        kinds.extend(kind_in(&machine["bootstrap"]["configRef"]).filter(is_known_template));
    }
    kinds.into_iter().filter(Wanted::is_of_cluster_api).collect()
}

fn kind_in(reference: &Value) -> Option<Wanted> {
    let group =
        reference["apiGroup"].as_str().or_else(|| Some(reference["apiVersion"].as_str()?.split_once('/')?.0))?;
    Some(Wanted::new(&(group, reference["kind"].as_str()?)))
}

/// A bootstrap config that is no template may hold the token with which a machine joins.
fn is_known_template(wanted: &Wanted) -> bool {
    providers::find(&wanted.group, &wanted.kind).is_some_and(|(_, wrapping)| wrapping == Wrapping::Template)
}
