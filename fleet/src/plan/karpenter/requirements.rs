//! Edits to requirements. One that allows less than it did drifts only the Nodes that fail it.

use model::Change;
use model::manifest::{items, text};
use model::objects::node_pool::cloud::{self, OS};
use model::rollout::requirement_edits::edits;
use model::rollout::requirements::{FIELD, Narrowed, narrowed};
use model::rollout::{Difference, Doubt};
use model::syntax::placeholder;
use serde_json::Value;

use super::pool::DeclaredPool;
use crate::plan::builder::{ChangeBuilder, Extent};
use crate::plan::outcome::node_pool_cause::{NodePoolCause, RequirementDrift};
use crate::plan::outcome::{Cause, Effect};
use crate::snapshot::PoolNode;

/// What is known of the Nodes that a pool has now.
#[derive(Clone, Copy)]
pub(super) struct PresentNodes<'a> {
    /// Set where a dump shows them.
    pub in_dump: Option<&'a [PoolNode]>,
    /// As their NodeClass tells it.
    pub operating_system: Option<&'static str>,
}

/// Adds a cause for each label, and says which Nodes drift. The causes that drift every Node must be there by now.
pub(super) fn add(pools: Change<&DeclaredPool<'_>>, nodes: PresentNodes<'_>, change: &mut ChangeBuilder) {
    let (views, specs) = (pools.map(|pool| &pool.view), pools.map(|pool| pool.declared.spec().value));
    let place = |pointer: &str| pools.after.declared.place(format!("/spec{pointer}"));
    let (edits, narrowed) = (edits(views, specs), narrowed(views, specs));
    let lists = specs.at(FIELD);
    if !lists.is_same() && has_variable_for_requirement(lists.after) {
        let difference = Difference::new(FIELD, lists).with_doubt(Doubt::UnreadableRequirement);
        change.add(Cause::of_difference(&difference), place(FIELD));
    } else if !lists.is_same() && edits.is_empty() {
        change.add(Cause::NodePool(NodePoolCause::RequirementsRespelled), place(FIELD));
    }
    let mut replaces_all = change.is_caused(Effect::Replace);
    let mut is_countable = nodes.in_dump.is_some();
    for edit in edits {
        let drift = match narrowed.iter().find(|narrowed| narrowed.key == edit.key) {
            Some(requirement) => drift(pools.after, requirement, nodes, &mut change.drifting),
            None => RequirementDrift::Widened,
        };
        replaces_all |= drift == RequirementDrift::All;
        is_countable &= !matches!(drift, RequirementDrift::InDoubt(_));
        let place = place(&edit.pointer);
        change.add(Cause::NodePool(NodePoolCause::Requirement { edit, drift }), place);
    }
    change.drifting.sort();
    change.drifting.dedup();
    if change.is_caused(Effect::Replace) && !replaces_all {
        let count = i32::try_from(change.drifting.len()).ok().filter(|_| is_countable);
        change.extent = Extent::SomeNodes { count };
    }
}

/// Whether a `${VAR}` stands for the whole list or for a whole item, which then has no key to be compared by.
fn has_variable_for_requirement(list: &Value) -> bool {
    items(list).iter().chain([list]).any(|value| placeholder::is_in(text(value)))
}

/// Adds the Nodes of the dump that fail the requirement to `drifting`.
fn drift(
    pool: &DeclaredPool<'_>,
    requirement: &Narrowed<'_>,
    nodes: PresentNodes<'_>,
    drifting: &mut Vec<String>,
) -> RequirementDrift {
    if let Some(doubt) = requirement.difference().doubt {
        return RequirementDrift::InDoubt(doubt);
    }
    // A dump's Nodes say more than the old requirements do.
    let Some(in_dump) = nodes.in_dump else { return drift_without_dump(pool, requirement, nodes.operating_system) };
    let failing = failing_nodes(pool, requirement, in_dump);
    let drift = match failing.len() {
        0 => RequirementDrift::Met,
        count if count == in_dump.len() => RequirementDrift::All,
        _ => RequirementDrift::Failing,
    };
    drifting.extend(failing);
    drift
}

fn drift_without_dump(pool: &DeclaredPool<'_>, requirement: &Narrowed<'_>, system: Option<&str>) -> RequirementDrift {
    let possible = match system {
        Some(_) if requirement.key == OS => Some(system.as_slice()),
        _ => cloud::offered_values(requirement.key, pool.view.node_class().group),
    };
    let fails = |value: &&str| requirement.rules_out(Some(value));
    match possible {
        Some(values) if !values.iter().any(fails) => RequirementDrift::Met,
        Some(values) if values.iter().all(fails) => RequirementDrift::All,
        _ if requirement.rules_out_all => RequirementDrift::All,
        _ => RequirementDrift::FailingIfAny,
    }
}

/// The names of the Nodes that the requirement rules out.
fn failing_nodes(pool: &DeclaredPool<'_>, requirement: &Narrowed<'_>, nodes: &[PoolNode]) -> Vec<String> {
    let fails = |node: &&PoolNode| requirement.rules_out(label(pool, node, requirement.key));
    nodes.iter().filter(fails).map(|node| node.name.clone()).collect()
}

/// A Node's value of a label, under this key or under an alias that the pool's provider knows.
fn label<'n>(pool: &DeclaredPool<'_>, node: &'n PoolNode, key: &str) -> Option<&'n str> {
    let under_alias = || {
        let mut labels = node.labels.iter();
        labels.find_map(|(written, value)| (pool.view.requirements.current_key(written) == key).then_some(value))
    };
    node.labels.get(key).or_else(under_alias).map(String::as_str)
}
