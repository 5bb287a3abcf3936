//! Settings that cannot be held to, for want of a class.

use crate::objects::pool_entry::ClassState;
use crate::rules::{Context, Observation, Report, rule};
use crate::settings::Settings;
use crate::text::Quoted;

rule! {
    /// A Cluster's class is missing, so a setting could not be checked.
    ///
    /// A pool entry inherits limits and labels from its worker class. With lookups, this rule says so when the
    /// ClusterClass does not exist yet, or has no such worker class, and a bound or a list of domains depends on it.
    /// Nothing judges the Cluster again when the class arrives.
    MISSING = missing {
        id: "class-missing",
        default: Warn,
        judges: [PoolEntry, Cluster],
        turned_on_by: |settings| unchecked_setting(settings).is_some()
    }
}

fn unchecked_setting(settings: &Settings) -> Option<&'static str> {
    let (limits, labels) = (&settings.limits, &settings.node_labels);
    let settings = [
        ("limits.required", limits.required),
        ("limits.minNodes", limits.min_nodes.is_some()),
        ("limits.maxNodes", limits.max_nodes.is_some()),
        ("nodeLabels.deniedDomains", !labels.denied_domains.is_empty()),
        ("nodeLabels.allowedDomains", !labels.allowed_domains.is_empty()),
    ];
    settings.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
}

fn missing(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(class), Some(setting)) = (cx.object.class, unchecked_setting(cx.settings)) else { return };
    let name = Quoted(class.name);
    match (class.state, cx.object.entry.zip(cx.object.scalable.as_ref())) {
        // The control plane inherits only labels.
        (ClassState::Missing, entry) if entry.is_some() || cx.settings.node_labels.restricts_domains() => {
            report.add(Observation {
                is_shared: true,
                ..Observation::new(
                    &class.path,
                    &[class.name],
                    format_args!("ClusterClass {name} was not found, so what it adds was not held to {setting}."),
                    format_args!("Create the class first."),
                )
            });
        }
        (ClassState::Found, Some((entry, group))) if !group.is_complete => report.fault(
            &entry.path.field("class"),
            &[entry.class],
            format_args!(
                "ClusterClass {name} has no worker class {}, so {setting} was not checked.",
                Quoted(entry.class)
            ),
            format_args!("Name one that it has."),
        ),
        _ => {}
    }
}
