//! Takes the groups from the fleet.

use std::collections::{BTreeMap, HashSet};

use model::objects::keys::{Keys, capacity};
use model::syntax::template::{UNKNOWN, is_templated};
use serde::Deserialize;
use serde_json::Value;

use super::group::{AtZero, Group, Limit, NodePool, Scalable, Scaler, Shape};
use crate::cluster::POOL_LABEL;
use crate::scheduling::{CPU, PODS, Resources};
use crate::{
    Capacity, Details, Fact, Key, Made, NodePoolDetails, NodeShape, Place, Requirement, ScalableDetails, Snapshot,
    Sourced,
};

const PAUSED: &str = "cluster.x-k8s.io/paused";
const DEFAULT_MAX_PODS: i64 = 110;

/// Where a dump and a manifest both have a group, the dump says what the autoscaler sees.
pub(crate) fn read(snapshot: &Snapshot<'_>, all: &[crate::Group], assumptions: &mut Vec<String>) -> Vec<Group> {
    let rank = |group: &crate::Group| u8::from(group.is_stored) + u8::from(group.is_stored && !group.is_pool_entry());
    let identity = |group: &'_ crate::Group| {
        let (id, entry) = (&group.id, group.subject.pool.clone().filter(|_| group.made != Made::Directly));
        (id.namespace.clone(), id.cluster.clone(), id.kind, entry.unwrap_or_else(|| id.name.clone()))
    };
    let ranks: HashSet<_> = all.iter().map(|group| (identity(group), rank(group))).collect();
    let is_hidden =
        |group: &&crate::Group| (rank(group) + 1..=2).any(|higher| ranks.contains(&(identity(group), higher)));
    if all.iter().filter(is_hidden).any(|group| !group.is_stored) {
        let text =
            "Where a group is in a dump and in a manifest, the dump counts. Leave it out to ask about the manifest.";
        assumptions.push(text.to_owned());
    }
    // Two dumps may overlap.
    let mut seen = HashSet::new();
    let shown = all.iter().filter(|it| !is_hidden(it) && (!it.is_stored || seen.insert((identity(it), &it.id.name))));
    shown.filter_map(|group| one(snapshot, group)).collect()
}

fn one(snapshot: &Snapshot<'_>, group: &crate::Group) -> Option<Group> {
    let json = snapshot.object(group.place.object).json();
    let scaler = match group.details.as_ref()? {
        Details::Scalable(details) => Scaler::Autoscaler(Box::new(scalable(snapshot, group, details)?)),
        Details::NodePool(details) => Scaler::Karpenter(Box::new(node_pool(group, details, &json))),
    };
    Some(Group {
        kind: group.subject.kind.clone(),
        namespace: group.id.namespace.clone(),
        name: group.id.name.clone(),
        cluster: group.id.cluster.clone().unwrap_or_default(),
        entry: group.subject.pool.clone(),
        place: group.place.clone(),
        is_stored: group.is_stored && !group.is_pool_entry(),
        is_being_deleted: json["metadata"]["deletionTimestamp"].is_string(),
        count: group.count.value.known().and_then(|count| count.try_into().ok()),
        node: shape(group.nodes.as_ref()?, "a bootstrap template or a class that is not in the input"),
        scaler,
    })
}

fn shape(shape: &NodeShape, missing: &str) -> Shape {
    let label = |(key, label): (&String, &Sourced<Fact<String>>)| {
        let value = label.value.clone().known().unwrap_or_else(|| UNKNOWN.to_owned());
        (key.clone(), Sourced { value, place: label.place.clone() })
    };
    let missing = shape.is_partial.then(|| missing.to_owned());
    Shape { labels: shape.labels.iter().map(label).collect(), taints: shape.taints.clone(), missing }
}

fn scalable(snapshot: &Snapshot<'_>, group: &crate::Group, details: &ScalableDetails) -> Option<Scalable> {
    let api_group = snapshot.policy.api_group();
    let annotations = &details.annotations.value;
    let limit = |key: &str, Sourced { value, place }: Sourced<Fact<i32>>| match value {
        Fact::Unset => Limit::Unset,
        Fact::Unknown => Limit::Unknown(place),
        Fact::Known(count) => Limit::Known(Sourced { value: count as usize, place }),
        // The autoscaler's integers have 64 bits, and Cluster API's only 32.
        Fact::Invalid if annotations.get(key).is_some_and(|it| it.value.parse::<i64>().is_ok_and(|it| it > 0)) => {
            Limit::Known(Sourced { value: i32::MAX as usize, place })
        }
        Fact::Invalid => Limit::Invalid(place),
    };
    let option = |name| {
        let option = annotations.get(&format!("{api_group}/autoscaling-options-{name}"))?;
        Some(Sourced { value: option.value.parse().ok()?, place: option.place.clone() })
    };
    let paused = annotations
        .get(PAUSED)
        .map(|it| Sourced { value: "its annotation cluster.x-k8s.io/paused", place: it.place.clone() });
    let Keys { min, max } = Keys::new(api_group);
    Some(Scalable {
        min: limit(&min, group.limits.min.clone()),
        max: limit(&max, group.limits.max.clone()),
        keys: [min, max],
        labels: details.labels.clone(),
        annotations: details.annotations.place.clone(),
        paused: paused.or_else(|| paused_cluster(snapshot, group)),
        is_scaled_elsewhere: details.is_managed_elsewhere
            || group
                .pool_limits
                .as_ref()
                .is_some_and(|it| it.min.value != it.max.value || it.max.value == Fact::Unknown),
        threshold: option("scaledownutilizationthreshold"),
        gpu_threshold: option("scaledowngpuutilizationthreshold"),
        at_zero: at_zero(snapshot, group, details)?,
    })
}

