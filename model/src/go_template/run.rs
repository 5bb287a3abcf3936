//! Runs a template's tree on its data.

use std::borrow::Cow;

use serde_json::Value;

use super::allowance::Allowance;
use super::functions::{self, MAX_BYTES, is_true, member, printed};
use super::not_understood::NotUnderstood;
use super::parse::{BlockKind, Operand, Pipeline, TemplateNode};

/// Nested loops multiply.
const MAX_STEPS: usize = 100_000;

type Rendered<T> = Result<T, NotUnderstood>;

/// A part of the data is borrowed, so that a loop can look into a long list at no cost. What a function makes is owned,
/// and each copy of it is paid for.
type Held<'d> = Cow<'d, Value>;

pub(super) fn render(nodes: &[TemplateNode], data: &Value, allowance: &Allowance) -> Rendered<String> {
    let mut renderer = Renderer { data, allowance, variables: Vec::new(), output: String::new(), steps: 0 };
    renderer.nodes(nodes, &Held::Borrowed(data)).map(|()| renderer.output)
}

struct Renderer<'d> {
    data: &'d Value,
    allowance: &'d Allowance,
    /// The innermost is the last.
    variables: Vec<(String, Held<'d>)>,
    output: String,
    steps: usize,
}

impl<'d> Renderer<'d> {
    fn nodes(&mut self, nodes: &[TemplateNode], dot: &Held<'d>) -> Rendered<()> {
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

    fn node(&mut self, node: &TemplateNode, dot: &Held<'d>) -> Rendered<()> {
        match node {
            TemplateNode::Text(text) => self.output += text,
            TemplateNode::Print(pipeline) => {
                let text = printed(&*self.pipeline(pipeline, dot)?)?;
                self.allowance.spend(text.len())?;
                self.output += &text;
            }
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
                    for key in keys(&value)? {
                        self.allowance.spend_on(&key)?;
                        let item = self.part(&value, &|all| member(all, &key).ok_or(NotUnderstood::RangeOverScalar))?;
                        self.with_names(names, key, item.clone(), body, &item)?;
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
        value: Held<'d>,
        body: &[TemplateNode],
        dot: &Held<'d>,
    ) -> Rendered<()> {
        let outer = self.variables.len();
        self.variables.extend(names.iter().rev().cloned().zip([value, Held::Owned(key)]));
        self.nodes(body, dot)?;
        self.variables.truncate(outer);
        Ok(())
    }

    fn pipeline(&self, pipeline: &Pipeline, dot: &Held<'d>) -> Rendered<Held<'d>> {
        let last = pipeline.iter().try_fold(None, |piped, command| self.command(command, piped, dot).map(Some));
        last.map(Option::unwrap_or_default)
    }

    fn command(&self, command: &[Operand], piped: Option<Held<'d>>, dot: &Held<'d>) -> Rendered<Held<'d>> {
        let (name, operands) = match command {
            [Operand::Function(name), operands @ ..] => (name.as_str(), operands),
            [operand] if piped.is_none() => return self.operand(operand, dot),
            _ => return Err(NotUnderstood::CallOfValue),
        };
        let mut arguments = operands.iter().map(|operand| self.operand(operand, dot)).chain(piped.map(Ok));
        if !matches!(name, "and" | "or") {
            return self.call(name, arguments.collect::<Rendered<_>>()?);
        }
        // These two stop at the argument that decides.
        let mut last = Held::default();
        for argument in &mut arguments {
            last = argument?;
            if is_true(&last) == (name == "or") {
                break;
            }
        }
        Ok(last)
    }

    fn call(&self, name: &str, arguments: Vec<Held<'d>>) -> Rendered<Held<'d>> {
        if let ("index", [collection, keys @ ..]) = (name, &arguments[..]) {
            return self.part(collection, &|start| {
                let found = keys.iter().try_fold(start, |value, key| member(value, key));
                found.ok_or_else(|| functions::not_understood(name))
            });
        }
        if let Some(result) = functions::inspect(name, &arguments.iter().map(|it| &**it).collect::<Vec<_>>()) {
            return Ok(Held::Owned(result));
        }
        let mut owned = Vec::new();
        for argument in arguments {
            if let Held::Borrowed(value) = argument {
                self.allowance.spend_on(value)?;
            }
            owned.push(argument.into_owned());
        }
        let result = functions::call(name, &owned)?;
        self.allowance.spend_on(&result).map(|()| Held::Owned(result))
    }

    fn operand(&self, operand: &Operand, dot: &Held<'d>) -> Rendered<Held<'d>> {
        let field_of = |start: &Held<'d>, fields: &[String]| {
            self.part(start, &|start| {
                let field =
                    fields.iter().try_fold(start, |it, name| (it.is_object() || it.is_null()).then(|| &it[name]));
                field.ok_or(NotUnderstood::FieldOfScalar)
            })
        };
        match operand {
            Operand::Literal(value) => self.copy(value),
            Operand::Function(name) => self.call(name, Vec::new()),
            Operand::Nested(pipeline, fields) => field_of(&self.pipeline(pipeline, dot)?, fields),
            Operand::Path(name, fields) if name.is_empty() => field_of(dot, fields),
            Operand::Path(name, fields) if name == "$" => field_of(&Held::Borrowed(self.data), fields),
            Operand::Path(name, fields) => {
                let found = self.variables.iter().rfind(|(known, _)| known == name);
                field_of(&found.ok_or(NotUnderstood::UndefinedVariable)?.1, fields)
            }
        }
    }

    /// What `find` finds inside a value.
    fn part(&self, whole: &Held<'d>, find: &dyn Fn(&Value) -> Rendered<&Value>) -> Rendered<Held<'d>> {
        match whole {
            Held::Borrowed(whole) => self.allowance.spend(0).and_then(|()| find(whole)).map(Held::Borrowed),
            Held::Owned(whole) => self.copy(find(whole)?),
        }
    }

    fn copy(&self, value: &Value) -> Rendered<Held<'d>> {
        self.allowance.spend_on(value).map(|()| Held::Owned(value.clone()))
    }
}

/// A list's positions, or a map's keys in their order.
fn keys(value: &Value) -> Rendered<Vec<Value>> {
    match value {
        Value::Array(items) => Ok((0..items.len()).map(Value::from).collect()),
        Value::Object(members) => {
            let mut keys: Vec<_> = members.keys().map(String::as_str).collect();
            keys.sort_unstable();
            Ok(keys.into_iter().map(Value::from).collect())
        }
        _ => Err(NotUnderstood::RangeOverScalar),
    }
}
