//! What must hold after each step.

use std::collections::BTreeMap;

use corpus::{MAX, MIN};
use e2e_tests::harness::{ADMIN, AUTOSCALER};
use serde_json::Value;

use super::Demand;
use super::fleet::{Fleet, Member, Size, TAINT};
use crate::stage::{PREDICTED_LABELS, PREDICTED_TAINTS, Workload, Write, items, name_of, parse_labels};

type Labels = BTreeMap<String, String>;

/// Leaves out what every Node, or every machine of a topology, has.
fn own_labels(object: &Value) -> Labels {
    let mut labels: Labels = serde_json::from_value(object["metadata"]["labels"].clone()).unwrap_or_default();
    labels.retain(|key, _| !["kubernetes.io/", "cluster.x-k8s.io/", "topology."].iter().any(|it| key.starts_with(it)));
    labels
}

/// As the annotation lists them. The autoscaler's marks on a Node that it is removing are left out.
fn own_taints(spec: &Value) -> String {
    let text = |taint: &Value| format!("{}:{}", taint["key"].as_str().unwrap(), taint["effect"].as_str().unwrap());
    let taints = items(&spec["taints"]).iter().map(text).filter(|taint| !taint.contains("ClusterAutoscaler"));
    taints.collect::<Vec<_>>().join(",")
}

/// Whether the controllers have carried out the owner's wishes for one pool. Predictions play no part in this.
pub(super) fn is_carried_out(workload: &Workload, fleet: &Fleet, member: &Member, demand: &Demand) -> bool {
    let group = workload.group(member.name);
    let (template, annotations) = (&group["spec"]["template"], &group["metadata"]["annotations"]);
    let number = |key| annotations[key].as_str().map(|text| text.parse::<i32>().unwrap());
    let default = number("machinedeployment.cluster.x-k8s.io/default-replicas");
    let mut labels = fleet.machine_labels(member, workload.name);
    let taints = if member.is_tainted { format!("{TAINT}:NoSchedule") } else { String::new() };
    let is_written = number(MIN).zip(number(MAX)) == fleet.limits(member)
        && default == if let Size::Default(count) = member.size { Some(count) } else { None }
        && own_labels(template) == labels
        && own_taints(&template["spec"]) == taints
        && template["spec"]["version"] == fleet.version()
        && workload.kubelet_labels(&group) == fleet.disk(member).map(|disk| format!("disk={disk}"));
    let Some(size) = workload.settled_size(member.name).filter(|_| is_written) else { return false };

    let size = i32::try_from(size).unwrap();
    let has_its_size = match (member.size, fleet.limits(member), demand) {
        (Size::Declared(count), ..) => size == count,
        (_, Some((min, max)), Demand::Pods) => {
            (member.pods.min(max).max(min)..=member.pods.max(min)).contains(&size)
                && workload.running_pods(member.name).len() == usize::try_from(member.pods.min(size)).unwrap()
        }
        (_, Some((min, _)), Demand::Scaling) => size >= min,
        _ => true,
    };
    labels.extend(fleet.disk(member).map(|disk| ("disk".to_owned(), disk.to_owned())));
    let is_current = |node: &Value| own_labels(node) == labels && own_taints(&node["spec"]) == taints;
    has_its_size && workload.nodes(member.name).iter().all(is_current)
}

/// Returns how many Nodes were compared.
pub(super) fn predictions_equal_the_nodes(workload: &Workload, fleet: &Fleet, member: &Member) -> usize {
    let annotations = workload.group(member.name)["metadata"]["annotations"].take();
    let labels = annotations[PREDICTED_LABELS].as_str();
    assert_eq!(labels.is_some(), matches!(fleet.limits(member), Some((0, _))), "{}: {annotations}", member.name);
    let Some(labels) = labels else { return 0 };
    let labels: Labels = parse_labels(labels).into_iter().map(|(key, value)| (key.into(), value.into())).collect();
    let nodes = workload.nodes(member.name);
    for node in &nodes {
        assert_eq!(own_labels(node), labels, "{}", name_of(node));
        assert_eq!(own_taints(&node["spec"]), annotations[PREDICTED_TAINTS].as_str().unwrap_or_default());
    }
    nodes.len()
}

pub(super) fn controllers_are_refused_only_for_invalid_limits(writes: &[Write]) {
    for denial in writes.iter().filter(|write| write.user != ADMIN).filter_map(Write::denial) {
        assert!(denial.contains("denied the request: limits-invalid: "), "a controller was refused: {denial}");
    }
}

/// Each group's count, by the group's name, as the API server stored it.
#[derive(Default)]
pub(super) struct Counts(BTreeMap<String, i64>);

impl Counts {
    /// The groups that these writes shrank, with their new counts, unless the autoscaler did it.
    pub(super) fn shrunk_by(&mut self, writes: &[Write]) -> Vec<(String, i64)> {
        let mut stored: Vec<_> = writes.iter().filter_map(|write| Some((write.stored_count?, write))).collect();
        stored.sort_by_key(|((version, _), _)| *version);
        let mut shrunk = Vec::new();
        for ((_, count), write) in stored {
            let before = self.0.insert(write.name.clone(), count);
            if before > Some(count) && write.user != AUTOSCALER {
                shrunk.push((write.name.clone(), count));
            }
        }
        shrunk
    }
}
