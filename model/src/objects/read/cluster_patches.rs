//! Runs the patches of a Cluster's class on its variables, as far as they write labels and sizes.
//!
//! The topology controller is never refused, so this is the one chance to judge what a variable puts on a Node.

use serde_json::Value;

use super::variables::PatchTarget;
use crate::document::{Arena, Field, Json, Keep, Path, WrongTypes, yaml};
use crate::go_template::{Allowance, GoTemplate, TemplateData};
use crate::objects::Object;
use crate::objects::keys::Keys;
use crate::objects::kubelet::{Flag, Kubelet};
use crate::objects::limits::Limit;
use crate::objects::patched::{NotRun, WhyNotRun};
use crate::objects::providers::{self, ProvidedKind, Reading, Role, Wrapping};
use crate::patches::{ClassPatch, PatchOperation, PatchSelector, TemplateHolder, ValueSource, builtin, look_up};
use crate::syntax::label;

/// For all the patches of one Cluster. A label patch takes about 5 KB for each pool entry.
const MOST_BYTES_COPIED: usize = 16 << 20;
/// Reading a byte of YAML takes as long as copying this many.
const COST_OF_YAML: usize = 16;

/// An item of `jsonPatches` that can write labels or sizes.
struct NodePatch<'a> {
    name: &'a str,
    kind: &'static ProvidedKind,
    wrapping: Wrapping,
    selector: PatchSelector<'a, &'a Json<'a>>,
    enabled: Enabled,
    pointer: &'a str,
    value: PatchValue<'a>,
    /// The variables that it or its condition reads. An empty name stands for all of them.
    uses: Vec<String>,
}

enum Enabled {
    Always,
    If(GoTemplate),
    /// Its condition asks something that only Cluster API knows.
    Unknown,
}

/// A [`ValueSource`] that is ready to run for many pool entries.
enum PatchValue<'a> {
    Literal(&'a Json<'a>),
    Variable(&'a str),
    Template { text: &'a str, parsed: GoTemplate },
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
        let allowance = Allowance::of_bytes(MOST_BYTES_COPIED);
        let patches = NodePatch::read_all(class);
        let external = ClassPatch::all_of(class).find(|patch| patch.external().is_some());
        let Some(control_plane) = PatchTarget::control_plane(self) else { return };
        let run_all = |target: &PatchTarget<'a>, object: &mut Object<'a>| {
            if let Some(patch) = &external {
                object.patched.get_or_insert_default().not_run.push(NotRun {
                    path: target.class_path,
                    patch: patch.name,
                    writes_sizes: target.holder() == TemplateHolder::MachinePool,
                    cause: WhyNotRun::External,
                });
            }
            for patch in patches.iter().filter(|patch| target.is_selected_by(&patch.selector)) {
                let path = target.place_of(&patch.uses);
                if patch.run(target, &path, object, keys, &allowance).is_none() {
                    let cause = if allowance.is_spent() { WhyNotRun::TooMuchWork } else { WhyNotRun::NotUnderstood };
                    let not_run = NotRun { path, patch: patch.name, writes_sizes: patch.writes_sizes(), cause };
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

impl<'a> NodePatch<'a> {
    fn read_all(class: &'a Json<'a>) -> Vec<Self> {
        let mut all = Vec::new();
        for patch in ClassPatch::all_of(class) {
            for definition in patch.definitions() {
                for operation in definition.operations() {
                    if let Some(node_patch) = Self::read(&patch, definition.selector, operation) {
                        all.push(node_patch);
                    }
                }
            }
        }
        all
    }

    /// `None` for one that writes neither labels nor sizes, and for fixed labels, which are judged with the class.
    fn read(
        patch: &ClassPatch<'a, &'a Json<'a>>,
        selector: PatchSelector<'a, &'a Json<'a>>,
        operation: PatchOperation<'a, &'a Json<'a>>,
    ) -> Option<Self> {
        let pointer = operation.path.filter(|path| may_shape_nodes(selector.api_version, selector.kind, path))?;
        let (kind, wrapping) = providers::find(selector.api_version, selector.kind)?;
        let value = match operation.source {
            ValueSource::Template(text) => PatchValue::Template { text, parsed: GoTemplate::parse(text) },
            ValueSource::Variable(name) => PatchValue::Variable(name),
            ValueSource::Literal(json) if kind.role == Role::InfrastructurePool => PatchValue::Literal(json),
            ValueSource::Literal(_) => return None,
        };
        let mut chains = patch.fields_in_condition();
        let enabled = match patch.enabled_if {
            None => Enabled::Always,
            Some(text) if chains.iter().all(|chain| builtin::is_known(chain)) => Enabled::If(GoTemplate::parse(text)),
            Some(_) => Enabled::Unknown,
        };
        chains.append(&mut operation.source.fields_used());
        let uses = chains.into_iter().map(|chain| chain.into_iter().next().unwrap_or_default()).collect();
        Some(Self { name: patch.name, kind, wrapping, selector, enabled, pointer, value, uses })
    }

    fn writes_sizes(&self) -> bool {
        self.kind.role == Role::InfrastructurePool
    }

    /// Adds what it writes to `object`. `None` if that is not known.
    fn run(
        &self,
        target: &PatchTarget<'a>,
        path: &Path<'a>,
        object: &mut Object<'a>,
        keys: &Keys,
        allowance: &Allowance,
    ) -> Option<()> {
        let data = target.data(&self.uses, allowance)?;
        let render = |template: &GoTemplate| template.render(&TemplateData::new(data.clone()), allowance).ok();
        let is_enabled = match &self.enabled {
            Enabled::Always => Some(true),
            Enabled::If(template) => render(template).map(|it| it.trim() == "true"),
            Enabled::Unknown => None,
        };
        match is_enabled {
            Some(false) => return Some(()),
            // The Cluster's writer can do without a label in doubt, but cannot change a size that the class may give.
            None if self.writes_sizes() => return None,
            Some(true) | None => {}
        }
        let text = match &self.value {
            PatchValue::Literal(json) => json.to_value().to_string(),
            PatchValue::Variable(name) => look_up(&data, name).unwrap_or(&Value::Null).to_string(),
            PatchValue::Template { parsed, .. } => render(parsed)?,
        };
        allowance.spend(text.len().saturating_mul(COST_OF_YAML)).ok()?;
        let arena = Arena::new();
        let reading = Reading { keys, yaml: yaml::Reader::default() };
        let value = match reading.yaml.documents(&text, &arena) {
            Ok(mut documents) => documents.pop().unwrap_or(Json::Null),
            Err(yaml::Error::TooLarge) => return allowance.spend(MOST_BYTES_COPIED).ok(),
            Err(yaml::Error::Malformed(_)) => return None,
        };
        // The provider reads a template that holds nothing but what this patch adds.
        let added = Json::nested(self.pointer, value, &arena)?;
        let unjudged = WrongTypes::default();
        let mut template = Object::default();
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
        let is_spelled_out = |key: &str| match self.value {
            PatchValue::Literal(_) => true,
            PatchValue::Variable(_) => false,
            PatchValue::Template { text, .. } => {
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
