//! Whether a Cluster gets a new template. The topology controller makes one, and so replaces the machines, whenever
//! the patched template's `spec` differs from that of its last copy.

use model::document::pointer;
use model::rollout::node_group::{PROVIDER_DECIDES, reference};
use model::rollout::{self, Defaults, Difference, control_plane, kubeadm};
use model::text::Quoted;
use serde_json::Value;

use super::class::Recipe;
use super::patches::{Holder, Step, Unresolved, read};
use super::variables;
use crate::Place;
use crate::plan::change::{Cause, Effect};
use crate::plan::documents::{Document, ReadYaml, title};
use crate::plan::draft::{replacement, sentence};

const MAY_BE_OVERWRITTEN: &str = "a patch whose result is not known writes there too";
const CONVERTED: &str = "the provider converts between its API versions";

/// A cause, before it is known which Cluster it is for.
#[derive(Clone)]
pub(super) struct Found {
    pub cause: Cause,
    /// The chain of the variable that brings it about. The cause's place is then that of the patch.
    pub variable: Option<Vec<String>>,
}

pub(super) struct Comparison<'c> {
    pub classes: [&'c Document; 2],
    pub recipes: [&'c Recipe; 2],
    pub data: [&'c Value; 2],
    pub holder: Holder,
    pub read_yaml: ReadYaml,
}

impl Comparison<'_> {
    pub(super) fn run(&self) -> Vec<Found> {
        let [old, new] = self.recipes;
        let moved = reference("", &old.reference, &new.reference);
        if [old, new].iter().any(|it| it.template.is_none()) && (moved.is_some() || new.template.is_some()) {
            let (title, doubt) = (self.title(), "the manifests do not have both templates to compare");
            let what = format!("the class {} {title}", if moved.is_some() { "now refers to" } else { "gains its" });
            return vec![Found { cause: replacement(self.reference_place(), what, Some(doubt)), variable: None }];
        }
        let [(before, open_before), (after, open_after)] = [0, 1].map(|side| self.patched(side));
        let are_open_alike = open_before.iter().map(|it| &it.inputs).eq(open_after.iter().map(|it| &it.inputs));
        let mut differences = self.differences(&before, &after);
        for difference in &mut differences {
            let mut open = open_before.iter().chain(&open_after);
            if open.any(|it| may_hide(it.step, difference, are_open_alike)) {
                difference.doubt.get_or_insert(MAY_BE_OVERWRITTEN);
            }
        }
        let first = differences.iter().min_by_key(|it| it.doubt.is_some());
        let is_new = |it: &&Unresolved<'_>| !open_before.iter().any(|old| old.inputs == it.inputs);
        let open = open_after.iter().find(is_new).or(open_after.first()).or(open_before.first());
        match (first, open) {
            (Some(first), _)
                if first.doubt != Some(MAY_BE_OVERWRITTEN) && (first.doubt.is_none() || are_open_alike) =>
            {
                self.changed_inputs(Some(first), first.doubt)
            }
            (_, Some(open)) if first.is_some() || !are_open_alike => self.changed_inputs(None, Some(&open.reason)),
            _ => Vec::from_iter(moved.map(|_| {
                let message = format!("the class now refers to {}, which comes to the same", self.title());
                Found {
                    cause: Cause { effect: Effect::InPlace, place: self.reference_place(), message },
                    variable: None,
                }
            })),
        }
    }

    fn title(&self) -> String {
        title(&self.recipes[1].reference["kind"], &self.recipes[1].reference["name"])
    }

    fn reference_place(&self) -> Place {
        self.classes[1].place(format!("{}/name", self.recipes[1].pointer))
    }

    fn patched(&self, side: usize) -> (Value, Vec<Unresolved<'_>>) {
        let recipe = self.recipes[side];
        let mut template = recipe.template.as_ref().map(|it| Value::clone(&it.json)).unwrap_or_default();
        let open =
            recipe.steps.iter().filter_map(|step| step.apply(&mut template, self.data[side], self.read_yaml)).collect();
        (template, open)
    }

    /// The fields are from the template's `spec.template.spec`, but for those of its `spec.template.metadata`.
    fn differences(&self, old: &Value, new: &Value) -> Vec<Difference> {
        let [from, to] = [old, new].map(|it| &it["spec"]["template"]["spec"]);
        let kind = self.recipes[1].kind();
        if self.holder == Holder::ControlPlane && kind.ends_with("ControlPlaneTemplate") {
            return control_plane::differences(kind, from, to);
        }
        let mut found = if self.recipes[0].kind() != kind {
            vec![Difference::new("/kind", &self.recipes[0].kind().into(), &kind.into())]
        } else if kubeadm::is_own(new) {
            kubeadm::differences("", from, to)
        } else {
            let is_converted = old["apiVersion"] != new["apiVersion"];
            let found = rollout::compare("", from, to, Defaults::Unknown).into_iter();
            let has_other_shape = |it: &Difference| is_converted && !it.is_plain_edit;
            found.map(|it| Difference { doubt: has_other_shape(&it).then_some(CONVERTED).or(it.doubt), ..it }).collect()
        };
        for field in ["/spec/template/metadata/labels", "/spec/template/metadata/annotations"] {
            let [from, to] = [old, new]
                .map(|it| Some(rollout::at(it, field)).filter(|it| it.as_object().is_some_and(|it| !it.is_empty())));
            found.extend(rollout::compare(
                field,
                from.unwrap_or(&Value::Null),
                to.unwrap_or(&Value::Null),
                Defaults::Known,
            ));
        }
        let doubt = match self.holder {
            Holder::MachinePool => Some(PROVIDER_DECIDES),
            _ => None,
        };
        found.into_iter().map(|it| it.doubted(doubt)).collect()
    }

    /// A cause for each of the three things that a patched template is made of, if it has changed.
    fn changed_inputs(&self, result: Option<&Difference>, doubt: Option<&str>) -> Vec<Found> {
        let ([old, new], kind) = (self.recipes, model::text::printable(self.recipes[1].kind(), 64));
        let outcome = result.map(|it| format!(", so in the {kind} {}", sentence(it))).unwrap_or_default();
        let found = |place, what, variable| Found { cause: replacement(place, what, doubt), variable };
        let mut causes = Vec::new();

        if let Some((before, after)) = old.template.as_ref().zip(new.template.as_ref())
            && let Some(first) = self.differences(&before.json, &after.json).iter().min_by_key(|it| it.doubt.is_some())
        {
            let start = if first.field.starts_with("/spec/") { "" } else { "/spec/template/spec" };
            causes.push(match reference("", &old.reference, &new.reference) {
                Some(_) => found(
                    self.reference_place(),
                    format!("the class now refers to {}, where {}", self.title(), sentence(first)),
                    None,
                ),
                None => found(
                    after.place_of(start, first),
                    format!("in the class's {}, {}", after.title(), sentence(first)),
                    None,
                ),
            });
        }
        let only_in = |side: usize| {
            let others = &self.recipes[1 - side].steps;
            let step =
                self.recipes[side].steps.iter().find(|step| !others.iter().any(|it| it.source == step.source))?;
            Some((side, step))
        };
        if let Some((side, step)) = only_in(1).or_else(|| only_in(0)) {
            let what = format!(
                "the patch {} {}",
                Quoted(&step.patch_name),
                if side == 1 { "is new or changed" } else { "no longer applies" }
            );
            causes.push(found(self.classes[side].place(&*step.pointer), what + &outcome, None));
        }
        for (step, chain) in self.changed_variables() {
            let [from, to] = self.data.map(|data| read(data, &chain));
            let what = variables::describe(&chain, from, to) + &outcome;
            causes.push(found(self.classes[1].place(&*step.pointer), what, Some(chain)));
        }
        if causes.is_empty() {
            causes.push(found(
                self.classes[1].place("/spec/patches"),
                format!("the patches change their order{outcome}"),
                None,
            ));
        }
        causes
    }

    /// Each with the first step that reads it.
    fn changed_variables(&self) -> Vec<(&Step, Vec<String>)> {
        let mut changed: Vec<(&Step, Vec<String>)> = Vec::new();
        for step in self.recipes[1].steps.iter().filter(|step| step.inputs(self.data[0]) != step.inputs(self.data[1])) {
            for chain in &step.uses {
                let [from, to] = self.data.map(|data| read(data, chain));
                // Where all of the data is read, the first difference in it names the variable.
                let Some(first) = rollout::compare("", from, to, Defaults::Known).into_iter().next() else { continue };
                let inside = pointer::steps(&first.inside).take_while(|it| it.parse::<usize>().is_err());
                let chain: Vec<_> = chain.iter().cloned().chain(inside).collect();
                if !changed.iter().any(|(_, known)| *known == chain) {
                    changed.push((step, chain));
                }
            }
        }
        changed
    }
}

/// Whether the step could make the two templates agree at this place.
fn may_hide(step: &Step, difference: &Difference, is_on_both_sides: bool) -> bool {
    if is_on_both_sides && step.path().ends_with("/-") {
        return false;
    }
    let pointer = difference.pointer();
    let written = step.path().strip_prefix("/spec/template/spec").unwrap_or(step.path());
    // Positions shift, and kubeadm's flags are a map in one API version and a list in the other.
    let is_container = |name: &&str| name.parse::<usize>().is_err() && *name != "-" && !name.ends_with("Args");
    let names = |pointer| str::split(pointer, '/').take_while(is_container);
    names(written).zip(names(&pointer)).all(|(a, b)| a == b)
}
