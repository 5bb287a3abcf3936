//! The autoscaler's min and max size.

use std::num::IntErrorKind;

use model::objects::limits::Limits;
use model::objects::providers::GroupManager;
use model::text::Quoted;

use super::resources::most_nodes;
use crate::rules::{Context, Observation, Report, rule};

const STOPS_AUTOSCALING: &str = "which stops autoscaling for every node group";

rule! {
    /// A min or max size cannot be used.
    ///
    /// One limit that cluster-autoscaler cannot use stops it for every node group that it watches. Limits must be
    /// 32-bit integers as Go reads them (`+3` and `007` are; `" 3"`, `3.0` and `""` are not), with `0 <= min <= max`; a
    /// min above 0 needs a max. A pool entry may hold half of a pair, since class and Cluster merge.
    ///
    /// A provider's own min and max are judged too, with that provider's consequence. On a node group or a pool entry
    /// this rule denies even `exempt.controllers`.
    INVALID = invalid {
        id: "limits-invalid",
        default: Deny,
        judges: [NodeGroup, PoolEntry, InfrastructurePool],
        is: BINDING_ON_CONTROLLERS
    }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(limits @ Limits { min, max, provider_rules }) = cx.object.limits() else { return };
    for limit in [min, max] {
        if let (Some(text), None) = (&limit.text, limit.count) {
            let consequence = provider_rules.map_or_else(|| consequence_of(text, limits), |rules| rules.if_negative);
            report.fault(
                &limit.path,
                &[text],
                format_args!("{} is {}, {consequence}.", Quoted(text), why_no_count(text)),
                format_args!("Write a count of 0 or more in digits only, such as {}.", limits.spelled(3)),
            );
        }
    }

    let consequence = provider_rules.map_or(STOPS_AUTOSCALING, |rules| rules.if_min_is_above_max);
    match (min.count, max.count) {
        (Some(low), Some(high)) if low > high => report.add(
            Observation::new(
                &min.path,
                &[min.as_str(), max.as_str()],
                format_args!("min size {low} is above max size {high}, {consequence}."),
                format_args!("{}", way_into_order(cx, low, high)),
            )
            .resting_on(&[&max.path]),
        ),
        (Some(low @ 1..), _) if !max.is_set && provider_rules.is_none() && cx.object.is_complete() => report.fault(
            &min.path,
            &[min.as_str()],
            format_args!("min size {low} has no max size, {STOPS_AUTOSCALING}."),
            format_args!("Add {}: \"{low}\", or higher.", cx.keys.max),
        ),
        _ => {}
    }
}

/// It offers only what the owner's bounds allow.
fn way_into_order(cx: &Context<'_, '_>, min: i32, max: i32) -> String {
    let floor = cx.settings.limits.floor().unwrap_or(0);
    let of_group = cx.object.scalable.as_ref().and_then(|group| most_nodes(cx.settings, group));
    let ceiling = of_group.or(cx.settings.limits.ceiling()).unwrap_or(i32::MAX);
    match [max, min].map(|size| (floor.max(1)..=ceiling).contains(&size)) {
        [true, true] => format!("Lower min to {max}, or raise max to {min}."),
        [true, false] => format!("Lower min to {max}."),
        [false, true] => format!("Raise max to {min}."),
        [false, false] => format!("Set both to {}.", min.min(ceiling).max(floor)),
    }
}

/// The autoscaler reads 64 bits, and Cluster API's webhook 32.
fn consequence_of(text: &str, limits: &Limits<'_>) -> &'static str {
    let wide = |text: &str| text.parse::<i64>().ok();
    let is_in_order = wide(limits.min.as_str()) <= wide(limits.max.as_str());
    if is_in_order && wide(text).is_some_and(|count| count > 0) {
        "so Cluster API refuses any write of this group that omits replicas"
    } else {
        STOPS_AUTOSCALING
    }
}

fn why_no_count(text: &str) -> &'static str {
    match text.parse::<i32>().as_ref().map_err(|error| error.kind()) {
        Ok(_) | Err(IntErrorKind::NegOverflow) => "negative",
        Err(IntErrorKind::PosOverflow) => "too large for 32 bits",
        Err(_) => "not an integer",
    }
}

rule! {
    /// Max size is 0.
    ///
    /// The autoscaler skips a group whose max is 0. HyperShift writes 0/0 on its own groups to mean "off", and those pass.
    ZERO = zero { id: "limits-zero", default: Deny, judges: [NodeGroup, PoolEntry, InfrastructurePool] }
}

fn zero(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(Limits { max, provider_rules, .. }) = cx.object.limits().filter(|it| it.max.count == Some(0)) else {
        return;
    };
    if GroupManager::of(cx.object) == Some(GroupManager::HyperShift) {
        return;
    }
    let (consequence, remedy) = match provider_rules {
        None if cx.settings.limits.required => (Some("so the autoscaler skips this group"), "Raise it."),
        None => (
            Some("so the autoscaler skips this group"),
            "Raise it, or remove both size annotations to turn autoscaling off.",
        ),
        Some(rules) => (rules.if_max_is_zero, "Set it to 1 or higher."),
    };
    if let Some(consequence) = consequence {
        report.fault(
            &max.path,
            &[max.as_str()],
            format_args!("max size is 0, {consequence}."),
            format_args!("{remedy}"),
        );
    }
}

rule! {
    /// Only one of min and max size is set.
    ///
    /// The autoscaler takes a missing limit for 0. With only max it may empty the group; with only `min: "0"` it skips
    /// it.
    INCOMPLETE = incomplete {
        id: "limits-incomplete",
        default: Warn,
        judges: [NodeGroup, PoolEntry, InfrastructurePool]
    }
}

fn incomplete(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(Limits { min, max, provider_rules }) = cx.object.limits().filter(|_| cx.object.is_complete()) else {
        return;
    };
    if let Some(rules) = provider_rules {
        if min.is_set != max.is_set {
            let problem = format_args!("only one of min and max size is set, so {}.", rules.if_one_is_missing);
            report.fault(
                if min.is_set { &max.path } else { &min.path },
                &[],
                problem,
                format_args!("Set this one too."),
            );
        }
    } else if let (false, Some(high)) = (min.is_set, max.count) {
        report.fault(
            &max.path,
            &[max.as_str()],
            format_args!("max size {high} has no min size, so the autoscaler may empty the group."),
            format_args!("Add {}: \"{}\".", cx.keys.min, cx.settings.limits.floor().unwrap_or(1).min(high)),
        );
    } else if min.count == Some(0) && !max.is_set {
        report.fault(
            &min.path,
            &[min.as_str()],
            format_args!("min size 0 has no max size, so the autoscaler skips this group."),
            format_args!("Add {}: \"1\", or higher.", cx.keys.max),
        );
    }
}
