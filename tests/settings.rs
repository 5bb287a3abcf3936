//! `validate_settings`.

use node_autoscaling_policy::{ObjectRef, Policy, User, Write, validate_settings};
use serde_json::{Value, json};

fn answer(payload: &[u8]) -> Value {
    serde_json::from_slice(&validate_settings(payload)).unwrap()
}

#[test]
fn nothing_and_empty_sections_are_valid() {
    let nulls = r#"{"rules":null,"karpenterVersion":null,"limits":{"maxNodes":null},"nodeLabels":{"machineOnly":null},"exempt":null}"#;
    for settings in ["", " \n", "null", "{}", nulls] {
        assert_eq!(answer(settings.as_bytes()), json!({ "valid": true }), "{settings}");
    }
}

#[test]
fn a_resource_in_a_domain_is_refused_only_as_another_spelling_of_a_known_one() {
    let is_valid = |name: &str| Policy::new(&json!({ "limits": { "maxResources": { name: 1 } } })).is_ok();
    assert_eq!(["nvidia.com/vgpu", "no/es", "p/ds"].map(is_valid), [true; 3]);
    assert_eq!(["nvidia.com/GPUs", "nvidia/gpu", "ephemeral/storage", "nods"].map(is_valid), [false; 4]);
}

/// Valid settings, with these keys in their second override.
fn second(mut keys: Value) -> Value {
    let first = json!({ "match": { "pools": ["a"] }, "limits": { "minNodes": 9, "maxNodes": null } });
    keys["match"] = first["match"].clone();
    json!({ "limits": { "minNodes": 2, "maxNodes": 8 }, "nodeLabels": { "deniedDomains": ["a.io"] }, "overrides": [first, keys] })
}

