//! `limits.total`, from `deploy/` and from the chart. Only the second needs Kubewarden's own programs.

use std::time::Instant;

use e2e_tests::harness::api::GROUPS;
use e2e_tests::harness::{AUTOSCALER, CLUSTER_API, Helm, POLICY_SERVER, Registry, guide};
use e2e_tests::{stdout_of, wait_until};
use serde_json::{Value, json};

use super::audit;
use crate::stage::{Install, Management, Pool, Workload, kubewarden};

const TOTAL: &str = "total-ceiling";

fn settings(namespace: &str, nodes: usize) -> Value {
    json!({ "match": { "namespaces": [namespace] }, "limits": { "total": { "nodes": nodes } } })
}

pub(crate) fn install() -> Install {
    let folders = Install::base().and("deploy/overlays/scale");
    let listing = folders.with_component_at("deploy/base/totals").with_component_at("deploy/overlays/scale/totals");
    listing.with_settings(json!({ "overrides": [settings("totalled", 10)] }))
}

pub(crate) fn groups_entries_and_scales_share_one_total(management: &Management) {
    let workload = Workload::create(management, "totalled");
    workload.apply_topology(&[Pool::new("entry").limits(1, 4)]).is_accepted_in_silence();
    workload.wait_for_size("entry", 1);

    workload.apply_group(&Pool::new("web").limits(1, 7)).is_denied("11 nodes (web 7, totalled/entry 4)");
    workload.apply_group(&Pool::new("web").limits(1, 6)).is_accepted_in_silence();
    workload.wait_for_size("web", 1);
    workload.apply_topology(&[Pool::new("entry").limits(1, 5)]).is_denied("Set max size to 4 or less");
    workload.attempt("scale machinedeployment/web --replicas=7").is_denied(TOTAL);

    let mut log = workload.follow_writes();
    management.cluster.client(AUTOSCALER).run("scale machinedeployment/web --replicas=2 --namespace=totalled");
    workload
        .apply_topology(&[Pool::new("entry").limits(1, 2), Pool::new("second").limits(1, 2)])
        .is_accepted_in_silence();
    workload.wait_for_size("second", 1);
    workload.wait_for_size("web", 2);
    log.assert_nobody_was_refused();
}

/// It prints the figures that the manual gives.
pub(crate) fn the_chart_grants_all_that_a_total_needs(management: &Management) {
    const MANY: usize = 200;
    const RACERS: [usize; 3] = [2, 8, 32];
    let (cluster, kubectl, registry) = (&management.cluster, &management.cluster.admin, Registry::with_the_release());
    let racing = RACERS.map(|count| format!("racing-{count}"));
    for namespace in racing.iter().map(String::as_str).chain(["large", "in-turn"]) {
        kubectl.run(&format!("create namespace {namespace}"));
    }
    let group = |namespace: &str, number: usize, max| {
        Pool::new(&format!("g{number}")).replicas(0).limits(0, max).as_group(namespace)
    };
    let create = |group: &Value| {
        management.api.send("POST", &GROUPS.within(group["metadata"]["namespace"].as_str().unwrap()), group)
    };
    (0..MANY).for_each(|number| _ = create(&group("large", number, 5)).unwrap());

    kubewarden::allow_plain_http(cluster, registry.repository.split('/').next().unwrap());
    let overrides = [settings("large", MANY * 5 + 10), settings("racing-*", 10), settings("in-turn", 10)];
    Helm { kubectl, registry: &registry }
        .follow("Install", &json!({ "stage": "enforce", "settings": { "overrides": overrides } }));
    let _server = kubewarden::serve(cluster);
    let dry_run = |group: &Value| kubectl.attempt("create --dry-run=server", Some(group));
    wait_until("the policy answers", || {
        dry_run(&Pool::new("a").limits(5, 3).as_group("default")).stderr.contains("limits-invalid")
    });
    let may = |request: &str| cluster.client(POLICY_SERVER).attempt(&format!("auth can-i {request}"), None).succeeded;
    assert!(
        may("watch machinedeployments") && !may("list machines") && !may("get kubeadmconfigs") && !may("list secrets")
    );

    let milliseconds = |max| {
        let (start, path) = (Instant::now(), format!("{}?dryRun=All", GROUPS.within("large")));
        let is_admitted = management.api.send("POST", &path, &group("large", MANY, max)).is_ok();
        assert_eq!(is_admitted, max <= 10);
        start.elapsed().as_millis()
    };
    let (first, mut later) = (milliseconds(11), (0..21).map(|_| milliseconds(10)).collect::<Vec<_>>());
    later.sort_unstable();
    println!("Beside {MANY} groups, the first write took {first} ms, and the median of later ones {} ms.", later[10]);
    dry_run(&group("large", MANY, 11)).is_denied("could reach 1011 nodes (g200 11, g0 5, g1 5, and 198 more)");
    dry_run(&group("large", MANY, 10)).is_accepted_in_silence();

    // Each group takes the whole total, so all but the first are too many.
    let in_turn = (0..32).filter(|number| create(&group("in-turn", *number, 10)).is_ok()).count();
    println!("Of 32 writes, each sent as soon as the last was answered, {in_turn} passed.");
    for (namespace, count) in racing.iter().zip(RACERS) {
        dry_run(&group(namespace, 0, 10)).is_accepted();
        let passed = std::thread::scope(|scope| {
            let racers: Vec<_> =
                (0..count).map(|number| scope.spawn(move || create(&group(namespace, number, 10)))).collect();
            racers.into_iter().filter_map(|racer| racer.join().unwrap().ok()).count()
        });
        println!("Of {count} writes at once, {passed} passed.");
        wait_until("the next write sees them", || dry_run(&group(namespace, count, 1)).stderr.contains(TOTAL));
    }
    the_scanner_reports_what_got_past(management);
}

/// A controller is never refused, so it stands for a write that won a race.
fn the_scanner_reports_what_got_past(management: &Management) {
    let kubectl = &management.cluster.admin;
    let controller = management.cluster.client(CLUSTER_API);
    controller.write("create", &Pool::new("late").replicas(0).limits(0, 3).as_group("in-turn"));
    audit::install_report_crd(kubectl, "openreports.io/v1alpha1", "Report", "reports");
    let log = audit::scan(management, "in-turn", "openreports", "reports.openreports.io");
    let command = guide::example("Stored objects", "sh");
    let listed = stdout_of(kubectl.with_this_user("bash").args(["-o", "pipefail", "-c", &command]));
    for group in ["g0", "late"] {
        assert!(listed.contains(&format!("MachineDeployment in-turn/{group}: {TOTAL}")), "{listed}{log}");
    }
}
