//! Each case is a group, and one pod that selects it.

use std::collections::BTreeSet;

use corpus::{MAX, MIN};
use e2e_tests::harness::storage::{self, ZONE, ZONES};
use e2e_tests::harness::why::filters::{self, Site};
use e2e_tests::harness::why::random::{self, TAINT_KEYS, VALUES, one_in, pick};
use e2e_tests::harness::why::{self, Tally, incident, remedy};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{CLUSTER, PLANTED, Play};
use crate::stage::{POOL_LABEL, PREDICTED_LABELS, Pool, name_of, node_in_zone};

const CASES: usize = 30;
const CASES_WITH_FILTERS: usize = 24;
const TIER: &str = "node.cluster.x-k8s.io/tier";
const CAPACITY: &str = "capacity.cluster-autoscaler.kubernetes.io/cpu";

pub(super) struct Case {
    pub pool: Pool,
    pod: Value,
    /// The DaemonSets, peers and claims that were made for it.
    objects: Vec<Value>,
}

fn case(rng: &mut Rng, number: usize) -> Case {
    let has = |rng: &mut Rng, fault: usize, rarity: u8| number == fault || (number >= PLANTED && one_in(rng, rarity));
    let name = format!("up-{number}");
    let (own, tier) = (format!("{CLUSTER}.{name}"), pick(rng, &VALUES));
    let count = i32::from(number == 0 || one_in(rng, 3) && number >= PLANTED);
    let mut pool =
        Pool::new(&name).replicas(count).label(TIER, tier).limits(0, if has(rng, 0, 6) { count.max(1) } else { 3 });
    if !has(rng, 1, 8) {
        let told_tier = if one_in(rng, 4) { String::new() } else { format!(",{TIER}={tier}") };
        pool = pool.annotation(PREDICTED_LABELS, format!("{POOL_LABEL}={own}{told_tier}"));
    }
    if has(rng, 2, 20) {
        pool.annotations.retain(|key, _| key != MIN && key != MAX);
    }
    if has(rng, 3, 12) {
        pool.annotations.remove(CAPACITY);
    }
    if has(rng, 4, 4) {
        pool = pool.taint(pick(rng, &TAINT_KEYS), "Always");
    }
    if count == 0 && has(rng, 5, 8) {
        pool = pool.annotation("cluster.x-k8s.io/paused", "");
    }
    if one_in(rng, 6) {
        pool = pool.annotation("capacity.cluster-autoscaler.kubernetes.io/taints", "example.com/starting:NoSchedule");
    }
    let mut pod = random::pod(rng, CLUSTER, &name, json!({ POOL_LABEL: own }), &[TIER, TIER, "kubernetes.io/arch"]);
    // Few random pods fit, and the groups that grow must be compared too.
    if number < PLANTED || rng.bool() {
        let plain = random::resident(CLUSTER, &name, "", if number == 6 { "3950m" } else { "1" });
        pod["spec"] = json!({ "containers": plain["spec"]["containers"], "nodeSelector": { POOL_LABEL: own }, "tolerations": [] });
    }
    if has(rng, 7, 15) {
        pod["spec"]["priorityClassName"] = "low".into();
    }
    if number == 8 {
        pod["spec"]["nodeSelector"][TIER] = "7".into();
    }
    Case { pool, pod, objects: Vec::new() }
}

/// A group that would grow, but for a filter. Only the group's annotation tells the autoscaler its zone at 0.
fn case_for_filters(rng: &mut Rng, number: usize) -> Case {
    let name = format!("up-{number}");
    let (own, zone) = (format!("{CLUSTER}.{name}"), pick(rng, &ZONES));
    let told_zone = if one_in(rng, 8) { String::new() } else { format!(",{ZONE}={zone}") };
    let pool = Pool::new(&name).class(zone).replicas(one_in(rng, 3).into()).limits(0, 3);
    let pool = pool.annotation(PREDICTED_LABELS, format!("{POOL_LABEL}={own}{told_zone}"));
    Case { pool, pod: random::plain(CLUSTER, &name, json!({ POOL_LABEL: own }), "1"), objects: Vec::new() }
}

pub(super) fn prepare(play: &Play<'_>, rng: &mut Rng) -> Vec<Case> {
    play.create(&[
        json!({ "apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": { "name": "low" }, "value": -100 }),
    ]);
    let cases = (0..CASES).map(|number| case(rng, number)).collect();
    create(play, cases, |Case { pool, pod, .. }, node| {
        let selector = json!({ POOL_LABEL: pod["spec"]["nodeSelector"][POOL_LABEL] });
        Vec::from_iter((node.is_none() && one_in(rng, 5)).then(|| random::daemon_set(CLUSTER, &pool.name, selector)))
    })
}

