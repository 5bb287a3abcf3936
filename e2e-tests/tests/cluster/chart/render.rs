//! What `helm template` makes of the values.

use std::collections::BTreeSet;

use corpus::read_yaml;
use e2e_tests::harness::{deploy_folders, guide};
use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

use super::{Objects, helm, strings};

const GROUPS: &str = "cluster.x-k8s.io/v1beta2/MachineDeployment";

/// `served` names kinds as `group/version/Kind`.
fn attempt(release: &[&str], served: &[&str], changes: Value) -> Result<Objects, String> {
    let mut values = json!({ "repository": "host/org" });
    values.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let served: Vec<_> = served.iter().map(|kind| format!("--api-versions={kind}")).collect();
    let arguments: Vec<_> = ["template"].iter().chain(release).copied().chain(served.iter().map(|it| &**it)).collect();
    helm(&arguments, &values).map(|text| Objects::parse(&text))
}

fn render(served: &[&str], values: Value) -> Objects {
    attempt(&["node-autoscaling"], served, values).unwrap_or_else(|error| panic!("{error}"))
}

fn every_cover() -> Value {
    read_yaml("charts/node-autoscaling-policy/values.schema.json")["properties"]["covers"]["items"]["enum"].take()
}

#[test]
fn an_empty_list_covers_what_is_served_at_the_versions_that_are() {
    let served = [
        GROUPS,
        "cluster.x-k8s.io/v1beta9/MachineDeployment",
        "bootstrap.cluster.x-k8s.io/v1alpha3/TalosConfig",
        "infrastructure.cluster.x-k8s.io/v1beta2/AWSManagedMachinePool",
        "apps/v1/Deployment",
    ];
    let objects = render(&served, json!({}));
    assert_eq!(objects.covers(), ["cluster-api", "talos", "aws"].into());
    let sent = [
        "cluster.x-k8s.io/v1beta2/machinedeployments",
        "bootstrap.cluster.x-k8s.io/v1alpha3/talosconfigs",
        "infrastructure.cluster.x-k8s.io/v1beta2/awsmanagedmachinepools",
    ];
    assert_eq!(objects.sent(), sent.map(String::from).into());
    assert_eq!(
        objects.spec("aws")["module"],
        concat!("registry://host/org/node-autoscaling-policy:v", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn the_chart_and_deploy_send_and_grant_the_same() {
    assert_same_as_deploy(json!({ "lookups": true }), &["lookups"]);
    assert_same_as_deploy(json!({ "lookups": true, "limits": { "total": { "nodes": 9 } } }), &["lookups", "totals"]);
}

fn assert_same_as_deploy(settings: Value, components: &[&str]) {
    let chart = render(&[], json!({ "covers": every_cover(), "stage": "enforce", "settings": settings }));
    let deploy = Objects(deploy_folders::render(&deploy_folders::everything(components)));
    assert_eq!(chart.rights(), deploy.rights());
    assert!(chart.sent().is_superset(&deploy.sent()));
    let only_converted = |it: &String| it.contains("/v1beta1/kthrees");
    assert!(chart.sent().difference(&deploy.sent()).all(only_converted));

    let facts = |objects: &Objects| -> BTreeSet<String> {
        let fields = ["mutating", "failurePolicy", "timeoutSeconds", "backgroundAudit", "namespaceSelector"];
        let of_policy = |policy: &Value| {
            let spec = &policy["spec"];
            let grants = spec["contextAwareResources"].as_array().into_iter().flatten().map(Value::to_string);
            let conditions = spec["matchConditions"].as_array().into_iter().flatten().map(|it| &it["name"]);
            let (grants, conditions) = (grants.collect::<BTreeSet<_>>(), conditions.collect::<Vec<_>>());
            json!([spec["rules"][0]["resources"][0], fields.map(|it| &spec[it]), grants, conditions]).to_string()
        };
        objects.policies().map(of_policy).collect()
    };
    assert_eq!(facts(&chart), facts(&deploy));
}

#[test]
fn each_stage_sets_the_mode_and_what_an_outage_does() {
    for (stage, asked, mode, enforce, on_failure) in [
        (None, "", "monitor", Value::Null, "Ignore"),
        (Some("warn"), "", "protect", json!(false), "Ignore"),
        (Some("warn"), "Fail", "protect", json!(false), "Fail"),
        (Some("enforce"), "", "protect", Value::Null, "Fail"),
        (Some("enforce"), "Ignore", "protect", Value::Null, "Ignore"),
    ] {
        let mut values = json!({ "covers": ["cluster-api", "workloads", "scale"], "failurePolicy": asked });
        json_patch::merge(&mut values, &json!({ "stage": stage }));
        let objects = render(&[], values);
        for policy in objects.policies() {
            assert_eq!(policy["metadata"]["annotations"]["node-autoscaling-policy/stage"], stage.unwrap_or("monitor"));
            assert_eq!((&policy["spec"]["mode"], &policy["spec"]["settings"]["enforce"]), (&json!(mode), &enforce));
        }
        let policies = ["cluster-api", "workloads", "scale"].map(|cover| &objects.spec(cover)["failurePolicy"]);
        assert_eq!(policies, [on_failure, "Ignore", "Ignore"], "{stage:?}");
    }
}

#[test]
fn settings_reach_every_policy_as_they_were_written() {
    let mut settings = read_yaml("examples/settings/fleet.yaml");
    let traps = json!({ "match": { "pools": ["no", "1e3", "007", "*"] }, "reason": "{{ .Values }}: a\nb", "limits": { "maxNodes": null } });
    settings["overrides"].as_array_mut().unwrap().push(traps);
    let changes =
        json!({ "limits": { "maxNodes": i32::MAX }, "karpenterVersion": "1.10", "lookups": false, "mutate": false });
    json_patch::merge(&mut settings, &changes);
    settings["nodeLabels"]["machineOnly"] = json!(["a-b.example.com", "example.com/A_b.c", "x"]);
    settings["nodeLabels"]["additionalSyncMachineLabels"] = json!([r"(?i)^team\.example\.com/.*"]);
    Policy::new(&settings).unwrap();

    let objects = render(&[], json!({ "covers": every_cover(), "settings": settings }));
    assert_eq!(objects.covers(), strings(&every_cover()).collect());
    for cover in objects.covers().into_iter().filter(|cover| *cover != "scale") {
        assert_eq!(objects.spec(cover)["settings"], settings, "{cover}");
    }
    assert_eq!(objects.spec("cluster-api")["mutating"], true);
    json_patch::merge(&mut settings, &json!({ "lookups": true, "rules": { "replicas-outside-limits": "deny" } }));
    assert_eq!(objects.spec("scale")["settings"], settings);

    let softer = json!({ "rules": { "replicas-outside-limits": "warn" } });
    let objects = render(&[], json!({ "covers": ["scale"], "settings": softer }));
    assert_eq!(objects.spec("scale")["settings"]["rules"], softer["rules"]);
}

#[test]
fn keys_with_nothing_under_them_are_the_defaults() {
    let empty =
        json!({ "covers": null, "settings": null, "namespaceSelector": null, "failurePolicy": null, "digest": null });
    assert_eq!(render(&[GROUPS], empty).0, render(&[GROUPS], json!({})).0);

    let exempt = json!({ "copies": false, "controllers": null, "extraControllers": null });
    let overrides = json!([{ "match": { "pools": ["a"], "clusters": null }, "rules": null, "limits": null }]);
    let with = |settings: Value| render(&[], json!({ "covers": ["cluster-api", "scale"], "settings": settings }));
    let objects = with(json!({ "rules": null, "limits": null, "exempt": exempt, "overrides": overrides }));
    for policy in objects.policies() {
        Policy::new(&policy["spec"]["settings"]).unwrap();
    }
    let conditions = |objects: Objects| objects.spec("cluster-api")["matchConditions"].clone();
    assert_eq!(conditions(objects), conditions(with(json!({ "exempt": { "copies": false } }))));
    assert_eq!(conditions(with(json!({ "exempt": null }))), conditions(with(json!({}))));
}

#[test]
fn rights_follow_lookups_and_what_is_covered() {
    let served = [
        "cluster.x-k8s.io/v1beta2/ClusterClass",
        "bootstrap.cluster.x-k8s.io/v1beta2/EKSConfigTemplate",
        "bootstrap.cluster.x-k8s.io/v1beta2/RKE2ConfigTemplate",
    ];
    let accounts = json!({ "policyServer": "ours", "auditScanner": "" });
    let kubewarden = json!({ "namespace": "policy", "policyServer": "reserved", "serviceAccounts": accounts });
    let with = |covers: &[&str], lookups: bool| {
        render(&served, json!({ "covers": covers, "settings": { "lookups": lookups }, "kubewarden": kubewarden }))
    };
    for without in [with(&["cluster-api", "eks"], false), with(&["eks"], true)] {
        assert!(
            without.0.iter().all(|it| it["spec"]["rules"].is_array() && it["spec"]["contextAwareResources"].is_null())
        );
    }

    let nothing_to_look_up = render(&[GROUPS], json!({ "settings": { "lookups": true } }));
    assert_eq!(nothing_to_look_up.rights(), ["list machinedeployments.cluster.x-k8s.io".to_owned()].into());

    let objects = with(&["cluster-api", "eks"], true);
    let rights = ["get clusterclasses.cluster.x-k8s.io", "get eksconfigtemplates.bootstrap.cluster.x-k8s.io"];
    assert_eq!(objects.rights(), rights.map(String::from).into());
    let grants = json!([
        { "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "ClusterClass" },
        { "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": "EKSConfigTemplate" },
    ]);
    assert_eq!(objects.spec("cluster-api")["contextAwareResources"], grants);
    assert_eq!(objects.spec("eks")["contextAwareResources"], Value::Null);
    assert_eq!(objects.spec("eks")["policyServer"], "reserved");
    let subjects: Vec<_> = objects.of_kind("ClusterRoleBinding").map(|binding| &binding["subjects"]).collect();
    assert_eq!(subjects, [&json!([{ "kind": "ServiceAccount", "name": "ours", "namespace": "policy" }])]);
}

#[test]
fn each_setting_brings_what_it_needs_and_no_more() {
    let served = [
        GROUPS,
        "cluster.x-k8s.io/v1beta2/ClusterClass",
        "bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate",
        "karpenter.sh/v1/NodePool",
    ];
    let (class, scale) =
        (vec!["get clusterclasses"], vec!["get clusterclasses", "get machinedeployments", "get nodepools"]);
    for (settings, covers, lookups) in [
        (
            json!({ "limits": { "maxNodes": null, "maxResources": { "cpu": null }, "required": false } }),
            vec![],
            &vec![],
        ),
        (json!({ "rules": { "machines-replaced": "warn" }, "nodeLabels": { "deniedDomains": [] } }), vec![], &vec![]),
        (json!({ "limits": { "required": true } }), vec![], &class),
        (json!({ "nodeLabels": { "allowedDomains": ["acme.io"] } }), vec![], &class),
        (json!({ "nodeLabels": { "deniedDomains": ["acme.io"] } }), vec![], &class),
        (json!({ "limits": { "total": { "nodes": null } }, "nodes": { "require": [] } }), vec![], &vec![]),
        (json!({ "nodes": { "require": [{ "key": "a", "operator": "Exists" }] } }), vec![], &class),
        (json!({ "nodes": { "taints": [{ "key": "a", "effect": "NoSchedule" }] } }), vec![], &class),
        (json!({ "limits": { "maxNodeAge": "720h" } }), vec![], &class),
        (json!({ "limits": { "total": { "cpu": 0 } } }), vec!["scale"], &scale),
        (json!({ "limits": { "maxNodes": 5 } }), vec!["scale"], &scale),
        (json!({ "limits": { "minNodes": 0 } }), vec!["scale"], &scale),
        (json!({ "limits": { "maxResources": { "nvidia.com/gpu": 0 } } }), vec!["scale"], &scale),
        (json!({ "limits": { "maxDisruption": 0 } }), vec!["scale"], &scale),
        (json!({ "rules": { "machines-replaced": "deny" } }), vec!["scale", "deletions"], &scale),
    ] {
        let mut for_a_team = settings.clone();
        for_a_team["match"] = json!({ "namespaces": ["web"] });
        for settings in [settings, json!({ "overrides": [for_a_team] })] {
            let objects = render(&served, json!({ "settings": settings }));
            assert_eq!(
                objects.covers(),
                ["cluster-api", "karpenter"].iter().chain(&covers).copied().collect(),
                "{settings}"
            );
            let rights = objects.rights();
            let gets: Vec<_> =
                rights.iter().filter(|it| it.starts_with("get ")).filter_map(|it| it.split('.').next()).collect();
            assert_eq!(&gets, lookups, "{settings}");
            let names_accounts = objects.spec("cluster-api")["matchConditions"].to_string().contains("capi-manager");
            assert_eq!(names_accounts, !lookups.is_empty(), "{settings}");
        }
    }
}

#[test]
fn only_a_total_lets_the_policy_list_and_then_only_what_it_counts() {
    let watched = |covers: &[&str], settings: Value| -> Vec<String> {
        let served = [GROUPS, "cluster.x-k8s.io/v1beta2/Machine", "karpenter.sh/v1/NodePool"];
        let rights = render(&served, json!({ "covers": covers, "settings": settings })).rights();
        rights.iter().filter_map(|it| Some(it.strip_prefix("watch ")?.to_owned())).collect()
    };
    let total = json!({ "total": { "nodes": 9 } });
    let groups = ["clusters", "machinedeployments", "machinepools", "machinesets"];
    assert_eq!(
        watched(&["cluster-api"], json!({ "limits": total })),
        groups.map(|it| format!("{it}.cluster.x-k8s.io"))
    );
    assert_eq!(watched(&["karpenter"], json!({ "limits": total })), ["nodepools.karpenter.sh"]);
    assert_eq!(watched(&[], json!({ "limits": total, "lookups": false })), [""; 0]);
    assert_eq!(watched(&[], json!({ "limits": { "maxNodes": 9 }, "lookups": true })), [""; 0]);
}

#[test]
fn scaling_and_deleting_are_covered_only_for_the_kinds_that_are() {
    let settings = json!({ "lookups": false, "rules": { "machines-replaced": "deny" } });
    let objects =
        render(&[GROUPS, "karpenter.sh/v1/NodePool"], json!({ "covers": ["karpenter"], "settings": settings }));
    assert_eq!(
        objects.sent(),
        ["karpenter.sh/v1/nodepools", "karpenter.sh/v1/nodepools/scale"].map(String::from).into()
    );
    assert_eq!(objects.spec("deletions")["rules"][0]["operations"], json!(["DELETE"]));
    // It was not asked for, so it refuses no scale that breaks no bound.
    assert_eq!(objects.spec("scale")["settings"], json!({ "lookups": true, "rules": settings["rules"] }));
}

#[test]
fn the_api_group_moves_the_rules_and_the_rights() {
    let served = [
        GROUPS,
        "capi.example.com/v1beta2/MachineDeployment",
        "bootstrap.capi.example.com/v1beta2/KubeadmConfig",
        "bootstrap.cluster.x-k8s.io/v1beta2/RKE2Config",
    ];
    let settings = json!({ "apiGroup": "capi.example.com", "lookups": true });
    let objects = render(&served, json!({ "covers": ["cluster-api", "rke2", "scale"], "settings": settings }));
    let sent = [
        "capi.example.com/v1beta2/machinedeployments",
        "capi.example.com/v1beta2/machinedeployments/scale",
        "bootstrap.capi.example.com/v1beta2/kubeadmconfigs",
        "bootstrap.cluster.x-k8s.io/v1beta2/rke2configs",
    ];
    assert_eq!(objects.sent(), sent.map(String::from).into());
    for right in ["get machinedeployments.capi.example.com", "get kubeadmconfigs.bootstrap.capi.example.com"] {
        assert!(objects.rights().contains(right), "{right}");
    }
}

#[test]
fn a_selectors_labels_become_expressions() {
    let exists = json!({ "key": "team", "operator": "Exists" });
    let selector = json!({ "matchLabels": { "managed": "true" }, "matchExpressions": [exists] });
    let objects = render(&[], json!({ "covers": ["cluster-api", "workloads"], "namespaceSelector": selector }));
    let expressions = [exists, json!({ "key": "managed", "operator": "In", "values": ["true"] })];
    assert_eq!(objects.spec("cluster-api")["namespaceSelector"], json!({ "matchExpressions": expressions }));
    let of_workloads = objects.spec("workloads")["namespaceSelector"]["matchExpressions"].as_array().unwrap();
    assert_eq!((&of_workloads[0]["values"][0], &of_workloads[1..]), (&json!("kube-system"), &expressions[..]));
}

#[test]
fn names_are_short_and_no_two_releases_share_one() {
    let (long, mut taken) = ("a".repeat(52), deploy_folders::policy_names());
    let releases: [&[&str]; 8] = [
        &["node-autoscaling"],
        &["node-autoscaling", "--namespace=other"],
        &["node-autoscaling-aws"],
        &[&format!("{long}1")],
        &[&format!("{long}2")],
        &[&format!("{}.b", &long[..23])],
        &[&format!("{}-b", &long[..23])],
        &["123"],
    ];
    for release in releases {
        let values = json!({ "covers": every_cover(), "settings": { "lookups": true } });
        for name in attempt(release, &[], values).unwrap().names() {
            let is_a_label = name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
            assert!(is_a_label && format!("clusterwide-{name}").len() <= 63, "{name}");
            assert!(taken.insert(name.to_owned()), "{name} is taken");
        }
    }
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    let expression = |operator: &str| json!({ "matchExpressions": [{ "key": "a", "operator": operator }] });
    for (values, words) in [
        (json!({ "settings": { "limits": { "maxNode": 5 } } }), "'/settings/limits': additional properties 'maxNode'"),
        (json!({ "settings": { "limits": { "maxNodes": 0 } } }), "/settings/limits/maxNodes"),
        (json!({ "settings": { "rules": { "limits-zeros": "warn" } } }), "limits-zeros"),
        (json!({ "settings": { "rules": { "limits-zero": false } } }), "/settings/rules/limits-zero"),
        (json!({ "settings": { "overrides": [{ "match": { "namespace": ["a"] } }] } }), "/settings/overrides/0/match"),
        (json!({ "settings": { "karpenterVersion": 1.8 } }), "/settings/karpenterVersion"),
        (json!({ "settings": { "apiGroup": "Cluster.x-k8s.io" } }), "/settings/apiGroup"),
        (json!({ "settings": { "nodeLabels": { "deniedDomains": ["*.example.com"] } } }), "/deniedDomains/0"),
        (json!({ "settings": { "nodeLabels": { "additionalSyncMachineLabels": ["*"] } } }), "is not valid regex"),
        (json!({ "settings": { "scaleFromZero": { "ignoreTaints": ["gpu:NoSchedule"] } } }), "/ignoreTaints/0"),
        (json!({ "settings": { "mutate": null } }), "/settings/mutate"),
        (json!({ "settings": { "enforce": false } }), "set stage: warn"),
        (json!({ "limits": { "maxNodes": 5 } }), "additional properties 'limits'"),
        (json!({ "stage": "protect" }), "'monitor', 'warn', 'enforce'"),
        (json!({ "covers": ["base"] }), "'cluster-api'"),
        (json!({ "repository": "" }), "--set repository=host/org"),
        (json!({ "repository": "oci://host/org" }), "/repository"),
        (json!({ "repository": "host/org/" }), "/repository"),
        (json!({ "digest": "abc" }), "/digest"),
        (json!({ "namespaceSelector": expression("In") }), "missing property 'values'"),
    ] {
        let error = attempt(&["a"], &[GROUPS], values.clone()).err().unwrap_or_else(|| panic!("{values} renders"));
        assert!(error.contains(words), "{values}: {error}");
    }
    let error = attempt(&["a"], &["apps/v1/Deployment"], json!({})).err().expect("nothing is covered");
    assert!(error.contains("Nothing would be covered") && error.contains("--set 'covers={cluster-api}'"), "{error}");
}

#[test]
fn the_guides_values_render() {
    let last_under = |heading| Objects::parse(&guide::example(heading, "yaml")).0.pop().unwrap();
    for values in [
        &last_under("Install"),
        &last_under("Choose what is covered"),
        &last_under("Add a controller's account"),
        &last_under("Flux")["spec"]["values"],
        &last_under("Argo CD")["spec"]["source"]["helm"]["valuesObject"],
    ] {
        assert!(values.is_object());
        Policy::new(&render(&[GROUPS], values.clone()).spec("cluster-api")["settings"]).unwrap();
    }
}
