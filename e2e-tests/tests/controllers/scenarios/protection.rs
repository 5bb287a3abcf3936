//! Pods that are protected from Karpenter alone, under cluster-autoscaler.

use serde_json::{Value, json};

use crate::stage::{Management, Pool, Workload, name_of};

/// Puts a small pod on each of two Nodes, and lets the autoscaler at them. Returns the pods' names.
fn spread_pods_thinly(workload: &Workload, pool: &str, annotations: &Value) -> Vec<String> {
    workload.apply_group(&Pool::new(pool).replicas(2)).is_accepted();
    workload.wait_for_size(pool, 2);
    for (index, node) in workload.nodes(pool).iter().enumerate() {
        let mut pods = workload.pods_for(pool, 1);
        pods["metadata"]["name"] = format!("{pool}-{index}").into();
        let template = &mut pods["spec"]["template"];
        template["metadata"]["annotations"] = annotations.clone();
        template["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "100m".into();
        let this_node = json!({ "key": "kubernetes.io/hostname", "operator": "In", "values": [name_of(node)] });
        let preferred = json!([{ "weight": 100, "preference": { "matchExpressions": [this_node] } }]);
        template["spec"]["affinity"] =
            json!({ "nodeAffinity": { "preferredDuringSchedulingIgnoredDuringExecution": preferred } });
        workload.apply(&pods).is_accepted();
        workload.wait_for_pods(pool, index + 1);
    }
    let pods = workload.running_pods(pool);
    assert_ne!(pods[0]["spec"]["nodeName"], pods[1]["spec"]["nodeName"]);
    let names = pod_names(workload, pool);
    workload.apply_group(&Pool::new(pool).limits(1, 2)).is_accepted();
    names
}

fn pod_names(workload: &Workload, pool: &str) -> Vec<String> {
    workload.running_pods(pool).iter().map(|pod| name_of(pod).to_owned()).collect()
}

fn protected() -> Value {
    json!({ "karpenter.sh/do-not-disrupt": "true" })
}

pub(crate) fn without_the_policy_a_pod_protected_from_karpenter_is_evicted(management: &Management) {
    let workload = Workload::create(management, "protection-without");
    let before = spread_pods_thinly(&workload, "protected", &protected());
    workload.wait_for_size("protected", 1);
    workload.wait_for_pods("protected", 2);
    assert_ne!(pod_names(&workload, "protected"), before);
}

pub(crate) fn a_pod_protected_from_karpenter_stays(management: &Management) {
    let workload = Workload::create(management, "protection-with");
    let before = spread_pods_thinly(&workload, "protected", &protected());
    // This pool starts later, so by the time that it has shrunk, the other would have too.
    spread_pods_thinly(&workload, "unprotected", &json!({}));
    workload.wait_for_size("unprotected", 1);
    assert_eq!(workload.settled_size("protected"), Some(2));
    assert_eq!(pod_names(&workload, "protected"), before);
}
