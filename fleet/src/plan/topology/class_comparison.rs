//! What two classes, or two of their entries, differ in, whichever Cluster uses them.

use std::collections::{HashMap, HashSet};

use model::Change;
use model::manifest::TemplateRole;
use model::rollout::node_group::{NEVER_IN_PLACE_IN_CLASS, NEVER_IN_PLACE_IN_ENTRY};

use super::class::{ClassTemplate, EntryClass, ResolvedClass};
use crate::Sourced;
use crate::plan::in_place;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::{InPlaceEdit, KindAndName};
use crate::plan::planner::Planner;

/// A Cluster's old class against its new one.
pub(super) struct ClassComparison {
    /// Whether neither the class nor any of its templates has changed. It holds too where neither side has the class.
    pub is_same: bool,
    /// The first template that the change has removed or misspelled, with the place of its name in the class.
    pub lost_template: Option<Sourced<KindAndName>>,
}

/// An entry's old worker class against its new one, or the same for the control plane.
pub(super) struct EntryClassComparison {
    has_same_bootstrap: bool,
    has_same_infrastructure: bool,
    pub has_same_failure_domains: bool,
    pub in_place_edits: Vec<Sourced<Cause>>,
}

impl ClassComparison {
    pub(super) fn new(planner: &Planner<'_>, classes: Change<Option<&ResolvedClass<'_>>>) -> Self {
        let Some(classes) = classes.both() else {
            return Self { is_same: classes.latest().is_none(), lost_template: None };
        };
        let templates = classes.map(|class| class.templates().map(ClassTemplate::json));
        Self {
            is_same: classes.map(|class| class.declared.json).is_equal() && templates.before.eq(templates.after),
            lost_template: lost_template(planner, classes),
        }
    }
}

/// A reference that leads nowhere is a fault only if the base kept templates of that kind among its manifests.
fn lost_template(planner: &Planner<'_>, classes: Change<&ResolvedClass<'_>>) -> Option<Sourced<KindAndName>> {
    let mut kinds_in_base = HashSet::new();
    let mut names_out_of_sight: HashMap<&str, HashSet<&str>> = HashMap::new();
    for template in classes.before.templates() {
        if template.object.is_some() {
            kinds_in_base.insert(template.kind());
        } else {
            names_out_of_sight.entry(template.kind()).or_default().insert(template.reference.to.name);
        }
    }
    let is_lost = |template: &&ClassTemplate<'_>| {
        let reference = &template.reference;
        let was_out_of_sight =
            names_out_of_sight.get(template.kind()).is_some_and(|names| names.contains(reference.to.name));
        !was_out_of_sight
            && reference.is_lost(planner, classes.before.declared, kinds_in_base.contains(template.kind()))
    };
    let lost = &classes.after.templates().find(is_lost)?.reference;
    Some(Sourced { value: lost.kind_and_name(), place: lost.place_of_name() })
}

impl EntryClassComparison {
    pub(super) fn new(classes: Change<&EntryClass<'_>>) -> Self {
        let owners = classes.map(|class| class.owner);
        let metadata = classes.map(|class| class.view.metadata());
        let entries = classes.map(|class| &class.view.written);
        let compared_elsewhere = [&NEVER_IN_PLACE_IN_ENTRY[..], &NEVER_IN_PLACE_IN_CLASS].concat();
        let mut in_place_edits = in_place::of_section(owners, metadata.as_ref(), &[], InPlaceEdit::InClass);
        in_place_edits.extend(in_place::of_section(owners, entries, &compared_elsewhere, InPlaceEdit::InClass));
        Self {
            has_same_bootstrap: is_same_template(classes.map(|class| &class.bootstrap)),
            has_same_infrastructure: is_same_template(classes.map(|class| &class.infrastructure)),
            has_same_failure_domains: classes.after.view.has_failure_domains_of(&classes.before.view),
            in_place_edits,
        }
    }

    /// Whether the same data makes the same template on both sides.
    pub(super) fn has_same_template(&self, role: TemplateRole) -> bool {
        match role {
            TemplateRole::Bootstrap => self.has_same_bootstrap,
            TemplateRole::Infrastructure => self.has_same_infrastructure,
        }
    }
}

fn is_same_template(templates: Change<&ClassTemplate<'_>>) -> bool {
    let steps = templates.map(|template| template.steps.iter().map(|step| step.source));
    templates.map(|template| template.reference.to.written.value).is_equal()
        && templates.map(ClassTemplate::json).is_equal()
        && steps.before.eq(steps.after)
}
