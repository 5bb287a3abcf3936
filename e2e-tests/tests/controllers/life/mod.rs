//! A seeded life of a fleet: random edits of limits, labels, classes and versions, among pods that come and go.
//!
//! `SEED` and `STEPS` choose another life.

mod checks;
mod fleet;

use std::time::Duration;

use e2e_tests::harness::{AUTOSCALER, Run, number_from};
use e2e_tests::wait_until;
use fleet::{DISKS, Edit, Fleet, Member, Size};
use serde_json::json;

use crate::stage::{AuditLog, Install, Management, Workload, name_of};

/// Chosen because its few steps hold every kind of edit, and give every check something to judge.
const SEED: u64 = 8432;
const STEPS: u64 = 24;
/// For so long, policy-server may judge a Cluster by its class as it was.
const LOOKUP_CACHE_TIME: Duration = Duration::from_secs(5);

/// How a pool learns that it has pods.
pub(crate) enum Demand {
    /// Real pods, for the real autoscaler.
    Pods,
    /// The test writes to `/scale`, as the autoscaler would.
    Scaling,
}

struct Life<'a> {
    management: &'a Management,
    workload: Workload<'a>,
    demand: &'a Demand,
    fleet: Fleet,
    log: AuditLog,
    counts: checks::Counts,
    seen: Seen,
}

/// How often each check had something to judge.
#[derive(Debug, Default)]
struct Seen {
    refused_edits: usize,
    stalled_topologies: usize,
    shrinks_with_a_warning: usize,
    predicted_nodes: usize,
}

pub(crate) fn run(management: &Management, demand: &Demand) {
    let (seed, steps) = (number_from("SEED"), number_from("STEPS"));
    let _server = management.install(&Install::base().with_component("lookups"));
    let workload = Workload::create(management, "life");
    for disk in DISKS {
        workload.apply(&workload.bootstrap_template(disk, Some(&format!("disk={disk}")))).is_accepted();
    }
    let (log, counts, seen) = (workload.follow_writes(), checks::Counts::default(), Seen::default());
    let mut life = Life { management, workload, demand, fleet: Fleet::new(), log, counts, seen };
    life.apply(&life.fleet).is_accepted();
    life.check("");

    let mut random = fastrand::Rng::with_seed(seed.unwrap_or(SEED));
    for step in 1..=steps.unwrap_or(STEPS) {
        let edit = life.fleet.random_edit(&mut random);
        println!("step {step}: {edit:?}");
        let warnings = life.make(edit);
        if matches!(edit, Edit::ClassMin(_)) {
            std::thread::sleep(LOOKUP_CACHE_TIME);
        }
        life.check(&warnings);
    }
    println!("{:?}", life.seen);
    if (seed, steps) == (None, None) {
        let Seen { refused_edits, stalled_topologies, shrinks_with_a_warning, predicted_nodes } = life.seen;
        let seen = [refused_edits, stalled_topologies, shrinks_with_a_warning, predicted_nodes];
        assert!(!seen.contains(&0), "the usual life should try every check");
    }
}

impl Life<'_> {
    fn apply(&self, fleet: &Fleet) -> Run {
        self.workload.apply(&fleet.manifests(&self.workload))
    }

    /// Returns the warnings that the owner saw.
    fn make(&mut self, edit: Edit) -> String {
        let wished = self.fleet.after(edit);
        match (edit, wished.fault()) {
            (Edit::Pods(index, _), _) => {
                self.fleet = wished;
                self.set_pods(&self.fleet.members[index]);
                String::new()
            }
            // A class is judged without its Clusters, so it is the topology controller that is refused.
            (Edit::ClassMin(_), Some(rule)) => {
                self.apply(&wished);
                wait_until("the topology stalls", || {
                    self.workload.condition("TopologyReconciled")["message"]
                        .as_str()
                        .is_some_and(|it| it.contains(rule))
                });
                self.seen.stalled_topologies += 1;
                self.apply(&self.fleet).is_accepted();
                String::new()
            }
            (_, Some(rule)) => {
                self.apply(&wished).is_denied(rule);
                self.seen.refused_edits += 1;
                String::new()
            }
            (_, None) => {
                let applied = self.apply(&wished);
                applied.is_accepted();
                self.fleet = wished;
                applied.stderr
            }
        }
    }

    fn set_pods(&self, member: &Member) {
        match (self.demand, self.fleet.limits(member)) {
            (Demand::Pods, _) => {
                let mut pods = self.workload.pods_for(member.name, member.pods.try_into().unwrap());
                pods["spec"]["template"]["spec"]["tolerations"] =
                    json!([{ "key": fleet::TAINT, "operator": "Exists" }]);
                self.workload.apply(&pods).is_accepted();
            }
            (Demand::Scaling, Some((min, max))) => {
                let (group, count) = (self.workload.group(member.name), member.pods.clamp(min, max));
                let scale = format!("scale machinedeployment/{} -n life --replicas={count}", name_of(&group));
                self.management.cluster.client(AUTOSCALER).run(&scale);
            }
            (Demand::Scaling, None) => {}
        }
    }

    fn check(&mut self, warnings: &str) {
        let (workload, fleet) = (&self.workload, &self.fleet);
        // Twice, since one pool's rollout may wait for another's.
        for member in fleet.members.iter().chain(&fleet.members) {
            let is_done = || checks::is_carried_out(workload, fleet, member, self.demand);
            wait_until(&format!("the controllers have made {member:?}"), is_done);
        }
        wait_until("the topology is reconciled", || workload.is_topology_reconciled());
        for member in &fleet.members {
            self.seen.predicted_nodes += checks::predictions_equal_the_nodes(workload, fleet, member);
        }
        workload.assert_idle();

        let writes = self.log.read();
        checks::controllers_are_refused_only_for_invalid_limits(&writes);
        for (name, count) in self.counts.shrunk_by(&writes) {
            let member = fleet.members.iter().find(|member| name_of(&workload.group(member.name)) == name).unwrap();
            if member.size != Size::Declared(count.try_into().unwrap()) {
                assert!(warnings.contains("replicas-shrunk"), "{name} shrank to {count}; the warnings: {warnings:?}");
                self.seen.shrinks_with_a_warning += 1;
            }
        }
    }
}
