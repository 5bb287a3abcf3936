//! Fields of the wrong type.

use model::document::{Expected, Json};
use model::rollout::is_harmless;

use super::{Context, Report, rule};

rule! {
    /// A field has the wrong type.
    ///
    /// A field that a rule needs has the wrong type, most often an annotation whose number lacks quotes. A null field
    /// counts as absent, and a null label or annotation as an empty string. An object with such a field is not fixed.
    INVALID = invalid {
        id: "field-invalid",
        default: Deny,
        judges: [NodeGroup, Scale, Machine, Cluster, ClusterClass, ControlPlane, BootstrapConfig, InfrastructurePool, NodePool, Workload]
    }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for wrong in &cx.object.wrong_types {
        let text = wrong.text();
        let remedy = match (wrong.expected, wrong.found) {
            (Expected::String, Json::Number(_) | Json::Bool(_)) => "Put the value in quotes.".to_owned(),
            (Expected::Integer, _) if text.parse::<i32>().is_ok() => "Remove the quotes.".to_owned(),
            (expected, _) => format!("Write {expected} here."),
        };
        let fault = match wrong.found {
            _ if is_harmless(&wrong.path.pointer(), &text) => wrong.to_string(),
            Json::String(_) => format!("must be {}, but is a string", wrong.expected),
            Json::Number(_) => format!("must be {}, but is a number", wrong.expected),
            _ => wrong.to_string(),
        };
        report.fault(
            &wrong.path,
            &[&text],
            format_args!("the value {fault}, so it cannot be read."),
            format_args!("{remedy}"),
        );
    }
}
