//! A class's inline patches, applied to one template as Cluster API's patch engine does.

use std::rc::Rc;

use model::go_template::{Budget, Template, fields_used, look_up, selects_class};
use model::rollout::has_placeholder;
use model::text::Quoted;
use serde_json::{Value, json};

use crate::plan::documents::{Document, ReadYaml, items, text};

/// Whose template is patched.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    ControlPlane,
    MachineDeployment,
    MachinePool,
}

impl Holder {
    /// Its name under `builtin`.
    pub(super) fn builtin(self) -> &'static str {
        match self {
            Self::ControlPlane => "controlPlane",
            Self::MachineDeployment => "machineDeployment",
            Self::MachinePool => "machinePool",
        }
    }
}

/// One operation of a JSON patch, or a whole external patch.
pub(super) struct Step {
    /// In the class.
    pub pointer: String,
    pub patch_name: String,
    /// All that decides what it does, but for the data.
    pub source: Value,
    /// The chains of fields that it reads. An empty one is all of the data.
    pub uses: Vec<Vec<String>>,
    selector: Value,
    condition: Option<Rc<Template>>,
    template: Option<Template>,
}

/// A step whose result is not known.
pub(super) struct Unresolved<'s> {
    pub step: &'s Step,
    pub reason: String,
    /// Two steps with equal inputs do the same, whatever that is.
    pub inputs: Value,
}

/// By one template. Real ones copy a few thousand.
const MOST_BYTES_COPIED: usize = 128 << 20;

pub(super) fn steps(class: &Document) -> Vec<Rc<Step>> {
    let mut steps = Vec::new();
    for (at, patch) in items(&class.spec()["patches"]).iter().enumerate() {
        let (pointer, condition_text) = (format!("/spec/patches/{at}"), text(&patch["enabledIf"]));
        let condition = (!condition_text.is_empty()).then(|| Rc::new(Template::parse(condition_text)));
        let step = |pointer, selector: &Value, operation: Value, mut uses: Vec<_>| {
            uses.extend(fields_used(condition_text));
            Rc::new(Step {
                pointer,
                patch_name: text(&patch["name"]).to_owned(),
                template: operation["valueFrom"]["template"].as_str().map(Template::parse),
                source: json!({ "if": condition_text, "do": operation }),
                uses,
                selector: selector.clone(),
                condition: condition.clone(),
            })
        };
        let external = &patch["external"];
        if let Some(name) = external["generatePatchesExtension"].as_str().or(external["generateExtension"].as_str()) {
            let call = json!({ "extension": name, "settings": external["settings"] });
            steps.push(step(format!("{pointer}/external"), &Value::Null, call, vec![Vec::new()]));
        }
        for (position, definition) in items(&patch["definitions"]).iter().enumerate() {
            for (index, operation) in items(&definition["jsonPatches"]).iter().enumerate() {
                let mut uses = fields_used(text(&operation["valueFrom"]["template"]));
                let variable = operation["valueFrom"]["variable"].as_str().and_then(|name| name.split('[').next());
                uses.extend(variable.map(|name| name.split('.').map(str::to_owned).collect()));
                let pointer = format!("{pointer}/definitions/{position}/jsonPatches/{index}");
                steps.push(step(pointer, &definition["selector"], operation.clone(), uses));
            }
        }
    }
    steps
}

impl Step {
    pub(super) fn is_external(&self) -> bool {
        self.source["do"]["extension"].is_string()
    }

    /// Where it writes, as a pointer into the template.
    pub(super) fn path(&self) -> &str {
        text(&self.source["do"]["path"])
    }

    pub(super) fn selects(&self, reference: &Value, holder: Holder, worker_class: &str) -> bool {
        let resources = &self.selector["matchResources"];
        let is_named = |pattern: &str| selects_class(pattern, worker_class);
        let is_held = match holder {
            Holder::ControlPlane => resources["controlPlane"] == true,
            _ => items(&resources[format!("{}Class", holder.builtin())]["names"]).iter().map(text).any(is_named),
        };
        self.is_external() || (is_held && ["apiVersion", "kind"].iter().all(|it| self.selector[it] == reference[it]))
    }

    /// An extension is handed the count too, but is taken not to make a template of it.
    pub(super) fn inputs(&self, data: &Value) -> Value {
        let mut inputs: Value = self.uses.iter().map(|chain| read(data, chain).clone()).collect();
        if let Some(Value::Object(builtin)) = inputs.pointer_mut("/0/builtin").filter(|_| self.is_external()) {
            builtin.values_mut().filter_map(Value::as_object_mut).for_each(|part| _ = part.remove("replicas"));
        }
        inputs
    }

    /// Returns what keeps its result from being known, and leaves the template as it was in that case.
    pub(super) fn apply(&self, template: &mut Value, data: &Value, read_yaml: ReadYaml) -> Option<Unresolved<'_>> {
        let name = Quoted(&self.patch_name);
        let unresolved = |reason, inputs| Some(Unresolved { step: self, reason, inputs });
        let operation = match self.operation(data, read_yaml) {
            Ok(operation) => operation?,
            Err(what) => {
                return unresolved(format!("the patch {name} {what}"), json!([self.source, self.inputs(data)]));
            }
        };
        let is_applied =
            serde_json::from_value(operation.clone()).is_ok_and(|it| json_patch::patch(template, &[it]).is_ok());
        if is_applied {
            return None;
        }
        unresolved(format!("the patch {name} does not apply to the template as the manifests have it"), operation)
    }

    /// `None` if the patch is not enabled.
    fn operation(&self, data: &Value, read_yaml: ReadYaml) -> Result<Option<Value>, String> {
        let render = |template: &Template| {
            let rendered = template
                .render(data, &Budget::of_bytes(MOST_BYTES_COPIED))
                .map_err(|what| format!("has {what}, which is not understood"))?;
            read_yaml(&rendered).ok_or("renders to something that is not YAML".to_owned())
        };
        // A variable's value may be a `${VAR}`, on which no template can branch yet.
        let decides = self.condition.is_some()
            || self.source["do"]["valueFrom"]["template"].as_str().is_some_and(|it| it.contains("if "));
        if decides && has_placeholder(&self.inputs(data)) {
            return Err("rests on a ${VAR}".to_owned());
        } else if self.condition.as_deref().map(render).transpose()?.is_some_and(|it| it != true) {
            return Ok(None);
        } else if self.is_external() {
            return Err("is external".to_owned());
        }
        let operation = &self.source["do"];
        let value = match (&self.template, operation["valueFrom"]["variable"].as_str()) {
            (Some(template), _) => render(template)?,
            (_, Some(name)) => look_up(data, name)
                .ok_or_else(|| format!("needs the variable {}, which has no value", Quoted(name)))?
                .clone(),
            _ => operation["value"].clone(),
        };
        Ok(Some(json!({ "op": operation["op"], "path": operation["path"], "value": value })))
    }
}

/// A chain that runs into a list or a scalar names all of it.
pub(super) fn read<'v>(data: &'v Value, chain: &[String]) -> &'v Value {
    chain.iter().fold(data, |value, name| if value.is_object() { &value[name] } else { value })
}
