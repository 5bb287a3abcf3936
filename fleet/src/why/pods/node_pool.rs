//! Whether Karpenter launches a Node from a NodePool for a pod.
//!
//! Its catalogue of instance types is not in the input. Each running Node of the same NodeClass shows one entry of it.

use std::collections::HashSet;

use model::syntax::requirement::{Allowed, normalized_key};
use model::syntax::resource::NODES;
use model::syntax::template::is_templated;
use model::text::counted;

use super::daemons::Daemons;
use super::requirements::{Combined, INSTANCE_TYPE, Requirements, Wanted, is_shown_by};
use super::waiting::Waiting;
use super::wording;
use crate::Sourced;
use crate::cluster::{Node, POOL_LABEL, Pod};
use crate::scheduling::{CPU, Expression, MEMORY, PODS, Resources, amount_text};
use crate::why::groups::{Group, NodePool, Scaler};
use crate::why::reason::{Code, Findings, Reason};
use crate::why::scene::{Member, Scene};

pub(super) struct Launcher<'s> {
    group: &'s Group,
    pool: &'s NodePool,
    /// `None` if they cannot be read.
    requirements: Option<Requirements<'s>>,
    /// One Node for each instance type, zone and capacity type that has been seen.
    catalogue: Vec<&'s Node>,
    daemons: Daemons<'s>,
    used: Resources,
    /// Nodes that it has asked for, and that the input does not show.
    unseen_nodes: usize,
    held: Findings,
}

impl<'s> Launcher<'s> {
    pub(super) fn new(scene: &'s Scene<'s>, member: &'s Member<'s>, pool: &'s NodePool) -> Self {
        let group = member.group;
        let mut used: Resources = scene.nodes_of(member).map(|it| &it.node.status.capacity).collect();
        used.set(NODES, member.nodes.len() as i64 * 1000);
        let claims = scene.input.node_claims.values().filter(|it| it.metadata.label(POOL_LABEL) == Some(&group.name));
        let launched = claims.filter(|it| !it.metadata.is_being_deleted()).count();
        let by_status = (pool.resources.of(NODES) / 1000).max(0) as usize;
        let unseen_nodes = launched.max(by_status).max(group.count.unwrap_or(0)).saturating_sub(member.nodes.len());
        if unseen_nodes > 0 {
            used.raise_to(&pool.resources);
        }
        let (requirements, held) = readiness(group, pool);
        let lands = |_, pod: &Pod| {
            let is_compatible = |it: Combined<'_>| !matches!(it, Combined::Incompatible(_));
            let may_land = group.node.taints.iter().all(|taint| pod.needs.tolerates(&taint.value))
                && requirements.as_ref().is_none_or(|it| it.combine(&pod.needs.affinity).any(is_compatible));
            let is_by_pool_alone = |it: &Expression| group.node.labels.contains_key(&it.key) || it.key == POOL_LABEL;
            Some(may_land).filter(|may_land| !may_land || pod.needs.affinity.expressions().all(is_by_pool_alone))
        };
        let daemons = Daemons::new(scene, lands, |_, pod| &pod.needs.requests);
        Self { group, pool, catalogue: catalogue(scene, pool), daemons, requirements, used, unseen_nodes, held }
    }

    pub(super) fn check(&self, scene: &Scene<'_>, waiting: &Waiting<'_>) -> Findings {
        let (mut findings, mut held) = (Findings::default(), self.held.clone());
        let untolerated = self.group.node.taints.iter().filter(|taint| !waiting.needs.tolerates(&taint.value));
        findings.extend(untolerated.map(|taint| wording::taint(waiting, &taint.value, taint.place.clone())));
        held.extend(self.past_limit(&least_capacity(&waiting.needs.requests)));
        if let Some(requirements) = &self.requirements {
            let each_term = requirements.combine(&waiting.needs.affinity).map(|combined| match combined {
                Combined::Compatible(wanted) => self.check_instance_types(waiting, &wanted),
                Combined::Incompatible(asked) => Some(self.wrong_label(requirements, waiting, asked)),
                Combined::Unknown(asked) => {
                    let message =
                        format!("Karpenter and the scheduler may read {asked} differently for this NodePool.");
                    let remedy = format!("List the values of {} with In, in the NodePool's requirements.", asked.key);
                    Some(Reason::unknown(message, remedy).at(waiting.place_of(asked)))
                }
            });
            // The term that comes nearest counts.
            let distance =
                |reason: &Option<Reason>| reason.as_ref().map(|it| (it.code != Code::Unknown, it.code == Code::Label));
            match each_term.min_by_key(distance).flatten() {
                Some(reason) if reason.code == Code::AtMax => held.extend(held.certain.is_empty().then_some(reason)),
                reason => findings.extend(reason),
            }
        }
        let is_ruled_out = scene.nodes.is_empty() && waiting.pod.is_unschedulable;
        if self.unseen_nodes > 0 && findings.certain.is_empty() && !held.certain.is_empty() && !is_ruled_out {
            let message = format!(
                "It has {} that the input does not show, with room perhaps.",
                counted(self.unseen_nodes, "Node")
            );
            held.cast_doubt(Reason::unknown(message, "See: kubectl get nodeclaims").at(self.group.place.clone()));
        }
        findings.append(held);
        findings
    }

