//! The patches of a class that shape Nodes, and what each gives for a Cluster's variables.

use serde_json::Value;

use crate::document::{Arena, Json, yaml};
use crate::go_template::{Allowance, GoTemplate, TemplateData};
use crate::objects::providers::{self, ProvidedKind, Wrapping};
use crate::patches::{ClassPatch, PatchOperation, PatchSelector, ValueSource, builtin, look_up};

/// For all the patches of one Cluster. A label patch takes about 5 KB for each pool entry.
pub(super) const MOST_BYTES_COPIED: usize = 16 << 20;
/// Reading a byte of YAML takes as long as copying this many.
const COST_OF_YAML: usize = 16;

/// An item of `jsonPatches` that can write labels, taints or sizes.
pub(super) struct NodePatch<'a> {
    pub name: &'a str,
    pub kind: &'static ProvidedKind,
    pub wrapping: Wrapping,
    pub selector: PatchSelector<'a, &'a Json<'a>>,
    enabled: Enabled,
    pub op: &'a str,
    pub pointer: &'a str,
    pub value: PatchValue<'a>,
    /// The variables that it or its condition reads. An empty name stands for all of them.
    pub uses: Vec<String>,
}

enum Enabled {
    Always,
    If(GoTemplate),
    /// Its condition asks something that only Cluster API knows.
    Unknown,
}

/// A [`ValueSource`] that is ready to run for many pool entries.
pub(super) enum PatchValue<'a> {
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

impl<'a> NodePatch<'a> {
    pub(super) fn read_all(class: &'a Json<'a>) -> Vec<Self> {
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

    /// `None` for one that writes none of those.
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
            ValueSource::Literal(json) => PatchValue::Literal(json),
        };
        let mut chains = patch.fields_in_condition();
        let enabled = match patch.enabled_if {
            None => Enabled::Always,
            Some(text) if chains.iter().all(|chain| builtin::is_known(chain)) => Enabled::If(GoTemplate::parse(text)),
            Some(_) => Enabled::Unknown,
        };
        chains.append(&mut operation.source.fields_used());
        let uses = chains.into_iter().map(|chain| chain.into_iter().next().unwrap_or_default()).collect();
        Some(Self { name: patch.name, kind, wrapping, selector, enabled, op: operation.op, pointer, value, uses })
    }

    /// `None` if that is not known.
    pub(super) fn is_enabled(&self, data: &Value, allowance: &Allowance) -> Option<bool> {
        match &self.enabled {
            Enabled::Always => Some(true),
            Enabled::If(template) => render(template, data, allowance).map(|it| it.trim() == "true"),
            Enabled::Unknown => None,
        }
    }

    /// The value that it writes. `None` if that is not known.
    pub(super) fn output<'v>(&self, data: &Value, allowance: &Allowance, arena: &'v Arena) -> Option<Json<'v>> {
        let text = match &self.value {
            PatchValue::Literal(json) => json.to_value().to_string(),
            PatchValue::Variable(name) => look_up(data, name).unwrap_or(&Value::Null).to_string(),
            PatchValue::Template { parsed, .. } => render(parsed, data, allowance)?,
        };
        allowance.spend(text.len().saturating_mul(COST_OF_YAML)).ok()?;
        match yaml::Reader::default().documents(&text, arena) {
            Ok(mut documents) => Some(documents.pop().unwrap_or(Json::Null)),
            Err(yaml::Error::TooLarge) => allowance.spend(MOST_BYTES_COPIED).ok().and(None),
            Err(yaml::Error::Malformed(_)) => None,
        }
    }
}

fn render(template: &GoTemplate, data: &Value, allowance: &Allowance) -> Option<String> {
    template.render(&TemplateData::new(data.clone()), allowance).ok()
}
