//! The taints that an owner requires of every Node.

use std::fmt;

use model::document::Path;
use model::nodes::group_nodes::{Given, GroupNodes, Reach};
use model::objects::node_pool::NodePool;
use model::syntax::placeholder;
use model::syntax::taint::Taint;
use model::text::Quoted;

use super::remedy::{self, Missing, Shape};
use super::unseen::{Unseen, Weight};
use crate::rules::{Context, Observation, Report, rule};
use crate::settings::RequiredTaint;

rule! {
    /// A group's Nodes do not have a taint of `nodes.taints` for life.
    ///
    /// A taint keeps other teams' pods off a pool, or ordinary pods off its GPUs. A NodePool must list it in `taints`. One
    /// in `startupTaints` does not count.
    ///
    /// A node group or a pool entry can list it on the machine template, with `propagation: Always`. That needs Cluster
    /// API's feature gate `MachineTaintPropagation`. A taint that a bootstrap config or a cloud's own pool sets counts only
    /// with `lookups: true`, and only once that object exists. An update of such an object, or of a class's worker class, may
    /// not take a required taint away.
    MISSING = missing {
        id: "nodes-taint-missing",
        default: Deny,
        judges: [NodeGroup, PoolEntry, BootstrapConfig, InfrastructurePool, NodePool],
        turned_on_by: |settings| !settings.nodes.taints.is_empty()
    }
}

const NOT_GIVEN: &str = "these do not get it";
const ONLY_AT_START_UP: &str = "here it is a start-up taint";

fn missing(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let required = &*cx.settings.nodes.taints;
    match (&cx.object.node_pool, Shape::of(cx)) {
        _ if !cx.is_readable => {}
        (Some(pool), _) => required.iter().for_each(|wanted| of_node_pool(pool, wanted, report)),
        (None, Shape::Group) => of_group(cx, required, report),
        (None, Shape::Source) => of_source(cx, required, report),
        (None, Shape::Unread) => {}
    }
}

fn of_node_pool(pool: &NodePool<'_>, wanted: &RequiredTaint, report: &mut Report<'_>) {
    let fault = Fault { path: pool.node_path.field("taints"), wanted, hidden: "" };
    let listed = pool.taints.iter().find(|it| it.taint.key == wanted.key && it.taint.effect == wanted.effect);
    let given = listed.map(|it| Given { value: it.taint.value, path: it.path, reach: Reach::ForLife });
    let Taint { key, value, effect } = example(wanted);
    let add = format!("Add [{{key: {key}, value: \"{value}\", effect: {effect}}}] to spec.template.spec.taints.");
    match given {
        Some(given) if !has_value(wanted, &given) => fault.wrong_value(&given, report),
        Some(_) if pool.has_start_up_taint(key, effect) => {
            fault.add(ONLY_AT_START_UP, &format!("Remove {key} from spec.template.spec.startupTaints."), report);
        }
        Some(_) => {}
        None if pool.has_start_up_taint(key, effect) => {
            fault.add(ONLY_AT_START_UP, &format!("Remove {key} from spec.template.spec.startupTaints. {add}"), report);
        }
        None => {
            let mut parts = pool.taints.iter().flat_map(|it| [it.taint.key, it.taint.effect]);
            let hidden = parts.find(|text| placeholder::is_in(text)).unwrap_or_default();
            Fault { hidden, ..fault }.add(NOT_GIVEN, &add, report);
        }
    }
}

