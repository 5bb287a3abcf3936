//! A node group's own autoscaling options.

use model::objects::keys::AUTOSCALER_NAMES;
use model::objects::scalable::Scalable;
use model::syntax::{duration, label};
use model::text::Quoted;

use crate::rules::{Context, Report, rule};

rule! {
    /// A group's autoscaling option does not parse.
    ///
    /// The autoscaler logs and ignores an `autoscaling-options-*` value that it cannot parse. Times must be Go
    /// durations of 0 or more, and thresholds decimal numbers. An empty value passes.
    ///
    /// A threshold is a fraction. A negative one turns scale-down off for the group, and before autoscaler 1.35 only
    /// one above 1 took in full Nodes. One of 2 or more is taken for a percentage, and refused.
    INVALID = invalid { id: "options-invalid", default: Deny, judges: [NodeGroup, PoolEntry] }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(annotations) = cx.object.scalable.as_ref().map(Scalable::annotations) else { return };
    for (key, value) in annotations.iter().filter(|(_, value)| !value.is_empty()) {
        let name = label::name_under(key, &cx.settings.api_group.0);
        let Some((expected, example)) = name.and_then(|name| fault(name, value)) else { continue };
        report.fault(
            &annotations.path_of(key),
            &[value],
            format_args!("{} is not {expected}, so the autoscaler ignores or misapplies it.", Quoted(value)),
            format_args!("Write it as in {example}."),
        );
    }
}

fn fault(name: &str, value: &str) -> Option<(&'static str, &'static str)> {
    let is_fraction = || value.parse::<f64>().is_ok_and(|number| number < 2.0);
    // The autoscaler lower-cases values, so `10M` is ten minutes. Only one other capital, Greek mu, becomes a unit.
    let is_duration = || {
        duration::parse(&value.replace('\u{39c}', "u").to_ascii_lowercase()).is_some_and(|nanoseconds| nanoseconds >= 0)
    };
    let is_option = |ending| name.ends_with(ending) && AUTOSCALER_NAMES.contains(&name);
    if is_option("threshold") && !is_fraction() {
        Some(("a number from 0 to 1", "\"0.5\""))
    } else if is_option("time") && !is_duration() {
        Some(("a duration of 0 or more", "\"10m\" or \"1h30m\""))
    } else {
        None
    }
}
