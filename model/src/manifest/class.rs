//! A ClusterClass. Its patches are read in [`patches`](crate::patches).

use serde_json::{Value, json};

use super::fields::{Located, items, text};
use super::object::AnyObject;
use super::reference::ObjectReference;
use super::strategy::RolloutStrategy;
use crate::patches::TemplateHolder;

pub struct ClusterClassSpec<'v> {
    written: Located<'v>,
}

/// A worker class, or the class's `controlPlane`.
pub struct ClassEntry<'v> {
    pub holder: TemplateHolder,
    pub written: Located<'v>,
}

/// The two templates that machines are made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TemplateRole {
    /// A worker's bootstrap config, or the control plane's own template, which holds its bootstrap config.
    Bootstrap,
    Infrastructure,
}

impl TemplateRole {
    pub const BOTH: [Self; 2] = [Self::Bootstrap, Self::Infrastructure];

    /// Where a class's entry refers to the template, in `v1beta2` and in `v1beta1`.
    pub fn spellings(self, holder: TemplateHolder) -> &'static [&'static str] {
        let is_control_plane = holder == TemplateHolder::ControlPlane;
        match self {
            Self::Bootstrap if is_control_plane => &["/templateRef", "/ref"],
            Self::Bootstrap => &["/bootstrap/templateRef", "/template/bootstrap/ref"],
            Self::Infrastructure if is_control_plane => {
                &["/machineInfrastructure/templateRef", "/machineInfrastructure/ref"]
            }
            Self::Infrastructure => &["/infrastructure/templateRef", "/template/infrastructure/ref"],
        }
    }
}

impl<'v> ClusterClassSpec<'v> {
    pub fn of(class: AnyObject<'v>) -> Self {
        Self { written: class.spec() }
    }

    /// The template of the infrastructure cluster, which has no machines.
    pub fn cluster_infrastructure(&self) -> ObjectReference<'v> {
        ObjectReference::new(self.written.first_set(&["/infrastructure/templateRef", "/infrastructure/ref"]))
    }

    /// The control plane, and then the worker classes.
    pub fn entries(&self) -> Vec<ClassEntry<'v>> {
        let holder = TemplateHolder::ControlPlane;
        let mut entries = vec![ClassEntry { holder, written: self.written.at(holder.field()) }];
        for holder in TemplateHolder::WORKERS {
            entries.extend(self.written.at(holder.field()).items().map(|written| ClassEntry { holder, written }));
        }
        entries
    }

    /// An OpenAPI schema that has each variable as a property.
    pub fn schema_of_variables(&self) -> Value {
        let definitions = items(&self.written.value["variables"]).iter();
        let properties: Value =
            definitions.map(|it| (text(&it["name"]), it["schema"]["openAPIV3Schema"].clone())).collect();
        json!({ "properties": properties })
    }

    /// Where a variable is defined, or else the list of them.
    pub fn pointer_to_variable(&self, name: &str) -> String {
        let definitions = self.written.at("/variables");
        definitions.item_named(name).unwrap_or(definitions).pointer
    }
}

impl<'v> ClassEntry<'v> {
    /// Empty for the control plane.
    pub fn name(&self) -> &'v str {
        text(&self.written.value["class"])
    }

    pub fn template(&self, role: TemplateRole) -> ObjectReference<'v> {
        ObjectReference::new(self.written.first_set(role.spellings(self.holder)))
    }

    /// The labels and annotations that it gives its groups.
    pub fn metadata(&self) -> Located<'v> {
        self.written.first_set(&["/metadata", "/template/metadata"])
    }

    pub fn has_failure_domains_of(&self, other: &ClassEntry<'_>) -> bool {
        ["failureDomain", "failureDomains"].iter().all(|name| self.written.value[name] == other.written.value[name])
    }

    pub(super) fn strategy(&self) -> RolloutStrategy<'v> {
        RolloutStrategy::of(self.written.value)
    }
}
