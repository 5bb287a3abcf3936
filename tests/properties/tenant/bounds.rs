//! What a platform team sets, and how far a group is past it. Nothing here asks the policy.

use std::collections::BTreeMap;

use proptest::option::weighted;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::groups::{Form, Group, REASONS};

const UNBOUNDED: i32 = 1 << 20;

#[derive(Clone, Debug)]
pub(super) struct Bounds {
    max_nodes: Option<i32>,
    min_nodes: Option<i32>,
    /// `nodes` in `maxResources`.
    node_resource: Option<i32>,
    cpu: Option<i32>,
    disruption_percent: Option<i32>,
    is_required: bool,
    /// The list that rules out the restricted domain.
    domain_list: Option<&'static str>,
    is_in_override: bool,
}

pub(super) fn bounds() -> impl Strategy<Value = Bounds> {
    let numbers =
        (weighted(0.4, 4..12), weighted(0.3, 1..4), weighted(0.2, 4..12), weighted(0.4, 8..100), weighted(0.4, 5..50));
    let list = weighted(0.3, prop::sample::select(&["deniedDomains", "allowedDomains"]));
    (numbers, prop::bool::weighted(0.2), list, any::<bool>()).prop_map(
        |((max_nodes, min_nodes, node_resource, cpu, disruption_percent), is_required, domain_list, is_in_override)| {
            Bounds {
                max_nodes,
                min_nodes,
                node_resource,
                cpu,
                disruption_percent,
                is_required,
                domain_list,
                is_in_override,
            }
        },
    )
}

impl Bounds {
    pub(super) fn settings(&self) -> Value {
        let mut settings = json!({
            "limits": {
                "maxNodes": self.max_nodes,
                "minNodes": self.min_nodes,
                "maxResources": { "nodes": self.node_resource, "cpu": self.cpu },
                "maxDisruption": self.disruption_percent.map(|percent| format!("{percent}%")),
                "required": self.is_required,
            },
        });
        if let Some(list) = self.domain_list {
            let domain =
                if list == "deniedDomains" { "node-restriction.kubernetes.io" } else { "node.cluster.x-k8s.io" };
            settings["nodeLabels"] = json!({ list: [domain] });
        }
        if self.is_in_override {
            settings["match"] = json!({ "pools": ["*"] });
            settings = json!({ "overrides": [settings] });
        }
        settings
    }

    /// Whether the group has Nodes of a size that it does not state.
    pub(super) fn cannot_check(&self, group: &Group) -> bool {
        self.cpu.is_some() && group.form != Form::NodePool && cpu_of_node(group).is_none() && most_nodes(group) > 0
    }

    /// Each bound that the group is past, and by how much.
    pub(super) fn excesses(&self, group: &Group) -> BTreeMap<String, i32> {
        let mut excesses = BTreeMap::new();
        let mut note = |name: &str, excess: Option<i32>| excesses.extend(excess.map(|it| (name.to_owned(), it)));
        let is_node_pool = matches!(group.form, Form::NodePool | Form::StaticPool);
        let cpu = match group.form {
            Form::NodePool => group.cpu.or(Some(UNBOUNDED)),
            _ => cpu_of_node(group).map(|each| each * most_nodes(group)),
        };
        note("maxNodes", self.max_nodes.map(|ceiling| most_nodes(group) - ceiling));
        note("nodes", self.node_resource.map(|ceiling| most_nodes(group) - ceiling));
        note("cpu", self.cpu.zip(cpu).map(|(ceiling, cpu)| cpu - ceiling));

        // The autoscaler skips a MachineSet that a MachineDeployment owns.
        let is_autoscaled = group.max.is_some() && !(group.form == Form::Set && group.makes_claims);
        if !is_node_pool {
            let fewest = group.count.map_or(group.min, |count| count.min(group.min));
            note("minNodes", self.min_nodes.filter(|_| is_autoscaled).map(|floor| floor - fewest));
            note("required", (self.is_required && group.max.is_none()).then_some(1));
        }
        let has_restricted_label = group.labels.iter().any(|key| key.starts_with("node-restriction"));
        note("domains", self.domain_list.filter(|_| has_restricted_label && group.form != Form::CloudPool).map(|_| 1));

        let reasons = if group.form == Form::StaticPool { &REASONS[..1] } else { &REASONS[..] };
        for (reason, hour) in reasons.iter().filter(|_| is_node_pool).flat_map(|it| (0..24).map(move |hour| (it, hour)))
        {
            let strictest = group.budgets.iter().filter(|it| it.applies(reason, hour)).map(|it| it.percent).min();
            note(
                &format!("{reason} at {hour}"),
                self.disruption_percent.map(|ceiling| strictest.unwrap_or(100) - ceiling),
            );
        }
        excesses.retain(|_, excess| *excess > 0);
        excesses
    }
}

fn most_nodes(group: &Group) -> i32 {
    match group.form {
        Form::NodePool => group.max.unwrap_or(UNBOUNDED),
        Form::StaticPool => group.count.unwrap_or(0),
        _ => group.count.max(group.max).unwrap_or(0),
    }
}

fn cpu_of_node(group: &Group) -> Option<i32> {
    group.cpu.filter(|_| matches!(group.form, Form::Deployment | Form::Set | Form::Entry))
}
