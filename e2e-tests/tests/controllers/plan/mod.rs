//! `--plan` against the real Cluster API. Each round changes every pool at once, as one pull request.

mod changes;
mod repository;

use std::collections::BTreeMap;
use std::time::Duration;

use e2e_tests::harness::api::{GROUPS, MACHINES};
use e2e_tests::harness::plan::{Progress, Tally, plan, random_rounds};
use e2e_tests::wait_until;
use serde_json::{Value, json};

use self::changes::On;
use self::repository::{Pool, Repository};
use crate::stage::{Management, NEXT_VERSION, Workload, items, name_of};

const ENTRY_LABEL: &str = "topology.cluster.x-k8s.io/deployment-name";

struct Run<'m> {
    management: &'m Management,
    workload: Workload<'m>,
    /// What has been applied.
    applied: Repository,
    tally: Tally,
}

pub(crate) fn the_table_and_random_changes(management: &Management) {
    let (mut run, mut rows) = (Run::start(management, "plan"), Vec::new());
    let mut next = run.applied.clone();
    for (at, row) in changes::table().enumerate() {
        for (name, on) in [(format!("group{at}"), On::Group), (format!("entry{at}"), On::Entry)] {
            if row.on == on || row.on == On::Both {
                if on == On::Group {
                    next.add_group(&name)
                } else {
                    next.add_entry(&name)
                }
                (row.given)(&mut Pool { repository: &mut next, name: &name });
                rows.push((name, row));
            }
        }
    }
    run.round(&next, rows.iter().map(|(name, _)| (name.clone(), "created".to_owned())).collect());
    run.scale_to_three(rows.iter().filter(|(_, row)| row.is_scaled).map(|(name, _)| name.as_str()));
    wait_until("the topology is reconciled", || run.workload.is_topology_reconciled());
    // New groups are too easy to count among the changes.
    run.tally.close("Cluster API, new groups");

    rows.iter().for_each(|(name, row)| (row.change)(&mut Pool { repository: &mut next, name }));
    run.round(&next, rows.iter().map(|(name, row)| (name.clone(), row.name.to_owned())).collect());
    run.tally.close("Cluster API, the table");

    let (mut random, rounds) = random_rounds(1);
    for _ in 0..rounds {
        let sound = rows.iter().filter(|(_, row)| !row.is_last).map(|(name, _)| name);
        let done = sound
            .map(|name| (name.clone(), changes::random(&mut Pool { repository: &mut next, name }, &mut random)))
            .collect();
        run.round(&next, done);
    }
    run.tally.close("Cluster API, random changes");
    run.tally.assert_agreement();
}

/// These reach every entry of a Cluster.
pub(crate) fn changes_to_a_whole_cluster(management: &Management) {
    let mut run = Run::start(management, "plan-whole");
    let mut next = run.applied.clone();
    let both = |what: &str| ["first", "second"].map(|name| (name.to_owned(), what.to_owned())).into();
    ["first", "second"].into_iter().for_each(|name| next.add_entry(name));
    run.round(&next, both("created"));

    run.refused_upgrade("v1.99.0", "version cannot be increased");
    run.refused_upgrade("v1.20.0", "version cannot be decreased");

    next.cluster["spec"]["topology"]["version"] = NEXT_VERSION.into();
    next.entries()[1]["metadata"]["annotations"]["topology.cluster.x-k8s.io/defer-upgrade"] = "".into();
    run.round(&next, both("a topology's version, deferred for the second"));

    let mut first = Pool { repository: &mut next, name: "first" };
    first.size(Some(0), None);
    next.class["spec"]["workers"]["machineDeployments"][0]["bootstrap"]["templateRef"]["name"] = "misspelled".into();
    run.round(&next, both("a count lowered, while an unused worker class loses its template"));
    run.tally.close("Cluster API, a whole Cluster");
    run.tally.assert_agreement();
}

impl<'m> Run<'m> {
    fn start(management: &'m Management, name: &'static str) -> Self {
        let workload = Workload::create(management, name);
        let run = Self { management, applied: Repository::new(&workload), workload, tally: Tally::default() };
        run.apply(&run.applied.objects());
        run
    }

