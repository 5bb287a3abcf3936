//! PodDisruptionBudgets, which the API server enforces for both autoscalers.

use crate::Place;
use crate::cluster::Pod;
use crate::why::reason::{Code, Reason};
use crate::why::scene::Scene;

/// With `lets_unready_go`, a budget's `unhealthyPodEvictionPolicy` counts. cluster-autoscaler's own check ignores it.
pub(super) fn refusal<'s>(scene: &Scene<'s>, pod: &'s Pod, lets_unready_go: bool) -> Option<Reason> {
    let mut budgets = scene.budgets.matching(&pod.metadata.namespace, &pod.metadata.labels);
    let (budget, second) = (budgets.next()?, budgets.next());
    let (name, pod_name) = (&budget.metadata.name, pod.metadata.full_name());
    let place = |pointer| Place::new(budget.object, pointer);
    if let Some(second) = second {
        let message = format!(
            "Pod {pod_name} is under two PodDisruptionBudgets, {name} and {}, and no such pod can be evicted.",
            second.metadata.name
        );
        return Some(
            Reason::new(Code::Pdb, message, "Narrow one's selector, or delete it.").at(place("/spec/selector")),
        );
    }
    let field = if budget.spec.min_available.is_null() { "/spec/maxUnavailable" } else { "/spec/minAvailable" };
    let reason = match budget.allows_eviction() {
        Some(true) => return None,
        _ if lets_unready_go && pod.is_unready && budget.spec.unhealthy_pod_eviction_policy == "AlwaysAllow" => {
            return None;
        }
        Some(false) => {
            let message =
                format!("Pod {pod_name} is under the PodDisruptionBudget {name}, which allows no disruption.");
            Reason::new(Code::Pdb, message, "Give it maxUnavailable: 1, or get more of its pods Ready.")
        }
        None => {
            let message =
                format!("Pod {pod_name} is under the PodDisruptionBudget {name}, whose status is not in the input.");
            Reason::unknown(message, "Add: kubectl get pdb -A -o json")
        }
    };
    Some(reason.at(place(field)))
}
