//! Whether one of an entry's templates is another once it is patched, and what has brought that about.

use std::collections::HashSet;

use model::Change;
use model::document::pointer;
use model::go_template::FieldChain;
use model::patches::{TemplateHolder, value_at};
use model::rollout::{self, Difference, Doubt, FieldDefaults, most_certain, template, worth_showing};
use serde_json::Value;

use super::class::ClassTemplate;
use super::patch_step::{PatchStep, StepData, UnresolvedStep};
use super::variables;
use crate::plan::builder::MOST_CAUSES;
use crate::plan::cloud_control_plane::may_reach_nodes;
use crate::plan::input::ReadYaml;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::{
    Blocker, FieldEdits, InPlaceEdit, PatchInput, PatchResult, Trigger, Uncertainty, Unforeseeable,
};
use crate::plan::references;
use crate::{Place, Sourced};

pub(super) struct TemplateComparison<'a> {
    pub templates: Change<&'a ClassTemplate<'a>>,
    /// What the patches read.
    pub data: Change<&'a Value>,
    pub holder: TemplateHolder,
    pub read_yaml: ReadYaml,
}

/// A template with every patch applied whose result is known.
struct PatchedTemplate<'a> {
    json: Value,
    unresolved: Vec<UnresolvedStep<'a>>,
}

impl<'a> TemplateComparison<'a> {
    /// Every place is in the class or its templates, so that the result holds for each Cluster with the same data.
    pub(super) fn causes(&self) -> Vec<Sourced<Cause>> {
        if let Some(cause) = self.out_of_sight() {
            return vec![cause];
        }
        let patched = self.templates.zip_with(self.data, |template, data| self.patch(template, data));
        let unresolved = patched.as_ref().map(|patched| &patched.unresolved[..]);
        if let Some(UnresolvedStep { step, .. }) = unresolved.after.iter().find(|step| step.fails()) {
            let blocker = Blocker::PatchFails { name: step.patch_name.to_owned() };
            return vec![Cause::Blocked(blocker).at(self.place_in_class(&step.pointer))];
        }
        // Steps that are tried alike on both sides do the same on both, whatever that is.
        let attempts = unresolved.map(|steps| steps.iter().map(|step| &step.attempt));
        let are_tried_alike = attempts.before.eq(attempts.after);

        let mut differences = self.differences(patched.as_ref().map(|patched| &patched.json));
        let unknown_writes = UnknownWrites::of(unresolved, are_tried_alike);
        for difference in &mut differences {
            if unknown_writes.may_hide(difference) {
                difference.doubt.get_or_insert(Doubt::MayBeOverwritten);
            }
        }
        // A difference is the answer, unless an unresolved step has as much to say.
        let is_answer = |difference: &&Difference| match difference.doubt {
            None => true,
            Some(Doubt::MayBeOverwritten) => false,
            Some(_) => are_tried_alike,
        };
        if let Some(difference) = most_certain(&differences).filter(is_answer) {
            return self.changed_inputs(FieldEdits::of(&differences), difference.doubt.map(Uncertainty::Doubt));
        }
        if let Some(step) = step_to_blame(unresolved).filter(|_| !differences.is_empty() || !are_tried_alike) {
            return self.changed_inputs(None, Some(step.uncertainty()));
        }
        let reference = &self.templates.after.reference;
        let equal =
            || Cause::InPlace(InPlaceEdit::EqualTemplate(reference.kind_and_name())).at(reference.place_of_name());
        Vec::from_iter(self.is_moved().then(equal))
    }

    /// The same for a control plane that a cloud runs. An edit to its template itself is a change of its own.
    pub(super) fn causes_in_cloud_control_plane(&self) -> Vec<Sourced<Cause>> {
        let patched = self.templates.zip_with(self.data, |template, data| self.patch(template, data));
        let unresolved = patched.as_ref().map(|patched| {
            let field = |it: &UnresolvedStep<'_>| pointer::steps(it.step.path().strip_prefix(template::SPEC)?).next();
            Vec::from_iter(patched.unresolved.iter().filter(|it| field(it).is_none_or(|field| may_reach_nodes(&field))))
        });
        let attempts = unresolved.as_ref().map(|steps| steps.iter().map(|step| &step.attempt));
        if !attempts.before.eq(attempts.after)
            && let Some(step) = unresolved.after.first().or(unresolved.before.first())
        {
            return self.changed_inputs(None, Some(step.uncertainty()));
        }

        let compare = |json: Change<&Value>| rollout::compare("", json.at(template::SPEC), FieldDefaults::Unknown);
        let unpatched = self.templates.map(ClassTemplate::json).both().filter(|_| !self.is_moved());
        let edited: HashSet<_> = unpatched.into_iter().flat_map(compare).map(|it| it.pointer()).collect();
        let mut differences = compare(patched.as_ref().map(|patched| &patched.json));
        differences.retain(|it| may_reach_nodes(it.first_key()) && !edited.contains(&it.pointer()));

        let input = self.changed_patch().or_else(|| self.changed_variables().into_iter().next());
        let place = input.map_or_else(|| self.templates.after.reference.place_of_name(), |input| input.place);
        let cause = |difference: &Difference| Cause::Unknown(Unforeseeable::MayReachNodes(difference.into()));
        let causes = worth_showing(&differences).map(|difference| cause(difference).at(place.clone()));
        causes.chain(self.out_of_sight()).collect()
    }

