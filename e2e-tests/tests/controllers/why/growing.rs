//! Each case is a group, and one pod that selects it.

use std::collections::BTreeSet;

use corpus::{MAX, MIN};
use e2e_tests::harness::api::{EVENTS, PODS};
use e2e_tests::harness::why::random::{self, TAINT_KEYS, VALUES, one_in, pick};
use e2e_tests::harness::why::{self, Tally, remedy};
use e2e_tests::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{CLUSTER, PLANTED, Play};
use crate::stage::{POOL_LABEL, PREDICTED_LABELS, Pool, name_of};

const CASES: usize = 30;
const TIER: &str = "node.cluster.x-k8s.io/tier";
const CAPACITY: &str = "capacity.cluster-autoscaler.kubernetes.io/cpu";

pub(super) struct Case {
    pub pool: Pool,
    pod: Value,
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
    Case { pool, pod }
}

pub(super) fn prepare(play: &Play<'_>, rng: &mut Rng) -> Vec<Case> {
    let cases: Vec<_> = (0..CASES).map(|number| case(rng, number)).collect();
    let nodes = play.create_groups(&Vec::from_iter(cases.iter().map(|case| case.pool.clone())));
    let mut objects = vec![
        json!({ "apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": { "name": "low" }, "value": -100 }),
    ];
    for (Case { pool, pod }, node) in cases.iter().zip(nodes) {
        match node {
            Some(node) => {
                let mut filler = random::resident(CLUSTER, &format!("on-{}", pool.name), name_of(&node), "3900m");
                filler["spec"]["tolerations"] = json!([{ "operator": "Exists" }]);
                objects.push(filler);
            }
            None if one_in(rng, 5) => {
                let selector = json!({ POOL_LABEL: pod["spec"]["nodeSelector"][POOL_LABEL] });
                objects.push(random::daemon_set(CLUSTER, &pool.name, selector));
            }
            None => {}
        }
    }
    play.create(&objects);
    play.create(&Vec::from_iter(cases.iter().map(|case| case.pod.clone())));
    cases
}

fn has_node(play: &Play<'_>, name: &str) -> bool {
    play.management.api.get(&PODS.named(CLUSTER, name)).unwrap()["spec"]["nodeName"].is_string()
}

/// By its event, since a Node that was added in vain is soon removed again.
fn has_grown(play: &Play<'_>, pool: &Pool) -> bool {
    let selector = format!("reason%3DTriggeredScaleUp,involvedObject.name%3D{}", pool.name);
    !play.management.api.list(&format!("{}?fieldSelector={selector}", EVENTS.within(CLUSTER))).is_empty()
}

pub(super) fn compare(play: &Play<'_>, cases: &[Case], answer: &Value) {
    let mut tally = Tally::default();
    for Case { pool, pod } in cases {
        let (answer, has_grown) = (why::with_own_group(answer, &pool.name), has_grown(play, pool));
        tally.add(&answer, has_grown, &json!([pool.as_group(CLUSTER), pod]));
        if has_grown && answer["verdict"] == "fits" {
            wait_until(&format!("{} gets the Node that was added for it", pool.name), || has_node(play, &pool.name));
        }
    }
    tally.assert_agrees_with("cluster-autoscaler, on which groups grow");
}

pub(super) fn follow_remedies(play: &Play<'_>, cases: &mut [Case], followed: &mut BTreeSet<String>) {
    let mut codes = vec![BTreeSet::new(); cases.len()];
    // One remedy may uncover the next reason.
    for _ in 0..2 {
        let answer = play.ask();
        for (Case { pool, pod }, codes) in cases.iter_mut().zip(&mut codes) {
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
