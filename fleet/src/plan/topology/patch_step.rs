//! A class's patches, applied to one template as Cluster API's patch engine does.

use std::cell::OnceCell;
use std::rc::Rc;

use model::go_template::{Allowance, FieldChain, GoTemplate, NotUnderstood, TemplateData};
use model::manifest::{AnyObject, ObjectReference};
use model::patches::{
    ClassPatch, ExternalPatch, PatchOperation, PatchSelector, TemplateHolder, ValueSource, builtin, look_up, value_at,
};
use model::syntax::placeholder;
use serde_json::{Value, json};

use crate::plan::input::ReadYaml;
use crate::plan::outcome::cause::{Uncertainty, WhyUnresolved};

/// By one Go template. Real ones copy a few thousand.
const MOST_BYTES_COPIED: usize = 128 << 20;

/// One item of `jsonPatches`, or a whole external patch.
pub(super) struct PatchStep<'a> {
    /// In the class.
    pub pointer: String,
    pub patch_name: &'a str,
    pub source: StepSource<'a>,
    /// What it or its condition can read.
    pub uses: Vec<FieldChain>,
    /// `None` for an external patch, which is handed every template.
    selector: Option<PatchSelector<'a, &'a Value>>,
    parsed_condition: Option<Rc<GoTemplate>>,
    parsed_value: Option<GoTemplate>,
}

/// All that decides what a step does, but for the data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StepSource<'a> {
    enabled_if: Option<&'a str>,
    action: StepAction<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum StepAction<'a> {
    Inline(PatchOperation<'a, &'a Value>),
    External(ExternalPatch<'a, &'a Value>),
}

/// What the steps of one template read.
pub(super) struct StepData<'d> {
    variables: &'d Value,
    /// The same as Go's templates have it, once one has asked.
    for_templates: OnceCell<TemplateData>,
}

