//! Views of a class's `patches`, in either API version.

use super::holder::TemplateHolder;
use super::json_ref::JsonRef;
use super::variable::chain_of;
use crate::go_template::{FieldChain, fields_used};

/// An item of `spec.patches`.
pub struct ClassPatch<'a, J> {
    pub name: &'a str,
    /// A Go template, which enables the patch if it renders to `true`.
    pub enabled_if: Option<&'a str>,
    json: J,
}

/// A patch that a runtime extension generates. It may write anything.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExternalPatch<'a, J> {
    pub extension: &'a str,
    pub settings: J,
}

/// An item of a patch's `definitions`.
pub struct PatchDefinition<'a, J> {
    pub selector: PatchSelector<'a, J>,
    json: J,
}

/// Which templates a definition applies to.
#[derive(Clone, Copy)]
pub struct PatchSelector<'a, J> {
    pub api_version: &'a str,
    pub kind: &'a str,
    match_resources: J,
}

/// An item of a definition's `jsonPatches`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PatchOperation<'a, J> {
    pub op: &'a str,
    /// Where it writes, as a pointer into the template.
    pub path: Option<&'a str>,
    pub source: ValueSource<'a, J>,
}

/// Where an operation takes its value from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ValueSource<'a, J> {
    Literal(J),
    Variable(&'a str),
    /// A Go template, which renders to YAML.
    Template(&'a str),
}

impl<'a, J: JsonRef<'a>> ClassPatch<'a, J> {
    /// In the order in which Cluster API applies them.
    pub fn all_of(class: J) -> impl Iterator<Item = Self> {
        class.member("spec").member("patches").elements().map(Self::read)
    }

    pub fn read(json: J) -> Self {
        Self {
            name: json.member("name").text().unwrap_or_default(),
            enabled_if: json.member("enabledIf").text().filter(|text| !text.is_empty()),
            json,
        }
    }

    pub fn external(&self) -> Option<ExternalPatch<'a, J>> {
        let external = self.json.member("external");
        let extension =
            external.member("generatePatchesExtension").text().or(external.member("generateExtension").text())?;
        Some(ExternalPatch { extension, settings: external.member("settings") })
    }

    pub fn definitions(&self) -> impl Iterator<Item = PatchDefinition<'a, J>> {
        self.json.member("definitions").elements().map(|json| {
            let selector = json.member("selector");
            let selector = PatchSelector {
                api_version: selector.member("apiVersion").text().unwrap_or_default(),
                kind: selector.member("kind").text().unwrap_or_default(),
                match_resources: selector.member("matchResources"),
            };
            PatchDefinition { selector, json }
        })
    }

    /// What its `enabledIf` can read.
    pub fn fields_in_condition(&self) -> Vec<FieldChain> {
        fields_used(self.enabled_if.unwrap_or_default())
    }
}

impl<'a, J: JsonRef<'a>> PatchDefinition<'a, J> {
    pub fn operations(&self) -> impl Iterator<Item = PatchOperation<'a, J>> {
        self.json.member("jsonPatches").elements().map(|json| PatchOperation {
            op: json.member("op").text().unwrap_or_default(),
            path: json.member("path").text(),
            source: ValueSource::of(json),
        })
    }
}

impl<'a, J: JsonRef<'a>> PatchSelector<'a, J> {
    /// Whether `matchResources` names the holder. A control plane has no worker class, so that is then ignored.
    pub fn selects(&self, holder: TemplateHolder, worker_class: &str) -> bool {
        let wanted = self.match_resources.member(holder.selector_name());
        if holder == TemplateHolder::ControlPlane {
            return wanted.is_true();
        }
        wanted.member("names").elements().filter_map(J::text).any(|pattern| matches_name(pattern, worker_class))
    }
}

/// A pattern may start or end with `*`.
fn matches_name(pattern: &str, name: &str) -> bool {
    pattern == name
        || pattern.strip_prefix('*').is_some_and(|end| name.ends_with(end))
        || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
}

impl<'a, J: JsonRef<'a>> ValueSource<'a, J> {
    fn of(operation: J) -> Self {
        let value_from = operation.member("valueFrom");
        if let Some(template) = value_from.member("template").text() {
            Self::Template(template)
        } else if let Some(name) = value_from.member("variable").text() {
            Self::Variable(name)
        } else {
            Self::Literal(operation.member("value"))
        }
    }

    /// What it can read.
    pub fn fields_used(&self) -> Vec<FieldChain> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Variable(name) => vec![chain_of(name)],
            Self::Template(text) => fields_used(text),
        }
    }
}
