//! Holds a NodePool to `nodes.require`.

use model::objects::node_pool::cloud::POOL_LABEL;
use model::objects::node_pool::{Constraint, LabelRange, NodePool};
use model::syntax::placeholder;
use model::syntax::requirement::Allowed;
use model::text::Quoted;

use super::labels::ANY_VALUE;
use crate::rules::{Context, Observation, Report};
use crate::settings::RequiredLabel;

pub(super) fn judge(
    cx: &Context<'_, '_>,
    pool: &NodePool<'_>,
    required: &[RequiredLabel<'_>],
    report: &mut Report<'_>,
) {
    let constraints = pool.requirements.constraints();
    for wanted in required {
        let key = pool.requirements.current_key(wanted.key);
        let constraint = constraints.iter().find(|it| it.key == key);
        let Some(range) = pool.label_range(key, constraint).filter(|range| !range.meets(&wanted.allowed)) else {
            continue;
        };
        let escaping = range.values.listed().and_then(|mut values| values.find(|it| !wanted.allowed.allows(it)));
        let nodes = match escaping {
            Some(value) => format!("have {}", Quoted(value)),
            None if range.values.is_within(&wanted.allowed) => "lack the label".to_owned(),
            None => "have other values".to_owned(),
        };
        let from_karpenter = pool.label_from_karpenter(key);
        let path = if from_karpenter.is_some() { pool.node_path } else { pool.requirements.path };
        let hidden = from_karpenter.or_else(|| placeholder_for(pool, constraint)).filter(|it| placeholder::is_in(it));
        report.add(Observation {
            is_worse: cx.old.and_then(|old| old.node_pool.as_deref()).is_some_and(|old| is_wider(&range, old, wanted)),
            ..Observation::new(
                &path,
                &[key, hidden.unwrap_or_default()],
                format_args!("Nodes must match {wanted} (nodes.require), and these can {nodes}."),
                format_args!("{}", remedy(pool, key, constraint, wanted)),
            )
        });
    }
}

/// A `${VAR}` that could make the pool match.
fn placeholder_for<'p>(pool: &'p NodePool<'_>, constraint: Option<&Constraint<'p, '_>>) -> Option<&'p str> {
    let keys = pool.template.labels.keys().chain(pool.requirements.iter().map(|it| it.key));
    let labels = constraint.into_iter().flat_map(|it| &it.labels).map(|(_, value)| *value);
    let values = constraint.into_iter().flat_map(|it| &it.requirements).flat_map(|it| it.values.iter().copied());
    keys.chain(labels).chain(values).find(|text| placeholder::is_in(text))
}

/// Whether it lets in a Node that does not match, and that the stored pool could not launch.
fn is_wider(range: &LabelRange<'_>, old: &NodePool<'_>, wanted: &RequiredLabel<'_>) -> bool {
    let (key, constraints) = (old.requirements.current_key(wanted.key), old.requirements.constraints());
    let Some(old) = old.label_range(key, constraints.iter().find(|it| it.key == key)) else { return false };
    let has_new_value = match range.values.listed() {
        Some(mut values) => values.any(|it| !wanted.allowed.allows(it) && !old.values.allows(it)),
        None => !range.values.is_within(&wanted.allowed) && !range.values.is_within(&old.values),
    };
    has_new_value || (range.may_be_absent && !old.may_be_absent && !wanted.allowed.allows_absence())
}

fn remedy(
    pool: &NodePool<'_>,
    key: &str,
    constraint: Option<&Constraint<'_, '_>>,
    wanted: &RequiredLabel<'_>,
) -> String {
    let example = wanted.allowed.example(ANY_VALUE);
    match (&example, pool.label_from_karpenter(key)) {
        (Some(name), Some(_)) if key == POOL_LABEL => return format!("Name the pool {name}."),
        (Some(name), Some(_)) if pool.node_class().has_label(key) => {
            return format!("Set {{name: \"{name}\"}} in spec.template.spec.nodeClassRef.");
        }
        (_, Some(_)) => return "Karpenter sets that label itself, so change the setting.".to_owned(),
        _ => {}
    }
    let would_meet = |allowed: Allowed<'_>| {
        let range = pool.range_under(key, allowed);
        range.meets(&wanted.allowed) && (range.values.count() != Some(0) || wanted.allowed.count() == Some(0))
    };
    let add_wanted = format!("{} to spec.template.spec.requirements", as_yaml(key, wanted));
    let is_custom = !pool.is_chosen_by_cloud(key);
    // A label or `minValues` stays in force beside a new requirement.
    let can_stay = constraint.filter(|it| it.labels.is_empty() && it.min_values() == 0).and_then(Constraint::required);
    if can_stay.is_some_and(|allowed| allowed.count() != Some(0) && would_meet(allowed.intersection(&wanted.allowed))) {
        return format!("Add {add_wanted}.");
    }
    let addition = match example {
        _ if is_custom && wanted.allowed.allows_absence() => {
            return format!("Remove each requirement and label on {key}.");
        }
        Some(value) if is_custom => format!("{{{key}: \"{value}\"}} to spec.template.metadata.labels"),
        Some(value) if !would_meet(wanted.allowed.clone()) => {
            format!("[{{key: {key}, operator: In, values: [\"{value}\"]}}] to spec.template.spec.requirements")
        }
        _ => add_wanted,
    };
    match constraint {
        Some(_) => format!("Remove each requirement and label on {key}. Add {addition}."),
        None => format!("Add {addition}."),
    }
}

fn as_yaml(key: &str, wanted: &RequiredLabel<'_>) -> String {
    let mut items = Vec::new();
    for requirement in &wanted.requirements {
        let values = match requirement.values.as_slice() {
            [] => String::new(),
            values => format!(", values: [\"{}\"]", values.join("\", \"")),
        };
        items.push(format!("{{key: {key}, operator: {}{values}}}", requirement.operator));
    }
    format!("[{}]", items.join(", "))
}
