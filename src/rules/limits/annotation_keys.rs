//! Autoscaling annotations that nothing will read, for their spelling or their place.

use std::cell::LazyCell;

use model::objects::keys::{AUTOSCALER_NAMES, DEFAULT_API_GROUP, DEFAULT_REPLICAS_NAME, GroupKind, capacity};
use model::objects::marker::UserWritten;
use model::objects::metadata::StringMap;
use model::objects::scalable::Scalable;
use model::syntax::label;
use model::syntax::spelling::{self, Slip};
use model::text::Quoted;

use crate::rules::{Context, Report, rule};

/// A name this long is ours even with no domain before it; `cpu` or `labels` could be anyone's.
const DISTINCTIVE_NAME: usize = 20;

/// The keys that are read on a group of this kind, as domains with their names.
fn families<'c>(cx: &Context<'c, '_>, kind: GroupKind) -> [(&'c str, &'static [&'static str]); 3] {
    [
        (&cx.settings.api_group.0, &AUTOSCALER_NAMES),
        (capacity::DOMAIN, &capacity::NAMES),
        (label::prefix(kind.default_replicas_key()), &[DEFAULT_REPLICAS_NAME]),
    ]
}

fn is_read_on(cx: &Context<'_, '_>, kind: GroupKind, key: &str) -> bool {
    let is_among = |domain, names: &[&str]| label::name_under(key, domain).is_some_and(|name| names.contains(&name));
    is_among(&cx.settings.api_group.0, &AUTOSCALER_NAMES)
        || is_among(capacity::DOMAIN, &capacity::NAMES)
        || key == kind.default_replicas_key()
}

fn is_default_key(key: &str) -> bool {
    GroupKind::ALL.iter().any(|kind| kind.default_replicas_key() == key)
}

rule! {
    /// An autoscaling annotation is misspelled.
    ///
    /// Nothing reads a misspelled key, and nothing says so. This rule finds a near miss of a limit, default, capacity
    /// or option key while the right key is absent: a dropped word or hyphen, a typo, wrong case, or the old
    /// `cluster.k8s.io` prefix. Unrelated keys, and min for max, are never near misses.
    /// `ephemeral-storage` counts as a misspelling of `ephemeral-disk`.
    MISSPELLED = misspelled {
        id: "annotation-misspelled",
        default: Deny,
        judges: [NodeGroup, PoolEntry]
    }
}

fn misspelled(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(scalable) = &cx.object.scalable else { return };
    let annotations = scalable.annotations();
    let written = LazyCell::new(|| UserWritten::read(annotations));
    for key in annotations.keys().filter(|key| !is_read_on(cx, scalable.kind, key) && !is_default_key(key)) {
        if let Some(right) = meant_keys(cx, scalable.kind, key).find(|right| !written.contains(right)) {
            report.fault(
                &annotations.path_of(key),
                &[key],
                format_args!("nothing reads this key, so it has no effect."),
                format_args!("Rename it to {right}."),
            );
        }
    }
}

/// The right keys that are nearest to `key`. Only these count, so that a slip in max never suggests min.
fn meant_keys(cx: &Context<'_, '_>, kind: GroupKind, key: &str) -> impl Iterator<Item = String> {
    let (domain, name) = label::split(key);
    // The resource's own name is the natural guess.
    let name = if name == "ephemeral-storage" { "ephemeral-disk" } else { name };
    let mut near: Vec<(Slip, &str, &str)> = Vec::new();
    for (right_domain, right_names) in families(cx, kind) {
        let is_near = |written, right| spelling::slip(written, right, 1).is_some();
        let is_stock = |written| right_domain == cx.settings.api_group.0 && is_near(written, DEFAULT_API_GROUP);
        if domain.is_some_and(|written| !is_near(written, right_domain) && !is_stock(written)) {
            continue;
        }
        for right in right_names.iter().filter(|right| domain.is_some() || right.len() >= DISTINCTIVE_NAME) {
            let slip = spelling::slip(name, right, spelling::words(right).count() / 2);
            near.extend(slip.map(|slip| (slip, right_domain, *right)));
        }
    }
    let nearest = near.iter().map(|(slip, ..)| *slip).min();
    let nearest = near.into_iter().filter(move |(slip, ..)| Some(*slip) == nearest);
    nearest.map(|(_, domain, name)| format!("{domain}/{name}"))
}

rule! {
    /// An autoscaling annotation is where nothing reads it.
    ///
    /// Limit, default, capacity and option keys count only among a worker group's own annotations. This rule finds one
    /// that is only a label, only on the machine template, or on a control plane, and a `default-replicas` key of
    /// another kind. A key in both places is fine, since a topology copies annotations to the template.
    MISPLACED = misplaced {
        id: "annotation-misplaced",
        default: Warn,
        judges: [NodeGroup, PoolEntry, Cluster, ClusterClass, ControlPlane]
    }
}

fn misplaced(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    if let Some(scalable) = &cx.object.scalable {
        only_in(cx, scalable, &scalable.metadata.labels, "as a label", report);
        default_of_another_kind(scalable, report);
    }
    if let (Some((scalable, _)), Some(template)) = (cx.object.as_group(), &cx.object.machines) {
        for map in [&template.labels, &template.annotations] {
            only_in(cx, scalable, map, "on the machine template", report);
        }
    }
    for map in cx.object.control_plane.iter().flat_map(|metadata| [&metadata.labels, &metadata.annotations]) {
        for key in map.keys().filter(|key| is_default_key(key) || is_read_on(cx, GroupKind::MachineDeployment, key)) {
            report.fault(
                &map.path_of(key),
                &[key],
                format_args!("this key has no effect, as control planes are never autoscaled."),
                format_args!("Move it to the annotations of a worker group, or remove it."),
            );
        }
    }
}

fn only_in(cx: &Context<'_, '_>, scalable: &Scalable<'_>, map: &StringMap<'_>, place: &str, report: &mut Report<'_>) {
    let written = LazyCell::new(|| UserWritten::read(scalable.annotations()));
    for key in map.keys().filter(|key| is_read_on(cx, scalable.kind, key) && !written.contains(key)) {
        report.fault(
            &map.path_of(key),
            &[key],
            format_args!("this key has no effect {place}."),
            format_args!("Move it to the group's own metadata.annotations."),
        );
    }
}

fn default_of_another_kind(scalable: &Scalable<'_>, report: &mut Report<'_>) {
    let (annotations, right) = (scalable.annotations(), scalable.kind.default_replicas_key());
    for (key, value) in annotations.iter().filter(|(key, _)| is_default_key(key) && !annotations.contains(right)) {
        report.fault(
            &annotations.path_of(key),
            &[key],
            format_args!(
                "this key is for another kind, so {} has no effect on a {}.",
                Quoted(value),
                scalable.kind.name()
            ),
            format_args!("Rename it to {right}."),
        );
    }
}
