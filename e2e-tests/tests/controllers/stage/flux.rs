//! A Flux Kustomization, which Flux's own library reconciles.

use std::collections::BTreeMap;
use std::io::Seek;

use e2e_tests::harness::Run;
use e2e_tests::wait_until;
use serde_json::Value;

use super::api::GROUPS;
use super::{Management, name_of};

const REVISION: &str = "machinedeployment.clusters.x-k8s.io/revision";

pub(crate) struct Kustomization<'a> {
    management: &'a Management,
    /// What Git holds.
    manifests: Vec<Value>,
    /// A JSON pointer in `spec.ignore`, or empty.
    ignored: &'static str,
}

impl<'a> Kustomization<'a> {
    pub(crate) fn new(management: &'a Management) -> Self {
        Self { management, manifests: Vec::new(), ignored: "" }
    }

    pub(crate) fn ignoring(self, pointer: &'static str) -> Self {
        Self { ignored: pointer, ..self }
    }

    /// Replaces what Git holds, and reconciles once. Nothing is pruned.
    pub(crate) fn commit(&mut self, manifests: impl IntoIterator<Item = Value>) -> Run {
        self.manifests = manifests.into_iter().collect();
        let run = self.reconcile();
        for group in self.manifests.iter().filter(|it| run.succeeded && it["kind"] == "MachineDeployment") {
            let path = GROUPS.named(group["metadata"]["namespace"].as_str().unwrap(), name_of(group));
            // Were it to arrive between Flux's read and its dry run, it would look like drift.
            wait_until("Cluster API has annotated the group", || {
                self.management
                    .api
                    .get(&path)
                    .is_ok_and(|stored| stored["metadata"]["annotations"][REVISION].is_string())
            });
        }
        run
    }

    pub(crate) fn reconcile(&self) -> Run {
        let mut input = tempfile::tempfile().unwrap();
        self.manifests.iter().for_each(|manifest| serde_json::to_writer(&input, manifest).unwrap());
        input.rewind().unwrap();
        let mut command = self.management.cluster.admin.with_this_user("flux-reconcile");
        let output = command.args(["-ignore", self.ignored]).stdin(input).output().expect("flux-reconcile is on PATH");
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { succeeded: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Reconciles, and returns the names of the objects that Flux had to write.
    #[track_caller]
    pub(crate) fn drifted(&self) -> Vec<String> {
        let run = self.reconcile();
        run.is_accepted();
        let actions: BTreeMap<String, String> = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(actions.len(), self.manifests.len(), "Flux passed over some manifests: {actions:?}");
        let written = actions.iter().filter(|(_, action)| *action != "unchanged");
        written.map(|(object, _)| object.rsplit('/').next().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_no_drift(&self) {
        assert_eq!(self.drifted(), [""; 0], "Flux saw drift");
    }
}
