//! The requirement algebra against Karpenter's own, on seeded cases. `SEED` and `CASES` choose others.

use std::collections::BTreeMap;
use std::process::Command;

use e2e_tests::harness::{case_count, seeded};
use e2e_tests::stdout_of;
use fastrand::Rng;
use model::syntax::requirement::{Allowed, normalized_key};
use serde_json::{Value, json};

const HIGHEST: &str = "9223372036854775807";
/// Every integer that a bounded range can hold is among these.
const VALUES: [&str; 14] =
    ["0", "1", "2", "3", "4", "5", "6", "03", "a", "b", "", "1.5", HIGHEST, "9223372036854775808"];
const BOUNDS: [&str; 9] = ["0", "1", "2", "3", "4", "5", "6", "03", HIGHEST];
const OPERATORS: [&str; 10] = ["In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"];
const SPELLINGS: [[&str; 2]; 6] = [
    ["kubernetes.io/arch", "beta.kubernetes.io/arch"],
    ["kubernetes.io/os", "beta.kubernetes.io/os"],
    ["node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"],
    ["topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"],
    ["topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"],
    ["example.com/team", "beta.example.com/team"],
];

struct Case {
    /// The key, the operator and the values.
    requirements: Vec<(&'static str, &'static str, Vec<&'static str>)>,
    labels: BTreeMap<&'static str, &'static str>,
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let keys = rng.choice(SPELLINGS).unwrap();
        let requirement = |rng: &mut Rng| {
            let operator = rng.choice(OPERATORS).unwrap();
            let values = match operator {
                "In" | "NotIn" => (0..rng.usize(1..10)).map(|_| rng.choice(VALUES).unwrap()).collect(),
                "Exists" | "DoesNotExist" => Vec::new(),
                _ => vec![rng.choice(BOUNDS).unwrap()],
            };
            (rng.choice(keys).unwrap(), operator, values)
        };
        let requirements = (0..rng.usize(1..4)).map(|_| requirement(rng)).collect();
        let seldom_label = |key| (rng.u8(..8) == 0).then(|| (key, rng.choice(VALUES).unwrap()));
        Self { requirements, labels: keys.into_iter().filter_map(seldom_label).collect() }
    }

    fn question(&self) -> Value {
        let requirements = self.requirements.iter();
        let requirements =
            requirements.map(|(key, operator, values)| json!({ "key": key, "operator": operator, "values": values }));
        json!({ "requirements": requirements.collect::<Value>(), "labels": self.labels, "probes": VALUES })
    }

    fn allowed(&self) -> BTreeMap<&str, Allowed<'_>> {
        let required =
            self.requirements.iter().map(|(key, operator, values)| (key, Allowed::new(operator, values).unwrap()));
        let mut all = BTreeMap::<_, Allowed<'_>>::new();
        for (key, one) in required.chain(self.labels.iter().map(|(key, value)| (key, Allowed::one_of(&[value])))) {
            let entry = all.entry(normalized_key(key)).or_default();
            *entry = entry.clone().intersection(&one);
        }
        all
    }
}

#[test]
fn agrees_with_karpenter() {
    let (mut rng, total) = (seeded(), case_count(20_000));
    let cases: Vec<_> = (0..total).map(|_| Case::random(&mut rng)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, cases.iter().map(Case::question).collect::<Value>().to_string()).unwrap();
    let answers: Vec<BTreeMap<String, Value>> =
        serde_json::from_str(&stdout_of(Command::new("karpenter-oracle").arg(file.path()))).unwrap();
    assert_eq!(answers.len(), total);

    let mut empty = 0;
    for (case, answer) in cases.iter().zip(answers) {
        let (ours, question) = (case.allowed(), case.question());
        assert!(ours.keys().eq(answer.keys()), "{question}: expected the keys of {answer:?}");
        for (allowed, theirs) in ours.values().zip(answer.values()) {
            let allows: Vec<_> = VALUES.into_iter().filter(|value| allowed.allows(value)).collect();
            assert_eq!(json!(allows), theirs["allows"], "{question}");
            assert_eq!(allowed.allows_absence(), theirs["allowsAbsence"], "{question}");
            // Karpenter does not count what a range holds, so the integers that it allowed are counted.
            let integers = || allows.iter().filter(|value| **value != "03").count();
            match (theirs["count"].as_u64(), allowed.count()) {
                (Some(count), ours) => assert_eq!(ours, Some(count as usize), "{question}"),
                (None, Some(count)) => assert_eq!(count, integers(), "{question}"),
                (None, None) => assert!(allowed.allows("1000"), "{question}"),
            }
            empty += usize::from(allowed.count() == Some(0));
        }
    }
    println!("{total} cases agree, and {empty} keys have no value left");
    assert!((total / 10..total * 9 / 10).contains(&empty), "the cases should try both verdicts");
}