    fn wrong_label(&self, requirements: &Requirements<'_>, waiting: &Waiting<'_>, asked: &Expression) -> Reason {
        let how = |example: &str| format!("Add {example} to its spec.template.metadata.labels");
        let mut reason = wording::label(waiting, asked, None, how);
        let key = normalized_key(&asked.key);
        if asked.is_field || key == super::next_node::HOSTNAME {
            reason.message =
                format!("The pod asks for {asked}, and Karpenter passes over a pod that selects Nodes by name.");
            reason.remedy = "Select by a label instead.".to_owned();
        } else if let Some(on_key) = requirements.by_key.get(key) {
            let written =
                on_key.written.iter().map(|it| format!("{} [{}]", it.value.operator, it.value.values.join(", ")));
            let allows = written.collect::<Vec<_>>().join(" and ").replace(" []", "");
            reason.message = format!("It allows only {key} {allows}, and the pod asks for {asked}.");
            reason.remedy = match asked.example().filter(|_| key != POOL_LABEL) {
                Some(example) => format!("Widen that so that it allows {example}, or change what the pod asks for."),
                None => "To use this NodePool, change what the pod asks for.".to_owned(),
            };
            reason.place = Some(on_key.written[0].place.clone());
        } else if requirements.is_in_catalogue(key) {
            reason.message = format!("The pod asks for {asked}, which no instance type has.");
            reason.remedy = "Correct the value in the pod.".to_owned();
        }
        reason
    }

    /// `None` if a running Node shows an instance type that will do.
    fn check_instance_types(&self, waiting: &Waiting<'_>, wanted: &Wanted<'_>) -> Option<Reason> {
        let requests = &waiting.needs.requests;
        let holds = |node: &Node, daemons| requests.exceeding(&node.status.allocatable, daemons).next().is_none();
        let will_do = |node: &&Node| {
            holds(node, &self.daemons.most)
                && is_shown_by(wanted, &node.metadata.labels)
                && self.limit_passed_by(&node.status.capacity).is_none()
        };
        let has_min_values =
            self.pool.details.requirements.iter().any(|it| it.value.min_values.is_some_and(|least| least > 1));
        if !has_min_values && self.catalogue.iter().any(will_do) {
            return None;
        }
        if let Some(reason) = self.too_few_cpus(waiting, wanted) {
            return Some(reason);
        }
        let of_type =
            |name| self.catalogue.iter().copied().filter(move |it| it.metadata.label(INSTANCE_TYPE) == Some(name));
        let largest = |name| of_type(name).max_by_key(|it| it.status.allocatable.of(MEMORY));
        let listed = wanted.get(INSTANCE_TYPE).and_then(Allowed::listed);
        let certain = listed.and_then(|names| names.map(largest).collect::<Option<Vec<_>>>()).and_then(|all| {
            let (large, small): (Vec<_>, Vec<_>) = all.into_iter().partition(|node| holds(node, &self.daemons.least));
            if large.is_empty() {
                let node = small.into_iter().max_by_key(|it| it.status.allocatable.of(CPU))?;
                let resource = requests.exceeding(&node.status.allocatable, &self.daemons.least).next()?;
                let (has, taken) = (node.status.allocatable.of(resource), self.daemons.least.of(resource));
                let reason = wording::too_small(
                    waiting,
                    resource,
                    has,
                    taken,
                    &self.daemons.named(resource).unwrap_or_default(),
                );
                return Some(self.at_requirement(reason, INSTANCE_TYPE));
            }
            large.iter().map(|node| self.past_limit(&node.status.capacity)).collect::<Option<Vec<_>>>()?.pop()
        });
        certain.or_else(|| {
            let message = "Whether an instance type suits the pod depends on Karpenter's catalogue, and no Node in the input shows one.";
            Some(Reason::unknown(message, waiting.see_events()).at(self.group.field("/spec/template/spec/requirements")))
        })
    }

    /// Providers label each instance type with its number of CPUs.
    fn too_few_cpus(&self, waiting: &Waiting<'_>, wanted: &Wanted<'_>) -> Option<Reason> {
        let asked = waiting.needs.requests.of(CPU);
        let needed = (asked.saturating_add(self.daemons.least.of(CPU)).max(0) as u64).div_ceil(1000).to_string();
        let enough = Allowed::new("Gte", &[&needed]).ok()?;
        let mut counts = wanted.iter().filter(|(key, _)| key.ends_with("/instance-cpu") || key.ends_with("/sku-cpu"));
        let (key, _) = counts.find(|(_, allowed)| enough.clone().intersection(allowed).count() == Some(0))?;
        let daemons =
            self.daemons.named(CPU).map(|named| format!(" With {named} that takes {needed} CPUs.")).unwrap_or_default();
        let message = format!(
            "The pod asks for {} cpu, and {key} allows no instance type with that much.{daemons}",
            amount_text(CPU, asked)
        );
        let remedy = format!("Let {key} allow more than {needed}, or lower the pod's requests.");
        Some(self.at_requirement(Reason::new(Code::TooSmall, message, remedy).at(waiting.place("/containers")), key))
    }

