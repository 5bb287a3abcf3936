//! A ClusterClass with its templates, read once for all its Clusters.

use std::collections::HashMap;
use std::rc::Rc;

use model::rollout::first_set;
use serde_json::Value;

use super::patches::{self, Holder, Step};
use super::variables;
use crate::plan::documents::{Document, Documents, items, text};

pub(super) const LISTS: [(Holder, &str); 2] =
    [(Holder::MachineDeployment, "machineDeployments"), (Holder::MachinePool, "machinePools")];

pub(super) struct Class {
    pub document: Document,
    pub schema: Value,
    /// The control plane's has an empty name.
    parts: HashMap<Holder, HashMap<String, Part>>,
    /// Every template, the infrastructure cluster's too.
    pub recipes: Vec<Rc<Recipe>>,
}

/// A worker class, or the class's control plane.
pub(super) struct Part {
    pub pointer: String,
    pub json: Value,
    /// For the bootstrap config or the control plane, and for the machines.
    pub recipes: [Rc<Recipe>; 2],
}

/// How one template is made for a Cluster.
pub(super) struct Recipe {
    /// Of the reference, in the class.
    pub pointer: String,
    /// Null where the class has none, as for the machines of a hosted control plane.
    pub reference: Value,
    pub template: Option<Document>,
    pub steps: Vec<Rc<Step>>,
}

impl Class {
    pub(super) fn read(document: Document, documents: &Documents<'_>) -> Self {
        let (steps, spec) = (patches::steps(&document), document.spec());
        let mut recipes = Vec::new();
        let mut recipe = |pointer: &str, json: &Value, spellings: &[&'static str], holder: Option<(Holder, &str)>| {
            let (field, reference) = first_set(json, spellings);
            let selects = |step: &&Rc<Step>| {
                holder.is_some_and(|(holder, name)| !reference.is_null() && step.selects(reference, holder, name))
            };
            let recipe = Rc::new(Recipe {
                pointer: [pointer, field].concat(),
                reference: reference.clone(),
                template: documents.follow(reference, &document),
                steps: steps.iter().filter(selects).cloned().collect(),
            });
            recipes.push(Rc::clone(&recipe));
            recipe
        };
        recipe("/spec", spec, &["/infrastructure/templateRef", "/infrastructure/ref"], None);

        let mut parts: HashMap<_, HashMap<_, _>> = HashMap::new();
        let mut add = |holder, pointer: String, json: &Value, spellings: [[&'static str; 2]; 2]| {
            let name = text(&json["class"]);
            let recipes = spellings.map(|it| recipe(&pointer, json, &it, Some((holder, name))));
            parts.entry(holder).or_default().entry(name.to_owned()).or_insert(Part {
                pointer,
                json: json.clone(),
                recipes,
            });
        };
        let machines = ["/machineInfrastructure/templateRef", "/machineInfrastructure/ref"];
        add(
            Holder::ControlPlane,
            "/spec/controlPlane".to_owned(),
            &spec["controlPlane"],
            [["/templateRef", "/ref"], machines],
        );
        for (holder, list) in LISTS {
            for (at, worker) in items(&spec["workers"][list]).iter().enumerate() {
                let bootstrap = ["/bootstrap/templateRef", "/template/bootstrap/ref"];
                let machines = ["/infrastructure/templateRef", "/template/infrastructure/ref"];
                add(holder, format!("/spec/workers/{list}/{at}"), worker, [bootstrap, machines]);
            }
        }
        Self { schema: variables::schema(&document), parts, recipes, document }
    }

    pub(super) fn part(&self, holder: Holder, name: &str) -> Option<&Part> {
        self.parts.get(&holder)?.get(name)
    }

    /// Whether neither it nor any of its templates has changed.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let template = |recipe: &Rc<Recipe>| recipe.template.as_ref().map(|it| Rc::clone(&it.json));
        self.document.json == other.document.json
            && self.recipes.iter().map(template).eq(other.recipes.iter().map(template))
    }
}

impl Part {
    /// With its pointer from the part.
    pub(super) fn metadata(&self) -> (&'static str, &Value) {
        first_set(&self.json, &["/metadata", "/template/metadata"])
    }
}

impl Recipe {
    pub(super) fn kind(&self) -> &str {
        text(&self.reference["kind"])
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.reference == other.reference
            && self.template.as_ref().map(|it| &it.json) == other.template.as_ref().map(|it| &it.json)
            && self.steps.iter().map(|it| &it.source).eq(other.steps.iter().map(|it| &it.source))
    }

    pub(super) fn uses(&self, variable: &str) -> bool {
        self.steps.iter().flat_map(|step| &step.uses).any(|chain| chain.first().is_none_or(|it| it == variable))
    }
}
