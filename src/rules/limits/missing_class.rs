//! Settings that cannot be held to, for want of a class.

use model::objects::pool_entry::ClassState;
use model::text::Quoted;

use crate::rules::{Context, Observation, Report, rule};
use crate::settings::Settings;

rule! {
    /// A Cluster's class was not seen, so a setting could not be checked.
    ///
    /// A pool entry inherits limits and labels from its worker class. Where a bound or a list of domains depends on it,
    /// this rule says that the ClusterClass does not exist yet, has no such worker class, or was not read because
    /// `lookups` is `false`. Nothing judges the Cluster again when the class arrives.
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
        ("limits.maxResources", limits.resource_ceilings().next().is_some()),
        ("limits.total", limits.totals().next().is_some()),
        ("nodeLabels.deniedDomains", !labels.denied_domains.is_empty()),
        ("nodeLabels.allowedDomains", !labels.allowed_domains.is_empty()),
    ];
    settings.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
}

fn missing(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let (Some(class), Some(setting)) = (cx.object.class, unchecked_setting(cx.settings)) else { return };
    let name = Quoted(class.name);
    let unseen = match class.state {
        ClassState::Missing => Some(("found", "Create the class first.")),
        ClassState::Unseen if cx.settings.lookups == Some(false) => {
            Some(("read", "Remove lookups: false from the settings."))
        }
        _ => None,
    };
    match (unseen, cx.object.entry.zip(cx.object.scalable.as_ref())) {
        // The control plane inherits only labels.
        (Some((verb, remedy)), entry) if entry.is_some() || cx.settings.node_labels.restricts_domains() => {
            report.add(Observation {
                is_shared: true,
                ..Observation::new(
                    &class.path,
                    &[class.name],
                    format_args!("ClusterClass {name} was not {verb}, so what it adds was not held to {setting}."),
                    format_args!("{remedy}"),
                )
            });
        }
        (None, Some((entry, group))) if class.state == ClassState::Found && !group.is_complete => report.fault(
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
