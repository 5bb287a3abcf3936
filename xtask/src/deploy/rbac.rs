//! What Kubewarden's own accounts may read.

use serde_json::{Value, json};

use super::policy;
use crate::covers::{CLUSTER_API, Cover, Resource, SCALE};
use crate::file::File;

/// One of Kubewarden's service accounts, and the verbs that it needs.
struct Access {
    account: &'static str,
    verbs: &'static [&'static str],
}

const LOOKUP: Access = Access { account: "policy-server", verbs: &["get"] };
/// The host answers a list call from a watch.
const LISTING: Access = Access { account: "policy-server", verbs: &["list", "watch"] };
const AUDIT: Access = Access { account: "audit-scanner", verbs: &["list"] };

/// The `rbac.yaml` beside a policy, if it needs one.
pub(super) fn for_policy(folder: &str, cover: &Cover) -> Option<File> {
    let name = policy::name(cover);
    if cover.name == SCALE {
        return Some(for_lookups(folder, &name, &cover.looked_up));
    }
    if !cover.is_audited() {
        return None;
    }
    let mut comment = "Lets Kubewarden's audit scanner report on stored objects.".to_owned();
    let mut objects = role_and_binding(&format!("{name}-audit"), &AUDIT, &cover.kinds);
    if cover.name == CLUSTER_API {
        comment += "\nLets the policy read a Cluster's class, which it does once a bound is set.";
        objects.extend(role_and_binding(&format!("{name}-classes"), &LOOKUP, &policy::always_looked_up(cover)));
    }
    Some(File::manifests(format!("{folder}/rbac.yaml"), &objects).with_comment(&comment))
}

pub(super) fn for_lookups(folder: &str, role_name: &str, resources: &[Resource]) -> File {
    File::manifests(format!("{folder}/rbac.yaml"), &role_and_binding(role_name, &LOOKUP, resources))
        .with_comment("Lets the policy read single objects.")
}

pub(super) fn for_totals(folder: &str, role_name: &str, resources: &[Resource]) -> File {
    File::manifests(format!("{folder}/rbac.yaml"), &role_and_binding(role_name, &LISTING, resources))
        .with_comment("Lets the policy list the groups that limits.total adds up.")
}

fn role_and_binding(name: &str, access: &Access, resources: &[Resource]) -> Vec<Value> {
    let rule = |of_one_group: &[Resource]| {
        let plurals: Value = of_one_group.iter().map(|it| it.resource.as_str()).collect();
        json!({ "apiGroups": [of_one_group[0].group], "resources": plurals, "verbs": access.verbs })
    };
    let role = json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRole",
        "metadata": { "name": name },
        "rules": resources.chunk_by(|a, b| a.group == b.group).map(rule).collect::<Value>(),
    });
    let binding = json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRoleBinding",
        "metadata": { "name": name },
        "roleRef": { "apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": name },
        "subjects": [{ "kind": "ServiceAccount", "name": access.account, "namespace": "kubewarden" }],
    });
    vec![role, binding]
}
