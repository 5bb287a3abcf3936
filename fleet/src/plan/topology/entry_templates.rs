//! What becomes of one entry's templates, where the manifests have its class on both sides.

use std::borrow::Cow;
use std::cell::LazyCell;

use model::Change;
use model::manifest::{ClusterClassSpec, TemplateRole};
use model::patches::builtin;

use super::class::EntryClass;
use super::cluster::ResolvedEntry;
use super::cluster_update::ClusterUpdate;
use super::patch_data;
use super::template_comparison::TemplateComparison;
use crate::Sourced;
use crate::plan::builder::ChangeBuilder;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::{InPlaceEdit, PatchInput, Trigger};

/// Adds the causes in both templates. `classes` are those of the entries.
pub(super) fn add(
    update: &ClusterUpdate<'_>,
    entries: Change<&ResolvedEntry<'_>>,
    classes: Change<&EntryClass<'_>>,
    change: &mut ChangeBuilder,
) {
    let reads_builtin =
        classes.any(|class| TemplateRole::BOTH.iter().any(|role| class.template(*role).uses(builtin::NAME)));
    let has_same_data = update.is_untouched && !reads_builtin;
    // Where neither template needs comparing, the data is never made.
    let data = LazyCell::new(|| {
        entries.zip_with(update.variables.values.as_ref(), |entry, variables| match reads_builtin {
            true => Cow::Owned(patch_data::with_builtin(entry, variables)),
            false => patch_data::without_builtin(entry, variables),
        })
    });
    for role in TemplateRole::BOTH {
        if has_same_data && update.cache.of_entry_classes(classes).has_same_template(role) {
            continue;
        }
        let data = Change { before: &*data.before, after: &*data.after };
        let comparison = TemplateComparison {
            templates: classes.map(|class| class.template(role)),
            data,
            holder: entries.after.view.holder,
            read_yaml: update.planner.input.read_yaml,
        };
        let causes = update.cache.of_templates(classes, role, &comparison);
        change.extend(causes.iter().map(|cause| for_entry(cause.clone(), entries)));

        for variable in update.variables.kept_defaults.iter().filter(|name| comparison.templates.after.uses(name)) {
            let class = classes.after.owner;
            let place = class.place(ClusterClassSpec::of(class.view).pointer_to_variable(variable));
            change.add(Cause::InPlace(InPlaceEdit::DefaultKept { variable: variable.clone() }), place);
        }
    }
}

/// Turns a cause that holds for any Cluster into one for this entry, at the line of the Cluster that brings it about.
fn for_entry(cause: Sourced<Cause>, entries: Change<&ResolvedEntry<'_>>) -> Sourced<Cause> {
    let of_variable = match &cause.value {
        Cause::Rollout { trigger: Trigger::Patches { input: PatchInput::Variable { chain, .. }, .. }, .. } => {
            patch_data::place_of_variable(entries, chain)
        }
        _ => None,
    };
    let worker_classes = entries.map(ResolvedEntry::worker_class);
    if worker_classes.is_equal() || matches!(cause.value, Cause::Blocked(_)) {
        return cause.value.at(of_variable.unwrap_or(cause.place));
    }
    let moved =
        Cause::OtherWorkerClass { names: worker_classes.map(str::to_owned), consequence: Box::new(cause.value) };
    moved.at(of_variable.unwrap_or_else(|| entries.after.place_of_worker_class()))
}
