//! What the groups of one namespace may reach together.

mod part;
mod sum;

use std::cell::OnceCell;
use std::rc::Rc;

use model::Change;
pub(crate) use part::{Amount, Holder, Part};
pub(crate) use sum::Sum;

/// The stored groups of one namespace, as `limits.total` counts them.
#[derive(Default)]
pub struct Census {
    pub(crate) parts: Vec<Part>,
    /// Why it may lack some, as the start of a sentence.
    pub(crate) gap: Option<String>,
}

/// Gives the namespace before a write and after it. The two differ only for a class, which other objects inherit from.
pub(crate) type TakeCensus<'t> = dyn Fn() -> Change<Rc<Census>> + 't;

/// One write, and the groups around it.
pub(crate) struct Totals<'t> {
    /// The resources that have a total. Amounts go by their positions here.
    resources: &'t [String],
    /// The parts of the object that is written.
    own: Change<Vec<Part>>,
    /// It is called only for a write that raises something.
    take_census: &'t TakeCensus<'t>,
    sums: Vec<OnceCell<Sum>>,
}

/// What a rule sees of the totals, for one group or pool entry.
#[derive(Clone, Copy)]
pub(crate) struct Share<'t> {
    totals: &'t Totals<'t>,
    pub part: &'t Part,
    pub old: Option<&'t Part>,
}

impl<'t> Totals<'t> {
    pub(crate) fn new(resources: &'t [String], own: Change<Vec<Part>>, take_census: &'t TakeCensus<'t>) -> Self {
        Self { resources, own, take_census, sums: resources.iter().map(|_| OnceCell::new()).collect() }
    }

    /// For each part of the object, in order.
    pub(crate) fn shares(&'t self) -> Vec<Share<'t>> {
        let old = sum::ByEntry::new(&self.own.before);
        let share = |part: &'t Part| Share { totals: self, part, old: old.like(part) };
        self.own.after.iter().map(share).collect()
    }
}

impl<'t> Share<'t> {
    pub(crate) fn position_of(&self, resource: &str) -> usize {
        self.totals.resources.iter().position(|it| it == resource).expect("each total's resource is listed")
    }

    /// This reads the other groups.
    pub(crate) fn sum(&self, resource: usize) -> &'t Sum {
        let Totals { resources, own, take_census, sums } = self.totals;
        // A worker class is no group. It counts through the entries that inherit from it.
        let own = if self.part.is_worker_class() { &Change::default() } else { own };
        sums[resource].get_or_init(|| Sum::of(&take_census(), own, resource, &resources[resource]))
    }
}
