//! `deploy/` and its guide, behind Kubewarden's own controller.

use std::collections::BTreeSet;

use e2e_tests::harness::{deploy_folders, guide};
use e2e_tests::wait_until;
use serde_json::json;

use crate::stage::{Install, Management, Pool, items, name_of};

pub(crate) fn every_kustomization_is_accepted(management: &Management) {
    let kubectl = &management.cluster.admin;
    for folder in deploy_folders::kustomizations() {
        kubectl
            .attempt(&format!("apply --dry-run=server --validate=strict -k {folder}"), None)
            .is_accepted_in_silence();
    }
    let folder =
        deploy_folders::write_own(&management.cluster, &deploy_folders::everything(&["copies", "lookups", "totals"]));
    kubectl.attempt(&format!("apply --dry-run=server --validate=strict -k {folder}"), None).is_accepted_in_silence();

    // The CRD takes this, so only the controller's webhook can refuse it.
    let mut broken = corpus::read_yaml("deploy/base/policy.yaml");
    broken["spec"]["matchConditions"][0]["expression"] = "not CEL (".into();
    let refused = kubectl.attempt("apply --dry-run=server", Some(&broken));
    assert!(refused.stderr.contains("compilation failed"), "{}", refused.stderr);
}

pub(crate) fn the_guides_stages_follow_each_other(management: &Management) {
    let kubectl = &management.cluster.admin;
    let create = |pool: Pool| kubectl.attempt("create --dry-run=server --output=json", Some(&pool.as_group("default")));
    let (faulty, defaulted) = (|| create(Pool::new("a").limits(5, 3)), || create(Pool::new("a").default_replicas(3)));

    let server = management.install(&Install::base().with_component("monitor"));
    faulty().is_accepted_in_silence();
    assert_eq!(defaulted().replicas(), 1);
    drop(server);

    let server = management.install(&Install::base().with_component("warn"));
    faulty().warns("would be denied");
    assert_eq!(defaulted().replicas(), 3);
    drop(server);

    let _server = management.install(&Install::base());
    faulty().is_denied("limits-invalid");
}

pub(crate) fn every_policy() -> Install {
    deploy_folders::with_a_policy().iter().fold(Install::default(), |install, folder| install.and(folder))
}

/// The controller drops some fields without a word, such as a selector's `matchLabels`.
pub(crate) fn every_policy_has_its_webhook(management: &Management) {
    let policies = management.cluster.admin.get("clusteradmissionpolicies")["items"].take();
    let names: BTreeSet<_> = items(&policies).iter().map(|policy| name_of(policy).to_owned()).collect();
    assert_eq!(names, deploy_folders::policy_names());
    for policy in items(&policies) {
        let (name, spec, webhook) = (name_of(policy), &policy["spec"], management.webhook_of(policy).unwrap());
        assert_eq!(webhook["name"], format!("clusterwide-{name}.kubewarden.admission"));
        for field in ["failurePolicy", "timeoutSeconds", "matchConditions"] {
            assert_eq!(webhook[field], spec[field], "{name}: {field}");
        }
        let mut rules = spec["rules"].clone();
        for rule in rules.as_array_mut().unwrap() {
            rule.as_object_mut().unwrap().entry("scope").or_insert("*".into());
        }
        assert_eq!(webhook["rules"], rules, "{name}");
        let (wanted, kept) = (&spec["namespaceSelector"], &webhook["namespaceSelector"]);
        assert_eq!(kept["matchLabels"], wanted["matchLabels"], "{name}");
        let is_kept = |expression| items(&kept["matchExpressions"]).contains(expression);
        assert!(items(&wanted["matchExpressions"]).iter().all(is_kept), "{name}");
    }
}

/// Why the guide says never to change `mutating`, with a controller before 1.39.
pub(crate) fn changing_mutating_leaves_a_webhook_that_the_guide_removes(management: &Management) {
    let kubectl = &management.cluster.admin;
    let group = Pool::new("web").limits(2, 5).default_replicas(3).as_group("default");
    let create = || kubectl.attempt("create --dry-run=server --output=json", Some(&group));
    let without_fixes = || Install::base().with_settings(json!({ "mutate": false }));

    // The guide's way.
    let server = management.install(&without_fixes());
    let created = create();
    created.warns("replicas-default");
    assert_eq!(created.replicas(), 2);
    drop(server);

    drop(management.install(&without_fixes().with_field("mutating", false.into())));
    kubectl.run("delete clusteradmissionpolicies --all");
    assert!(create().stderr.contains("failed calling webhook"), "this controller leaves no webhook behind");
    kubectl.run_script(&guide::example_in("deploy/README.md", "Turning fixes off", "sh"));
    wait_until("writes succeed again", || create().succeeded);
}
