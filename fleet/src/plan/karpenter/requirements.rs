//! Requirements that allow less than they did. Each drifts only the Nodes that fail it.

use model::rollout::requirements::Narrowed;

use super::pool::DeclaredPool;
use crate::plan::builder::{ChangeBuilder, Extent};
use crate::plan::outcome::node_pool_cause::NodePoolCause;
use crate::plan::outcome::{Cause, Effect};
use crate::snapshot::PoolNode;

/// Adds a cause for each, and says which Nodes drift. The causes that drift every Node must be there by now.
pub(super) fn add(
    pool: &DeclaredPool<'_>,
    narrowed: &[Narrowed<'_>],
    nodes: Option<&[PoolNode]>,
    change: &mut ChangeBuilder,
) {
    let mut replaces_all = change.is_caused(Effect::Replace);
    let mut is_countable = nodes.is_some();
    for requirement in narrowed {
        let difference = requirement.difference();
        let place = pool.declared.place_in_spec(&difference);
        let failing = nodes.map(|nodes| failing_nodes(pool, requirement, nodes));
        if difference.doubt.is_none() && failing.as_ref().is_some_and(Vec::is_empty) {
            change.add(Cause::NodePool(NodePoolCause::RequirementMet(difference.change)), place);
            continue;
        }
        let cause = NodePoolCause::Requirement { change: difference.change, doubt: difference.doubt };
        change.add(Cause::NodePool(cause), place);
        change.drifting.extend(failing.unwrap_or_default());
        // A dump's Nodes say more than the old requirements do.
        replaces_all |= nodes.is_none() && requirement.rules_out_all;
        is_countable &= difference.doubt.is_none();
    }
    change.drifting.sort();
    change.drifting.dedup();
    if change.is_caused(Effect::Replace) && !replaces_all {
        let count = i32::try_from(change.drifting.len()).ok().filter(|_| is_countable);
        change.extent = Extent::SomeNodes { count };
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