fn of_group<'s>(cx: &Context<'s, 's>, required: &'s [RequiredTaint], report: &mut Report<'_>) {
    let (nodes, unseen) = (GroupNodes::of(cx.object), Unseen::of(cx));
    let lacking = required.iter().filter(|it| nodes.taint(&it.key, it.effect).is_none());
    let list = lacking.map(|wanted| example(wanted).to_string()).collect::<Vec<_>>().join(",");
    let hidden = nodes.placeholder_in_taints().filter(|_| cx.is_manifest).unwrap_or_default();
    for wanted in required {
        let fault = Fault { path: remedy::taints_path(cx), wanted, hidden };
        let add = || Missing { item: example(wanted), list: &list }.remedy(cx, &nodes);
        match (nodes.taint(&wanted.key, wanted.effect), &unseen) {
            (Some(given), _) if given.is_filled_in_later() && wanted.value.is_some() => {
                fault.not_checked(cx, "its value is filled in later", report);
            }
            (Some(given), _) if has_value(wanted, &given) && given.reach == Reach::ForLife => {}
            (Some(given), _) if given.path.is_inherited() => fault.add("its class gives another", &add(), report),
            (Some(given), _) if !has_value(wanted, &given) => fault.wrong_value(&given, report),
            (Some(Given { reach: Reach::AtStartUp, path, .. }), _) => {
                let remedy = format!("Set {{propagation: Always}} in {}.", remedy::place_of(&path));
                fault.add(ONLY_AT_START_UP, &remedy, report);
            }
            (_, Some(Unseen { cause, weight: Weight::NoFaultOfWriter })) => fault.not_checked(cx, cause, report),
            (_, Some(Unseen { cause, weight: Weight::Absent })) => {
                fault.add(cause, &remedy::once_it_exists(&add()), report);
            }
            _ => fault.add(NOT_GIVEN, &add(), report),
        }
    }
}

/// A worker class, a bootstrap config or a cloud's pool need not give a taint, as its group may.
fn of_source<'s>(cx: &Context<'s, 's>, required: &[RequiredTaint], report: &mut Report<'_>) {
    let Some(old) = remedy::relied_on(cx) else { return };
    let (old, new) = (GroupNodes::of(old), GroupNodes::of(cx.object));
    for wanted in required {
        let lasting = |nodes: &GroupNodes<'s, 's>| {
            nodes.taint(&wanted.key, wanted.effect).filter(|it| it.reach == Reach::ForLife && has_value(wanted, it))
        };
        if let Some(given) = lasting(&old).filter(|_| lasting(&new).is_none()) {
            let taint = Taint { value: given.value, ..example(wanted) };
            remedy::taken_away(cx, &given, &taint, "nodes.taints", report);
        }
    }
}

fn has_value(wanted: &RequiredTaint, given: &Given<'_, '_>) -> bool {
    wanted.value.as_ref().is_none_or(|value| value == given.value)
}

/// A taint that would do.
fn example(wanted: &RequiredTaint) -> Taint<'_> {
    Taint { key: &wanted.key, value: wanted.value.as_deref().unwrap_or("true"), effect: wanted.effect }
}

struct Fault<'f> {
    path: Path<'f>,
    wanted: &'f RequiredTaint,
    /// A `${VAR}` that could turn out to be the taint.
    hidden: &'f str,
}

impl Fault<'_> {
    fn name(&self) -> impl fmt::Display {
        Taint { value: self.wanted.value.as_deref().unwrap_or_default(), ..example(self.wanted) }
    }

    fn add(&self, cause: &str, remedy: &str, report: &mut Report<'_>) {
        report.fault(
            &self.path,
            &[&self.wanted.key, self.wanted.effect, self.hidden],
            format_args!("Nodes must have the taint {} (nodes.taints), and {cause}.", self.name()),
            format_args!("{remedy}"),
        );
    }

    fn wrong_value(&self, given: &Given<'_, '_>, report: &mut Report<'_>) {
        let Taint { key, value, .. } = example(self.wanted);
        let place = remedy::place_of(&given.path);
        let mut remedy = format!("Change {key} to \"{value}\" in {place}.");
        if given.reach == Reach::AtStartUp {
            remedy += &format!(" Set {{propagation: Always}} in {place}.");
        }
        Fault { hidden: given.value, ..*self }.add(
            &format!("here its value is {}", Quoted(given.value)),
            &remedy,
            report,
        );
    }

    fn not_checked(&self, cx: &Context<'_, '_>, cause: &str, report: &mut Report<'_>) {
        report.warn_once(
            cx.object,
            Observation {
                details: &[&self.wanted.key, self.wanted.effect],
                ..Observation::new(
                    &self.path,
                    &[cause],
                    format_args!("the taint {} (nodes.taints) was not checked, as {cause}.", self.name()),
                    format_args!("See that the Nodes have it."),
                )
            },
        );
    }
}
