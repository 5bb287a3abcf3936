//! Where no CRD stands in front of the policy, it must refuse what the CRD would, and no more.

use serde_json::{Value, json};

use super::INSTANCE_CPU;
use crate::judge::judge;
use crate::stage::{NODE_POOLS, Pool, Stage};

fn pools() -> Vec<Pool> {
    let pool = || Pool::new("unreadable");
    let with_budget = |budget: Value| pool().consolidating(&json!([budget]));
    let sizes = ["0", "007", "10%", "05%", "100%", "101%", "010%", "-1", "+1", "ten", "1.5", "10 %", "%", ""];
    let durations = [
        "8h", "90m", "1h30m", "8h0m0s", "8h0s", "0m", "1d", "30s", "0s", "1h30s", "1h10s", "30m1h", "1h1h", "1.5h",
        "8", "8H", "",
    ];
    let schedules = ["@daily", "@midnight", "@every 1h", "@Daily", "0 9 * * *", "0 9 * *"];
    let others = [
        json!({ "schedule": "@daily" }),
        json!({ "duration": "1h" }),
        json!({ "nodes": 5 }),
        json!({ "reasons": ["Drifted", "Empty", "Underutilized"] }),
        json!({ "reasons": ["Expired"] }),
    ];
    let amounts =
        json!([8, "8", "+8", "8.5", 8.5, "8.", ".5k", "1e3", "1Ki", "1K", "1GB", "Gi", "8 ", "ten", "", true]);
    let requirements: [(_, &[_]); 9] = [
        ("In", &[]),
        ("in", &["4"]),
        ("Equals", &["4"]),
        ("NotIn", &[]),
        ("Gt", &["4"]),
        ("Gte", &["4", "8"]),
        ("Lt", &["4Gi"]),
        ("Lte", &[]),
        ("Gt", &["-1"]),
    ];

    let mut pools = Vec::from(sizes.map(|nodes| with_budget(json!({ "nodes": nodes }))));
    pools.extend(durations.map(|duration| with_budget(json!({ "schedule": "@daily", "duration": duration }))));
    pools.extend(schedules.map(|schedule| with_budget(json!({ "schedule": schedule, "duration": "1h" }))));
    pools.extend(others.map(with_budget));
    pools.extend([50, 51].map(|count| pool().consolidating(&vec![json!({ "nodes": "1" }); count].into())));
    pools.extend(amounts.as_array().unwrap().iter().map(|amount| pool().with(&json!({ "limits": { "cpu": amount } }))));
    pools.extend(["nodes", "cpu"].map(|resource| pool().with(&json!({ "replicas": 1 })).limit(resource, "8")));
    pools.extend(requirements.map(|(operator, values)| pool().require(INSTANCE_CPU, operator, values)));
    pools.push(pool().require(INSTANCE_CPU, "In", &["4"]).min_values(2));
    pools
}

pub(crate) fn the_crd_refuses_what_the_policy_cannot_read(stage: &Stage) {
    let dry_run = format!("{}?dryRun=All", NODE_POOLS.within(""));
    let disagrees = |pool: &Pool| {
        let is_refused = match stage.api.send("POST", &dry_run, &pool.manifest) {
            Err(ureq::Error::StatusCode(422)) => true,
            answer => answer.map(|_| false).unwrap(),
        };
        let verdict = judge(pool);
        (verdict.is_denied != is_refused).then(|| format!("{}: {}", pool.manifest["spec"], verdict.words))
    };
    let disagreements: Vec<_> = pools().iter().filter_map(disagrees).collect();
    assert!(disagreements.is_empty(), "the CRD says otherwise of these: {disagreements:#?}");
}
