//! Where a Cluster API group's Nodes can get a label or a taint, and the YAML to write there.

use std::fmt;

use model::document::Path;
use model::nodes::group_nodes::{Given, GroupNodes};
use model::nodes::synced::is_synced;
use model::nodes::template_labels::TemplateLabels;
use model::objects::Object;
use model::objects::kubelet::Kubelet;
use model::objects::node_sources::{Sight, Source};
use model::objects::providers::{NodeFields, RANCHER_ENTRY_FIELDS, Snippet, Wrapping};
use model::syntax::kubelet;
use model::syntax::taint::Taint;
use model::text::{Escaped, Quoted};

use crate::rules::{Context, Observation, Report};

pub(super) const CREATE_IT_FIRST: &str = "Create that first.";

/// For a group that refers to something which is not there. `remedy` starts with "Add", unless nothing can be added.
pub(super) fn once_it_exists(remedy: &str) -> String {
    match remedy.strip_prefix("Add ") {
        Some(ways) => format!("{CREATE_IT_FIRST} If that is not enough, add {ways}"),
        None => CREATE_IT_FIRST.to_owned(),
    }
}

/// What an object is to the Nodes.
pub(super) enum Shape {
    /// A node group or a pool entry, which makes them.
    Group,
    /// A bootstrap config, a cloud's own pool or a worker class, which groups refer to.
    Source,
    /// A group whose sources were not read, as a controller writes it.
    Unread,
}

impl Shape {
    pub(super) fn of(cx: &Context<'_, '_>) -> Self {
        match (&cx.object.scalable, &cx.object.node_sources) {
            (Some(_), None) => Self::Unread,
            (Some(_), Some(_)) if !cx.object.is_worker_class() => Self::Group,
            _ => Self::Source,
        }
    }
}

/// The stored self of a source, if groups may have passed because of what it gives.
pub(super) fn relied_on<'s>(cx: &Context<'s, 's>) -> Option<&'s Object<'s>> {
    cx.old.filter(|_| cx.settings.lookups.unwrap_or(cx.object.is_worker_class()))
}

pub(super) fn taken_away(
    cx: &Context<'_, '_>,
    old: &Given<'_, '_>,
    item: &dyn fmt::Display,
    setting: &str,
    report: &mut Report<'_>,
) {
    let item = Escaped(&item.to_string(), 400).to_string();
    report.add(Observation {
        is_worse: true,
        ..Observation::new(
            &cx.object.entry.map_or(old.path, |entry| entry.path),
            &[],
            format_args!("this takes {item} from the Nodes of each group that uses it, and they need it ({setting})."),
            format_args!("Keep it, and make a copy under another name for the groups that get it elsewhere."),
        )
    });
}

/// Where a group's own label is written, or would go.
pub(super) fn labels_path<'s>(cx: &Context<'s, 's>, key: &'s str) -> Path<'s> {
    match cx.object.machine_labels() {
        Some(labels) => labels.path_of(key),
        None => own_path(cx).field("labels").key(key),
    }
}

pub(super) fn taints_path<'s>(cx: &Context<'s, 's>) -> Path<'s> {
    let holder = own_path(cx);
    if cx.object.entry.is_some() { holder } else { holder.field("spec").field("template").field("spec") }
        .field("taints")
}

fn own_path<'s>(cx: &Context<'s, 's>) -> Path<'s> {
    cx.object.source.expect("every object that is judged has a source").0
}

/// A field, with the object that it lies in if that is another.
pub(super) fn place_of(path: &Path<'_>) -> String {
    match path.source() {
        Some((class, _)) if path.is_inherited() => format!("its worker class in ClusterClass {}", Quoted(class.name)),
        Some((object, _)) => format!("{path} of {} {}", object.kind, Quoted(object.name)),
        None => path.to_string(),
    }
}

/// A sentence to follow a remedy, if a class's patch has changed what that names.
pub(super) fn note_on_patches(cx: &Context<'_, '_>) -> String {
    let mut sources = cx.object.node_sources.iter().flat_map(|sources| &sources.objects);
    let patch = sources.find_map(|source| if let Sight::Seen { patch, .. } = source.sight { patch } else { None });
    let note = |patch| format!(" The class's patch {} also writes to that template.", Quoted(patch));
    patch.map(note).unwrap_or_default()
}

/// A label or a taint that a group's Nodes do not get.
pub(super) struct Missing<'m> {
    /// A label has no effect.
    pub item: Taint<'m>,
    /// It and the others of its kind that are missing, as kubelet's flag would list them.
    pub list: &'m str,
}

