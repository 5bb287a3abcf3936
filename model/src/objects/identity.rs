//! Which object a request is about, and which cluster and pool that belongs to.

use super::keys::{CLUSTER_NAME_LABEL, DEPLOYMENT_ENTRY_LABEL, DEPLOYMENT_LABEL, MACHINE_POOL_LABEL, POOL_ENTRY_LABEL};
use super::kind::Kind;
use super::object::Object;
use super::providers::{ProvidedKind, Role, rancher};
use crate::document::Json;

/// The labels that name a pool entry come first, so that all that is made from an entry goes by its name.
const POOL_LABELS: [&str; 5] =
    [DEPLOYMENT_ENTRY_LABEL, POOL_ENTRY_LABEL, rancher::POOL_LABEL, DEPLOYMENT_LABEL, MACHINE_POOL_LABEL];

#[derive(Clone, Copy)]
pub struct Identity<'a> {
    pub kind: &'a str,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    pub cluster: Option<&'a str>,
    pub pool: Option<&'a str>,
}

impl<'a> Identity<'a> {
    /// `namespace` and `name` are the request's, for an object that leaves them out.
    pub fn read(kind: Kind, kind_name: &'a str, json: &'a Json<'a>, namespace: &'a str, name: &'a str) -> Self {
        let text = |json: &'a Json<'a>| json.as_str().and_then(unless_empty);
        let metadata = json.get("metadata");
        let name = text(metadata.get("name")).unwrap_or(name);
        let label = |key| text(metadata.get("labels").key(key));
        let cluster = || text(json.get("spec").get("clusterName")).or_else(|| label(CLUSTER_NAME_LABEL));
        let (cluster, pool) = match kind {
            Kind::Cluster | Kind::Provided(ProvidedKind { role: Role::Cluster(_), .. }, _) => {
                (unless_empty(name), None)
            }
            Kind::ClusterClass | Kind::Workload(_) => (None, None),
            Kind::NodePool | Kind::NodePoolScale | Kind::Scale(_) => (None, unless_empty(name)),
            // A group's controller sets the last two labels to the group's own name.
            Kind::Group(_) if !kind.is_copy(json) => {
                let template = json.get("spec").get("template").get("metadata");
                let entry_name = POOL_LABELS[..2].iter().copied().find_map(label);
                (
                    cluster(),
                    entry_name.or_else(|| text(template.get("labels").key(rancher::POOL_LABEL))).or(unless_empty(name)),
                )
            }
            // An infrastructure pool usually has the name of its MachinePool. A real copy has one of the labels.
            Kind::Group(_) | Kind::Provided(ProvidedKind { role: Role::InfrastructurePool, .. }, _) => {
                (cluster(), POOL_LABELS.into_iter().find_map(label).or(unless_empty(name)))
            }
            _ => (cluster(), POOL_LABELS.into_iter().find_map(label)),
        };
        let namespace = unless_empty(namespace).filter(|_| !matches!(kind, Kind::NodePool | Kind::NodePoolScale));
        Self { kind: kind_name, namespace, name, cluster, pool }
    }

    pub fn of_entry(self, entry: &Object<'a>) -> Self {
        Self { pool: entry.entry.and_then(|entry| unless_empty(entry.name)), ..self }
    }
}

fn unless_empty(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}