    /// Cluster API stores a new variable's default by writing the whole list, over any Cluster that was applied
    /// meanwhile. So a class with new variables goes ahead.
    fn apply(&self, objects: &[Value]) {
        let Some(at) = objects.iter().position(|it| it["kind"] == "ClusterClass" && !self.has_stored_variables(it))
        else {
            return self.apply_at_once(objects);
        };
        self.apply_at_once(&objects[..=at]);
        wait_until("the Cluster has stored its defaults", || {
            self.has_stored_variables(&objects[at]) && self.workload.is_seen_by_topology_controller()
        });
        self.apply_at_once(&objects[at + 1..]);
    }

    /// A Cluster is refused until its changed class has been reconciled.
    fn apply_at_once(&self, objects: &[Value]) {
        let (list, mut attempts) = (json!({ "apiVersion": "v1", "kind": "List", "items": objects }), 0);
        wait_until("the manifests are applied", || {
            let run = self.workload.apply(&list);
            attempts += 1;
            assert!(attempts < 5, "{}", run.stderr);
            run.succeeded
        });
    }

    fn has_stored_variables(&self, class: &Value) -> bool {
        let cluster = self.workload.stored();
        let stored = items(&cluster["spec"]["topology"]["variables"]);
        items(&class["spec"]["variables"]).iter().all(|variable| stored.iter().any(|it| it["name"] == variable["name"]))
    }

    /// As the autoscaler does.
    fn scale_to_three<'p>(&self, pools: impl Iterator<Item = &'p str> + Clone) {
        for pool in pools.clone() {
            let path = format!("{}/scale", GROUPS.named(self.workload.name, name_of(&self.workload.group(pool))));
            self.management.api.send("PATCH", &path, &json!({ "spec": { "replicas": 3 } })).unwrap();
        }
        wait_until("the scaled pools have 3 machines", || {
            std::thread::sleep(Duration::from_secs(2));
            let machines = self.look().machines;
            pools.clone().all(|pool| machines[pool].len() == 3)
        });
    }

    fn round(&mut self, next: &Repository, changes: BTreeMap<String, String>) {
        let (before, after, machines) = (self.applied.objects(), next.objects(), self.look().machines);
        let mut dump = self.management.api.list(&GROUPS.within(self.workload.name));
        dump.push(self.workload.stored());
        let planned = plan(&before, &after, &dump);

        // The Cluster is applied again in any case, as a GitOps tool would, so that it could lose its stored defaults.
        self.apply(&after.into_iter().filter(|it| it["kind"] == "Cluster" || !before.contains(it)).collect::<Vec<_>>());
        for name in self.applied.groups.keys().filter(|name| !next.groups.contains_key(*name)) {
            self.workload.attempt(&format!("delete machinedeployment/{name} --wait=false")).is_accepted();
        }
        let outcome = planned.wait_for_outcome(&machines, || self.look());
        self.tally.add(&changes, &planned, [&machines, &outcome]);
        self.applied = next.clone();
    }

    /// The plan says that no machine moves, and the webhook refuses the Cluster with these words.
    fn refused_upgrade(&self, version: &str, refusal: &str) {
        let mut next = self.applied.clone();
        next.cluster["spec"]["topology"]["version"] = version.into();
        assert!(plan(&self.applied.objects(), &next.objects(), &[self.workload.stored()]).moves_no_machine());
        let run = self.workload.apply(&next.cluster);
        assert!(!run.succeeded && run.stderr.contains(refusal), "{}", run.stderr);
    }

    fn look(&self) -> Progress {
        let mut progress = Progress::default();
        if !self.workload.is_seen_by_topology_controller() {
            progress.unfinished.push("the Cluster's last change".to_owned());
        }
        for machine in self.management.api.list(&MACHINES.within(self.workload.name)) {
            let (name, labels, phase) =
                (name_of(&machine), &machine["metadata"]["labels"], &machine["status"]["phase"]);
            let pool = labels[ENTRY_LABEL].as_str().or(labels["cluster.x-k8s.io/deployment-name"].as_str());
            progress.machines.entry(pool.unwrap().to_owned()).or_default().insert(name.to_owned());
            if phase != "Running" {
                progress.unfinished.push(format!("Machine {name}, in the phase {phase}"));
            }
        }
        progress
    }
}
