//! What is asked. It narrows the answer, and never the evidence.

use std::fmt;
use std::str::FromStr;

use crate::Pick;

/// Each kind, with the other names that kubectl has for it.
const KINDS: [(&str, &[&str]); 9] = [
    ("Pod", &["po", "pods"]),
    ("Node", &["no", "nodes"]),
    ("Deployment", &["deploy", "deployments"]),
    ("StatefulSet", &["sts", "statefulsets"]),
    ("DaemonSet", &["ds", "daemonsets"]),
    ("ReplicaSet", &["rs", "replicasets"]),
    ("ReplicationController", &["rc", "replicationcontrollers"]),
    ("Job", &["jobs"]),
    ("CronJob", &["cj", "cronjobs"]),
];

#[derive(Clone, Default)]
pub struct Question<'q> {
    /// The Cluster, as `name` or `namespace/name`. Without one, it is the Nodes' own.
    pub cluster: Pick<'q>,
    pub only: Only,
    /// Leaves out the Nodes, and the pods of other namespaces.
    pub namespace: Option<&'q str>,
}

#[derive(Clone, Default)]
pub enum Only {
    #[default]
    Everything,
    /// The Pods and workloads that are not stored in the cluster.
    Manifests,
    Named(Subject),
}

/// A Pod, a workload or a Node, as `TYPE/NAME` names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub kind: &'static str,
    pub name: String,
}

impl<'q> From<Pick<'q>> for Question<'q> {
    fn from(cluster: Pick<'q>) -> Self {
        Self { cluster, ..Self::default() }
    }
}

impl Question<'_> {
    pub(super) fn subject(&self) -> Option<&Subject> {
        if let Only::Named(subject) = &self.only { Some(subject) } else { None }
    }

    pub(super) fn names(&self, kind: &str, name: &str) -> bool {
        self.subject().is_some_and(|subject| subject.kind == kind && subject.name == name)
    }

    pub(super) fn covers_namespace(&self, namespace: &str) -> bool {
        self.namespace.is_none_or(|asked| asked == namespace)
    }

    pub(super) fn covers_node(&self, name: &str) -> bool {
        match self.only {
            Only::Everything => self.namespace.is_none(),
            Only::Manifests | Only::Named(_) => self.names("Node", name),
        }
    }
}

impl FromStr for Subject {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').filter(|(_, name)| !name.is_empty() && !name.contains('/'));
        let (written, name) = parts.ok_or("write TYPE/NAME, as in deploy/api or node/worker-1")?;
        // `kubectl get -o name` adds the API group.
        let written = written.split('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_meant =
            |(kind, names): &(&str, &[&str])| kind.eq_ignore_ascii_case(&written) || names.contains(&&*written);
        let (kind, _) = KINDS
            .into_iter()
            .find(is_meant)
            .ok_or("the type must be one of pod, deploy, sts, ds, rs, rc, job, cronjob and node")?;
        Ok(Self { kind, name: name.to_owned() })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}
