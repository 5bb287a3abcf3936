//! Runs a template's tree on its data.

use std::borrow::Cow;

use serde_json::Value;

use super::allowance::Allowance;
use super::functions::{self, MAX_BYTES, is_true, printed};
use super::not_understood::NotUnderstood;
use super::parse::{BlockKind, Operand, Pipeline, TemplateNode};

/// Nested loops multiply.
const MAX_STEPS: usize = 100_000;

type Rendered<T> = Result<T, NotUnderstood>;

pub(super) fn render(nodes: &[TemplateNode], data: &Value, allowance: &Allowance) -> Rendered<String> {
    let mut renderer = Renderer { data, allowance, variables: Vec::new(), output: String::new(), steps: 0 };
    renderer.nodes(nodes, data).map(|()| renderer.output)
}

struct Renderer<'d> {
    data: &'d Value,
    allowance: &'d Allowance,
    /// The innermost is the last.
    variables: Vec<(String, Value)>,
    output: String,
    steps: usize,
}

impl Renderer<'_> {
    fn nodes(&mut self, nodes: &[TemplateNode], dot: &Value) -> Rendered<()> {
        let outer = self.variables.len();
        for node in nodes {
            self.steps += 1;
            self.allowance.spend(if let TemplateNode::Text(text) = node {
                text.len()
            } else {
                self.variables.len()
            })?;
            if self.steps > MAX_STEPS || self.output.len() > MAX_BYTES {
                return Err(NotUnderstood::TooMuchWork);
            }
            self.node(node, dot)?;
        }
        self.variables.truncate(outer);
        Ok(())
    }

    fn node(&mut self, node: &TemplateNode, dot: &Value) -> Rendered<()> {
        match node {
            TemplateNode::Text(text) => self.output += text,
            TemplateNode::Print(pipeline) => self.output += &printed(&self.pipeline(pipeline, dot)?)?,
            TemplateNode::Assign { name, is_new, value } => {
                let value = self.pipeline(value, dot)?;
                match self.variables.iter_mut().rfind(|(known, _)| known == name && !is_new) {
                    Some((_, held)) => *held = value,
                    None => self.variables.push((name.clone(), value)),
                }
            }
            TemplateNode::Block { kind, names, value, body, otherwise } => match (kind, self.pipeline(value, dot)?) {
                (_, value) if !is_true(&value) => self.with_names(names, Value::Null, value, otherwise, dot)?,
                (BlockKind::If, value) => self.with_names(names, Value::Null, value, body, dot)?,
                (BlockKind::With, value) => self.with_names(names, Value::Null, value.clone(), body, &value)?,
                (BlockKind::Range, value) => {
                    for (key, item) in items(&value)? {
                        self.allowance.spend_on(item)?;
                        self.with_names(names, key, item.clone(), body, item)?;
                    }
                }
            },
        }
        Ok(())
    }

    /// Runs `body` with the variables that its block declares. One name gets the value, and two get the key as well.
    fn with_names(
        &mut self,
        names: &[String],
        key: Value,
        value: Value,
        body: &[TemplateNode],
        dot: &Value,
    ) -> Rendered<()> {
        let outer = self.variables.len();
        self.variables.extend(names.iter().rev().cloned().zip([value, key]));
        self.nodes(body, dot)?;
        self.variables.truncate(outer);
        Ok(())
    }

    fn pipeline(&self, pipeline: &Pipeline, dot: &Value) -> Rendered<Value> {
        let last = pipeline.iter().try_fold(None, |piped, command| self.command(command, piped, dot).map(Some));
        last.map(Option::unwrap_or_default)
    }

    fn command(&self, command: &[Operand], piped: Option<Value>, dot: &Value) -> Rendered<Value> {
        let (name, operands) = match command {
            [Operand::Function(name), operands @ ..] => (name.as_str(), operands),
            [operand] if piped.is_none() => return self.operand(operand, dot),
            _ => return Err(NotUnderstood::CallOfValue),
        };
        let mut arguments = operands.iter().map(|operand| self.operand(operand, dot)).chain(piped.map(Ok));
        if !matches!(name, "and" | "or") {
            let result = functions::call(name, &arguments.collect::<Rendered<Vec<_>>>()?)?;
            return self.allowance.spend_on(&result).map(|()| result);
        }
        // These two stop at the argument that decides.
        let mut last = Value::Null;
        for argument in &mut arguments {
            last = argument?;
            if is_true(&last) == (name == "or") {
                break;
            }
        }
        Ok(last)
    }

    fn operand(&self, operand: &Operand, dot: &Value) -> Rendered<Value> {
        let (start, fields) = match operand {
            Operand::Literal(value) => return self.copy(value),
            Operand::Function(name) => return functions::call(name, &[]),
            Operand::Nested(pipeline, fields) => (Cow::Owned(self.pipeline(pipeline, dot)?), fields),
            Operand::Path(name, fields) if name.is_empty() => (Cow::Borrowed(dot), fields),
            Operand::Path(name, fields) if name == "$" => (Cow::Borrowed(self.data), fields),
            Operand::Path(name, fields) => {
                let found = self.variables.iter().rfind(|(known, _)| known == name);
                (Cow::Borrowed(&found.ok_or(NotUnderstood::UndefinedVariable)?.1), fields)
            }
        };
        let field =
            fields.iter().try_fold(&*start, |value, name| (value.is_object() || value.is_null()).then(|| &value[name]));
        self.copy(field.ok_or(NotUnderstood::FieldOfScalar)?)
    }

    fn copy(&self, value: &Value) -> Rendered<Value> {
        self.allowance.spend_on(value).map(|()| value.clone())
    }
}

/// Each key or position with its item. A map's come in the order of their keys.
fn items(value: &Value) -> Rendered<Vec<(Value, &Value)>> {
    match value {
        Value::Array(items) => Ok(items.iter().enumerate().map(|(at, item)| (at.into(), item)).collect()),
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| *key);
            Ok(members.into_iter().map(|(key, item)| (key.as_str().into(), item)).collect())
        }
        _ => Err(NotUnderstood::RangeOverScalar),
    }
}
