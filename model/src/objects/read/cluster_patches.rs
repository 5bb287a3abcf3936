//! Runs the patches of a Cluster's class on its variables, as far as they write labels and sizes.
//!
//! The topology controller is never refused, so this is the one chance to judge what a variable puts on a Node.

use serde_json::{Value, json};

use super::variables::{Target, is_known};
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes, yaml};
use crate::go_template::{Budget, Template, fields_used, look_up};
use crate::objects::Object;
use crate::objects::keys::Keys;
use crate::objects::kubelet::{Flag, Kubelet};
use crate::objects::limits::Limit;
use crate::objects::patched::{NotRun, WhyNotRun};
use crate::objects::providers::{self, ProvidedKind, Reading, Role, Wrapping};
use crate::syntax::label;

/// For all the patches of one Cluster. A label patch takes about 5 KB for each pool entry.
const MOST_BYTES_COPIED: usize = 16 << 20;
/// Reading a byte of YAML takes as long as copying this many.
const COST_OF_YAML: usize = 16;

/// One item of `jsonPatches`.
struct Patch<'a> {
    name: &'a str,
    kind: &'static ProvidedKind,
    wrapping: Wrapping,
    match_resources: &'a Json<'a>,
    condition: Condition,
    pointer: &'a str,
    source: Source<'a>,
    /// The variables that it or its condition reads. An empty name stands for all of them.
    uses: Vec<String>,
}

enum Condition {
    Always,
    If(Template),
    /// It asks something that only Cluster API knows.
    Unknown,
}

enum Source<'a> {
    Value(&'a Json<'a>),
    Variable(&'a str),
    Template(&'a str, Template),
}

/// Whether a patch at `pointer`, in a template of this kind, can reach a field that its provider's reader takes.
pub fn may_shape_nodes(api_version: &str, kind: &str, pointer: &str) -> bool {
    let Some((provided, _)) = providers::find(api_version, kind) else { return false };
    let steps = || pointer.split('/').skip(1).filter(|step| *step != "-" && step.parse::<u32>().is_err());
    provided.fields.iter().any(|field| {
        let names = ["spec", "template", "spec"].into_iter().chain(field.split('.'));
        names.zip(steps()).all(|(name, step)| name.trim_end_matches("[]") == step)
    })
}

impl<'a> Object<'a> {
    pub fn run_patches_of(&mut self, class: &'a Json<'a>, keys: &Keys) {
        let budget = Budget::of_bytes(MOST_BYTES_COPIED);
        let (patches, external) = (Patch::read_all(class), first_external(class));
        let Some(control_plane) = Target::control_plane(self) else { return };
        let run_all = |target: &Target<'a>, object: &mut Object<'a>| {
            if let Some(patch) = external {
                let (path, writes_sizes) = (target.class_path, target.is_machine_pool());
                let not_run = NotRun { path, patch, writes_sizes, cause: WhyNotRun::External };
                object.patched.get_or_insert_default().not_run.push(not_run);
            }
            for patch in patches.iter().filter(|patch| target.is_among(patch.match_resources)) {
                let path = target.place_of(&patch.uses);
                if patch.run(target, &path, object, keys, &budget).is_none() {
                    let writes_sizes = patch.kind.role == Role::InfrastructurePool;
                    let cause = if budget.is_spent() { WhyNotRun::TooMuchWork } else { WhyNotRun::NotUnderstood };
                    let not_run = NotRun { path, patch: patch.name, writes_sizes, cause };
                    object.patched.get_or_insert_default().not_run.push(not_run);
                    if cause == WhyNotRun::TooMuchWork {
                        return;
                    }
                }
            }
        };
        for entry in &mut self.entries {
            if let Some(target) = control_plane.for_entry(entry) {
                run_all(&target, entry);
            }
        }
        run_all(&control_plane, self);
    }
}

/// The name of a patch that a runtime extension generates. It may write anything.
fn first_external<'a>(class: &'a Json<'a>) -> Option<&'a str> {
    let generates = |patch: &&Json<'_>| {
        ["generatePatchesExtension", "generateExtension"]
            .iter()
            .any(|it| patch.key("external").key(it).as_str().is_some())
    };
    class.get("spec").get("patches").items().iter().find(generates)?.get("name").as_str()
}

impl<'a> Patch<'a> {
    fn read_all(class: &'a Json<'a>) -> Vec<Self> {
        let mut all = Vec::new();
        for patch in class.get("spec").get("patches").items() {
            for definition in patch.get("definitions").items() {
                let operations = definition.get("jsonPatches").items().iter();
                all.extend(operations.filter_map(|it| Self::read(patch, definition.get("selector"), it)));
            }
        }
        all
    }