    fn at_requirement(&self, reason: Reason, key: &str) -> Reason {
        match self.requirements.as_ref().and_then(|it| it.by_key.get(key)) {
            Some(on_key) => reason.at(on_key.written[0].place.clone()),
            None => reason,
        }
    }

    /// Karpenter compares a whole Node's capacity with what is left.
    fn limit_passed_by(&self, capacity: &Resources) -> Option<(&'s str, &'s Sourced<Option<i64>>, i64)> {
        self.pool.limits.iter().find_map(|(resource, limit)| {
            let after =
                self.used.of(resource).saturating_add(if resource == NODES { 1000 } else { capacity.of(resource) });
            (after > limit.value?).then_some((&**resource, limit, after))
        })
    }

    fn past_limit(&self, capacity: &Resources) -> Option<Reason> {
        let (resource, limit, after) = self.limit_passed_by(capacity)?;
        let [limit_text, used] = [limit.value?, self.used.of(resource)].map(|amount| amount_text(resource, amount));
        let message = format!(
            "Its limit is {limit_text} {resource}, and its Nodes have {used}. One for this pod would pass that."
        );
        let remedy =
            format!("Raise spec.limits.{resource} by a whole Node, to {} at the least.", amount_text(resource, after));
        Some(Reason::new(Code::AtMax, message, remedy).at(limit.place.clone()))
    }
}

/// No Node that holds the pod has less.
fn least_capacity(requests: &Resources) -> Resources {
    let mut least = requests.clone();
    [CPU, MEMORY, PODS].into_iter().for_each(|resource| least.set(resource, requests.of(resource).max(1000)));
    least
}

/// Its requirements, and why it launches nothing at all.
fn readiness<'s>(group: &Group, pool: &'s NodePool) -> (Option<Requirements<'s>>, Findings) {
    let mut held = Findings::default();
    if pool.is_static {
        let message = "It is static: it keeps spec.replicas Nodes, whatever pods wait.";
        held.add(Reason::new(Code::NotAutoscaled, message, "Raise spec.replicas.").at(group.field("/spec/replicas")));
    }
    if let Some(cause) = &pool.not_ready {
        let remedy = format!("Check that its NodeClass {} exists and is Ready.", pool.class[1]);
        let reason =
            Reason::new(Code::Broken, format!("It is not Ready ({cause}), so Karpenter passes it over."), remedy);
        held.add(reason.at(group.field("/spec/template/spec/nodeClassRef")));
    }
    let texts = pool.details.requirements.iter().flat_map(|it| it.value.values.iter().chain([&it.value.key]));
    let taints = group.node.taints.iter().flat_map(|it| [&it.value.key, &it.value.value]);
    if texts.chain(taints).any(|text| is_templated(text)) || pool.limits.values().any(|limit| limit.value.is_none()) {
        held.add(
            Reason::unknown("It holds a placeholder, or a limit that is not a quantity.", "Render it.")
                .at(group.place.clone()),
        );
        return (None, held);
    }
    let requirements = Requirements::new(pool);
    let fault = match &requirements {
        Ok(all) => {
            all.contradiction().map(|(key, on_key)| (format!("leave no real value for {key}"), on_key.written[0]))
        }
        Err(written) => Some((format!("on {} cannot be read", written.value.key), *written)),
    };
    let Some((fault, written)) = fault else { return (requirements.ok(), held) };
    let message = format!("Its requirements {fault}, so it can launch nothing.");
    held.add(Reason::new(Code::Broken, message, "Correct or remove that requirement.").at(written.place.clone()));
    (None, held)
}

fn catalogue<'s>(scene: &'s Scene<'s>, pool: &NodePool) -> Vec<&'s Node> {
    let shares_class =
        |it: &&Member<'_>| matches!(&it.group.scaler, Scaler::Karpenter(other) if other.class == pool.class);
    let nodes = scene.members.iter().filter(shares_class).flat_map(|member| scene.nodes_of(member)).map(|it| it.node);
    let mut seen = HashSet::new();
    let offering = |node: &'s Node| {
        [INSTANCE_TYPE, "topology.kubernetes.io/zone", "karpenter.sh/capacity-type"].map(|key| node.metadata.label(key))
    };
    // A Node that is still starting may not have reported its devices.
    nodes.filter(|node| !node.is_unready() && seen.insert((offering(node), &node.status.allocatable))).collect()
}
