//! `make test-cron`: the budget rules against robfig/cron, on seeded values.

use std::io::Write;
use std::process::{Command, Stdio};

use node_autoscaling_policy::{ObjectRef, Policy};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

/// Each case is a list of budgets. Returns what the oracle said of each.
fn compare(budgets: impl Strategy<Value = Value>, count: usize) -> Vec<String> {
    let mut runner = TestRunner::deterministic();
    let cases: Vec<_> = (0..count).map(|_| budgets.new_tree(&mut runner).unwrap().current()).collect();
    let mut go = Command::new("go");
    go.args(["run", "."]).current_dir(corpus::project_path("tests/cron/oracle"));
    let mut oracle = go.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Go is not on PATH");
    oracle.stdin.take().unwrap().write_all(json!(cases).to_string().as_bytes()).unwrap();
    let answers = String::from_utf8(oracle.wait_with_output().unwrap().stdout).unwrap();
    let answers: Vec<_> = answers.lines().map(str::to_owned).collect();
    assert_eq!(answers.len(), count, "the oracle failed");

    let policy = Policy::new(&Value::Null).unwrap();
    for (budgets, expected) in cases.iter().zip(&answers) {
        let pool = json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "spec": { "disruption": { "budgets": budgets } } });
        let decision =
            policy.evaluate(&corpus::request(&pool, None).to_string(), &|_: ObjectRef<'_>| Ok(None)).unwrap();
        let agrees = match (decision.findings().next(), expected.split(' ').collect::<Vec<_>>().as_slice()) {
            (None, answer) => answer == ["covered"],
            (Some(finding), [weekday, _, _, time]) => {
                // A weekly gap is named without its date.
                [format!("on {expected} UTC"), format!("on {weekday} at {time} UTC")]
                    .iter()
                    .any(|it| finding.problem.contains(it))
            }
            (Some(finding), answer) => answer == ["invalid"] && finding.rule == "karpenter-budget-invalid",
        };
        assert!(agrees, "{budgets}: expected {expected}, got {:?}", decision.findings().next());
    }
    answers
}

fn assert_both_occur(answers: &[String], answer: &str) {
    let count = answers.iter().filter(|it| *it == answer).count();
    println!("{} values agree, {count} of them {answer}", answers.len());
    assert!((answers.len() / 10..answers.len() * 9 / 10).contains(&count), "the values should try both verdicts");
}

#[test]
fn a_schedule_is_refused_exactly_when_it_does_not_parse() {
    let value = || {
        let odd = [
            "0",
            "7",
            "12",
            "13",
            "23",
            "24",
            "31",
            "32",
            "59",
            "60",
            "+3",
            "03",
            "",
            "*",
            "?",
            "L",
            "jan",
            "DEC",
            "sun",
            "Sat",
            "fr\u{130}",
            "monday",
            "99999999999999999999",
        ];
        prop_oneof![select(vec!["1", "2", "5", "6"]), select(odd.to_vec())]
    };
    let step = select(vec![
        "",
        "",
        "",
        "",
        "/1",
        "/2",
        "/+2",
        "/100",
        "/9223372036854775807",
        "/0",
        "/-1",
        "/",
        "/1/2",
        "/mon",
    ]);
    let item = (vec(value(), 1..=3), step, 0..4_usize)
        .prop_map(|(values, step, keep)| values[..values.len().min(keep.max(1))].join("-") + step);
    let odd_field = vec(item, 1..=2).prop_map(|items| items.join(","));
    let fields =
        (odd_field, 0..5_usize, select(vec![5, 5, 5, 5, 5, 5, 5, 4, 6]), select(vec![" ", " ", "  ", "\t", "\u{a0}"]));
    let fields = fields.prop_map(|(odd, place, count, space)| {
        (0..count).map(|at| if at == place { odd.as_str() } else { "*" }).collect::<Vec<_>>().join(space)
    });
    let named = select(vec![
        "@daily",
        " @weekly ",
        "@Daily",
        "@daily x",
        "@every 1h",
        "@every  1h",
        "@every x",
        "@",
        "TZ=UTC * * * * *",
        "",
    ]);
    let schedule = prop_oneof![20 => fields, 1 => named.prop_map(str::to_owned)];
    // The second budget leaves no gap to find.
    let budgets = schedule.prop_map(|schedule| json!([{ "schedule": schedule, "duration": "1h" }, {}]));
    assert_both_occur(&compare(budgets, 5_000), "invalid");
}

#[test]
fn the_gap_that_is_named_is_the_first_one() {
    let field = |choices: &[&'static str]| select(choices.to_vec());
    let schedule = [
        field(&["0", "0", "30", "15,45"]),
        field(&["0", "6", "22", "*/6", "8-17", "*"]),
        field(&["*", "*", "*", "?", "1", "*/2", "1-15", "16-31", "30", "*,5"]),
        field(&["*", "*", "*", "*", "2", "1-11"]),
        field(&["*", "*", "mon-fri", "sat,sun", "0", "*/2"]),
    ];
    let duration = field(&["0m", "1h", "5h59m", "6h", "16h", "24h", "24h0m0s", "48h", "72h", "168h", "744h"]);
    let budget = (schedule, duration)
        .prop_map(|(fields, duration)| json!({ "schedule": fields.join(" "), "duration": duration }));
    assert_both_occur(&compare(vec(budget, 1..=3).prop_map(Value::from), 300), "covered");
}