/// A step whose result is not known.
pub(super) struct UnresolvedStep<'a> {
    pub step: &'a PatchStep<'a>,
    why: WhyUnresolved,
    /// Two steps with equal attempts do the same, whatever that is.
    pub attempt: Attempt<'a>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Attempt<'a> {
    /// The operation could not be worked out from these inputs.
    Render { source: StepSource<'a>, inputs: Value },
    /// This operation could not be applied.
    Apply(Value),
}

impl<'a> PatchStep<'a> {
    /// In the order in which they are applied.
    pub(super) fn all_of(class: AnyObject<'a>) -> Vec<Self> {
        let mut steps = Vec::new();
        for (position, patch) in ClassPatch::all_of(class.json).enumerate() {
            let pointer = format!("/spec/patches/{position}");
            let parsed_condition = patch.enabled_if.map(|text| Rc::new(GoTemplate::parse(text)));
            let fields_in_condition = patch.fields_in_condition();
            let step = |pointer, selector, action: StepAction<'a>| Self {
                pointer,
                patch_name: patch.name,
                source: StepSource { enabled_if: patch.enabled_if, action },
                uses: [action.fields_used(), fields_in_condition.clone()].concat(),
                selector,
                parsed_condition: parsed_condition.clone(),
                parsed_value: action.template().map(GoTemplate::parse),
            };
            if let Some(external) = patch.external() {
                steps.push(step(format!("{pointer}/external"), None, StepAction::External(external)));
            }
            for (position, definition) in patch.definitions().enumerate() {
                for (index, operation) in definition.operations().enumerate() {
                    let pointer = format!("{pointer}/definitions/{position}/jsonPatches/{index}");
                    steps.push(step(pointer, Some(definition.selector), StepAction::Inline(operation)));
                }
            }
        }
        steps
    }

    /// Whether it is applied to this template of this worker class, or of the control plane.
    pub(super) fn selects(&self, template: &ObjectReference<'_>, holder: TemplateHolder, worker_class: &str) -> bool {
        self.selector.is_none_or(|selector| {
            selector.kind == template.kind
                && selector.api_version == template.api_version()
                && selector.selects(holder, worker_class)
        })
    }

    /// Where it writes, as a pointer into the template. Empty for an external patch, which may write anywhere.
    pub(super) fn path(&self) -> &str {
        match self.source.action {
            StepAction::Inline(operation) => operation.path.unwrap_or_default(),
            StepAction::External(_) => "",
        }
    }

    /// A list of the values that it can read.
    pub(super) fn inputs(&self, data: &Value) -> Value {
        let mut inputs: Vec<_> = self.uses.iter().map(|chain| value_at(data, chain).clone()).collect();
        if let (StepAction::External(_), Some(all_data)) = (self.source.action, inputs.first_mut()) {
            remove_counts(all_data);
        }
        inputs.into()
    }

    /// Applies it, if it is enabled. Where its result is not known, the template stays as it was.
    pub(super) fn apply(
        &self,
        template: &mut Value,
        data: &StepData<'_>,
        read_yaml: ReadYaml,
    ) -> Option<UnresolvedStep<'_>> {
        let operation = match self.operation(data, read_yaml) {
            Ok(operation) => operation?,
            Err(why) => {
                let attempt = Attempt::Render { source: self.source, inputs: self.inputs(data.variables) };
                return Some(UnresolvedStep { step: self, why, attempt });
            }
        };
        let is_applied =
            serde_json::from_value(operation.clone()).is_ok_and(|it| json_patch::patch(template, &[it]).is_ok());
        if is_applied {
            return None;
        }
        Some(UnresolvedStep { step: self, why: WhyUnresolved::DoesNotApply, attempt: Attempt::Apply(operation) })
    }

    /// The operation of a JSON patch that it comes to. `None` if the patch is not enabled.
    fn operation(&self, data: &StepData<'_>, read_yaml: ReadYaml) -> Result<Option<Value>, WhyUnresolved> {
        let render = |template: &GoTemplate| {
            let allowance = Allowance::of_bytes(MOST_BYTES_COPIED);
            let data = data.for_templates.get_or_init(|| TemplateData::new(data.variables.clone()));
            let text = template.render(data, &allowance).map_err(WhyUnresolved::NotUnderstood)?;
            read_yaml(&text).ok_or(WhyUnresolved::NotYaml)
        };
        if self.may_branch() && placeholder::is_in_value(&self.inputs(data.variables)) {
            return Err(WhyUnresolved::RestsOnPlaceholder);
        }
        if let Some(condition) = &self.parsed_condition
            && render(condition)? != true
        {
            return Ok(None);
        }
        let StepAction::Inline(operation) = self.source.action else { return Err(WhyUnresolved::External) };
        let value = match operation.source {
            ValueSource::Literal(value) => value.clone(),
            ValueSource::Variable(name) => look_up(data.variables, name)
                .ok_or_else(|| WhyUnresolved::MissingVariable { name: name.to_owned() })?
                .clone(),
            ValueSource::Template(_) => render(self.parsed_value.as_ref().expect("it was parsed with the class"))?,
        };
        Ok(Some(json!({ "op": operation.op, "path": operation.path, "value": value })))
    }

    /// Whether a value may decide what it does, and is not only copied. A `${VAR}` can be copied, but decides nothing.
    fn may_branch(&self) -> bool {
        self.source.enabled_if.is_some() || self.parsed_value.as_ref().is_some_and(GoTemplate::may_branch)
    }
}

impl<'a> StepAction<'a> {
    /// An extension is handed all of the data.
    fn fields_used(self) -> Vec<FieldChain> {
        match self {
            Self::Inline(operation) => operation.source.fields_used(),
            Self::External(_) => vec![FieldChain::new()],
        }
    }

    fn template(self) -> Option<&'a str> {
        match self {
            Self::Inline(PatchOperation { source: ValueSource::Template(text), .. }) => Some(text),
            _ => None,
        }
    }
}

impl<'d> StepData<'d> {
    pub(super) fn new(variables: &'d Value) -> Self {
        Self { variables, for_templates: OnceCell::new() }
    }
}

impl UnresolvedStep<'_> {
    /// Whether Cluster API cannot work it out either.
    pub(super) fn fails(&self) -> bool {
        self.why == WhyUnresolved::NotUnderstood(NotUnderstood::Incomparable)
    }

    pub(super) fn uncertainty(&self) -> Uncertainty {
        Uncertainty::UnresolvedPatch { name: self.step.patch_name.to_owned(), why: self.why.clone() }
    }
}

/// An extension is handed the count too, but is taken not to make a template of it.
fn remove_counts(data: &mut Value) {
    let Some(Value::Object(members)) = data.get_mut(builtin::NAME) else { return };
    for holder in members.values_mut().filter_map(Value::as_object_mut) {
        holder.remove("replicas");
    }
}
