//! Karpenter's NodePools, static ones too.

mod node_class;

use model::rollout::node_group::{group_of, reference};
use model::rollout::node_pool::{self, NODE_CLASS, Narrowed};
use model::rollout::{self, Defaults, Difference};
use model::syntax::quantity;

use super::change::{Change, Effect};
use super::documents::{Document, count};
use super::draft::{Draft, Held, sentence};
use super::planner::{Group, Planner, missing};
use super::sizes::{Number, Scale};
use super::{gitops, in_place, pace};
use crate::snapshot::PoolNode;

const BUDGETS: &str = "/spec/disruption/budgets";

impl Planner<'_> {
    pub(super) fn node_pool(&self, pools: &[Option<Document>; 2]) -> Option<Change> {
        let pool = pools.iter().flatten().last()?;
        let nodes = self.live_for(pool).and_then(|it| it.nodes_of_pool(pool.name()));
        let running = nodes
            .and_then(|it| it.len().try_into().ok())
            .or_else(|| self.live_for(pool)?.running_count("NodePool", "", pool.name(), ""));
        let (mut draft, mut scales) = (Draft::default(), pools.each_ref().map(|it| it.as_ref().map(scale)));
        if let [Some(old), Some(new)] = pools {
            self.compare_pools([old, new], nodes, running.or(count(&old.spec()["replicas"])), &mut draft);
            // A limit stops launches, and takes no Node away.
            if let [Some(before), Some(after)] = &mut scales {
                let at_most = before.running(running)[0].max(after.replicas.value.unwrap_or_default());
                after.replicas.value = count(&new.spec()["replicas"]).map(|declared| declared.min(at_most));
            }
        }
        let mut existence = self.existence(pools);
        if let Some((Effect::Delete, _, message)) = &mut existence {
            *message += "; no budget holds its Nodes back";
        }
        let group = Group { scales, live: running, subject: &|| self.subject(pool, None) };
        self.finish(&group, existence, draft)
    }

    fn compare_pools(
        &self,
        pools: [&Document; 2],
        nodes: Option<&[PoolNode]>,
        running: Option<i32>,
        draft: &mut Draft,
    ) {
        let (new, [before, after]) = (pools[1], pools.map(Document::spec));
        node_pool::hashed(before, after).iter().for_each(|it| draft.replace(new.place_of("/spec", it), "", it));
        self.add_node_class(pools, draft);
        if draft.has(Effect::Replace) {
            draft.nodes = nodes.into_iter().flatten().map(|node| node.name.clone()).collect();
        }
        let narrowed = node_pool::narrowed(before, after);
        add_requirements(new, &narrowed, nodes, draft);
        add_consolidation(pools, draft);

        for limit in rollout::compare("/limits", &before["limits"], &after["limits"], Defaults::Known) {
            let [from, to] = [before, after].map(|it| it.pointer(&limit.pointer()).and_then(amount));
            if from.is_none() || from != to {
                draft.add(
                    Effect::Limits,
                    new.place_of("/spec", &limit),
                    format!("{}; it takes no Node away", sentence(&limit)),
                );
            }
        }
        let template = ["/template/metadata", "/template/spec/taints", "/template/spec/startupTaints", NODE_CLASS];
        let requirements: &[_] = if narrowed.is_empty() { &[] } else { &[node_pool::REQUIREMENTS] };
        let times = ["/template/spec/expireAfter", "/template/spec/terminationGracePeriod"];
        in_place::add_differences(
            pools,
            &[&template[..], &times, &["/replicas", "/limits"], requirements].concat(),
            draft,
        );
        if before["replicas"].is_null() != after["replicas"].is_null() {
            draft.stall(
                Held::Everything,
                new.place("/spec/replicas"),
                "Karpenter refuses to turn a NodePool from static to dynamic, or back",
            );
        }
        gitops::hold_updates(new, draft);
        self.add_budget(pools, nodes, running, draft);
    }

    fn add_node_class(&self, pools: [&Document; 2], draft: &mut Draft) {
        let references = pools.map(|it| rollout::at(it.spec(), NODE_CLASS));
        let place = pools[1].place(format!("/spec{NODE_CLASS}/name"));
        let is_typed = references.iter().all(|it| it["group"].is_string());
        if is_typed
            && (references[0]["kind"] != references[1]["kind"] || group_of(references[0]) != group_of(references[1]))
        {
            return draft.stall(Held::Everything, place, "Karpenter refuses another group or kind of NodeClass");
        }
        let references = references.map(node_class::completed);
        if self.is_lost(references.each_ref(), pools) {
            return draft.stall(
                Held::NewMachines,
                place,
                format!("{}, so no Node can be launched", missing(&references[1])),
            );
        }
        let classes = [0, 1].map(|side| self.documents.follow(&references[side], pools[side]));
        if let ([Some(old), Some(new)], None) = (&classes, reference("", &references[0], &references[1])) {
            node_class::compare([old, new], draft);
        }
    }

    fn add_budget(&self, pools: [&Document; 2], nodes: Option<&[PoolNode]>, running: Option<i32>, draft: &mut Draft) {
        let [old, new] = pools.map(|it| pace::of_budgets(it.at(BUDGETS), running));
        if let Some(at) = new.closed_by {
            let message = "a budget of 0 keeps the drifted Nodes until it is raised";
            draft.hold(Held::Rollout, pools[1].place(format!("{BUDGETS}/{at}/nodes")), message);
        } else if old.closed_by.is_some() && (!draft.has(Effect::Replace) || draft.only_some.is_some()) {
            let place = pools[1].place(BUDGETS);
            match nodes.filter(|_| !self.input.live.gaps.lacks_kind("NodeClaim") && !draft.has(Effect::Replace)) {
                Some(nodes) => {
                    draft.nodes = nodes.iter().filter(|it| it.has_drifted).map(|it| it.name.clone()).collect();
                    if !draft.nodes.is_empty() {
                        draft.only_some = Some(draft.nodes.len().try_into().ok());
                        draft.add(Effect::Replace, place, "the budget of 0 is lifted, and Nodes have drifted");
                    }
                }
                None => draft.add(
                    Effect::Unknown,
                    place,
                    "the budget of 0 is lifted, so Nodes that drifted earlier are replaced now",
                ),
            }
        }
        draft.pace = Some(new.words);
    }
}

