//! Random NodePools, and the objects that ask about them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cloud {
    Aws,
    Azure,
    /// One of which the model knows nothing.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Label {
    Zone,
    Arch,
    CapacityType,
    Tier,
}

#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub label: Label,
    /// Picks among the label's spellings.
    pub spelling: usize,
    pub operator: &'static str,
    pub values: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Pool {
    pub cloud: Cloud,
    pub requirements: Vec<Requirement>,
    /// `None` leaves Karpenter's default.
    pub budgets: Option<Vec<Value>>,
}

impl Label {
    pub(crate) const ALL: [Self; 4] = [Self::Zone, Self::Arch, Self::CapacityType, Self::Tier];

    /// The current key comes first.
    pub(crate) fn key(self, cloud: Cloud, spelling: usize) -> &'static str {
        const ZONE: &str = "topology.kubernetes.io/zone";
        const OLD_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";
        let spellings: &[&str] = match (self, cloud) {
            (Self::Zone, Cloud::Aws) => &[ZONE, OLD_ZONE, "topology.ebs.csi.aws.com/zone"],
            (Self::Zone, Cloud::Azure) => &[ZONE, OLD_ZONE, "topology.disk.csi.azure.com/zone"],
            (Self::Zone, Cloud::Other) => &[ZONE, OLD_ZONE],
            (Self::Arch, _) => &["kubernetes.io/arch", "beta.kubernetes.io/arch"],
            (Self::CapacityType, _) => &["karpenter.sh/capacity-type"],
            (Self::Tier, _) => &["example.com/tier"],
        };
        spellings[spelling % spellings.len()]
    }

    /// Every cloud has the first two. The third is no architecture, and no capacity type of a cloud that is known.
    pub(crate) fn values(self) -> [&'static str; 3] {
        match self {
            Self::Zone => ["a", "b", "c"],
            Self::Arch => ["amd64", "arm64", "x86_64"],
            Self::CapacityType => ["spot", "on-demand", "preemptible"],
            Self::Tier => ["web", "batch", "db"],
        }
    }
}

impl Pool {
    pub(crate) fn json(&self) -> Value {
        let requirement = |it: &Requirement| json!({ "key": it.label.key(self.cloud, it.spelling), "operator": it.operator, "values": it.values });
        let group = match self.cloud {
            Cloud::Aws => "karpenter.k8s.aws",
            Cloud::Azure => "karpenter.azure.com",
            Cloud::Other => "karpenter.example.net",
        };
        let node = json!({
            "nodeClassRef": { "group": group, "kind": "NodeClass", "name": "default" },
            "requirements": self.requirements.iter().map(requirement).collect::<Value>(),
        });
        json!({
            "apiVersion": "karpenter.sh/v1",
            "kind": "NodePool",
            "metadata": { "name": "pool" },
            "spec": { "template": { "spec": node }, "disruption": { "budgets": self.budgets } },
        })
    }

    pub(crate) fn with_current_keys(&self) -> Self {
        let requirements = self.requirements.iter().map(|it| Requirement { spelling: 0, ..it.clone() }).collect();
        Self { requirements, ..self.clone() }
    }
}

fn cloud() -> impl Strategy<Value = Cloud> {
    select(vec![Cloud::Aws, Cloud::Azure, Cloud::Other])
}

fn requirement(label: Label) -> impl Strategy<Value = Requirement> {
    let operator = select(vec!["In", "In", "In", "NotIn", "Exists", "DoesNotExist"]);
    (0..6_usize, operator, subsequence(label.values().to_vec(), 1..=2)).prop_map(move |(spelling, operator, values)| {
        let values = if operator.ends_with("In") { values } else { Vec::new() };
        Requirement { label, spelling, operator, values }
    })
}

pub(crate) fn label() -> impl Strategy<Value = Label> {
    select(Label::ALL.to_vec())
}

/// Its requirements are on these labels.
pub(crate) fn with_requirements(labels: impl Strategy<Value = Label>) -> impl Strategy<Value = Pool> {
    (cloud(), vec(labels.prop_flat_map(requirement), 1..4)).prop_map(|(cloud, requirements)| Pool {
        cloud,
        requirements,
        budgets: None,
    })
}

/// Each budget covers every reason, so that drift and consolidation can be compared.
pub(crate) fn with_budgets() -> impl Strategy<Value = Pool> {
    let window = |schedule, duration| json!({ "schedule": schedule, "duration": duration });
    let times = vec![
        json!({}),
        window("0 9 * * mon-fri", "8h"),
        window("0 0 * * *", "12h"),
        window("0 12 * * *", "12h"),
        window("@daily", "24h"),
        window("0 9 * * sat-sun", "8h"),
    ];
    let budget = (select(vec!["0", "0%", "2", "50%"]), select(times)).prop_map(|(nodes, mut budget)| {
        budget["nodes"] = nodes.into();
        budget
    });
    (cloud(), vec(budget, 0..4)).prop_map(|(cloud, budgets)| Pool {
        cloud,
        requirements: Vec::new(),
        budgets: Some(budgets),
    })
}

pub(crate) fn pod(selector: Value) -> Value {
    let spec = json!({ "nodeSelector": selector, "containers": [{ "name": "a", "image": "a" }] });
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "pod" }, "spec": spec })
}

/// An empty Node of the pool.
pub(crate) fn node(mut labels: Value) -> Value {
    labels["karpenter.sh/nodepool"] = "pool".into();
    let size = json!({ "cpu": "4", "memory": "16Gi", "pods": "110" });
    let status = json!({ "capacity": size, "allocatable": size });
    json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "node", "labels": labels }, "status": status })
}
