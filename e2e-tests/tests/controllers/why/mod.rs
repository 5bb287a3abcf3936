//! `--why` against the real programs, on seeded random cases.

pub(crate) mod charts;
mod growing;
pub(crate) mod incidents;
pub(crate) mod kwok;
pub(crate) mod scheduler;
mod shrinking;

use std::collections::BTreeSet;

use e2e_tests::harness::api::GROUPS;
use e2e_tests::harness::storage::{self, ZONE, ZONES};
use e2e_tests::harness::why;
use e2e_tests::{Daemon, wait_until};
use serde_json::{Value, json};

use crate::stage::{Management, Pool, Workload, autoscaler};

/// So many cases come first and have one fault each, so that every seed has each kind.
const PLANTED: usize = 9;
const CLUSTER: &str = "why";
const KINDS: &[&str] =
    &["machinedeployments", "machinesets", "machines", "kubeadmconfigtemplates", "loopbackmachinetemplates"];
const FLAGS: [&str; 3] = [
    "--node-group-auto-discovery=clusterapi:namespace=why",
    "--scale-down-utilization-threshold=0.4",
    "--startup-taint=example.com/starting",
];

struct Play<'m> {
    management: &'m Management,
    workload: Workload<'m>,
}

/// Which groups grow and which Nodes go, and that each kind of remedy works.
pub(crate) fn agrees_with_the_autoscaler(management: &Management) {
    let (play, mut rng) = (Play::start(management), why::seeded());
    let (mut growing, mut shrinking) = (growing::prepare(&play, &mut rng), shrinking::prepare(&play, &mut rng));
    let answer = play.ask();
    let _autoscaler = play.start_autoscaler();
    play.wait_until_settled();
    growing::compare(&play, &growing, &answer);
    shrinking::compare(&play, &shrinking, &answer);

    // Each group that the autoscaler watches slows its scans.
    let random =
        growing[PLANTED..].iter().map(|case| &case.pool).chain(shrinking[PLANTED..].iter().map(|case| &case.pool));
    random.for_each(|pool| play.annotate_group(&pool.name, json!({ corpus::MIN: null, corpus::MAX: null })));
    let mut followed = BTreeSet::new();
    shrinking::follow_remedies(&play, &mut shrinking[..PLANTED], &mut followed);
    growing::follow_remedies(&play, &mut growing[..PLANTED], &mut followed);
    growing::mend_a_bad_limit(&play, &mut followed);
    println!("remedies that worked: {followed:?}");
    let all = "at-max at-min broken busy disabled ignored label label-unseen local-storage no-capacity no-room not-autoscaled pdb \
               pod-protected pod-unmanaged system-pod taint too-small";
    assert_eq!(Vec::from_iter(followed).join(" "), all);
}

/// Apart from the other cases, since the time of a scan grows with the square of the number of groups.
pub(crate) fn agrees_with_the_autoscaler_on_filters(management: &Management) {
    let play = Play::start(management);
    let cases = growing::prepare_filters(&play, &mut why::seeded());
    let answer = play.ask();
    let _autoscaler = play.start_autoscaler();
    play.wait_until_settled();
    growing::compare(&play, &cases, &answer);
}

impl<'m> Play<'m> {
    /// A pool whose class is a zone has its Nodes there.
    fn start(management: &'m Management) -> Self {
        let play = Self { management, workload: Workload::create(management, CLUSTER) };
        play.create(&ZONES.map(|zone| play.workload.bootstrap_template(zone, Some(&format!("{ZONE}={zone}")))));
        storage::start(&management.api);
        play
    }

    fn start_autoscaler(&self) -> Daemon {
        // With v1beta2 it asks the API server's discovery again for each pair of groups, and one scan takes minutes.
        self.management.start_autoscaler_with(|command| _ = command.args(FLAGS).env("CAPI_VERSION", "v1beta1"))
    }

    fn ask(&self) -> Value {
        let container = json!({ "image": "cluster-autoscaler", "command": ["cluster-autoscaler", "--cloud-provider=clusterapi"], "args": FLAGS });
        let spec = json!({ "containers": [container] });
        let autoscaler =
            json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "autoscaler" }, "spec": spec });
        why::ask(&self.management.cluster.admin, KINDS, &[autoscaler])
    }

    fn wait_until_settled(&self) {
        let groups = || self.management.api.list(&GROUPS.within(CLUSTER));
        autoscaler::wait_until_settled(|| Vec::from_iter(groups().iter().map(|it| it["spec"]["replicas"].as_i64())));
    }

    fn create(&self, objects: &[Value]) {
        self.management.cluster.admin.write("create", &why::list(objects));
    }

    /// Returns each group's Node, if it has one.
    fn create_groups(&self, pools: &[Pool]) -> Vec<Option<Value>> {
        self.create(&Vec::from_iter(pools.iter().map(|pool| pool.as_group(CLUSTER))));
        let is_up = |node: &Value| !node["spec"]["taints"].to_string().contains("uninitialized");
        let node = |pool: &Pool| {
            let count = pool.replicas.unwrap() as usize;
            wait_until(&format!("{} has its Node", pool.name), || {
                self.workload.nodes(&pool.name).iter().filter(|it| is_up(it)).count() == count
            });
            self.workload.nodes(&pool.name).pop()
        };
        pools.iter().map(node).collect()
    }

    /// A pod cannot be changed.
    fn replace_pod(&self, pod: &Value) {
        self.management.cluster.admin.write("replace --force --grace-period=0", pod);
    }

    fn annotate_group(&self, name: &str, annotations: Value) {
        let patch = json!({ "metadata": { "annotations": annotations } });
        self.management.api.send("PATCH", &GROUPS.named(CLUSTER, name), &patch).unwrap();
    }

    /// Returns false if the remedy is not about the group's annotations.
    fn follow_for_group(&self, reason: &Value, name: &str) -> bool {
        let remedy = reason["remedy"].as_str().unwrap();
        let between = |start, end| why::remedy::between(remedy, start, end);
        let annotations = if let Some(key) = between("Raise ", " to \"").or(between("Lower ", " to \"")) {
            json!({ key: between("\"", "\"") })
        } else if let Some(key) = between("Remove its annotation ", "paused") {
            json!({ format!("{key}paused"): null })
        } else if let Some(label) = between("Add ", " to its annotation").or(between("will have ", ", add that")) {
            let old = self.workload.group(name)["metadata"]["annotations"][crate::stage::PREDICTED_LABELS].take();
            json!({ crate::stage::PREDICTED_LABELS: format!("{},{label}", old.as_str().unwrap_or_default()) })
        } else if remedy.contains("Annotate it with") || remedy.contains("annotate its group with") {
            why::remedy::annotations(remedy)
        } else {
            return false;
        };
        self.annotate_group(name, annotations);
        true
    }
}
