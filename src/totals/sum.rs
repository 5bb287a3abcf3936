//! Adds up one resource over a namespace, as it is and as a write would leave it.

use std::collections::HashMap;
use std::rc::Rc;

use model::Change;
use model::syntax::quantity::Quantity;

use super::Census;
use super::part::{Amount, Part};

/// How many of the largest parts a message names.
const NAMED_PARTS: usize = 3;

pub(crate) struct Sum {
    /// Of what is known, so the truth may be more.
    pub amount: Quantity,
    /// False for an update that takes away as much as it adds.
    pub is_raised: bool,
    /// As in `web 30, batch 20, and 2 more`.
    pub largest_parts: String,
    /// What is left out, as the start of a sentence.
    pub gap: Option<String>,
}

/// A group, or a pool entry together with the groups that were made of it.
struct Line<'p> {
    first: &'p Part,
    of_entry: Quantity,
    of_groups: Quantity,
    /// What those groups hold by their counts alone.
    running: Quantity,
}

impl Sum {
    pub(super) fn of(censuses: &Change<Rc<Census>>, own: &Change<Vec<Part>>, resource: usize, name: &str) -> Self {
        let holder = own.after.first().map(|part| &part.holder);
        let others =
            censuses.as_ref().map(|census| census.parts.iter().filter(move |part| Some(&part.holder) != holder));
        let before: Quantity =
            lines(&mut own.before.iter().chain(others.before), resource).iter().map(Line::amount).sum();
        let mut after = lines(&mut own.after.iter().chain(others.after.clone()), resource);
        let entries = own.as_ref().map(|parts| ByEntry::new(parts));
        for line in &mut after {
            line.follow_entry(entries.before.like(line.first), entries.after.like(line.first), resource);
        }
        let amount = after.iter().map(Line::amount).sum();
        Self {
            amount,
            is_raised: (own.before.is_empty() && !own.after.is_empty()) || amount > before,
            largest_parts: largest(after, name),
            gap: censuses
                .after
                .gap
                .clone()
                .or_else(|| others.after.clone().find_map(|part| gap_in(part, resource, name))),
        }
    }
}

/// The one part of a plain group has the empty key.
pub(super) struct ByEntry<'p> {
    parts: &'p [Part],
    positions: HashMap<&'p str, usize>,
}

impl<'p> ByEntry<'p> {
    pub(super) fn new(parts: &'p [Part]) -> Self {
        Self { parts, positions: parts.iter().map(Part::entry_key).zip(0..).collect() }
    }

    /// The part that has the same key as this one.
    pub(super) fn like(&self, part: &Part) -> Option<&'p Part> {
        self.positions.get(part.entry_key()).map(|at| &self.parts[*at])
    }
}

fn lines<'p>(parts: &mut dyn Iterator<Item = &'p Part>, resource: usize) -> Vec<Line<'p>> {
    let (mut lines, mut positions) = (Vec::new(), HashMap::new());
    for part in parts {
        let at = part.entry.as_ref().map_or(lines.len(), |_| *positions.entry(part.entry_key()).or_insert(lines.len()));
        if at == lines.len() {
            lines.push(Line {
                first: part,
                of_entry: Quantity::ZERO,
                of_groups: Quantity::ZERO,
                running: Quantity::ZERO,
            });
        }
        let line = &mut lines[at];
        if is_entry(part) {
            line.of_entry = line.of_entry + known(part, resource);
        } else {
            line.of_groups = line.of_groups + known(part, resource);
            line.running = line.running + part.each_node(resource).unwrap_or_default().times(part.count.into());
        }
    }
    lines
}

impl Line<'_> {
    fn amount(&self) -> Quantity {
        self.of_entry.max(self.of_groups)
    }

    /// A group that only mirrors its entry is about to change with it. Its machines stay unless the entry goes, or
    /// declares their count.
    fn follow_entry(&mut self, old: Option<&Part>, new: Option<&Part>, resource: usize) {
        if old.is_some_and(|old| is_entry(old) && self.of_groups <= known(old, resource)) {
            let keeps_machines = new.and_then(|new| new.entry.as_ref()).is_some_and(|entry| !entry.declares_count);
            self.of_groups = if keeps_machines { self.running } else { Quantity::ZERO };
        }
    }
}

fn is_entry(part: &Part) -> bool {
    part.entry.as_ref().is_some_and(|entry| entry.is_itself)
}

fn known(part: &Part, resource: usize) -> Quantity {
    if let Amount::Known(amount) = part.amount(resource) { amount } else { Quantity::ZERO }
}

fn gap_in(part: &Part, resource: usize, name: &str) -> Option<String> {
    match part.amount(resource) {
        Amount::Unlimited => Some(format!("{} has no limit on {name}", part.name())),
        Amount::NotStated => Some(format!("nothing says how much {name} {} can reach", part.name())),
        Amount::Known(_) => {
            part.has_unseen_limits().then(|| format!("the cloud's limits for {} were not read", part.name()))
        }
    }
}

/// Of equal parts the first by name goes first, as a list comes in any order.
fn largest(mut lines: Vec<Line<'_>>, resource: &str) -> String {
    lines.retain(|line| line.amount() > Quantity::ZERO);
    let mut named = Vec::new();
    while named.len() < NAMED_PARTS && !lines.is_empty() {
        let rank = |at: &usize| (lines[*at].amount(), std::cmp::Reverse(lines[*at].first.name().0));
        let line = lines.swap_remove((0..lines.len()).max_by_key(rank).unwrap_or_default());
        named.push(format!("{} {}", line.first.name(), line.amount().text_for(resource)));
    }
    named.extend((!lines.is_empty()).then(|| format!("and {} more", lines.len())));
    named.join(", ")
}
