//! Seeded NodePools. `SEED` and `POOLS` choose others.

use e2e_tests::harness::{number_from, seed};
use fastrand::Rng;

use super::{ARCH, CAPACITY_TYPE, INSTANCE_CPU, INSTANCE_TYPE, OS, REGION, TEAM, ZONE};
use crate::judge::judge;
use crate::stage::{Pool, Stage};

/// The time that a round of provisioning takes grows with pools times pods.
const BATCH: usize = 50;
const NUMBERS: &[&str] = &["1", "2", "3", "4", "8"];

/// The spellings of a key, and values for it. Some values are not in kwok's catalogue, which the policy cannot know.
const KEYS: [(&[&str], &[&str]); 11] = [
    (&[ARCH, "beta.kubernetes.io/arch"], &["amd64", "arm64", "amd64", "arm64", "x86_64"]),
    (&[OS, "beta.kubernetes.io/os"], &["linux", "windows", "linux", "Linux"]),
    (&[ZONE, "failure-domain.beta.kubernetes.io/zone"], &["test-zone-a", "test-zone-b", "test-zone-c", "elsewhere"]),
    (&[REGION], &["north", "south"]),
    (
        &[INSTANCE_TYPE, "beta.kubernetes.io/instance-type"],
        &["c-1x-amd64-linux", "c-2x-amd64-linux", "m-4x-arm64-linux"],
    ),
    (&[CAPACITY_TYPE], &["spot", "on-demand", "spot", "on-demand", "reserved", "Spot"]),
    (&[INSTANCE_CPU], NUMBERS),
    (&["karpenter.k8s.aws/instance-cpu"], NUMBERS),
    (&["node.kubernetes.io/windows-build"], &["10.0.17763", "10.0.20348"]),
    (&[TEAM], &["web", "data", "ml"]),
    (&["example.com/rack"], NUMBERS),
];

const LIMITS: [(&str, &[&str]); 7] = [
    ("cpu", &["100", "1", "999m", "-1", "0", "2Gi"]),
    ("memory", &["1000Gi", "2Gi", "1Gi", "255Mi", "1000", "1000m"]),
    ("ephemeral-storage", &["1Ti", "20Gi", "100"]),
    ("pods", &["1000", "16", "2"]),
    ("nodes", &["10", "1", "500m", "-1"]),
    ("nvidia.com/gpu", &["8", "0", "1m", "-1"]),
    ("CPU", &["1", "100m", "0"]),
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The CRD accepts each of them.
fn random_pool(rng: &mut Rng, name: &str) -> Pool {
    let mut pool = Pool::new(name);
    for _ in 0..pick(rng, &[1, 1, 2]) {
        let (spellings, values) = pick(rng, &KEYS);
        for _ in 0..pick(rng, &[1, 1, 2, 2, 3]) {
            let operators =
                ["In", "In", "In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"];
            let operator = pick(rng, if values == NUMBERS { &operators } else { &operators[..8] });
            let count = match operator {
                "In" => rng.usize(1..=4),
                "Exists" | "DoesNotExist" => 0,
                _ => 1,
            };
            let chosen: Vec<_> = (0..count).map(|_| pick(rng, values)).collect();
            pool = pool.require(pick(rng, spellings), operator, &chosen);
            if rng.u8(..8) == 0 {
                pool = pool.min_values(rng.usize(1..=if operator == "In" { count } else { 3 }));
            }
        }
        if rng.u8(..5) == 0 {
            pool = pool.label(pick(rng, spellings), pick(rng, values));
        }
    }
    if rng.u8(..3) == 0 {
        let (resource, amounts) = pick(rng, &LIMITS);
        pool = pool.limit(resource, pick(rng, amounts));
    }
    pool
}

pub(crate) fn none_that_is_refused_launches(stage: &Stage) {
    let (seed, count) = (seed(), number_from("POOLS").unwrap_or(50));
    let mut rng = Rng::with_seed(seed);
    let pools: Vec<_> = (0..count).map(|n| random_pool(&mut rng, &format!("random-{n}"))).collect();

    let (mut refused, mut launched, mut let_through, mut wrongly_refused) = (0, 0, 0, Vec::new());
    for batch in pools.chunks(BATCH) {
        for (pool, node) in batch.iter().zip(stage.launch_from(batch)) {
            let (verdict, spec) = (judge(pool), &pool.manifest["spec"]);
            match (verdict.is_denied, node.is_some()) {
                (true, true) => wrongly_refused.push(format!("{spec}: {}", verdict.words)),
                (true, false) => refused += 1,
                (false, true) => launched += 1,
                (false, false) => {
                    let_through += 1;
                    let template = &spec["template"];
                    println!("dead: {} {} {}", template["spec"]["requirements"], template["metadata"], spec["limits"]);
                }
            }
        }
        stage.delete_pools(batch);
    }
    println!(
        "seed {seed}: of {count} NodePools, {launched} pass and launch, {refused} are refused, {let_through} pass and are dead"
    );
    assert!(wrongly_refused.is_empty(), "these were refused, and launched: {wrongly_refused:#?}");
    assert!(refused > count / 10 && launched > count / 10, "the pools should try both verdicts");
}