impl Missing<'_> {
    /// Each way that works, the simplest first.
    pub(super) fn remedy(&self, cx: &Context<'_, '_>, nodes: &GroupNodes<'_, '_>) -> String {
        if cx.object.entry.is_some() && !cx.object.kubelets.is_empty() {
            let snippet = self.snippet(&RANCHER_ENTRY_FIELDS);
            return format!("Add {} to this pool's {}.", snippet.filled_in(self.item, self.list), snippet.field);
        }
        let sources = cx.object.node_sources.iter().flat_map(|sources| &sources.objects);
        let source = sources.last().filter(|_| self.is_taint() || kubelet::label_error(self.item.key, "").is_none());
        let in_source = source.and_then(|source| self.in_source(source));
        let on_template = self.on_template(cx, nodes);
        let needs_sync = !self.is_taint() && !is_synced(self.item.key, cx.settings);
        let is_source_seen = source.is_some_and(|source| source.object().is_some());
        let ways = match (needs_sync, is_source_seen) {
            (true, true) if in_source.is_some() => [in_source, None],
            (true, _) => [in_source, on_template.map(|way| format!("{way}, {WITH_SYNC}"))],
            (false, true) if on_template.is_some() && !self.is_taint() => [on_template, None],
            (false, _) => [on_template, in_source],
        };
        match ways.into_iter().flatten().collect::<Vec<_>>().as_slice() {
            [] => "The policy reads no field that could give it, so exempt this group with an override.".to_owned(),
            ways => format!("Add {}.{}", ways.join(". Or add "), note_on_patches(cx)),
        }
    }

    fn is_taint(&self) -> bool {
        !self.item.effect.is_empty()
    }

    fn snippet<'f>(&self, fields: &'f NodeFields) -> &'f Snippet {
        if self.is_taint() { &fields.taints } else { &fields.labels }
    }

    fn on_template(&self, cx: &Context<'_, '_>, nodes: &GroupNodes<'_, '_>) -> Option<String> {
        let Taint { key, value, effect } = self.item;
        let holder = if cx.object.entry.is_some() { "this entry's " } else { "spec.template." };
        if !self.is_taint() {
            let reaches_nodes = matches!(nodes.template_labels, TemplateLabels::ReachNodes);
            return reaches_nodes.then(|| format!("{{{key}: \"{value}\"}} to {holder}metadata.labels"));
        }
        let group = cx.object.scalable.as_ref().filter(|_| nodes.template_takes_taints())?;
        // Cluster API refuses an empty value.
        let value = if value.is_empty() { String::new() } else { format!(" value: \"{value}\",") };
        let field = if cx.object.entry.is_some() { "taints" } else { "spec.taints" };
        let is_inherited = group.taints.iter().any(|it| it.path.is_inherited());
        let beside = if is_inherited { ", with its class's other taints" } else { "" };
        Some(format!(
            "[{{key: {key},{value} effect: {effect}, propagation: Always}}] to {holder}{field}{beside}, if the gate MachineTaintPropagation is on"
        ))
    }

    fn in_source(&self, source: &Source<'_>) -> Option<String> {
        let mut way = match source.kubelet().and_then(|kubelet| self.comma_list_in(kubelet)) {
            Some(path) if self.is_taint() => format!("\"{}\" to the comma list in {}", self.item, place_of(&path)),
            Some(path) => format!("\"{}={}\" to the comma list in {}", self.item.key, self.item.value, place_of(&path)),
            None => {
                let snippet = self.snippet(source.fields?);
                let spec = if source.wrapping == Wrapping::Template { "spec.template.spec" } else { "spec" };
                let yaml = snippet.filled_in(self.item, self.list);
                format!("{yaml} to {spec}.{} of {} {}", snippet.field, source.kind, Quoted(source.name))
            }
        };
        if matches!(source.sight, Sight::NotLookedUp) {
            way += ", with lookups: true in the policy's settings";
        }
        Some(way)
    }

    /// A flag that is given already. A second one would replace it, or be refused.
    fn comma_list_in<'a>(&self, kubelet: &Kubelet<'a>) -> Option<Path<'a>> {
        let flags = if self.is_taint() { kubelet.taints.last()? } else { &kubelet.labels };
        flags.iter().rfind(|flag| flag.is_argument).map(|flag| flag.path)
    }
}

const WITH_SYNC: &str =
    "with the key in --additional-sync-machine-labels and in nodeLabels.additionalSyncMachineLabels";
