//! The autoscaler's min and max size.

use std::num::IntErrorKind;

use super::{Context, Observation, Report, rule};
use crate::objects::limits::Limits;
use crate::text::Quoted;

const STOPS_AUTOSCALING: &str = "which stops autoscaling for every node group";

rule! {
    /// A min or max size cannot be used.
    ///
    /// One limit that cluster-autoscaler cannot use stops it for every node group that it watches. Limits must be
    /// 32-bit integers as Go reads them (`+3` and `007` are; `" 3"`, `3.0` and `""` are not), with `0 <= min <= max`; a
    /// min above 0 needs a max. A pool entry may hold half of a pair, since class and Cluster merge.
    INVALID = invalid {
        id: "limits-invalid",
        default: Deny,
        judges: [NodeGroup, PoolEntry],
        needs: [Class],
        is: BINDING_ON_CONTROLLERS
    }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = &cx.object.scalable else { return };
    let Limits { min, max } = &scalable.limits;
    for limit in [min, max] {
        if let (Some(text), None) = (&limit.text, limit.count) {
            report.fault(
                &limit.path,
                &[text],
                format_args!("{} is {}, {}.", Quoted(text), why_no_count(text), consequence_of(text, &scalable.limits)),
                format_args!("Write a count of 0 or more in digits only, such as \"3\"."),
            );
        }
    }

    match (min.count, max.count) {
        (Some(low), Some(high)) if low > high => report.add(Observation {
            other_paths: &[&max.path],
            ..Observation::new(
                &min.path,
                &[min.as_str(), max.as_str()],
                format_args!("min size {low} is above max size {high}, {STOPS_AUTOSCALING}."),
                format_args!("Lower min to {high}, or raise max to {low}."),
            )
        }),
        (Some(low @ 1..), _) if !max.is_set && scalable.is_complete => report.fault(
            &min.path,
            &[min.as_str()],
            format_args!("min size {low} has no max size, {STOPS_AUTOSCALING}."),
            format_args!("Add {}.", cx.keys.max),
        ),
        _ => {}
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
    /// The autoscaler skips a group whose max is 0. HyperShift writes 0/0 to mean "off": its users set this rule to
    /// `ignore`.
    ZERO = zero { id: "limits-zero", default: Deny, judges: [NodeGroup, PoolEntry], needs: [Class] }
}

fn zero(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let Some(scalable) = cx.object.scalable.as_ref().filter(|scalable| scalable.limits.max.count == Some(0)) {
        report.fault(
            &scalable.limits.max.path,
            &[scalable.limits.max.as_str()],
            format_args!("max size is 0, so the autoscaler skips this group."),
            format_args!("Raise it, or remove both size annotations to turn autoscaling off."),
        );
    }
}

rule! {
    /// Only one of min and max size is set.
    ///
    /// The autoscaler takes a missing limit for 0. With only max it may empty the group; with only `min: "0"` it skips
    /// it.
    INCOMPLETE = incomplete { id: "limits-incomplete", default: Warn, judges: [NodeGroup, PoolEntry], needs: [Class] }
}

fn incomplete(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = cx.object.scalable.as_ref().filter(|scalable| scalable.is_complete) else { return };
    let Limits { min, max } = &scalable.limits;
    if let (false, Some(high)) = (min.is_set, max.count) {
        report.fault(
            &max.path,
            &[max.as_str()],
            format_args!("max size {high} has no min size, so the autoscaler may empty the group."),
            format_args!("Add {}.", cx.keys.min),
        );
    } else if min.count == Some(0) && !max.is_set {
        report.fault(
            &min.path,
            &[min.as_str()],
            format_args!("min size 0 has no max size, so the autoscaler skips this group."),
            format_args!("Add {}.", cx.keys.max),
        );
    }
}