#[test]
fn a_refusal_names_the_path_and_the_way_out() {
    let refusals = [
        (json!({ "lookup": true }), r#"settings.lookup: no such setting; did you mean "lookups"?"#),
        (
            json!({ "nodeLabels": { "allowDomains": [] } }),
            r#"settings.nodeLabels.allowDomains: no such setting; did you mean "allowedDomains"?"#,
        ),
        (json!({ "limits": { "min": null } }), r#"settings.limits.min: no such setting; did you mean "minNodes"?"#),
        (
            json!({ "limits": { "maxResources": { "cpu": "256", "memory": "1TB" } } }),
            r#"settings.limits.maxResources.memory: "1TB" is not a quantity"#,
        ),
        (
            second(json!({ "limits": { "maxResources": { "cpu": -1 } } })),
            "overrides[1].limits.maxResources.cpu: -1 is not",
        ),
        (json!({ "limits": { "maxResources": { "cpu": {} } } }), "settings.limits.maxResources.cpu: {} is not"),
        (json!({ "limits": { "maxResources": { "gpu": 8 } } }), r#"named "gpu"; write nvidia.com/gpu"#),
        (json!({ "limits": { "maxResources": { "a\nb/c": 8 } } }), "no Node has a resource named"),
        (json!({ "limits": { "maxResources": ["cpu"] } }), "settings.limits.maxResources: "),
        (json!({ "limits": { "maxDisruption": "101%" } }), r#"settings.limits.maxDisruption: "101%" is not a count"#),
        (json!({ "limits": { "maxDisruption": 0.2 } }), "settings.limits.maxDisruption: 0.2 is not a count"),
        (json!({ "scaleFromZero": { "IGNORETAINTS": [] } }), r#"did you mean "ignoreTaints"?"#),
        (
            json!({ "rules": { "limit-zero": "warn" } }),
            r#"settings.rules.limit-zero: no such rule; did you mean "limits-zero"?"#,
        ),
        (
            json!({ "rules": { "limits-zero": false } }),
            r#"write "deny", "warn" or "ignore" (the word for off), not false"#,
        ),
        (json!({ "roles": {} }), r#"did you mean "rules"?"#),
        (json!({ "opiGraup": "a" }), r#"did you mean "apiGroup"?"#),
        (json!({ "rates": {} }), "no such setting; the keys here are rules,"),
        (json!({ "overrides": [{ "reason": "a" }] }), "settings.overrides[0]: missing field `match`"),
        (json!({ "deniedDomains": [] }), r#"no such setting here; it belongs under "nodeLabels""#),
        (
            json!({ "limits": { "mutate": false } }),
            "settings.limits.mutate: no such setting here; it belongs at the top",
        ),
        (json!({ "limits-zero": "warn" }), r#"it belongs under "rules""#),
        (json!({ "rules": { "maxNodes": 3 } }), r#"no such rule; this setting belongs under "limits""#),
        (
            json!({ "nodeLabels": { "blocked": [] } }),
            "no such setting; the keys here are allowedDomains, deniedDomains, ",
        ),
        (json!({ "nodeLabels": { "allow": [] } }), "the keys here are"),
        (json!({ "rules": { "capacity-wrong": "warn" } }), "those of its kind are capacity-invalid, capacity-doubtful"),
        (json!({ "rules": { "anything": "warn" } }), "no such rule; docs/rules.md lists their ids"),
        (json!({ "rules": { "limits-zero": "off" } }), "(the word for off)"),
        (json!({ "rules": { "limits-zero": "fix" } }), r#"write "deny", "warn" or "ignore", not "fix""#),
        (json!({ "rules": { "replicas-default": "deny" } }), r#"write "fix", "warn" or "ignore", not "deny""#),
        (json!({ "mutate": "false" }), r#"settings.mutate: invalid type: string "false", expected a boolean"#),
        (json!({ "replicas": [true] }), "settings.replicas: invalid type: sequence, expected a map"),
        (json!([]), "settings: invalid type: sequence, expected a map"),
        (json!({ "limits": { "maxNodes": 0 } }), "settings.limits.maxNodes: 0 is not a whole number from 1"),
        (json!({ "limits": { "maxNodes": 2_147_483_648_u32 } }), "is not a whole number from 1 to 2147483647"),
        (json!({ "karpenterVersion": 1.8 }), "settings.karpenterVersion: 1.8 is not a version; write it in quotes"),
        (json!({ "karpenterVersion": "1" }), "is not a version"),
        (json!({ "karpenterVersion": "+1.8" }), "is not a version"),
        (json!({ "apiGroup": "" }), r#"settings.apiGroup: "" is not a domain"#),
        (
            json!({ "nodeLabels": { "deniedDomains": ["a.io", "*.b.io"] } }),
            r#"settings.nodeLabels.deniedDomains[1]: "*.b.io" is not a domain"#,
        ),
        (json!({ "nodeLabels": { "machineOnly": ["a b"] } }), "machineOnly[0]: \"a b\" is not a domain or a label key"),
        (
            json!({ "nodeLabels": { "additionalSyncMachineLabels": ["("] } }),
            r#"additionalSyncMachineLabels[0]: "(" is not a regular expression"#,
        ),
        (
            json!({ "nodeLabels": { "allowedDomains": ["a.io"], "deniedDomains": ["a.io"] } }),
            r#"deniedDomains[0]: "a.io" is in allowedDomains too"#,
        ),
        (
            json!({ "scaleFromZero": { "ignoreTaints": ["a:NoSchedule"] } }),
            "ignoreTaints[0]: \"a:NoSchedule\" is not a valid key",
        ),
        (json!({ "replicas": { "default": 0 } }), "settings.replicas.default: 0 is not a whole number from 1"),
        (
            json!({ "limits": { "minNodes": 3, "maxNodes": 2 } }),
            "settings.limits.minNodes: minNodes 3 is above maxNodes 2",
        ),
        (json!({ "overrides": [[]] }), "settings.overrides[0]: invalid type: sequence, expected a map"),
        (json!({ "overrides": [null] }), "settings.overrides[0]: invalid type: null, expected a map"),
        (json!({ "overrides": [{}] }), "settings.overrides[0]: missing field `match`"),
        (json!({ "overrides": [{ "match": { "pools": [] } }] }), "settings.overrides[0].match: matches everything"),
        (
            json!({ "overrides": [{ "match": { "pool": ["a"] } }] }),
            r#"match.pool: no such setting; did you mean "pools"?"#,
        ),
        (
            second(json!({ "pools": ["a"] })),
            r#"settings.overrides[1].pools: no such setting here; it belongs under "match""#,
        ),
        (second(json!({ "limits": { "reason": "" } })), "it belongs directly in the override"),
        (second(json!({ "mutate": false })), "settings.overrides[1].mutate: this setting cannot be overridden"),
        (
            second(json!({ "nodeLabels": { "additionalSyncMachineLabels": [] } })),
            "Labels: this setting cannot be overridden",
        ),
        (second(json!({ "enforce": null })), "settings.overrides[1].enforce: invalid type: null"),
        (second(json!({ "rules": { "limit-zero": "warn" } })), "settings.overrides[1].rules.limit-zero: no such rule"),
        (
            second(json!({ "limits": { "maxNodes": "9" } })),
            r#"settings.overrides[1].limits.maxNodes: "9" is not a whole"#,
        ),
        (second(json!({ "limits": { "minNodes": 9 } })), "settings.overrides[1].limits.minNodes: minNodes 9 is above"),
        (second(json!({ "limits": { "maxNodes": 1 } })), "settings.overrides[1].limits.maxNodes: minNodes 2 is above"),
        (
            second(json!({ "nodeLabels": { "allowedDomains": ["b.io", "a.io"] } })),
            r#"settings.overrides[1].nodeLabels.allowedDomains[1]: "a.io" is in deniedDomains too"#,
        ),
        (json!({ "exempt": { "users": "admin" } }), "settings.exempt.users: invalid type"),
    ];
    assert_refused(refusals);
}

#[test]
fn what_no_node_could_be_is_refused() {
    let require = |items: &[(&str, &str, Value)]| {
        let item = |(key, operator, values): &_| json!({ "key": key, "operator": operator, "values": values });
        json!({ "nodes": { "require": items.iter().map(item).collect::<Value>() } })
    };
    let taint = |value| json!({ "key": "a", "value": value, "effect": "NoSchedule" });
    assert_refused([
        (require(&[("a", "In", json!(["x"])), ("a", "NotIn", json!(["x"]))]), "nodes.require[1]: no Node can match"),
        (require(&[("a", "Gt", json!(["3"])), ("a", "Lt", json!(["4"]))]), "nodes.require[1]: no Node can match"),
        (require(&[("a", "Exists", json!([])), ("a", "DoesNotExist", json!([]))]), "no Node can match"),
        (second(require(&[("kubernetes.io/os", "In", json!(["Linux"]))])), "[1].nodes.require[0]: no Node can match"),
        (require(&[("a", "in", json!(["x"]))]), "write one of In, NotIn, Exists, DoesNotExist, Gt, Lt"),
        (require(&[("a", "In", json!([]))]), "the operator In takes at least one value"),
        (require(&[("a", "Exists", json!(["x"]))]), "the operator Exists takes no values"),
        (require(&[("a", "In", json!([true]))]), "true is not text; write the value in quotes"),
        (require(&[("a", "In", json!("x"))]), r#"values must be a list, as in ["x"]"#),
        (require(&[("a b", "Exists", json!([]))]), "write a valid key"),
        (json!({ "nodes": { "taints": [taint("x"), taint("y")] } }), "settings.nodes.taints[1]: "),
        (json!({ "nodes": { "taints": [{ "key": "a" }] } }), "effect is null; write one of"),
        (json!({ "nodes": { "taints": ["a:NoSchedule"] } }), "write a map, with the keys key, value, effect"),
        (json!({ "limits": { "maxNodeAge": "30d" } }), r#"such as "720h" for 30 days"#),
        (json!({ "limits": { "maxNodeAge": "0h" } }), "is not a time above 0"),
        (json!({ "limits": { "total": { "cpus": 8 } } }), r#"limits.total.cpus: no Node has a resource named "cpus""#),
    ]);
    let absent = require(&[("a", "NotIn", json!(["x"])), ("a", "DoesNotExist", json!([]))]);
    let just_four = require(&[("a", "Gt", json!(["3"])), ("a", "Lt", json!(["5"]))]);
    assert_eq!([absent, just_four].map(|it| Policy::new(&it).is_ok()), [true; 2]);
}

fn assert_refused(refusals: impl IntoIterator<Item = (Value, &'static str)>) {
    for (settings, says) in refusals {
        let answer = answer(settings.to_string().as_bytes());
        assert_eq!(answer["valid"], false, "{settings}");
        assert!(answer["message"].as_str().unwrap().contains(says), "{answer}");
    }
}

#[test]
fn broken_or_huge_settings_get_a_short_printable_answer() {
    let huge = json!({ "\n".repeat(100_000): 1 }).to_string();
    for payload in [b"{\"lookups\": tr".as_slice(), b"\xff", "[".repeat(10_000).as_bytes(), huge.as_bytes()] {
        let answer = answer(payload);
        let message = answer["message"].as_str().unwrap();
        assert!(answer["valid"] == false && message.len() < 500 && !message.contains('\n'), "{answer}");
    }
}

#[test]
fn a_refusal_points_at_the_setting() {
    let pointer = |settings| Policy::new(&settings).err().unwrap().pointer().to_owned();
    assert_eq!(pointer(second(json!({ "limits": { "maxNodes": "9" } }))), "/overrides/1/limits/maxNodes");
    assert_eq!(pointer(second(json!({ "limits": { "minNodes": 9 } }))), "/overrides/1/limits/minNodes");
    assert_eq!(pointer(json!({ "rules": { "a/b": "warn" } })), "/rules/a~1b");
    assert_eq!(pointer(json!([])), "");
}

#[test]
fn every_section_knows_its_keys() {
    let sections = |message: String| -> Vec<String> {
        message.split_once("the keys here are ").unwrap().1.split(", ").map(str::to_owned).collect()
    };
    let refusal = |settings: Value| Policy::new(&settings).err().map(|error| error.to_string()).unwrap_or_default();
    for wrap in [|keys| keys, |keys| json!({ "overrides": [keys] })] {
        for section in sections(refusal(wrap(json!({ "?": 1 })))) {
            let message = refusal(wrap(json!({ section: { "?": 1 } })));
            assert!(!message.contains("unknown field"), "{message}");
        }
    }
}

fn warnings(settings: Value) -> Vec<String> {
    Policy::new(&settings).unwrap().settings_warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn overrides_that_combine_to_a_floor_above_a_ceiling_are_pointed_out() {
    let ceiling = json!({ "match": { "namespaces": ["team-*"] }, "limits": { "maxNodes": 3 } });
    let floor = |selector| json!({ "match": selector, "limits": { "minNodes": 5 } });
    for selector in [json!({ "clusters": ["prod"] }), json!({ "namespaces": ["a", "*-ml"] })] {
        let found = warnings(json!({ "overrides": [ceiling, floor(selector)] }));
        let start = "settings.overrides[1].limits.minNodes: minNodes 5 is above the maxNodes 3 of overrides[0]";
        assert!(found.len() == 1 && found[0].starts_with(start), "{found:?}");
    }
    let apart = floor(json!({ "namespaces": ["web-*"] }));
    assert_eq!(warnings(json!({ "overrides": [ceiling, apart] })), [""; 0]);
    let mended = json!({ "match": { "clusters": ["prod"] }, "limits": { "minNodes": 5, "maxNodes": null } });
    assert_eq!(warnings(json!({ "overrides": [ceiling, mended] })), [""; 0]);
}

#[test]
fn patterns_that_no_name_can_match_are_pointed_out() {
    let count = |list: &str, names: &[&str]| warnings(json!({ "overrides": [{ "match": { list: names } }] })).len();
    assert_eq!(count("namespaces", &["Team", "team, web", "^team$", "a.b", "team-", "", &"a".repeat(64)]), 7);
    assert_eq!(count("namespaces", &["team", "team-*", "*", "${NAMESPACE}"]), 0);
    assert_eq!((count("clusters", &["a.b", "Prod"]), count("pools", &["GPU_a.b", "gpu?"])), (1, 1));
}

#[test]
fn values_without_effect_are_pointed_out() {
    let found = warnings(json!({
        "replicas": { "default": 9 },
        "limits": { "maxNodes": 3 },
        "nodeLabels": { "allowedDomains": ["b.io", "ml.a.io"], "deniedDomains": ["a.io"] },
        "overrides": [{ "match": { "userGroups": ["sre"] }, "replicas": { "lowerToMax": true } }],
    }));
    let paths: Vec<_> = found.iter().map(|it| it.split(':').next().unwrap()).collect();
    assert_eq!(
        paths,
        ["settings.replicas.default", "settings.nodeLabels.allowedDomains[1]", "settings.overrides[0].replicas"]
    );
}

#[test]
fn a_label_or_taint_that_no_group_can_give_is_pointed_out() {
    let exists = |key| json!({ "key": key, "operator": "Exists" });
    let taint = |key| json!({ "key": key, "effect": "NoExecute" });
    let found = warnings(json!({
        "nodeLabels": { "deniedDomains": ["a.io"] },
        "nodes": {
            "require": [exists("b.io/team"), exists("a.io/team"), { "key": "a.io/old", "operator": "DoesNotExist" }],
            "taints": [taint("b.io/team"), taint("karpenter.sh/unregistered")],
        },
    }));
    let paths: Vec<_> = found.iter().map(|it| it.split(':').next().unwrap()).collect();
    assert_eq!(paths, ["settings.nodes.taints[1]", "settings.nodes.require[1]"]);
}

#[test]
fn what_an_unknown_namespace_could_change_is_a_note_and_no_finding() {
    let overrides = json!([{ "match": { "namespaces": ["team"] }, "limits": { "maxNodes": 9 } }]);
    let policy = Policy::new(&json!({ "limits": { "maxNodes": 2 }, "overrides": overrides })).unwrap();
    let judge = |namespace: &str| {
        let annotations = json!({ corpus::MIN: "4", corpus::MAX: "3" });
        let metadata = json!({ "namespace": namespace, "annotations": annotations });
        let group =
            json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "MachineDeployment", "metadata": metadata });
        let nothing = |_: ObjectRef<'_>| Ok(None);
        let write = Write { object: &group, old: None, namespace, user: &User::default() };
        let decision = policy.evaluate_manifest(write, &nothing, &nothing).unwrap();
        (decision.findings().map(|it| it.rule).collect::<Vec<_>>(), decision.notes().len(), decision.left_out())
    };
    assert_eq!(judge("${NAMESPACE}"), (vec!["limits-invalid"], 1, 0));
    assert_eq!(judge("web-${STAGE}"), (vec!["limits-invalid", "limits-ceiling"], 0, 0));
}

#[test]
fn a_key_that_serde_keeps_for_itself_is_text() {
    let wrapped = |text: &str| json!({ "$serde_json::private::RawValue": text });
    let in_rules = json!({ "rules": { "limits-zero": wrapped("\"ignore\"") } });
    for settings in [wrapped("{}"), in_rules, json!({ "limits": { "maxNodes": wrapped("3") } })] {
        assert_eq!(answer(settings.to_string().as_bytes())["valid"], false, "{settings}");
    }
}
