//! The autoscaler's min and max size.

use std::num::IntErrorKind;

use super::{Context, Report};
use crate::objects::limits::Limits;
use crate::text::Quoted;

const STOPS_AUTOSCALING: &str = "which stops autoscaling for every node group";

pub(super) fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for scalable in cx.object.scalables() {
        let Limits { min, max } = &scalable.limits;
        for (limit, key) in [(min, &cx.keys.min), (max, &cx.keys.max)] {
            if let (Some(text), None) = (&limit.text, limit.count) {
                report.fault(
                    &scalable.annotations().path_of(key),
                    &[text],
                    format_args!("{} is {}, {STOPS_AUTOSCALING}.", Quoted(text), why_no_count(text)),
                    format_args!("Write a count of 0 or more in digits only, such as \"3\"."),
                );
            }
        }

        let min_path = || scalable.annotations().path_of(&cx.keys.min);
        match (min.count, max.count) {
            (Some(low), Some(high)) if low > high => report.fault(
                &min_path(),
                &[min.as_str(), max.as_str()],
                format_args!("min size {low} is above max size {high}, {STOPS_AUTOSCALING}."),
                format_args!("Lower min to {high}, or raise max to {low}."),
            ),
            (Some(low @ 1..), _) if !max.is_set && scalable.is_complete => report.fault(
                &min_path(),
                &[min.as_str()],
                format_args!("min size {low} has no max size, {STOPS_AUTOSCALING}."),
                format_args!("Add {}.", cx.keys.max),
            ),
            _ => {}
        }
    }
}

fn why_no_count(text: &str) -> &'static str {
    match text.parse::<i32>().as_ref().map_err(|error| error.kind()) {
        Ok(_) | Err(IntErrorKind::NegOverflow) => "negative",
        Err(IntErrorKind::PosOverflow) => "too large for 32 bits",
        Err(_) => "not an integer",
    }
}

pub(super) fn zero(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for scalable in cx.object.scalables().filter(|scalable| scalable.limits.max.count == Some(0)) {
        report.fault(
            &scalable.annotations().path_of(&cx.keys.max),
            &[scalable.limits.max.as_str()],
            format_args!("max size is 0, so the autoscaler skips this group."),
            format_args!("Raise it, or remove both size annotations to turn autoscaling off."),
        );
    }
}

pub(super) fn incomplete(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    for scalable in cx.object.scalables().filter(|scalable| scalable.is_complete) {
        let Limits { min, max } = &scalable.limits;
        if let (false, Some(high)) = (min.is_set, max.count) {
            report.fault(
                &scalable.annotations().path_of(&cx.keys.max),
                &[max.as_str()],
                format_args!("max size {high} has no min size, so the autoscaler may empty the group."),
                format_args!("Add {}.", cx.keys.min),
            );
        } else if min.count == Some(0) && !max.is_set {
            report.fault(
                &scalable.annotations().path_of(&cx.keys.min),
                &[min.as_str()],
                format_args!("min size 0 has no max size, so the autoscaler skips this group."),
                format_args!("Add {}.", cx.keys.max),
            );
        }
    }
}

pub(super) fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(ceiling) = cx.settings.limits.max_nodes.as_ref().map(|count| count.0) else { return };
    for scalable in cx.object.scalables() {
        let max = &scalable.limits.max;
        if let Some(high) = max.count.filter(|high| *high > ceiling) {
            report.fault(
                &scalable.annotations().path_of(&cx.keys.max),
                &[max.as_str()],
                format_args!("max size {high} would let the group outgrow this cluster's ceiling (limits.maxNodes)."),
                format_args!("Write \"{ceiling}\" or less."),
            );
        }
    }
}
