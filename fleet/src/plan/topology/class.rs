//! A ClusterClass with its templates and patches, read once for all its Clusters.

use std::collections::HashMap;
use std::rc::Rc;

use model::manifest::{ClassEntry, ClusterClassSpec, ObjectReference, TemplateRole};
use model::patches::TemplateHolder;
use serde_json::Value;

use super::patch_step::PatchStep;
use crate::ObjectId;
use crate::plan::declared::Declared;
use crate::plan::planner::Planner;
use crate::plan::references::HeldReference;

pub(super) struct ResolvedClass<'a> {
    pub declared: Declared<'a>,
    /// See [`ClusterClassSpec::schema_of_variables`].
    pub schema: Value,
    cluster_infrastructure: ClassTemplate<'a>,
    entries: Vec<EntryClass<'a>>,
    /// Into `entries`. Of two with one name, the first counts.
    positions: HashMap<EntryClassName<'a>, usize>,
}

/// What a topology's entry is made from: its worker class, or the class's control plane.
pub(super) struct EntryClass<'a> {
    pub id: EntryClassId,
    /// The ClusterClass that it is written in.
    pub owner: Declared<'a>,
    pub view: ClassEntry<'a>,
    /// See [`TemplateRole::Bootstrap`].
    pub bootstrap: ClassTemplate<'a>,
    pub infrastructure: ClassTemplate<'a>,
}

/// Tells an [`EntryClass`] from all others, on both sides of the change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EntryClassId {
    class: ObjectId,
    position: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct EntryClassName<'a> {
    holder: TemplateHolder,
    /// Empty for the control plane.
    name: &'a str,
}

/// One of a class's templates, with the patches that select it.
pub(super) struct ClassTemplate<'a> {
    /// It is not set where the class has no such template, as for the machines of a hosted control plane.
    pub reference: HeldReference<'a>,
    /// `None` if it is not among the manifests.
    pub object: Option<Declared<'a>>,
    pub steps: Vec<Rc<PatchStep<'a>>>,
}

impl<'a> ResolvedClass<'a> {
    pub(super) fn read(planner: &Planner<'a>, class: Declared<'a>) -> Self {
        let spec = ClusterClassSpec::of(class.view);
        let steps: Vec<_> = PatchStep::all_of(class.view).into_iter().map(Rc::new).collect();
        let template = |to: ObjectReference<'a>, steps| {
            let reference = HeldReference { holder: class, to };
            ClassTemplate { object: reference.follow(planner), reference, steps }
        };
        let patched_template = |entry: &ClassEntry<'a>, role| {
            let reference = entry.template(role);
            let selects = |step: &&Rc<PatchStep<'a>>| step.selects(&reference, entry.holder, entry.name());
            let steps = if reference.is_set() { steps.iter().filter(selects).cloned().collect() } else { Vec::new() };
            template(reference, steps)
        };

        let mut entries = Vec::new();
        let mut positions = HashMap::new();
        for (position, view) in spec.entries().into_iter().enumerate() {
            positions.entry(EntryClassName { holder: view.holder, name: view.name() }).or_insert(position);
            entries.push(EntryClass {
                id: EntryClassId { class: class.object.id(), position },
                owner: class,
                bootstrap: patched_template(&view, TemplateRole::Bootstrap),
                infrastructure: patched_template(&view, TemplateRole::Infrastructure),
                view,
            });
        }
        Self {
            declared: class,
            schema: spec.schema_of_variables(),
            cluster_infrastructure: template(spec.cluster_infrastructure(), Vec::new()),
            entries,
            positions,
        }
    }

    /// The control plane's `name` is empty.
    pub(super) fn entry(&'a self, holder: TemplateHolder, name: &'a str) -> Option<&'a EntryClass<'a>> {
        self.positions.get(&EntryClassName { holder, name }).map(|position| &self.entries[*position])
    }

    /// Every template that it names, the infrastructure cluster's too.
    pub(super) fn templates(&self) -> impl Iterator<Item = &ClassTemplate<'a>> {
        let of_entries = self.entries.iter().flat_map(|entry| TemplateRole::BOTH.map(|role| entry.template(role)));
        std::iter::once(&self.cluster_infrastructure).chain(of_entries)
    }
}

impl<'a> EntryClass<'a> {
    pub(super) fn template(&self, role: TemplateRole) -> &ClassTemplate<'a> {
        match role {
            TemplateRole::Bootstrap => &self.bootstrap,
            TemplateRole::Infrastructure => &self.infrastructure,
        }
    }
}

impl<'a> ClassTemplate<'a> {
    pub(super) fn kind(&self) -> &'a str {
        self.reference.to.kind
    }

    /// Before it is patched. `None` if it is not among the manifests.
    pub(super) fn json(&self) -> Option<&'a Value> {
        self.object.map(|object| object.json)
    }

    /// Whether some patch of it can read the variable.
    pub(super) fn uses(&self, variable: &str) -> bool {
        let mut chains = self.steps.iter().flat_map(|step| &step.uses);
        chains.any(|chain| chain.first().is_none_or(|name| name == variable))
    }
}