/// Only a static pool has a count.
fn scale(pool: &Document) -> Scale {
    let mut replicas = Number::new(&pool.spec()["replicas"], pool.place("/spec/replicas"));
    let limit = amount(&pool.spec()["limits"]["nodes"]).map_or(i32::MAX, |it| it as i32);
    replicas.value = replicas.value.map(|count| count.min(limit));
    Scale::fixed(replicas, None)
}

fn amount(limit: &serde_json::Value) -> Option<f64> {
    limit.as_f64().or_else(|| quantity::parse(limit.as_str()?))
}

/// What consolidation takes depends on the pods, so a pool that allows more of it is unknown.
fn add_consolidation(pools: [&Document; 2], draft: &mut Draft) {
    let reach = |pool: &Document| match (
        pool.at("/spec/disruption/consolidateAfter"),
        pool.at("/spec/disruption/consolidationPolicy"),
    ) {
        (after, _) if after == "Never" || !pool.spec()["replicas"].is_null() => 0,
        (_, policy) if policy == "WhenEmpty" => 1,
        (_, policy) if policy == "Balanced" => 2,
        _ => 3,
    };
    if reach(pools[1]) > reach(pools[0]) {
        let message = "Karpenter may now consolidate Nodes that it had to keep; which ones depends on their pods";
        draft.add(Effect::Unknown, pools[1].place("/spec/disruption"), message);
    }
}

/// With a dump, a requirement counts only if some Node fails it.
fn add_requirements(pool: &Document, narrowed: &[Narrowed<'_>], nodes: Option<&[PoolNode]>, draft: &mut Draft) {
    let (mut replaces_all, mut is_counted) = (draft.has(Effect::Replace), nodes.is_some());
    for requirement in narrowed {
        let difference = requirement.difference();
        let place = pool.place_of("/spec", &difference);
        let fails = |node: &&PoolNode| {
            requirement.rules_out(node.labels.get(requirement.key).map(String::as_str)) == Some(true)
        };
        let drifting: Vec<_> = nodes.into_iter().flatten().filter(fails).map(|node| node.name.clone()).collect();
        let difference = Difference { field: "", inside: String::new(), ..difference };
        if nodes.is_some() && drifting.is_empty() && difference.doubt.is_none() {
            draft.add(
                Effect::InPlace,
                place,
                format!("a requirement{}, and every Node meets it", sentence(&difference)),
            );
            continue;
        }
        draft.replace(place, "a requirement", &difference);
        replaces_all |= requirement.rules_out_all && nodes.is_none();
        is_counted &= difference.doubt.is_none();
        draft.nodes.extend(drifting);
    }
    draft.nodes.sort();
    draft.nodes.dedup();
    if !replaces_all && draft.has(Effect::Replace) {
        draft.only_some = Some(draft.nodes.len().try_into().ok().filter(|_| is_counted));
    }
}
