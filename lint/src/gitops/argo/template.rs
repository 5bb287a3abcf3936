//! Fills an ApplicationSet's templates, which are Go's or plain `{{name}}`.

use model::go_template::{Allowance, GoTemplate, NotUnderstood, TemplateData, fields_used};
use serde_json::{Map, Value};

use crate::gitops::json::items;

/// What all the templates of one ApplicationSet may copy.
const MAX_COPIED_BYTES: usize = 256 << 20;
/// What Go prints for a parameter that is not there.
const NO_VALUE: &str = "<no value>";

pub(super) struct Templates {
    pub are_go: bool,
    refuses_missing_keys: bool,
    allowance: Allowance,
}

impl Templates {
    pub(super) fn of(set: &Value) -> Self {
        Self {
            are_go: set["spec"]["goTemplate"] == true,
            refuses_missing_keys: items(&set["spec"]["goTemplateOptions"]).iter().any(|it| it == "missingkey=error"),
            allowance: Allowance::of_bytes(MAX_COPIED_BYTES),
        }
    }

    /// Counts a value that is about to be copied. Generators multiply, so a short set can ask for any amount.
    pub(super) fn spend_on(&self, value: &Value) -> Result<(), String> {
        self.allowance.spend_on(value).map_err(|_| "the ApplicationSet generates too much to be read".to_owned())
    }

    /// Fills each key and each string.
    pub(super) fn fill(&self, template: &Value, parameters: &Value) -> Result<Value, String> {
        Ok(match template {
            Value::String(text) => self.fill_text(text, parameters)?.into(),
            Value::Array(items) => items.iter().map(|it| self.fill(it, parameters)).collect::<Result<_, _>>()?,
            Value::Object(members) => {
                let fill =
                    |(key, value): (&String, _)| Ok((self.fill_text(key, parameters)?, self.fill(value, parameters)?));
                members.iter().map(fill).collect::<Result<Map<_, _>, String>>()?.into()
            }
            other => other.clone(),
        })
    }

    pub(super) fn fill_text(&self, template: &str, parameters: &Value) -> Result<String, String> {
        if !template.contains("{{") {
            return Ok(template.to_owned());
        }
        let filled = if self.are_go {
            GoTemplate::parse(template).render(&TemplateData::new(parameters.clone()), &self.allowance)
        } else {
            self.fill_plain(template, parameters)
        };
        match filled {
            Ok(text) if self.refuses_missing_keys && text.contains(NO_VALUE) => {
                Err("the ApplicationSet's template uses a parameter that its generator does not give".to_owned())
            }
            Ok(text) => Ok(text),
            Err(cause) => Err(format!("the ApplicationSet's template has {cause}, which the linter cannot run")),
        }
    }

    /// `None` if a Go template needs a parameter that is not there.
    pub(super) fn fill_text_if_complete(&self, template: &str, parameters: &Value) -> Option<String> {
        let is_given = |chain: &Vec<String>| !chain.iter().fold(parameters, |value, field| &value[field]).is_null();
        let is_complete = !self.are_go || fields_used(template).iter().all(is_given);
        self.fill_text(template, parameters).ok().filter(|_| is_complete)
    }

    /// A name that is no parameter stays as it is written.
    fn fill_plain(&self, template: &str, parameters: &Value) -> Result<String, NotUnderstood> {
        let (mut filled, mut rest) = (String::new(), template);
        while let Some((before, tag)) = rest.split_once("{{")
            && let Some((name, after)) = tag.split_once("}}")
        {
            let written = &rest[before.len()..rest.len() - after.len()];
            let value = parameters[name.trim()].as_str().unwrap_or(written);
            self.allowance.spend(value.len())?;
            filled.extend([before, value]);
            rest = after;
        }
        Ok(filled + rest)
    }
}