    fn is_moved(&self) -> bool {
        references::is_moved(self.templates.map(|template| &template.reference))
    }

    /// The cause for a template that may be another, and that the manifests do not have on both sides.
    fn out_of_sight(&self) -> Option<Sourced<Cause>> {
        let reference = &self.templates.after.reference;
        let trigger = match self.templates.map(|template| template.object) {
            Change { before: Some(_), after: Some(_) } => return None,
            _ if self.is_moved() => Trigger::OtherTemplate { template: reference.kind_and_name(), edits: None },
            Change { before: None, after: Some(_) } => Trigger::TemplateArrives(reference.kind_and_name()),
            Change { before: Some(_), after: None } => Trigger::TemplateLeaves(reference.kind_and_name()),
            // It is kept elsewhere all along, so only its patches can have changed.
            Change { before: None, after: None } => return None,
        };
        Some(Cause::rollout(trigger, Some(Doubt::TemplateOutOfSight)).at(reference.place_of_name()))
    }

    fn patch(&self, template: &'a ClassTemplate<'a>, data: &Value) -> PatchedTemplate<'a> {
        let mut json = template.json().cloned().unwrap_or_default();
        let data = StepData::new(data);
        let unresolved =
            template.steps.iter().filter_map(|step| step.apply(&mut json, &data, self.read_yaml)).collect();
        PatchedTemplate { json, unresolved }
    }

    fn differences(&self, json: Change<&Value>) -> Vec<Difference> {
        template::in_topology(self.holder, self.templates.map(ClassTemplate::kind), json)
    }

    /// A cause for each thing that has changed, of those that a patched template is made of: the template, the patches
    /// and the variables. `result` is how the patched templates differ, if that is known.
    fn changed_inputs(&self, result: Option<FieldEdits>, doubt: Option<Uncertainty>) -> Vec<Sourced<Cause>> {
        let mut triggers = Vec::from_iter(self.changed_template());
        let mut inputs = Vec::from_iter(self.changed_patch());
        inputs.extend(self.changed_variables());
        if triggers.is_empty() && inputs.is_empty() {
            inputs.push(Sourced { value: PatchInput::Order, place: self.place_in_class("/spec/patches") });
        }
        let template_kind = self.templates.after.kind();
        let result = result.map(|edits| PatchResult { template_kind: template_kind.to_owned(), edits });
        for Sourced { value: input, place } in inputs {
            triggers.push(Sourced { value: Trigger::Patches { input, result: result.clone() }, place });
        }
        triggers.into_iter().map(|it| Cause::Rollout { trigger: it.value, doubt: doubt.clone() }.at(it.place)).collect()
    }

    /// How the template differs before it is patched.
    fn changed_template(&self) -> Option<Sourced<Trigger>> {
        let objects = self.templates.map(|template| template.object).both()?;
        let differences = self.differences(objects.map(|object| object.json));
        let (difference, edits) = most_certain(&differences).zip(FieldEdits::of(&differences))?;
        let reference = &self.templates.after.reference;
        Some(if self.is_moved() {
            let value = Trigger::OtherTemplate { template: reference.kind_and_name(), edits: Some(edits) };
            Sourced { value, place: reference.place_of_name() }
        } else {
            let value = Trigger::InTemplate { template: objects.after.kind_and_name(), edits };
            Sourced { value, place: objects.after.place(template::pointer_from_root(difference)) }
        })
    }

    /// The first step that only the new class has, or else the first that only the old one has.
    fn changed_patch(&self) -> Option<Sourced<PatchInput>> {
        let Change { before: old, after: new } = self.templates;
        if let Some(step) = first_step_only_in(new, old) {
            let value = PatchInput::NewOrChangedPatch { name: step.patch_name.to_owned() };
            return Some(Sourced { value, place: self.place_in_class(&step.pointer) });
        }
        let step = first_step_only_in(old, new)?;
        let value = PatchInput::DroppedPatch { name: step.patch_name.to_owned() };
        Some(Sourced { value, place: old.reference.holder.place(&step.pointer) })
    }

    /// Each variable that a step reads and that has another value, with the place of the first such step.
    fn changed_variables(&self) -> Vec<Sourced<PatchInput>> {
        let mut seen = HashSet::new();
        let mut changed = Vec::new();
        let steps = self.templates.after.steps.iter();
        for step in steps.filter(|step| self.data.map(|data| step.inputs(data)).differs()) {
            for chain in step.uses.iter().filter_map(|used| self.first_difference_below(used)) {
                if changed.len() < MOST_CAUSES && seen.insert(chain.clone()) {
                    let values = self.data.map(|data| value_at(data, &chain));
                    let place = self.place_in_class(&step.pointer);
                    changed.push(Sourced { value: variables::as_changed_input(chain, values), place });
                }
            }
        }
        changed
    }

    /// Lengthens a chain to the first field below it that differs, or to the list that this is in. So a step that reads
    /// all of the data still names a variable.
    fn first_difference_below(&self, chain: &[String]) -> Option<FieldChain> {
        let differences = rollout::compare("", self.data.map(|data| value_at(data, chain)), FieldDefaults::Known);
        let fields = pointer::steps(&differences.first()?.inside).take_while(|step| step.parse::<usize>().is_err());
        Some(chain.iter().cloned().chain(fields).collect())
    }

    /// In the new class.
    fn place_in_class(&self, pointer: &str) -> Place {
        self.templates.after.reference.holder.place(pointer)
    }
}