pub(super) fn prepare_filters(play: &Play<'_>, rng: &mut Rng) -> Vec<Case> {
    // Other pods run on these.
    play.create(&ZONES.map(|zone| node_in_zone(zone, zone)));
    let cases = (0..CASES_WITH_FILTERS).map(|number| case_for_filters(rng, number)).collect();
    create(play, cases, |Case { pool, pod, .. }, node| {
        let nodes = Vec::from_iter(ZONES.into_iter().chain(node));
        filters::add(rng, pod, &Site { zone: &pool.class, nodes: &nodes, may_get_daemon_set: node.is_none() })
    })
}

/// Fills each group's Node, if it has one. `complete` is given that Node, and returns more objects for the case.
fn create(
    play: &Play<'_>,
    mut cases: Vec<Case>,
    mut complete: impl FnMut(&mut Case, Option<&str>) -> Vec<Value>,
) -> Vec<Case> {
    let nodes = play.create_groups(&Vec::from_iter(cases.iter().map(|case| case.pool.clone())));
    for (case, node) in cases.iter_mut().zip(nodes) {
        let node = node.as_ref().map(name_of);
        case.objects = complete(case, node);
        if let Some(node) = node {
            let mut filler = random::resident(CLUSTER, &format!("on-{}", case.pool.name), node, "3900m");
            filler["spec"]["tolerations"] = json!([{ "operator": "Exists" }]);
            case.objects.push(filler);
        }
    }
    play.create(&Vec::from_iter(cases.iter().flat_map(|case| case.objects.clone())));
    storage::wait_until_bound(&play.management.api);
    play.create(&Vec::from_iter(cases.iter().map(|case| case.pod.clone())));
    cases
}

fn has_node(play: &Play<'_>, name: &str) -> bool {
    incident::has_node(&play.management.api, CLUSTER, name)
}

/// By its event, since a Node that was added in vain is soon removed again.
fn has_grown(play: &Play<'_>, pool: &Pool) -> bool {
    incident::has_event(&play.management.api, CLUSTER, &pool.name, "TriggeredScaleUp")
}

pub(super) fn compare(play: &Play<'_>, cases: &[Case], answer: &Value) {
    let mut tally = Tally::default();
    for Case { pool, pod, objects } in cases {
        let case = json!([pool.as_group(CLUSTER), pod, objects]);
        tally.add(&why::with_own_group(answer, &pool.name), has_grown(play, pool), &case);
    }
    tally.assert_agrees_with("cluster-autoscaler, on which groups grow");
    for Case { pool, .. } in cases.iter().filter(|it| why::named(&answer["pods"], &it.pool.name)["verdict"] == "fits") {
        wait_until(&format!("{} gets the Node that was added for it", pool.name), || has_node(play, &pool.name));
    }
}

pub(super) fn follow_remedies(play: &Play<'_>, cases: &mut [Case], followed: &mut BTreeSet<String>) {
    let mut codes = vec![BTreeSet::new(); cases.len()];
    // One remedy may uncover the next reason.
    for _ in 0..2 {
        let answer = play.ask();
        for (Case { pool, pod, .. }, codes) in cases.iter_mut().zip(&mut codes) {
            if !crate::stage::items(&answer["pods"])
                .iter()
                .any(|it| it["name"] == pool.name && it["verdict"] == "blocked")
            {
                continue;
            }
            let (answer, before) = (why::with_own_group(&answer, &pool.name), pod.clone());
            for reason in why::reasons(&answer) {
                assert!(
                    remedy::for_pod(reason, pod) || play.follow_for_group(reason, &pool.name),
                    "cannot follow {reason}"
                );
                codes.insert(reason["code"].as_str().unwrap().to_owned());
            }
            if *pod != before {
                play.replace_pod(pod);
            }
        }
    }
    play.wait_until_settled();
    for (case, codes) in cases.iter().zip(codes).filter(|(_, codes)| !codes.is_empty()) {
        wait_until(&format!("{} gets a Node after {codes:?}", case.pool.name), || has_node(play, &case.pool.name));
        followed.extend(codes);
    }
}

pub(super) fn mend_a_bad_limit(play: &Play<'_>, followed: &mut BTreeSet<String>) {
    let own = format!("{CLUSTER}.bystander");
    let bystander =
        Pool::new("bystander").replicas(0).limits(0, 1).annotation(PREDICTED_LABELS, format!("{POOL_LABEL}={own}"));
    play.create_groups(&[Pool::new("faulty").replicas(0).limits(2, 1), bystander.clone()]);
    let mut pod = random::resident(CLUSTER, "bystander", "", "1");
    pod["spec"]["nodeSelector"] = json!({ POOL_LABEL: own });
    play.create(&[pod]);
    play.management.wait_for_autoscaler_scans(3);

    let answer = why::with_own_group(&play.ask(), "bystander");
    let reason = &answer["reasons"][0];
    assert_eq!(
        (&answer["verdict"], &reason["code"], has_grown(play, &bystander)),
        (&json!("blocked"), &json!("broken"), false)
    );
    play.annotate_group(
        "faulty",
        json!({ MIN: remedy::between(reason["remedy"].as_str().unwrap(), "Lower min to ", ",") }),
    );
    wait_until("the bystander gets a Node", || has_node(play, "bystander"));
    followed.insert("broken".to_owned());
}