    fn read(patch: &'a Json<'a>, selector: &'a Json<'a>, operation: &'a Json<'a>) -> Option<Self> {
        let (api_version, kind_name) = (selector.get("apiVersion").as_str()?, selector.get("kind").as_str()?);
        let pointer = operation.key("path").as_str().filter(|it| may_shape_nodes(api_version, kind_name, it))?;
        let (kind, wrapping) = providers::find(api_version, kind_name)?;
        let from = operation.key("valueFrom");
        let (source, mut chains) = match (from.key("template").as_str(), from.key("variable").as_str()) {
            (Some(text), _) => (Source::Template(text, Template::parse(text)), fields_used(text)),
            (_, Some(name)) => (Source::Variable(name), vec![name.split(['.', '[']).map(str::to_owned).collect()]),
            _ if kind.role == Role::InfrastructurePool => (Source::Value(operation.key("value")), Vec::new()),
            _ => return None,
        };
        let condition = patch.get("enabledIf").as_str().filter(|text| !text.is_empty());
        chains.extend(condition.into_iter().flat_map(fields_used));
        Some(Self {
            name: patch.get("name").as_str().unwrap_or_default(),
            kind,
            wrapping,
            match_resources: selector.get("matchResources"),
            condition: match condition {
                None => Condition::Always,
                Some(text) if fields_used(text).iter().all(|it| is_known(it)) => Condition::If(Template::parse(text)),
                Some(_) => Condition::Unknown,
            },
            pointer,
            source,
            uses: chains.into_iter().map(|chain| chain.into_iter().next().unwrap_or_default()).collect(),
        })
    }

    /// Adds what it writes to `object`. `None` if that is not known.
    fn run(
        &self,
        target: &Target<'a>,
        path: &Path<'a>,
        object: &mut Object<'a>,
        keys: &Keys,
        budget: &Budget,
    ) -> Option<()> {
        let data = target.data(&self.uses, budget)?;
        let is_enabled = match &self.condition {
            Condition::Always => Some(true),
            Condition::If(template) => template.render(&data, budget).ok().map(|it| it.trim() == "true"),
            Condition::Unknown => None,
        };
        // The Cluster's writer can do without a label in doubt, but cannot change a size that the class may give.
        if !is_enabled.or((self.kind.role != Role::InfrastructurePool).then_some(true))? {
            return Some(());
        }
        let (arena, reading) = (Arena::new(), Reading { keys, yaml: yaml::Reader::default() });
        let text = match &self.source {
            Source::Value(value) => value.to_value().to_string(),
            Source::Variable(name) => look_up(&data, name).unwrap_or(&json!(null)).to_string(),
            Source::Template(_, template) => template.render(&data, budget).ok()?,
        };
        budget.spend(text.len().saturating_mul(COST_OF_YAML)).ok()?;
        let value = match reading.yaml.documents(&text, &arena) {
            Ok(mut documents) => documents.pop().unwrap_or(Json::Null),
            Err(yaml::Error::TooLarge) => return budget.spend(MOST_BYTES_COPIED).ok(),
            Err(yaml::Error::Malformed(_)) => return None,
        };
        // The provider reads a template that holds nothing but what this patch adds.
        let (added, unjudged, mut template) =
            (Json::nested(self.pointer, value, &arena)?, WrongTypes::default(), Object::default());
        let root = Field::root(Path::root(&arena), &added, Keep::Everything, &unjudged);
        self.kind.read_into(&root, self.wrapping, &reading, &mut template);

        let patched = object.patched.get_or_insert_default();
        patched.kubelets.extend(template.kubelets.iter().map(|kubelet| self.chosen_labels(kubelet, path)));
        if let Some(limits) = template.limits() {
            let added = added.to_value();
            patched.min_sizes.extend(written_size(&limits.min, &added).map(|size| (*path, size)));
            patched.max_sizes.extend(written_size(&limits.max, &added).map(|size| (*path, size)));
        }
        template.unreadable.is_empty().then_some(())
    }

    /// The labels whose domains come from the Cluster.
    fn chosen_labels(&self, kubelet: &Kubelet<'_>, path: &Path<'a>) -> Kubelet<'a> {
        let is_spelled_out = |key: &str| match self.source {
            Source::Value(_) => true,
            Source::Variable(_) => false,
            Source::Template(text, _) => {
                let start = label::domain(key).map_or_else(|| format!("{key}="), |domain| format!("{domain}/"));
                let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-');
                text.match_indices(&start).any(|(at, _)| !text[..at].ends_with(is_in_a_name))
            }
        };
        let mut labels = Vec::new();
        for flag in &kubelet.labels {
            let chosen = flag.labels().into_iter().filter(|(key, _)| !is_spelled_out(key));
            labels.extend(chosen.map(|(key, value)| Flag {
                reaches_node: flag.reaches_node,
                ..Flag::new(*path, format!("{key}={value}"), flag.reader)
            }));
        }
        Kubelet::new(labels, Vec::new())
    }
}

/// Not a provider's default, which the class's own template may replace. The YAML reader gives numbers as text.
fn written_size(limit: &Limit<'_>, added: &Value) -> Option<i32> {
    added.pointer(&limit.path.pointer())?.as_str()?.parse().ok()
}
