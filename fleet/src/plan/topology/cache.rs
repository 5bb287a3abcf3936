//! The comparisons that many Clusters share. Each is made once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use model::Change;
use model::manifest::TemplateRole;
use serde_json::Value;

use super::class::{EntryClass, EntryClassId, ResolvedClass};
use super::class_comparison::{ClassComparison, EntryClassComparison};
use super::template_comparison::TemplateComparison;
use crate::plan::outcome::Cause;
use crate::plan::planner::Planner;
use crate::{ObjectId, Sourced};

#[derive(Default)]
pub(super) struct ComparisonCache {
    classes: Memo<Change<Option<ObjectId>>, ClassComparison>,
    entry_classes: Memo<Change<EntryClassId>, EntryClassComparison>,
    templates: Memo<TemplateInputs, Vec<Sourced<Cause>>>,
}

/// All that a [`TemplateComparison`] rests on.
#[derive(PartialEq, Eq, Hash)]
struct TemplateInputs {
    entry_classes: Change<EntryClassId>,
    role: TemplateRole,
    /// What each patch reads, as JSON text, which takes less memory than its values do.
    data_read: Change<String>,
}

impl ComparisonCache {
    pub(super) fn of_classes(
        &self,
        planner: &Planner<'_>,
        classes: Change<Option<&ResolvedClass<'_>>>,
    ) -> Rc<ClassComparison> {
        let ids = classes.map_present(|class| class.declared.object.id());
        self.classes.get_or_make(ids, || ClassComparison::new(planner, classes))
    }

    pub(super) fn of_entry_classes(&self, classes: Change<&EntryClass<'_>>) -> Rc<EntryClassComparison> {
        self.entry_classes.get_or_make(classes.map(|class| class.id), || EntryClassComparison::new(classes))
    }

    /// `comparison` is of the templates that have this role in these classes.
    pub(super) fn of_templates(
        &self,
        classes: Change<&EntryClass<'_>>,
        role: TemplateRole,
        comparison: &TemplateComparison<'_>,
    ) -> Rc<Vec<Sourced<Cause>>> {
        let data_read = comparison.templates.zip_with(comparison.data, |template, data| {
            template.steps.iter().map(|step| step.inputs(data)).collect::<Value>().to_string()
        });
        let inputs = TemplateInputs { entry_classes: classes.map(|class| class.id), role, data_read };
        self.templates.get_or_make(inputs, || comparison.causes())
    }
}

/// A map that fills itself.
struct Memo<K, V>(RefCell<HashMap<K, Rc<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    fn get_or_make(&self, key: K, make: impl FnOnce() -> V) -> Rc<V> {
        Rc::clone(self.0.borrow_mut().entry(key).or_insert_with(|| Rc::new(make())))
    }
}
