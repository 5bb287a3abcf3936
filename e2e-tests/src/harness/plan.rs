//! Holds a plan against what a real controller then does.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use node_autoscaling_lint::{Options, Store, check};
use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

use super::number_from;

/// How long nothing may move before a plan that has come true is taken to be all that happens.
const QUIET_TIME: Duration = Duration::from_secs(5);
/// How long nothing may move before a plan that has not come true is taken to be wrong.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const LONGEST_ROUND: Duration = Duration::from_secs(600);

/// The names of each group's machines.
pub type Machines = BTreeMap<String, BTreeSet<String>>;

/// How far the controllers have got with a change.
#[derive(Default, PartialEq)]
pub struct Progress {
    pub machines: Machines,
    /// Machines that are coming or going, and changes that no controller has seen.
    pub unfinished: Vec<String>,
}

/// Added, replaced and deleted, by group. `None` is what the plan does not know.
pub struct Planned(BTreeMap<String, [Option<i32>; 3]>);

/// With the default settings.
pub fn plan(before: &[Value], after: &[Value], live: &[Value]) -> Planned {
    let list = |objects: &[Value]| json!({ "kind": "List", "items": objects }).to_string();
    let mut store = Store::of_text("all.json", &list(after));
    store.base.add("all.json", &list(before));
    store.live.add("live.json", &list(live));
    store.live.complete_cluster(&|_, _| true);
    assert!(store.live.errors.is_empty(), "{}", json!(store.live.errors));
    let options = Options { wants_plan: true, ..Options::default() };
    let report = check(&Policy::new(&Value::Null).unwrap(), store, &options);
    assert!(report.errors.is_empty(), "{}", json!(report.errors));
    let changes = report.plan.unwrap().changes.into_iter();
    Planned(changes.map(|it| (it.name, [it.machines.added, it.machines.replaced, it.machines.deleted])).collect())
}

impl Planned {
    pub fn moves_no_machine(&self) -> bool {
        self.0.values().all(|counts| *counts == [Some(0); 3])
    }

    fn of(&self, group: &str) -> [Option<i32>; 3] {
        self.0.get(group).copied().unwrap_or([Some(0); 3])
    }

    /// Each group for which a number is wrong, with what happened to it.
    fn mismatches(&self, before: &Machines, after: &Machines) -> BTreeMap<String, [i32; 3]> {
        let none = BTreeSet::new();
        let outcome = |group: &String| {
            let [old, new] = [before, after].map(|it| it.get(group).unwrap_or(&none));
            let [gone, come] = [old.difference(new), new.difference(old)].map(|it| it.count() as i32);
            let seen = [come - come.min(gone), come.min(gone), gone - come.min(gone)];
            let is_wrong =
                self.of(group).into_iter().zip(seen).any(|(planned, seen)| planned.is_some_and(|it| it != seen));
            is_wrong.then(|| (group.clone(), seen))
        };
        before.keys().chain(after.keys()).chain(self.0.keys()).filter_map(outcome).collect()
    }

    /// Returns the machines once the plan has come true, or once the controllers have stopped short of that.
    pub fn wait_for_outcome(&self, before: &Machines, look: impl Fn() -> Progress) -> Machines {
        let (mut last, mut since, start) = (look(), Instant::now(), Instant::now());
        loop {
            std::thread::sleep(Duration::from_secs(2));
            let now = look();
            if now != last {
                (last, since) = (now, Instant::now());
            }
            let agrees = last.unfinished.is_empty() && self.mismatches(before, &last.machines).is_empty();
            let patience = if agrees { QUIET_TIME } else { LONGEST_PAUSE };
            if since.elapsed() > patience {
                assert!(last.unfinished.is_empty(), "the controllers left these unfinished: {:#?}", last.unfinished);
                return last.machines;
            }
            assert!(start.elapsed() < LONGEST_ROUND, "machines still come and go: {:#?}", last.unfinished);
        }
    }
}

#[derive(Default)]
pub struct Tally {
    changes: usize,
    /// Those that the plan says add, replace or delete a machine.
    costly: usize,
    unknown: usize,
    mismatches: Vec<String>,
    /// Of all that was closed. One fault must not hide the next, as a run takes minutes.
    faults: Vec<String>,
}

impl Tally {
    /// `changes` has what was done to each group.
    pub fn add(&mut self, changes: &BTreeMap<String, String>, planned: &Planned, [before, after]: [&Machines; 2]) {
        self.changes += changes.len();
        self.unknown += changes.keys().filter(|group| planned.of(group).contains(&None)).count();
        self.costly += changes.keys().filter(|group| planned.of(group).iter().any(|it| *it > Some(0))).count();
        self.mismatches.extend(planned.mismatches(before, after).into_iter().map(|(group, seen)| {
            format!("{group} ({:?}): planned {:?}, but saw {seen:?}", changes.get(&group), planned.of(&group))
        }));
    }

    /// Prints the numbers of the changes since the last call.
    pub fn close(&mut self, what: &str) {
        let Self { changes, costly, unknown, mismatches, .. } =
            std::mem::replace(self, Self { faults: self.faults.clone(), ..Self::default() });
        println!(
            "{what}: {changes} changes, {costly} that move machines, {unknown} unknown, {} mismatches",
            mismatches.len()
        );
        mismatches.iter().for_each(|it| println!("  {it}"));
        self.faults.extend(mismatches);
        self.faults.extend((unknown * 10 > changes).then(|| format!("{what}: more than 1 change in 10 is unknown")));
        self.faults
            .extend((costly * 4 < changes).then(|| format!("{what}: too few changes move machines to show anything")));
    }

    pub fn assert_agreement(self) {
        assert!(self.faults.is_empty(), "with the machines added, replaced and deleted: {:#?}", self.faults);
    }
}

/// `SEED` chooses other random changes, and `ROUNDS` more of them.
pub fn random_rounds(default_rounds: u64) -> (fastrand::Rng, u64) {
    (fastrand::Rng::with_seed(number_from("SEED").unwrap_or(1)), number_from("ROUNDS").unwrap_or(default_rounds))
}
