//! Holds a Cluster API group, and what it takes its labels from, to `nodes.require`.

use model::document::Path;
use model::nodes::group_nodes::{Given, GroupNodes, Reach};
use model::objects::node_pool::cloud::is_given_by_cloud;
use model::syntax::taint::Taint;
use model::syntax::{kubelet, placeholder};
use model::text::Quoted;

use super::labels::ANY_VALUE;
use super::remedy::{self, Missing, Shape};
use super::unseen::{Unseen, Weight};
use crate::rules::{Context, Observation, Report};
use crate::settings::RequiredLabel;

/// How a group's Nodes stand to one required label.
enum Standing<'s> {
    Meets,
    /// No value is given, and none is needed.
    RightlyAbsent,
    Lacks,
    WrongValue(Given<'s, 's>),
    /// Only the cloud or the machine knows.
    DecidedLater,
}

impl<'s> Standing<'s> {
    fn of(cx: &Context<'s, 's>, nodes: &GroupNodes<'s, 's>, wanted: &RequiredLabel<'s>) -> Self {
        let takes_any_value = wanted.requirements.iter().all(|it| it.operator == "Exists");
        match nodes.label(wanted.key, cx.settings) {
            Some(given) if given.is_filled_in_later() && !takes_any_value => Self::DecidedLater,
            Some(given) if !wanted.allowed.allows(given.value) => Self::WrongValue(given),
            Some(given) if given.reach == Reach::ForLife => Self::Meets,
            _ if is_given_by_cloud(wanted.key) => Self::DecidedLater,
            _ if wanted.allowed.allows_absence() => Self::RightlyAbsent,
            _ => Self::Lacks,
        }
    }
}

pub(super) fn judge<'s>(cx: &Context<'s, 's>, required: &[RequiredLabel<'s>], report: &mut Report<'_>) {
    let nodes = GroupNodes::of(cx.object);
    let standings: Vec<_> = required.iter().map(|wanted| (wanted, Standing::of(cx, &nodes, wanted))).collect();
    match Shape::of(cx) {
        Shape::Unread => {}
        Shape::Group => of_group(cx, &nodes, &standings, report),
        Shape::Source => of_source(cx, &nodes, &standings, report),
    }
}

fn of_group<'s>(
    cx: &Context<'s, 's>,
    nodes: &GroupNodes<'s, 's>,
    standings: &[(&RequiredLabel<'s>, Standing<'s>)],
    report: &mut Report<'_>,
) {
    let unseen = Unseen::of(cx);
    let example = |wanted: &RequiredLabel<'_>| wanted.allowed.example(ANY_VALUE).unwrap_or_default();
    let lacking = standings.iter().filter(|(wanted, standing)| {
        matches!(standing, Standing::Lacks) && kubelet::label_error(wanted.key, "").is_none()
    });
    let list = lacking.map(|(wanted, _)| format!("{}={}", wanted.key, example(wanted))).collect::<Vec<_>>().join(",");
    for (wanted, standing) in standings {
        let (key, path) = (wanted.key, remedy::labels_path(cx, wanted.key));
        let value = example(wanted);
        let add = || Missing { item: Taint { key, value: &value, effect: "" }, list: &list }.remedy(cx, nodes);
        let hidden = nodes.placeholder_in_labels().filter(|_| cx.is_manifest).unwrap_or_default();
        let mut deny = |cause: &str, remedy: &str| {
            report.add(Observation::new(
                &path,
                &[key, hidden],
                format_args!("Nodes must match {wanted} (nodes.require), and {cause}."),
                format_args!("{remedy}"),
            ));
        };
        match (standing, &unseen) {
            (Standing::Meets, _) | (Standing::RightlyAbsent, None) => {}
            (Standing::WrongValue(given), _) => {
                wrong_value(&path, wanted, given, &correction(cx, nodes, wanted, given), report)
            }
            (Standing::DecidedLater, _) => {
                let cause = match nodes.label(key, cx.settings) {
                    Some(given) if cx.is_manifest && placeholder::is_in(given.value) => "its value is a placeholder",
                    _ => "only the cloud decides it",
                };
                not_checked(cx, &path, wanted, cause, report);
            }
            (_, Some(Unseen { cause, weight: Weight::NoFaultOfWriter }))
            | (Standing::RightlyAbsent, Some(Unseen { cause, weight: Weight::NotAsked })) => {
                // No bootstrap config could give a Node a label that kubelet may not set.
                let is_settled = matches!(standing, Standing::RightlyAbsent)
                    && cx.object.is_complete()
                    && kubelet::label_error(key, "").is_some();
                if !is_settled {
                    not_checked(cx, &path, wanted, cause, report);
                }
            }
            (Standing::RightlyAbsent, Some(Unseen { cause, .. })) => deny(cause, remedy::CREATE_IT_FIRST),
            (Standing::Lacks, Some(Unseen { cause, weight: Weight::Absent })) => {
                deny(cause, &remedy::once_it_exists(&add()));
            }
            (Standing::Lacks, _) => {
                let stays_behind = cx.object.machine_labels().is_some_and(|labels| labels.contains(key));
                let cause = if stays_behind { "this label stays on the Machine" } else { "these do not get the label" };
                deny(cause, &add());
            }
        }
    }
}

