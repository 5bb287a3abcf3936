//! Whatever Helm accepts, the module accepts. `SEED` chooses other random settings, and `ROUNDS` more of them.

mod change;
mod programs;
mod samples;

use std::collections::BTreeSet;

use change::Change;
use e2e_tests::harness::{number_from, seeded};
use fastrand::Rng;
use node_autoscaling_policy::Policy;
use programs::{helm, read_as_kubernetes_does};
use serde_json::{Value, json};

fn rounds() -> usize {
    number_from("ROUNDS").map_or(30, |rounds| rounds as usize)
}

/// The JSON pointer of the setting that the module refuses.
fn refused_by_module(settings: &Value) -> Option<String> {
    Policy::new(settings).err().map(|error| error.pointer().to_owned())
}

/// Whether a message names this setting, as the templates or the schema would.
fn names(message: &str, pointer: &str) -> bool {
    let steps = change::steps(pointer);
    let (key, parent) = steps.split_last().expect("a setting has a name");
    let for_schema = |steps: &[String]| format!("'/settings{}'", change::pointer(steps));
    let is_a_wrong_key =
        message.lines().any(|line| line.contains(&for_schema(parent)) && line.contains(&format!("'{key}'")));
    message.contains(&change::dotted(&steps))
        || message.contains(for_schema(&steps).trim_end_matches('\''))
        || is_a_wrong_key
}

/// The renderings that Helm accepted, to be read in one go.
#[derive(Default)]
struct Accepted {
    manifests: String,
    settings: Vec<Value>,
}

impl Accepted {
    /// Renders the settings, with `flags` over them. Gives Helm's message if it refuses.
    fn render(&mut self, random: &mut Rng, settings: &Value, flags: &[String]) -> Result<(), String> {
        let stage = random.choice(["monitor", "warn", "enforce"]);
        let covers = random.choice([["karpenter", "scale"], ["cluster-api", "workloads"]]);
        let values = json!({ "stage": stage, "covers": covers, "settings": settings });
        let run = helm(&["template", &self.settings.len().to_string()], flags, values);
        if !run.succeeded {
            return Err(run.messages);
        }
        self.manifests += &run.output;
        self.settings.push(json!([settings, flags]));
        Ok(())
    }

    fn assert_the_module_accepts_them(&self) {
        let mut seen = BTreeSet::new();
        for policy in read_as_kubernetes_does(&self.manifests).policies() {
            let release: usize =
                policy["metadata"]["labels"]["app.kubernetes.io/instance"].as_str().unwrap().parse().unwrap();
            let (written, rendered) = (&self.settings[release], &policy["spec"]["settings"]);
            if let Err(error) = Policy::new(rendered) {
                panic!("Helm accepts {written}, and the module says: {error}");
            }
            // The module would accept these too.
            assert!(!rendered.is_null(), "every setting is lost of {written}");
            seen.insert(release);
        }
        assert_eq!(seen.len(), self.settings.len());
    }
}

#[test]
fn helm_and_the_module_agree_on_settings_of_sensible_values() {
    let (mut random, mut accepted) = (seeded(), Accepted::default());
    for _ in 0..rounds() {
        let settings = samples::settings(&mut random);
        let flags = Vec::from_iter(Change::repeating(&mut random, &settings).as_flag(false));
        match (accepted.render(&mut random, &settings, &flags), refused_by_module(&settings)) {
            (Ok(()), None) => {}
            (Ok(()), Some(pointer)) => panic!("Helm accepts {pointer} of {settings}"),
            (Err(message), None) => panic!("Helm refuses {settings}: {message}"),
            (Err(message), Some(pointer)) => assert!(names(&message, &pointer), "{pointer} of {settings}: {message}"),
        }
    }
    accepted.assert_the_module_accepts_them();
    assert_both_sides("sensible settings", accepted.settings.len(), rounds());
}

#[test]
fn helm_names_a_doubtful_value_or_the_module_accepts_it() {
    let (mut random, mut accepted) = (seeded(), Accepted::default());
    let mut listed = samples::doubtful();
    let count = listed.len() + rounds();
    for _ in 0..count {
        let mut settings = samples::valid_settings(&mut random);
        let change = match listed.pop() {
            Some((pointer, value)) => Change::at_some_level(&mut random, &mut settings, pointer, value),
            None => Change::random(&mut random, &settings),
        };
        let changed = change.applied_to(&settings);
        // A flag wins over the file, and has its own rules for types.
        let flags = Vec::from_iter(change.as_flag(random.u8(..4) == 0).filter(|_| random.bool()));
        if let Err(message) = accepted.render(&mut random, &changed, &flags) {
            // A conflict may be reported at its other half.
            let is_named =
                refused_by_module(&changed).into_iter().chain([change.pointer()]).any(|it| names(&message, &it));
            assert!(is_named, "{} of {changed}: {message}", change.pointer());
        }
    }
    accepted.assert_the_module_accepts_them();
    assert_both_sides("doubtful values", accepted.settings.len(), count);
}

