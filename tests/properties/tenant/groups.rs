//! What a tenant writes: one description of a group, in each form that it can take.

use corpus::{MAX, MIN};
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

pub(super) const REASONS: [&str; 3] = ["Drifted", "Empty", "Underutilized"];
/// Each reaches the Node from a machine template.
const LABELS: [&str; 2] = ["node-restriction.kubernetes.io/pci", "node.cluster.x-k8s.io/team"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Deployment,
    Set,
    Entry,
    CloudPool,
    NodePool,
    StaticPool,
}

impl Form {
    pub(super) const ALL: [Self; 6] =
        [Self::Deployment, Self::Set, Self::Entry, Self::CloudPool, Self::NodePool, Self::StaticPool];
}

#[derive(Clone, Debug)]
pub(super) struct Budget {
    pub percent: i32,
    pub reasons: Vec<&'static str>,
    /// Its first hour of each day, and how many it lasts.
    pub hours: Option<(i32, i32)>,
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub form: Form,
    pub count: Option<i32>,
    pub min: i32,
    /// `None` for no limits.
    pub max: Option<i32>,
    /// Of one Node; for a NodePool, of them all.
    pub cpu: Option<i32>,
    pub labels: Vec<&'static str>,
    /// Whether it names an owner and a topology that it does not have.
    pub makes_claims: bool,
    pub budgets: Vec<Budget>,
}

pub(super) fn group() -> impl Strategy<Value = Group> {
    let budget = (select(&[5, 20, 50, 100]), subsequence(&REASONS[..], 1..=3), weighted(0.4, (0..24, 1..24)))
        .prop_map(|(percent, reasons, hours)| Budget { percent, reasons, hours });
    let sizes = (0..14, 0..5, weighted(0.7, 1..14), weighted(0.8, select(&[2, 8, 64])));
    let rest = (subsequence(&LABELS[..], 0..=1), any::<bool>(), prop::collection::vec(budget, 0..3));
    (select(&Form::ALL), sizes, rest).prop_map(|(form, (count, min, max, cpu), (labels, makes_claims, budgets))| {
        Group { form, count: Some(count), min, max, cpu, labels, makes_claims, budgets }.made_valid()
    })
}

impl Group {
    /// What other rules refuse would hide what the bounds let through.
    fn made_valid(self) -> Self {
        let has_count = match self.form {
            Form::Entry => self.max.is_none(),
            form => !matches!(form, Form::CloudPool | Form::NodePool),
        };
        let max = if self.form == Form::CloudPool { self.max.or(Some(1)) } else { self.max };
        Self {
            count: self.count.or(Some(1)).filter(|_| has_count),
            min: self.min.min(max.unwrap_or(self.min)),
            max,
            ..self
        }
    }

    pub(super) fn with_fields_of(&self, other: &Self, fields: u8) -> Self {
        let source = |bit: u8| if fields >> bit & 1 == 1 { other } else { self };
        let mixed = Self {
            form: self.form,
            count: source(0).count,
            min: source(1).min,
            max: source(2).max,
            cpu: source(3).cpu,
            labels: source(4).labels.clone(),
            makes_claims: source(5).makes_claims,
            budgets: source(6).budgets.iter().take(1).chain(source(7).budgets.iter().skip(1)).cloned().collect(),
        };
        mixed.made_valid()
    }

    pub(super) fn can_be_scaled(&self) -> bool {
        matches!(self.form, Form::Deployment | Form::Set | Form::StaticPool)
    }

    pub(super) fn object(&self) -> Value {
        let labels: Value = self.labels.iter().map(|key| (*key, "a")).collect();
        let limits = self.max.iter().flat_map(|max| [(MIN, self.min), (MAX, *max)]);
        let capacity = self.cpu.map(|cpu| ("capacity.cluster-autoscaler.kubernetes.io/cpu", cpu));
        let annotations: Value = limits.chain(capacity).map(|(key, number)| (key, number.to_string())).collect();
        let mut metadata = json!({ "annotations": annotations });
        if self.makes_claims {
            metadata["ownerReferences"] = json!([{ "kind": "MachineDeployment", "name": "none", "controller": true }]);
            metadata["labels"] = json!({ "topology.cluster.x-k8s.io/owned": "" });
        }
        let mut spec = json!({ "replicas": self.count, "template": { "metadata": { "labels": labels } } });
        let (api_version, kind) = match self.form {
            Form::Deployment => ("cluster.x-k8s.io/v1beta2", "MachineDeployment"),
            Form::Set => ("cluster.x-k8s.io/v1beta2", "MachineSet"),
            Form::Entry => {
                let of_entry = json!({ "labels": labels, "annotations": metadata["annotations"].take() });
                let entry = json!({ "name": "a", "class": "plain", "replicas": self.count, "metadata": of_entry });
                spec = json!({ "topology": { "classRef": { "name": "a" }, "workers": { "machineDeployments": [entry] } } });
                ("cluster.x-k8s.io/v1beta2", "Cluster")
            }
            Form::CloudPool => {
                spec = json!({ "minSize": self.min, "maxSize": self.max });
                ("infrastructure.cluster.x-k8s.io/v1beta2", "AWSMachinePool")
            }
            Form::NodePool | Form::StaticPool => {
                if self.form == Form::NodePool {
                    spec["limits"] = json!({ "nodes": self.max, "cpu": self.cpu });
                }
                spec["disruption"] = json!({ "budgets": self.budgets.iter().map(Budget::item).collect::<Value>() });
                ("karpenter.sh/v1", "NodePool")
            }
        };
        json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec })
    }
}

impl Budget {
    fn item(&self) -> Value {
        json!({
            "nodes": format!("{}%", self.percent),
            "reasons": self.reasons,
            "schedule": self.hours.map(|(start, _)| format!("0 {start} * * *")),
            "duration": self.hours.map(|(_, length)| format!("{length}h")),
        })
    }

    pub(super) fn applies(&self, reason: &str, hour: i32) -> bool {
        self.reasons.contains(&reason)
            && self.hours.is_none_or(|(start, length)| (hour - start).rem_euclid(24) < length)
    }
}