/// A worker class, a bootstrap config or a cloud's pool need not give a label, as its group may.
fn of_source<'s>(
    cx: &Context<'s, 's>,
    nodes: &GroupNodes<'s, 's>,
    standings: &[(&RequiredLabel<'s>, Standing<'s>)],
    report: &mut Report<'_>,
) {
    let old_nodes = remedy::relied_on(cx).map(GroupNodes::of);
    for (wanted, standing) in standings {
        let old = old_nodes.as_ref().map(|old| (Standing::of(cx, old, wanted), old.label(wanted.key, cx.settings)));
        match (standing, old) {
            // Which override a config's groups are under is not known here.
            (Standing::WrongValue(given), old)
                if !cx.settings.require_by_group() || matches!(old, Some((Standing::Meets, _))) =>
            {
                let path = if given.path.source().is_some() { remedy::labels_path(cx, wanted.key) } else { given.path };
                wrong_value(&path, wanted, given, &correction(cx, nodes, wanted, given), report);
            }
            (Standing::Lacks, Some((Standing::Meets, Some(given)))) => {
                remedy::taken_away(
                    cx,
                    &given,
                    &format_args!("{}={}", wanted.key, given.value),
                    "nodes.require",
                    report,
                );
            }
            _ => {}
        }
    }
}

/// For a label that has a value which the setting rules out.
fn correction(
    cx: &Context<'_, '_>,
    nodes: &GroupNodes<'_, '_>,
    wanted: &RequiredLabel<'_>,
    given: &Given<'_, '_>,
) -> String {
    let (key, place) = (wanted.key, remedy::place_of(&given.path));
    let remedy = match wanted.allowed.example(ANY_VALUE).filter(|_| !wanted.allowed.allows_absence()) {
        Some(value) if given.path.is_inherited() => {
            format!("Add {{{key}: \"{value}\"}} to this entry's metadata.labels.")
        }
        Some(value) if given.path.source().is_none() => format!("Change {key} to \"{value}\"."),
        Some(value) => format!("Change {key} to \"{value}\" in {place}."),
        None => {
            // Kubelet's own value would show once the template's is gone.
            let hidden = nodes.label_from_kubelet(key).filter(|it| !wanted.allowed.allows(it.value));
            match hidden.map(|it| remedy::place_of(&it.path)).filter(|other| *other != place) {
                Some(other) => format!("Remove {key} from {place}. Remove {key} from {other}."),
                None => format!("Remove {key} from {place}."),
            }
        }
    };
    remedy + &remedy::note_on_patches(cx)
}

fn wrong_value(
    path: &Path<'_>,
    wanted: &RequiredLabel<'_>,
    given: &Given<'_, '_>,
    remedy: &str,
    report: &mut Report<'_>,
) {
    let key = wanted.key;
    report.add(
        Observation::new(
            path,
            &[key, given.value],
            format_args!("Nodes must match {wanted} (nodes.require), and these get {}.", Quoted(given.value)),
            format_args!("{remedy}"),
        )
        .resting_on(&[&given.path]),
    );
}

fn not_checked(
    cx: &Context<'_, '_>,
    path: &Path<'_>,
    wanted: &RequiredLabel<'_>,
    cause: &str,
    report: &mut Report<'_>,
) {
    report.warn_once(
        cx.object,
        Observation {
            details: &[wanted.key],
            ..Observation::new(
                path,
                &[cause],
                format_args!("{wanted} (nodes.require) was not checked, as {cause}."),
                format_args!("See that the Nodes match it."),
            )
        },
    );
}