#[test]
fn the_module_compiles_each_regex_that_helm_accepts() {
    let mut random = seeded();
    let regexes: Vec<_> = (0..rounds() * 25).map(|_| json!(samples::regex(&mut random))).collect();
    let as_settings = |list: &[Value]| json!({ "nodeLabels": { "additionalSyncMachineLabels": list } });
    let kept = sift("additionalSyncMachineLabels", regexes.clone(), as_settings);
    assert_both_sides("regular expressions", kept.len(), regexes.len());
}

#[test]
fn helm_and_the_module_know_the_same_resource_names() {
    let mut random = seeded();
    let with_name = |name: String| json!({ "match": { "pools": ["a"] }, "limits": { "maxResources": { name: 1 } } });
    let overrides: Vec<_> = (0..rounds() * 25).map(|_| with_name(samples::resource_name(&mut random))).collect();
    let as_settings = |list: &[Value]| json!({ "overrides": list });
    let kept = sift("overrides", overrides.clone(), as_settings);
    for valid in overrides.iter().filter(|it| refused_by_module(&as_settings(&[(*it).clone()])).is_none()) {
        assert!(kept.contains(valid), "Helm refuses {valid}");
    }
    assert_both_sides("resource names", kept.len(), overrides.len());
}

#[test]
fn helm_and_the_module_know_which_requirements_no_node_can_meet() {
    let mut random = seeded();
    let mut with_requirements = || {
        let list: Value = (0..random.usize(1..5)).map(|_| samples::requirement(&mut random)).collect();
        json!({ "match": { "pools": ["a"] }, "nodes": { "require": list } })
    };
    let overrides: Vec<_> = (0..rounds() * 10).map(|_| with_requirements()).collect();
    let as_settings = |list: &[Value]| json!({ "overrides": list });
    let kept = sift("overrides", overrides.clone(), as_settings);
    for valid in overrides.iter().filter(|it| refused_by_module(&as_settings(&[(*it).clone()])).is_none()) {
        assert!(kept.contains(valid), "Helm refuses {valid}");
    }
    assert_both_sides("lists of requirements", kept.len(), overrides.len());
}

/// The items of a list that Helm accepts, which the module must then accept too. `helm lint` goes on after a fault, so
/// two runs judge them all: the first stops at the schema, if that refuses any, and the second reaches the templates.
fn sift(list: &str, mut items: Vec<Value>, as_settings: impl Fn(&[Value]) -> Value) -> Vec<Value> {
    for _ in 0..2 {
        let run = helm(&["lint"], &[], json!({ "covers": ["karpenter"], "settings": as_settings(&items) }));
        let said = run.output + &run.messages;
        let position = |rest: &str| rest.strip_prefix(['[', '/'])?.split([']', '/', '\'']).next()?.parse().ok();
        let named: BTreeSet<usize> = said.split(list).filter_map(position).collect();
        items = items.into_iter().enumerate().filter(|(at, _)| !named.contains(at)).map(|(_, item)| item).collect();
    }
    for item in &items {
        assert_eq!(refused_by_module(&as_settings(std::slice::from_ref(item))), None, "Helm accepts {item}");
    }
    let mut accepted = Accepted::default();
    accepted.render(&mut seeded(), &as_settings(&items), &[]).unwrap();
    accepted.assert_the_module_accepts_them();
    items
}

fn assert_both_sides(what: &str, accepted: usize, all: usize) {
    println!("Of {all} {what}, Helm accepted {accepted}.");
    assert!(accepted.min(all - accepted) * 10 >= all, "too few {what} fall on one side");
}

#[test]
fn a_refusal_gives_the_cause_and_the_remedy_even_without_the_schema() {
    let small_pool = json!({ "match": { "pools": ["a"] }, "limits": { "maxNodes": 1 } });
    for (settings, says) in [
        (
            json!({ "limits": { "maxNodes": 5, "minNodes": 10 } }),
            "settings.limits.minNodes: minNodes 10 is above maxNodes 5, so no limits could pass. Lower minNodes",
        ),
        (
            json!({ "limits": { "minNodes": 2_000_000 }, "overrides": [small_pool] }),
            "settings.overrides[0].limits.maxNodes: minNodes 2000000 is above maxNodes 1",
        ),
        (json!({ "overrides": [{ "match": { "pools": [] } }] }), "settings.overrides[0].match: matches everything"),
        (
            json!({ "limits": { "maxResources": { "cpus": 8 } } }),
            r#"settings.limits.maxResources.cpus: no Node has a resource named "cpus". Write cpu."#,
        ),
        (
            json!({ "nodeLabels": { "allowedDomains": ["a.io"], "deniedDomains": ["b.io", "a.io"] } }),
            r#"settings.nodeLabels.deniedDomains[1]: "a.io" is in allowedDomains too. Remove it"#,
        ),
        (
            json!({ "nodeLabels": { "additionalSyncMachineLabels": [r"^[\w-.]+/"] } }),
            r"Labels[0]: the policy cannot use this regular expression, at [\w-.]. In a class, put a - last",
        ),
        (json!({ "exempt": { "users": ["a\u{7f}"] } }), r#"settings.exempt.users[0]: Helm cannot write "\x7f""#),
    ] {
        let values = json!({ "covers": ["karpenter"], "settings": settings });
        let run = helm(&["template", "--skip-schema-validation"], &[], values);
        assert!(!run.succeeded && run.messages.contains(says), "{settings}: {}", run.messages);
    }
}