fn first_step_only_in<'a>(template: &'a ClassTemplate<'a>, other: &ClassTemplate<'a>) -> Option<&'a PatchStep<'a>> {
    let in_other: HashSet<_> = other.steps.iter().map(|step| step.source).collect();
    template.steps.iter().map(|step| &**step).find(|step| !in_other.contains(&step.source))
}

/// The first unresolved step that the old side did not try in the same way, or else any.
fn step_to_blame<'s, 'a>(unresolved: Change<&'s [UnresolvedStep<'a>]>) -> Option<&'s UnresolvedStep<'a>> {
    let Change { before, after } = unresolved;
    let tried: HashSet<_> = before.iter().map(|old| &old.attempt).collect();
    after.iter().find(|step| !tried.contains(&step.attempt)).or(after.first()).or(before.first())
}

/// Where the unresolved steps write, each as its [`keys_above_lists`].
#[derive(Default)]
struct UnknownWrites<'a> {
    fields: HashSet<Vec<&'a str>>,
    /// Those fields, and each that they are in.
    with_parents: HashSet<Vec<&'a str>>,
}

impl<'a> UnknownWrites<'a> {
    fn of(unresolved: Change<&[UnresolvedStep<'a>]>, are_tried_alike: bool) -> Self {
        let mut writes = Self::default();
        for path in unresolved.before.iter().chain(unresolved.after).map(|it| it.step.path()) {
            let appends_to_list = path.ends_with("/-");
            if !(are_tried_alike && appends_to_list) {
                let keys: Vec<_> = keys_above_lists(path.strip_prefix(template::SPEC).unwrap_or(path)).collect();
                writes.with_parents.extend((0..=keys.len()).map(|length| keys[..length].to_vec()));
                writes.fields.insert(keys);
            }
        }
        writes
    }

    /// Whether one of them could make the two templates agree where they now differ.
    fn may_hide(&self, difference: &Difference) -> bool {
        let pointer = difference.pointer();
        let keys: Vec<_> = keys_above_lists(&pointer).collect();
        self.with_parents.contains(&keys) || (0..keys.len()).any(|length| self.fields.contains(&keys[..length]))
    }
}

/// The start of a pointer, as far as it means the same in any template. Positions in a list shift, and kubeadm's flags
/// are a map in one API version and a list in the other.
fn keys_above_lists(pointer: &str) -> impl Iterator<Item = &str> {
    /// No template is deeper, and the work grows with the square of the depth.
    const MOST_KEYS: usize = 32;
    let is_key = |step: &&str| step.parse::<usize>().is_err() && *step != "-" && !step.ends_with("Args");
    pointer.split('/').take_while(is_key).take(MOST_KEYS)
}