fn paused_cluster(snapshot: &Snapshot<'_>, group: &crate::Group) -> Option<Sourced<&'static str>> {
    let (namespace, name) = (&group.id.namespace, group.id.cluster.as_deref()?);
    let cluster =
        snapshot.object(group.place.object).find(&Key::new("cluster.x-k8s.io", "Cluster", namespace, name))?.id();
    let place = Place::new(cluster, "/spec/paused");
    (snapshot.object(cluster).json()["spec"]["paused"] == true)
        .then_some(Sourced { value: "spec.paused from its Cluster", place })
}

fn at_zero(snapshot: &Snapshot<'_>, group: &crate::Group, details: &ScalableDetails) -> Option<AtZero> {
    let prediction = group.prediction.as_ref()?;
    let is_made = group.is_stored && !group.is_pool_entry();
    let seen = if is_made { &prediction.as_written } else { &prediction.with_policy };
    let mut at_zero = AtZero {
        shape: shape(seen, "a placeholder, or a class that is not in the input"),
        rests_on_policy: seen.label_items() != prediction.as_written.label_items()
            || seen.taint_items() != prediction.as_written.taint_items(),
        ..AtZero::default()
    };
    add_capacity(&mut at_zero, &seen.capacity);

    let Some((object, template)) = details.infrastructure.map(|object| (object, snapshot.object(object).json())) else {
        return Some(at_zero);
    };
    let status = &template["status"];
    for (resource, amount) in Resources::deserialize(&status["capacity"]).unwrap_or_default().iter() {
        let place = Place::new(object, "/status/capacity").child(resource);
        at_zero.capacity.entry(resource.to_owned()).or_insert(Sourced { value: amount, place });
    }
    // A provider fills the status in. A pool entry gets a copy of its class's template, with a status of its own.
    let is_final = status.is_object() || (template["metadata"]["uid"].is_string() && !group.is_pool_entry());
    let text = |field: &str| status["nodeInfo"][field].as_str().unwrap_or_default().to_owned();
    at_zero.platform = is_final.then(|| [text("architecture"), text("operatingSystem")]);
    Some(at_zero)
}

fn add_capacity(at_zero: &mut AtZero, written: &Capacity) {
    let gpu = written.get("gpu-type").map_or("", |it| &it.value);
    for (resource, name) in capacity::RESOURCES.into_iter().chain([(gpu, "gpu-count")]) {
        // The autoscaler's default for the pods replaces what the template says.
        let is_published = |it: &&Sourced<String>| it.place.pointer.starts_with("/status");
        let Some(Sourced { value, place }) = written.get(name).filter(|it| name != "maxPods" || !is_published(it))
        else {
            continue;
        };
        let is_count = matches!(name, "gpu-count" | "maxPods");
        match Resources::amount_of(value).filter(|_| !is_count || value.parse::<i64>().is_ok()) {
            Some(amount) if amount != 0 && !resource.is_empty() => {
                at_zero.capacity.insert(resource.to_owned(), Sourced { value: amount, place: place.clone() });
            }
            Some(_) => {}
            None if is_templated(value) => at_zero.shape.missing = Some("a placeholder".to_owned()),
            None if place.pointer.starts_with("/status") => {}
            None => {
                at_zero.invalid = Some(Sourced { value: format!("{}/{name}", capacity::DOMAIN), place: place.clone() })
            }
        }
    }
    if let Some(place) = written.get(CPU).map(|cpu| cpu.place.clone()) {
        at_zero.capacity.entry(PODS.to_owned()).or_insert(Sourced { value: DEFAULT_MAX_PODS * 1000, place });
    }
}

fn node_pool(group: &crate::Group, details: &NodePoolDetails, json: &Value) -> NodePool {
    let limit = |(resource, limit): (&String, &Sourced<Fact<String>>)| {
        let value = limit.value.as_ref().known().and_then(|text| Resources::amount_of(text));
        (resource.clone(), Sourced { value, place: limit.place.clone() })
    };
    let limits: BTreeMap<_, _> = group.resource_limits.iter().map(limit).collect();
    let mut details = details.clone();
    details.requirements.push(Sourced {
        value: Requirement {
            key: POOL_LABEL.to_owned(),
            operator: "In".to_owned(),
            values: vec![group.id.name.clone()],
            min_values: None,
        },
        place: group.place.child("metadata").child("name"),
    });
    let mut conditions = json["status"]["conditions"].as_array().into_iter().flatten();
    let not_ready = conditions.find(|it| it["type"] == "Ready" && it["status"] == "False");
    let class = &json["spec"]["template"]["spec"]["nodeClassRef"];
    NodePool {
        details,
        class: ["group", "name"].map(|field| class[field].as_str().unwrap_or_default().to_owned()),
        limits,
        resources: Resources::deserialize(&json["status"]["resources"]).unwrap_or_default(),
        is_static: !group.is_autoscaled,
        not_ready: not_ready.map(|it| it["message"].as_str().or(it["reason"].as_str()).unwrap_or_default().to_owned()),
    }
}
